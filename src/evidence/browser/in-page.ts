import { maskWords } from '../../core/text/mask';

/** This runs inside every page that is captured, before the page's own scripts. */

const overlays =
  'vite-error-overlay, nextjs-portal, astro-dev-toolbar, nuxt-devtools, #nuxt-devtools-container, #webpack-dev-server-client-overlay, #__next-build-watcher, .vue-devtools__anchor, .tsqd-parent-container';

function allElements(root: Document | ShadowRoot = document): Element[] {
  return [...root.querySelectorAll('*')].flatMap((element) => [
    element,
    ...(element.shadowRoot ? allElements(element.shadowRoot) : []),
  ]);
}

function maskElement(element: Element, words: readonly string[]): void {
  const mask = (text: string) => maskWords(text, words);
  if (element.matches('script, style')) return;
  for (const node of element.childNodes) {
    if (node instanceof Text && mask(node.data) !== node.data) node.data = mask(node.data);
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    element.placeholder &&= mask(element.placeholder);
    if (mask(element.value) !== element.value) element.value = mask(element.value);
  }
  // A logo shows a masked name as pixels, but its label usually has the name too.
  const label = [
    element.getAttribute('alt'),
    element.getAttribute('aria-label'),
    element.closest('a')?.getAttribute('aria-label'),
  ].join(' ');
  const isLogo = element.getBoundingClientRect().height < 120 && mask(label) !== label;
  if (isLogo && (element instanceof HTMLImageElement || element instanceof SVGSVGElement))
    element.style.visibility = 'hidden';
}

/** What the user would scroll: the page, or else the large pane of an application that fills the window. */
function scroller(): Element {
  const page = document.scrollingElement ?? document.documentElement;
  const scrolls = (element: Element) => element.scrollHeight > element.clientHeight + 1;
  const overflowOf = (element: Element) => getComputedStyle(element).overflowY;
  const locked = [document.documentElement, document.body].some(
    (element) => overflowOf(element) === 'hidden',
  );
  if (scrolls(page) && !locked) return page;
  const isPane = (element: Element) =>
    scrolls(element) &&
    element.clientHeight > innerHeight / 2 &&
    element.clientWidth > innerWidth / 2 &&
    /auto|scroll/.test(overflowOf(element));
  return allElements().find(isPane) ?? (locked ? document.createElement('div') : page);
}

const helpers = {
  /** Text that is drawn on a canvas cannot be changed afterwards. */
  maskCanvases(words: readonly string[]): void {
    for (const method of ['fillText', 'strokeText'] as const) {
      const draw = Reflect.get(CanvasRenderingContext2D.prototype, method);
      CanvasRenderingContext2D.prototype[method] = function (text: unknown, ...rest) {
        draw.call(this, maskWords(String(text), words), ...rest);
      };
    }
  },

  /** Hides development overlays and the masked words. */
  tidy(words: readonly string[]): void {
    for (const overlay of document.querySelectorAll<HTMLElement>(overlays))
      overlay.style.setProperty('display', 'none', 'important');
    if (words.length > 0) for (const element of allElements()) maskElement(element, words);
  },

  /** Goes to a screen of the page, counted from 0. Screens overlap, so that a fixed header hides nothing. It says whether more follows. */
  scrollToScreen(screen: number): boolean {
    const pane = scroller();
    const height = Math.min(pane.clientHeight, innerHeight);
    const top = Math.round(screen * height * 0.9);
    pane.scrollTo({ top, behavior: 'instant' });
    return top + height < pane.scrollHeight - 8;
  },

  /** Resolves when the fonts, and the images in view, have arrived. */
  async loaded(): Promise<void> {
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const inView = [...document.images].filter((image) => image.getBoundingClientRect().top < innerHeight);
    await Promise.allSettled([document.fonts.ready, ...inView.map((image) => image.decode())]);
  },
};

declare global {
  var gauntlet: typeof helpers;
}

Object.defineProperty(globalThis, 'gauntlet', { value: helpers });
