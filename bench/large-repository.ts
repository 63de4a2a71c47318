import { join } from 'node:path';
import { commitAll, git, temporaryFolder } from '../test/support/folders';
import { upTo } from '../test/support/long-run';
import { longRun, median, ms, sourceFiles, won } from './long-run';

const [fileCount, rounds, passes] = [20_000, 24, 3];

export async function largeRepository() {
  const { folder, standIn, spawn, cli } = await longRun({
    aspects: 1,
    rounds,
    turns: 1,
    files: sourceFiles(fileCount),
  });
  git(commitAll(folder), 'gc', '--quiet');

  const [worktree, copy, early, late] = [[], [], [], []];
  for (let pass = 0; pass < passes; pass++) {
    const place = join(temporaryFolder(), `tree-${pass}`);
    let start = performance.now();
    git(folder, 'worktree', 'add', '--quiet', '--detach', place);
    worktree.push(performance.now() - start);

    start = performance.now();
    await won(spawn(['run', 'plan.md']));
    const begun = upTo(rounds).map((round) => standIn.of(`a1/${round}/builder`)[0].arrivedAt);
    const took = begun.slice(1).map((time, index) => time - begun[index]);
    copy.push(begun[0] - start);
    early.push(...took.slice(1, 6));
    late.push(...took.slice(-5));
    standIn.requests.length = 0;
    await cli('discard');
  }
  return {
    title: `A repository of ${fileCount} files, with replies that take no time. Medians of ${passes} runs`,
    head: [
      '`git worktree add`',
      "From `gauntlet run` to the builder's first request",
      'Ratio',
      'One of rounds 2 to 6',
      'One of rounds 19 to 23',
    ],
    rows: [
      [
        ms(median(worktree)),
        ms(median(copy)),
        (median(copy) / median(worktree)).toFixed(2),
        ms(median(early)),
        ms(median(late)),
      ],
    ],
  };
}
