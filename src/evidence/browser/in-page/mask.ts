import { findWords, maskWords, usualStandIn } from '../../../core/text/mask';
import { allElements, allRoots, shadowOf } from './elements';

/** Keeps masked words and development overlays out of sight while a page is photographed, whatever its scripts write. */

const overlays = [
  'vite-error-overlay, vite-plugin-checker-error-overlay, #webpack-dev-server-client-overlay, rsbuild-error-overlay',
  'nextjs-portal, [data-nextjs-dev-overlay], #__next-build-watcher, #__next-prerender-indicator, vercel-live-feedback',
  'astro-dev-toolbar, nuxt-devtools, nuxt-error-overlay, #nuxt-devtools-container, gatsby-qod, gatsby-fast-refresh',
  '.vue-devtools__anchor, #__vue-devtools-container__, #svelte-inspector-host, #react-scan-root, #__bs_notify__',
  '.tsqd-parent-container, .TanStackRouterDevtools, #djDebug, #flDebug, .sf-toolbar, .phpdebugbar',
].join(', ');

/** A page that puts a word back as often as this between two frames is answering each change of ours. */
const maxRewrites = 20;

let words: readonly string[] = [];
/** How to put the page's own text back, in the order of the changes. */
let undo: (() => void)[] = [];
let rewrites = 0;
let nextFrame: number | undefined;
// A sequence replaces the page's own with those of a stepped clock.
const requestAnimationFrame = window.requestAnimationFrame.bind(window);
const cancelAnimationFrame = window.cancelAnimationFrame.bind(window);
const sheet = new CSSStyleSheet();

const observer = new MutationObserver((records) => {
  const parents = records.flatMap(({ target }) =>
    target instanceof Text ? (target.parentNode ?? []) : target,
  );
  const roots = new Set(parents.map((node) => (node instanceof Element ? blockOf(node) : node)));
  const isContested = ++rewrites > maxRewrites;
  for (const root of roots) {
    if (!isContested) maskText(root);
    else if (root instanceof HTMLElement && isMasked(root.textContent)) hide(root);
  }
  observer.takeRecords();
});

const mask = (text: string) => maskWords(text, words);
const isMasked = (text: string) => findWords(text, words).length > 0;

/** Masks the page, and goes on doing so until `release`. */
export function hold(masked: readonly string[]): void {
  words = masked;
  const rules = [`${overlays} { display: none !important }`];
  // An overlay's own shadow tree can overrule any style from outside, but not its being taken out.
  for (const overlay of document.querySelectorAll(overlays))
    if (overlay.matches('nextjs-portal')) overlay.remove();
  const roots = words.length > 0 ? allRoots() : [document];
  if (words.length > 0) {
    for (const root of roots) maskText(root);
    for (const element of allElements()) maskElement(element);
    rules.push(
      ...['before', 'after'].map(
        (side) => `[data-masked-${side}]::${side} { content: attr(data-masked-${side}) !important }`,
      ),
    );
    for (const root of roots) observer.observe(root, { subtree: true, childList: true, characterData: true });
    observer.takeRecords();
    nextFrame ??= requestAnimationFrame(onFrame);
  }
  sheet.replaceSync(rules.join('\n'));
  for (const root of roots) if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
}

/** What the development overlays say, which is where dev servers put a compile error. */
export function overlayText(): string {
  const shown = [...document.querySelectorAll(overlays)].flatMap((overlay) => {
    const inner = overlay instanceof HTMLIFrameElement ? overlay.contentDocument?.body : shadowOf(overlay);
    return [...(inner ?? overlay).children].filter(
      (child) => child instanceof HTMLElement && child.tagName !== 'STYLE',
    );
  });
  return shown
    .map((element) => (element as HTMLElement).innerText)
    .join('\n')
    .trim();
}

/** A field's value changes without notice, so it is looked at before every frame. */
function onFrame(): void {
  rewrites = 0;
  for (const field of document.querySelectorAll('input, textarea')) maskField(field);
  nextFrame = requestAnimationFrame(onFrame);
}

/** Gives the page its own words back, so that a later action can find a button by them. */
export function release(): void {
  observer.disconnect();
  if (nextFrame !== undefined) cancelAnimationFrame(nextFrame);
  for (const restore of undo.reverse()) restore();
  [undo, nextFrame] = [[], undefined];
}

/** Whether a masked word or an overlay can be seen right now. */
export function isLeaking(masked: readonly string[]): boolean {
  words = masked;
  if (document.querySelector('nextjs-portal')) return true;
  const isShown = ({ parentElement }: Text) =>
    parentElement?.checkVisibility({ checkVisibilityCSS: true }) ?? true;
  return (
    words.length > 0 &&
    allRoots().some((root) => textsIn(root).some((node) => isMasked(node.data) && isShown(node)))
  );
}

function textsIn(root: Node): Text[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  for (let node; (node = walker.nextNode());)
    if (node instanceof Text && !node.parentElement?.matches('script, style, noscript, title'))
      texts.push(node);
  return texts;
}

function blockOf(element: Element): Element {
  const { parentElement, textContent } = element;
  const isPartOfLine = textContent.length <= 2 || /^inline|contents/.test(getComputedStyle(element).display);
  return parentElement && isPartOfLine ? blockOf(parentElement) : element;
}

/** A word may be spread over several nodes, as in a two-coloured name or a heading whose letters fly in one by one. */
function maskText(root: Node): void {
  const texts = textsIn(root);
  const blocks = new Map<Node, Text[]>();
  for (const node of texts) {
    const block = node.parentElement ? blockOf(node.parentElement) : root;
    blocks.set(block, [...(blocks.get(block) ?? []), node]);
  }
  for (const nodes of blocks.values()) {
    for (const { start, end } of findWords(nodes.map(({ data }) => data).join(''), words).reverse()) {
      let offset = 0;
      for (const node of nodes) {
        const [from, to] = [start - offset, end - offset];
        offset += node.length;
        if (to > 0 && from < node.length)
          setText(node, (from >= 0 ? node.data.slice(0, from) + usualStandIn : '') + node.data.slice(to));
      }
    }
  }
  for (const node of texts) setText(node, mask(node.data));
}

function setText(node: Text, text: string): void {
  const own = node.data;
  if (text === own) return;
  node.data = text;
  undo.push(() => node.data === text && (node.data = own));
}

function hide({ style }: HTMLElement | SVGElement): void {
  const own = style.visibility;
  if (own === 'hidden') return;
  style.visibility = 'hidden';
  undo.push(() => (style.visibility = own));
}

function maskField(field: Element): void {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) || field.type === 'file')
    return;
  for (const key of ['placeholder', 'value'] as const) {
    const own = field[key];
    if (!isMasked(own)) continue;
    field[key] = mask(own);
    undo.push(() => field[key] === mask(own) && (field[key] = own));
  }
}

function maskElement(element: Element): void {
  maskField(element);
  for (const side of ['before', 'after']) {
    const content = /^"(.*)"$/.exec(getComputedStyle(element, `::${side}`).content)?.[1] ?? '';
    if (isMasked(content)) element.setAttribute(`data-masked-${side}`, mask(content));
  }
  if (!(element instanceof HTMLImageElement || element instanceof SVGSVGElement)) return;
  // A logo shows a masked name as pixels, but its label usually has the name too. A broken image shows its label.
  const label = [
    element.getAttribute('alt'),
    element.getAttribute('aria-label'),
    element.querySelector('title')?.textContent,
    element.closest('a')?.getAttribute('aria-label'),
  ].join(' ');
  const isBroken = element instanceof HTMLImageElement && element.complete && element.naturalWidth === 0;
  if (isMasked(label) && (isBroken || element.getBoundingClientRect().height < 120)) hide(element);
}

/** Text that is drawn on a canvas cannot be changed afterwards, so this must run before the page's own scripts. */
export function maskCanvases(masked: readonly string[]): void {
  for (const method of ['fillText', 'strokeText'] as const) {
    const draw = Reflect.get(CanvasRenderingContext2D.prototype, method);
    CanvasRenderingContext2D.prototype[method] = function (text: unknown, ...rest) {
      draw.call(this, maskWords(String(text), masked), ...rest);
    };
  }
}
