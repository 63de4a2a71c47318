import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { cleanUp } from '../test/support/hooks';
import { upTo } from '../test/support/long-run';
import { longRun, median, ms, sourceFiles } from './long-run';

/** Files, drafts and rounds. Each row has more of one than the row before. */
const sizes = [
  [20_000, 3, 10],
  [20_000, 6, 10],
  [20_000, 6, 100],
  [200_000, 6, 100],
];

const megabytesIn = (...folders) =>
  `${Math.round(
    parseInt(
      execFileSync('du', ['-skc', ...folders], { encoding: 'utf8' })
        .split('\n')
        .at(-2),
    ) / 1024,
  )} MB`;

export async function scale() {
  const rows = [];
  for (const size of sizes) rows.push([...size, ...(await contestOf(...size).finally(cleanUp))]);
  return {
    title: 'A contest with one aspect, and replies that take no time',
    head: [
      ...[
        'Files',
        'Drafts',
        'Rounds',
        'To the first match',
        'Last rounds, each',
        'Start to exit',
        'Most memory',
      ],
      ...['The folder', 'The run at its first match', 'In its last round', 'At its end'],
    ],
    rows,
  };
}

async function contestOf(files, drafts, rounds) {
  const disk = [];
  let measuringMs = 0;
  const before = ({ step, turn }) => {
    if (turn > 0 || !['match-1/1/panelist', `a1/${rounds}/critic`].includes(step)) return;
    const start = performance.now();
    const { copies, repository, transcripts, journal, directory } = work.paths();
    // The trash is left out, since it is being emptied meanwhile.
    disk.push(megabytesIn(copies, repository, transcripts, journal, join(directory, 'pairs')));
    measuringMs += performance.now() - start;
  };
  const work = await longRun({ aspects: 1, rounds, drafts, turns: 1, files: sourceFiles(files), before });
  const NODE_OPTIONS = `--require ${JSON.stringify(join(__dirname, 'memory-probe.cjs'))}`;
  const start = performance.now();
  const { code, stderr } = await work.spawn(['run', 'plan.md'], { NODE_OPTIONS }).finished;
  const took = performance.now() - start - measuringMs;
  if (code !== 0) throw new Error(stderr);

  const arrival = (step) => work.standIn.of(step)[0].arrivedAt;
  const late = upTo(5).map(
    (back) => arrival(`a1/${rounds - back + 1}/builder`) - arrival(`a1/${rounds - back}/builder`),
  );
  return [
    `${((arrival('match-1/1/panelist') - start) / 1000).toFixed(1)} s`,
    ms(median(late)),
    `${(took / 1000).toFixed(1)} s`,
    `${Math.round(/resident: (\d+)/.exec(stderr)[1] / 1024)} MB`,
    megabytesIn(work.folder),
    ...disk,
    megabytesIn(work.paths().directory),
  ];
}
