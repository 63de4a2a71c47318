import { setTimeout as sleep } from 'node:timers/promises';
import { longRun, won } from './long-run';

const [rounds, turns, replyMs] = [5, 8, 1000];
/** Each round's build, submission and critique; then the integrator, the merge's critic and two votes. */
const classic = rounds * (turns + 2) + 4;
/** Also a draft, two matches and the scout; and after the merge, matches against the best build, padding and the plain pass. */
const contest = classic + (turns + 1) + 3 + 3;

export async function criticalPath() {
  const rows = [];
  for (const [name, drafts, repliesInARow] of [
    ['Classic', 0, classic],
    ['A contest of 3 drafts', 3, contest],
  ]) {
    const before = ({ arrivedAt }) => sleep(arrivedAt + replyMs - performance.now());
    const work = await longRun({ rounds, turns, drafts, before });
    const start = performance.now();
    await won(work.spawn(['run', 'plan.md']));
    const took = performance.now() - start;
    rows.push([
      name,
      `${repliesInARow} s`,
      `${(took / 1000).toFixed(1)} s`,
      (took / repliesInARow / replyMs).toFixed(3),
    ]);
  }
  return {
    title: '`gauntlet run` from start to exit: 4 aspects, 5 rounds, 8 tool turns a build, 1 s a reply',
    head: ['Strategy', 'Critical path', 'Run', 'Ratio'],
    rows,
  };
}
