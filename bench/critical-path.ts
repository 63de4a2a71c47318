import { setTimeout as sleep } from 'node:timers/promises';
import { longRun, won } from './long-run';

const [rounds, turns, replyMs] = [5, 8, 1000];
/** Each round's build, submission and critique; then the integrator, the merge's critic and two votes. */
const repliesInARow = rounds * (turns + 2) + 4;

export async function criticalPath() {
  const work = await longRun({
    rounds,
    turns,
    before: ({ arrivedAt }) => sleep(arrivedAt + replyMs - performance.now()),
  });
  const start = performance.now();
  await won(work.spawn(['run', 'plan.md']));
  const took = performance.now() - start;
  return {
    title: '`gauntlet run` from start to exit: 4 aspects, 5 rounds, 8 tool turns a build, 1 s a reply',
    head: ['Critical path', 'Run', 'Ratio'],
    rows: [
      [`${repliesInARow} s`, `${(took / 1000).toFixed(1)} s`, (took / repliesInARow / replyMs).toFixed(3)],
    ],
  };
}
