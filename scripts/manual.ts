import { join, resolve } from 'node:path';
import { manualScript } from '../test/support/stand-in/manual';
import { dummyKey, startStandIn } from '../test/support/stand-in/server';

/** `npm run manual [FOLDER] [PORT]` serves the Messages API on loopback, with you in the model's place. */

const [given, port = '0'] = process.argv.slice(2);
const folder = given
  ? resolve(process.env.INIT_CWD ?? '.', given)
  : join(__dirname, '..', '.cache', 'manual');

void startStandIn(
  manualScript(folder, (request) => console.log(request)),
  Number(port),
).then(({ url, faults }) => {
  console.log(
    `ANTHROPIC_BASE_URL=${url}\nANTHROPIC_API_KEY=${dummyKey}\n\nRequests appear in ${folder}. Ctrl+C ends this.\n`,
  );
  setInterval(() => faults.splice(0).forEach((fault) => console.error(`Refused: ${fault}`)), 500);
});
