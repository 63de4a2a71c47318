import { kindsOfRun } from '../test/support/eventful';
import { cleanUp } from '../test/support/hooks';
import { random } from '../test/support/random';
import { disturbed, undisturbed } from '../test/support/soak';

/** `npm run soak [KILLS] [SEED]` is the long form of `test/engine/faults.test.ts`. */

async function soak(wanted: number, seed: number) {
  console.log(`Seed ${seed}`);
  const draw = random(seed);
  const total = { runs: 0, kills: 0, faults: 0, requests: 0 };
  for (const id of kindsOfRun) {
    const calm = await undisturbed(id);
    for (let left = Math.ceil(wanted / kindsOfRun.length); left > 0;) {
      const { kills, faults, requests } = await disturbed(id, calm, draw, left);
      await cleanUp();
      console.log(`${id}: ${kills} kills, ${faults} faults in ${requests} requests`);
      left -= kills;
      total.runs += 1;
      total.kills += kills;
      total.faults += faults;
      total.requests += requests;
    }
  }
  console.log(
    `Clean: ${total.runs} runs, ${total.kills} kills, ${total.faults} faults in ${total.requests} requests`,
  );
}

const [kills = 200, seed = Date.now() % 1_000_000] = process.argv.slice(2).map(Number);
soak(kills, seed).then(
  () => process.exit(0),
  (error: unknown) => {
    // The failed run's folders stay, to be looked at.
    console.error(error);
    process.exit(1);
  },
);
