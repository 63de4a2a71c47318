import { fill } from '../test/support/long-run';
import { longRun, median } from './long-run';

async function timeOf(work) {
  const times = [];
  for (let pass = 0; pass < 7; pass++) {
    const start = performance.now();
    const { code, stderr } = await work.cli('status');
    if (code !== 0) throw new Error(stderr);
    times.push(performance.now() - start);
  }
  return median(times);
}

export async function journal() {
  const rows = [];
  for (const events of [10_000, 100_000]) {
    const work = await longRun({});
    await work.create();
    const empty = await timeOf(work);
    fill(work.paths(), events);
    const [{ lanes }, took] = [work.board(), await timeOf(work)];
    rows.push([events, lanes[0].rounds, `${Math.round(took - empty)} ms`, `${Math.round(took)} ms`]);
  }
  return {
    title: 'Opening a journal and drawing its board in a new process, the median of 7',
    head: ['Events', 'Rounds of each of 4 aspects', 'Beyond an empty journal', 'All of `gauntlet status`'],
    rows,
  };
}
