import { allElements, shadowOf, trackShadowRoots } from './elements';
import { scrollToScreen, survey } from './layout';
import { hold, isLeaking, maskCanvases, overlayText, release } from './mask';
import { difference, showFrame } from './pictures';
import { beginSequence, frameDurations } from './sequence';

/** This runs inside every page that is captured, before the page's own scripts. */

const helpers = {
  hold,
  release,
  isLeaking,
  maskCanvases,
  scrollToScreen,
  survey,
  overlayText,
  beginSequence,
  frameDurations,
  difference,
  showFrame,

  /** Resolves when the fonts, and the images in view, have arrived. */
  async loaded(): Promise<void> {
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const inView = [...document.images].filter((image) => image.getBoundingClientRect().top < innerHeight);
    await Promise.allSettled([document.fonts.ready, ...inView.map((image) => image.decode())]);
  },

  /** The page's markup, with that of its shadow trees, and without a consent notice that has been hidden. */
  contentAsHtml(): string {
    for (const element of allElements().reverse()) {
      const { position, display, visibility } = getComputedStyle(element);
      if (position === 'fixed' && (display === 'none' || visibility === 'hidden')) element.remove();
      else element.insertAdjacentHTML('afterbegin', shadowOf(element)?.innerHTML ?? '');
    }
    return document.body.outerHTML;
  },
};

declare global {
  var gauntlet: typeof helpers;
}

trackShadowRoots();
Object.defineProperty(globalThis, 'gauntlet', { value: helpers });
