import { kindsOfRun } from '../test/support/eventful';
import { cleanUp } from '../test/support/hooks';
import { random } from '../test/support/random';
import { disturbed, undisturbed } from '../test/support/soak';

/** `npm run soak [KILLS] [SEED]` is the long form of `test/engine/faults.test.ts`. */

async function soak(wanted: number, seed: number) {
  console.log(`Seed ${seed}`);
  const draw = random(seed);
  const total = { runs: 0, run: 0, apply: 0, undo: 0, tails: 0, faults: 0, requests: 0 };
  for (const id of kindsOfRun) {
    const calm = await undisturbed(id);
    for (let left = Math.ceil(wanted / kindsOfRun.length); left > 0;) {
      const tally = await disturbed(id, calm, draw, left);
      await cleanUp();
      console.log(`${id}: ${describe(tally)}`);
      left -= tally.run + tally.apply + tally.undo;
      total.runs += 1;
      for (const [name, amount] of Object.entries(tally)) total[name] += amount;
    }
  }
  console.log(`Clean: ${total.runs} runs, ${describe(total)}`);
}

function describe({ run, apply, undo, tails, faults, requests }) {
  const kills = `${run + apply + undo} kills (${run} in the run, ${apply} in Apply, ${undo} in Undo)`;
  return `${kills}, ${tails} damaged tails, ${faults} faults in ${requests} requests`;
}

const [kills = 1000, seed = Date.now() % 1_000_000] = process.argv.slice(2).map(Number);
soak(kills, seed).then(
  () => process.exit(0),
  (error: unknown) => {
    // The failed run's folders stay, to be looked at.
    console.error(error);
    process.exit(1);
  },
);
