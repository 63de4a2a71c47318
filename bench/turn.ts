import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { temporaryFolder } from '../test/support/folders';
import { write } from '../test/support/scripts';
import { dummyKey } from '../test/support/stand-in/server';
import { longRun, median, won } from './long-run';

const step = 'a1/1/builder';

/** What each reply calls, the turns of a conversation, and how many conversations are timed. */
const cases = [
  ['read', 60, 7],
  ['read', 10, 15],
  ['write', 60, 7],
];

export async function turn() {
  const rows = [];
  for (const [tool, turns, passes] of cases) {
    const [ours, ...bare] = await mediansOf(tool, turns, passes);
    const compared = bare.map((time) => `${time.toFixed(2)} ms (${(ours / time).toFixed(2)})`);
    rows.push([tool, turns, `${ours.toFixed(2)} ms`, ...compared]);
  }
  return {
    title:
      'From the end of a reply to the start of the next request, at the server. Medians, and the ratio to each',
    head: [
      'Tool',
      'Turns',
      'Gauntlet',
      "A bare loop with the SDK's stream helper",
      'One that reads raw events',
    ],
    rows,
  };
}

async function mediansOf(tool, turns, passes) {
  const { standIn, folder, spawn } = await longRun({ aspects: 1, rounds: 1, turns, bytes: 500 });
  const { script } = standIn;
  const writes = (request) => tool === 'write' && request.step === step && request.turn < turns - 1;
  const answer = (request) =>
    writes(request)
      ? write(`notes/${request.turn}.txt`, 'Some notes.\n'.repeat(40))
      : script[request.role](request);
  standIn.script = new Proxy({}, { get: () => answer });
  const gaps = () => {
    const own = standIn.requests.splice(0).filter((request) => request.step === step);
    return own.slice(1, turns).map(({ arrivedAt }, index) => arrivedAt - own[index].answeredAt);
  };

  const times = { gauntlet: [], helper: [], events: [] };
  for (let pass = 0; pass < passes; pass++) {
    await won(spawn(['run', 'plan.md']));
    const [{ body }] = standIn.requests;
    times.gauntlet.push(...gaps());
    for (const way of ['helper', 'events']) {
      const loop = promisify(execFile)(process.execPath, [join(__dirname, 'bare-loop.cjs'), step, way], {
        cwd: temporaryFolder({ notes: { link: join(folder, 'notes') }, 'docs/a1.md': '' }),
        env: { ...process.env, ANTHROPIC_API_KEY: dummyKey, ANTHROPIC_BASE_URL: standIn.url },
      });
      loop.child.stdin.end(JSON.stringify(body));
      await loop;
      times[way].push(...gaps());
    }
  }
  return Object.values(times).map(median);
}
