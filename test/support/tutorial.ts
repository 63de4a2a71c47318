import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { scriptedCalls } from '../../src/demo/script';
import { nodesOf } from '../docs/markdown';
import { everythingIn, readFile, temporaryFolder } from './folders';
import { standInFor } from './project';
import { call } from './scripts';
import { blocksOf } from './stand-in/rules';
import { dummyKey } from './stand-in/server';

export const example = 'docs/examples/tutorial';
export const blocksIn = (page) => nodesOf(page).filter(({ type }) => type === 'code');

/** Each `sh` block of the page, with the output in the `text` block after it. */
function stepsOf(page) {
  const blocks = blocksIn(page);
  return blocks.flatMap(({ lang, value }, index) => {
    const next = blocks[index + 1];
    return lang === 'sh' ? [{ commands: value, shown: next?.lang === 'text' ? next.value : '' }] : [];
  });
}

/** The demo's replies, served by the stand-in. */
export function demoScript() {
  const reply = ({ step, body }) =>
    scriptedCalls({ step, messages: body.messages.map((message) => ({ content: blocksOf(message) })) });
  const doctor = () => call('confirm', { colour: 'green' });
  return { doctor, builder: reply, critic: reply, integrator: reply, panelist: reply };
}

/** A shell with an empty home. It starts in `start`, and keeps its folder between steps. */
function terminal(standIn, programs, start) {
  const [home, notes] = [temporaryFolder(), temporaryFolder({ folder: start })];
  const env = {
    PATH: [programs, dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: home,
    ANTHROPIC_API_KEY: dummyKey,
    ANTHROPIC_BASE_URL: standIn.url,
    LAST_FOLDER: join(notes, 'folder'),
  };
  async function type(commands) {
    const script = `exec 2>&1; set -e; trap 'printf %s "$PWD" > "$LAST_FOLDER"' EXIT\n${commands}`;
    const child = spawn('bash', ['-c', script], {
      cwd: readFile(notes, 'folder'),
      env,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const [[code], output] = await Promise.all([once(child, 'close'), text(child.stdout)]);
    return { code, output };
  }
  return { home, type };
}

/** Aspects work at once, so the order of the lines is open. A line that ends in … is shown only in part. */
function missingLines(shown, output) {
  const printed = output.split('\n');
  const matches = (line, actual) =>
    line.endsWith('…') ? actual.startsWith(line.slice(0, -1)) : actual === line;
  return shown.split('\n').filter((line) => line !== '' && !printed.some((actual) => matches(line, actual)));
}

/** Types the tutorial's commands, and holds it to what it shows. `gauntlet` is in `programs`, and the docs in `start`. */
export async function followTutorial(programs, start) {
  const [install, key, ...steps] = stepsOf('docs/tutorial.md');
  // The caller has installed the program, and the terminal has a key.
  assert.equal(install.commands, 'npm pack\nnpm install --global ./gauntlet-*.tgz');
  assert.match(key.commands, /^export ANTHROPIC_API_KEY=\S+$/);

  const standIn = await standInFor(demoScript());
  const { home, type } = terminal(standIn, programs, start);
  const folder = join(home, 'tally');
  let copied;
  const changedAfter = [];
  for (const { commands, shown } of steps) {
    const { code, output } = await type(commands);
    assert.deepEqual(standIn.faults, []);
    assert.equal(code, commands.startsWith('gauntlet run') ? 3 : 0, `${commands}\n${output}`);
    assert.deepEqual(missingLines(shown, output), [], `${commands}\n${output}`);
    if (commands.startsWith('cp ')) copied = JSON.stringify(everythingIn(folder));
    if (copied && JSON.stringify(everythingIn(folder)) !== copied) changedAfter.push(commands.split('\n')[0]);
  }
  assert.deepEqual(changedAfter, ['gauntlet apply']);
  assert.match(standIn.of('errors/4/builder')[0].text, /Show how TALLY_FILE finds a log/);
  assert.deepEqual(readdirSync(join(home, '.gauntlet', 'runs')), []);
}
