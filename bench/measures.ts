import { noises, winsWithin } from '../test/support/measured';
import { random } from '../test/support/random';

/** How often the statistics of a measure give a win, on simulated timings. */
export function measures() {
  const runs = 2000;
  const rate = (noise, merges, ratio) => {
    const next = random(1);
    const draw = noise(next);
    const wins = Array.from({ length: runs }).filter(() => winsWithin(merges, ratio, draw, next)).length;
    return `${((100 * wins) / runs).toFixed(2)}%`;
  };
  return Promise.resolve({
    title: `Wins on a measure, in ${runs} simulated runs each`,
    head: ['Noise', 'Equal, 1 merge', 'Equal, 100 merges', '10% faster, 1 merge'],
    rows: Object.entries(noises).map(([name, noise]) => [
      name,
      rate(noise, 1, 1),
      rate(noise, 100, 1),
      rate(noise, 1, 0.9),
    ]),
  });
}
