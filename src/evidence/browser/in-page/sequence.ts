/** Makes a page's chance repeatable, and times its frames. The page's own clock is stepped, so this keeps the real one. */

const realNow = performance.now.bind(performance);
/** By the page's time, how long its scripts worked on that frame. */
const frames = new Map<number, number>();

/** Call it before the page's scripts, and after its clock has been replaced. */
export function beginSequence(): void {
  let state = 0x2545f491;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (Math.imul(state ^ (state >>> 16), 0x45d9f3b) >>> 0) / 2 ** 32;
  };
  Math.random = next;
  crypto.getRandomValues = (array) => {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    bytes.set(bytes.map(() => next() * 256));
    return array;
  };

  const request = requestAnimationFrame;
  window.requestAnimationFrame = (draw) =>
    request((time) => {
      const began = realNow();
      try {
        draw(time);
      } finally {
        frames.set(time, (frames.get(time) ?? 0) + realNow() - began);
      }
    });
}

export function frameDurations(): number[] {
  return [...frames.values()];
}
