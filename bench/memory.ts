import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { longRun } from './long-run';

export async function memory() {
  const work = await longRun({ aspects: 32, before: () => sleep(100) });
  await work.create({ concurrency: 32 });
  const NODE_OPTIONS = `--expose-gc --require ${JSON.stringify(join(__dirname, 'heap-probe.cjs'))}`;
  const { code, stderr } = await work.spawn(['resume'], { NODE_OPTIONS }).finished;
  if (code !== 0) throw new Error(stderr);
  return {
    title: '32 aspects at once, 5 rounds, 8 tool turns a build, 4 KB a tool result',
    head: ['Requests', 'Most live heap, with buffers'],
    rows: [[work.standIn.requests.length, `${Math.round(/live heap: (\d+)/.exec(stderr)[1] / 1e6)} MB`]],
  };
}
