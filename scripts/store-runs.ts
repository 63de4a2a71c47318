import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '../package.json';
import { eventfulProject, kindsOfRun } from '../test/support/eventful';
import { cleanUp } from '../test/support/hooks';
import { pack, publicPart, storedRuns } from '../test/support/stored-runs';

/** `npm run store-runs` keeps a run of each mode, paused at its budget, as this version writes it. It replaces none. */

async function store(mode: string, file: string) {
  const whole = await eventfulProject(mode);
  const { ending, cost } = await whole.run();
  const { written } = await whole.apply();

  const work = await eventfulProject(mode, {
    keys: { budget_requests: Math.floor((2 * cost.requests) / 3) },
  });
  await work.run();
  const files = Object.fromEntries(written.map((path) => [path, whole.read(path)]));
  writeFileSync(
    file,
    await pack(work, { paused: publicPart(work.board()), ending, requests: cost.requests, files }),
  );
  console.log(file);
}

async function main() {
  mkdirSync(storedRuns, { recursive: true });
  for (const id of kindsOfRun) {
    const file = join(storedRuns, `${version}-${id}.zip`);
    if (!existsSync(file)) await store(id, file).finally(cleanUp);
  }
}

void main();
