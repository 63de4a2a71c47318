import { allElements, isVisible, shadowOf } from './elements';

/** How a page scrolls, and what stands in front of it. */

const scrolls = (element: Element) => element.scrollHeight > element.clientHeight + 1;
const overflowOf = (element: Element) => getComputedStyle(element).overflowY;

/** What the user would scroll: the page, or else the large pane of an application that fills the window. */
function scroller(): Element | undefined {
  const page = document.scrollingElement ?? document.documentElement;
  const locked = [document.documentElement, document.body].some(
    (element) => overflowOf(element) === 'hidden',
  );
  if (scrolls(page) && !locked) return page;
  const isPane = (element: Element) =>
    scrolls(element) &&
    element.clientHeight > innerHeight / 2 &&
    element.clientWidth > innerWidth / 2 &&
    /auto|scroll/.test(overflowOf(element));
  return allElements().find(isPane);
}

/** Goes to a screen of the page, counted from 0. Screens overlap, so that a fixed header hides nothing. It says whether more follows. */
export function scrollToScreen(screen: number): boolean {
  const pane = scroller();
  if (!pane) return false;
  const height = Math.min(pane.clientHeight, innerHeight);
  const top = Math.round(screen * height * 0.9);
  pane.scrollTo({ top, behavior: 'instant' });
  return top + height < pane.scrollHeight - 8;
}

/** Something that floats above the page, such as a dialog, a banner or a fixed menu. */
export interface Floating {
  text: string;
  hasControls: boolean;
  hasFrame: boolean;
  /** Whether it takes the whole window, with the page's own text behind it. */
  covers: boolean;
}

export interface Survey {
  floating: Floating[];
  /** How many screens high a page is that cannot be scrolled, and otherwise 1. */
  lockedScreens: number;
  words: number;
  hasPictures: boolean;
  /** Whether it has a field for a password that the visitor already has, and little below. */
  asksForPassword: boolean;
}

export function survey(): Survey {
  const visible = allElements().filter(isVisible);
  const floats = visible.filter(isFloating);
  const textOf = (element: Element) =>
    [element, ...(shadowOf(element)?.children ?? [])]
      .map((part) => (part instanceof HTMLElement ? part.innerText : ''))
      .join(' ');
  const bodyText = visible.includes(document.body) || floats.length > 0 ? document.body.innerText : '';
  const describe = (element: Element): Floating => {
    const parts = [element, ...allElements(shadowOf(element) ?? element)];
    const { width, height } = element.getBoundingClientRect();
    const [text, atCentre] = [textOf(element), document.elementFromPoint(innerWidth / 2, innerHeight / 2)];
    const isInFront =
      floats.some((float) => float.contains(atCentre)) && getComputedStyle(element).pointerEvents !== 'none';
    const fills = width * height > innerWidth * innerHeight * 0.9 && isInFront;
    return {
      text,
      hasControls: parts.some((part) => part.matches('button, a, input, [role=button], [onclick]')),
      hasFrame: parts.some((part) => part.matches('iframe')),
      covers: element.matches(':modal') || (fills && hasTextBehind(floats, visible)),
    };
  };
  const height = Math.max(document.documentElement.scrollHeight, document.body.scrollHeight);
  return {
    floating: floats.map(describe),
    lockedScreens: scroller() ? 1 : Math.round(height / innerHeight),
    words: [bodyText, ...visible.filter(shadowOf).map(textOf)].join(' ').match(/\S+/g)?.length ?? 0,
    hasPictures: visible.some(
      (element) =>
        element.matches('img, svg, canvas, video, iframe, embed, object') ||
        /url|gradient|rgb\(/.test(getComputedStyle(element).background),
    ),
    asksForPassword:
      height < innerHeight * 1.5 &&
      visible.some((element) => element.matches('input[type=password]:not([autocomplete=new-password])')),
  };
}

function isFloating(element: Element): boolean {
  if (element === document.body || element === document.documentElement) return false;
  const { top, bottom, left, right } = element.getBoundingClientRect();
  const isInView = bottom > 0 && top < innerHeight && right > 0 && left < innerWidth;
  return (
    isInView &&
    (element.matches('dialog, [role$=dialog]') || /fixed|sticky/.test(getComputedStyle(element).position))
  );
}

function hasTextBehind(floats: readonly Element[], visible: readonly Element[]): boolean {
  const hasText = ({ childNodes }: Element) =>
    [...childNodes].some((node) => node instanceof Text && node.data.trim() !== '');
  return visible.some((element) => hasText(element) && !floats.some((float) => float.contains(element)));
}
