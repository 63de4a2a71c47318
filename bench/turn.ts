import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { dummyKey } from '../test/support/stand-in/server';
import { longRun, median, won } from './long-run';

const [turns, passes] = [60, 5];
const step = 'a1/1/builder';

/** From the end of each reply that reads a file to the start of the next request, as the server sees it. */
function gapsIn({ requests }) {
  const own = requests
    .splice(0)
    .filter((request) => request.step === step)
    .slice(0, turns);
  return own.slice(1).map(({ arrivedAt }, index) => arrivedAt - own[index].answeredAt);
}

export async function turn() {
  const { standIn, folder, spawn } = await longRun({ aspects: 1, rounds: 1, turns, bytes: 500 });
  const env = { ...process.env, ANTHROPIC_API_KEY: dummyKey, ANTHROPIC_BASE_URL: standIn.url };
  const [ours, bare] = [[], []];
  for (let pass = 0; pass < passes; pass++) {
    await won(spawn(['run', 'plan.md']));
    const [{ body }] = standIn.requests;
    ours.push(...gapsIn(standIn));
    const loop = promisify(execFile)(process.execPath, [join(__dirname, 'bare-loop.cjs'), step], {
      cwd: folder,
      env,
    });
    loop.child.stdin.end(JSON.stringify(body));
    await loop;
    bare.push(...gapsIn(standIn));
  }
  return {
    title: `From a reply that reads a small file to the next request, the median of ${ours.length} turns`,
    head: ['Gauntlet', 'A bare SDK loop', 'Ratio'],
    rows: [
      [
        ...[ours, bare].map((gaps) => `${median(gaps).toFixed(2)} ms`),
        (median(ours) / median(bare)).toFixed(2),
      ],
    ],
  };
}
