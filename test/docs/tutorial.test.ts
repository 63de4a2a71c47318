import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, readdirSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { builds } from '../../src/demo/drafts';
import { copySample } from '../../src/demo/sample';
import { scriptedCalls } from '../../src/demo/script';
import { everythingIn, readFile, temporaryFolder } from '../support/folders';
import { afterThisTest } from '../support/hooks';
import { repositoryRoot, standInFor } from '../support/project';
import { call } from '../support/scripts';
import { blocksOf } from '../support/stand-in/rules';
import { dummyKey } from '../support/stand-in/server';
import { nodesOf } from './markdown';

const example = 'docs/examples/tutorial';
const blocksIn = (page) => nodesOf(page).filter(({ type }) => type === 'code');

/** Each `sh` block of the page, with the output in the `text` block after it. */
function stepsOf(page) {
  const blocks = blocksIn(page);
  return blocks.flatMap(({ lang, value }, index) => {
    const next = blocks[index + 1];
    return lang === 'sh' ? [{ commands: value, shown: next?.lang === 'text' ? next.value : '' }] : [];
  });
}

/** The demo's replies, served by the stand-in. */
function demoScript() {
  const reply = ({ step, body }) =>
    scriptedCalls({ step, messages: body.messages.map((message) => ({ content: blocksOf(message) })) });
  const doctor = () => call('confirm', { colour: 'green' });
  return { doctor, builder: reply, critic: reply, integrator: reply, panelist: reply };
}

/** A shell in a clone, with an empty home and the built `gauntlet` on its PATH. It keeps its folder between steps. */
function terminal(standIn) {
  const [home, clone] = [temporaryFolder(), temporaryFolder()];
  cpSync(join(repositoryRoot, example), join(clone, example), { recursive: true });
  const bin = temporaryFolder({ gauntlet: '#!/bin/sh\nexec node "$BUILT_CLI" "$@"\n', folder: clone });
  chmodSync(join(bin, 'gauntlet'), 0o755);
  const env = {
    PATH: [bin, dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: home,
    ANTHROPIC_API_KEY: dummyKey,
    ANTHROPIC_BASE_URL: standIn.url,
    BUILT_CLI: join(repositoryRoot, 'dist', 'cli.js'),
    LAST_FOLDER: join(bin, 'folder'),
  };
  async function type(commands) {
    const script = `exec 2>&1; set -e; trap 'printf %s "$PWD" > "$LAST_FOLDER"' EXIT\n${commands}`;
    const child = spawn('bash', ['-c', script], {
      cwd: readFile(bin, 'folder'),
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

function demoProject() {
  const folder = copySample();
  afterThisTest(() => rmSync(folder, { recursive: true }));
  return folder;
}

describe('the tutorial', function () {
  this.timeout(180_000);

  it('prints what it shows, and changes the folder only between Apply and Undo', async () => {
    const [install, key, ...steps] = stepsOf('docs/tutorial.md');
    // The terminal stands in for these two. test/cli/install.test.ts installs the packed tarball.
    assert.equal(install.commands, 'npm pack\nnpm install --global ./gauntlet-*.tgz');
    assert.match(key.commands, /^export ANTHROPIC_API_KEY=\S+$/);

    const standIn = await standInFor(demoScript());
    const { home, type } = terminal(standIn);
    const folder = join(home, 'tally');
    let copied;
    const changedAfter = [];
    for (const { commands, shown } of steps) {
      const { code, output } = await type(commands);
      assert.deepEqual(standIn.faults, []);
      assert.equal(code, commands.startsWith('gauntlet run') ? 3 : 0, `${commands}\n${output}`);
      assert.deepEqual(missingLines(shown, output), [], `${commands}\n${output}`);
      if (commands.startsWith('cp ')) copied = JSON.stringify(everythingIn(folder));
      if (copied && JSON.stringify(everythingIn(folder)) !== copied)
        changedAfter.push(commands.split('\n')[0]);
    }
    assert.deepEqual(changedAfter, ['gauntlet apply']);
    assert.match(standIn.of('errors/4/builder')[0].text, /Show how TALLY_FILE finds a log/);
    assert.deepEqual(readdirSync(join(home, '.gauntlet', 'runs')), []);
  });

  it("has the demo's project, with a budget", () => {
    const demo = demoProject();
    for (const path of ['README.md', 'tally.js', 'reference/README.md', 'plan.gauntlet.md']) {
      const own = readFile(join(repositoryRoot, example), path);
      assert.equal(own.replace('budget_usd: 5\n', ''), readFile(demo, path), path);
    }
  });
});

describe("the README's before and after", () => {
  it("are the demo's README, and the start of its last build", () => {
    const [before, after] = blocksIn('README.md').filter(({ lang }) => lang === 'markdown');
    assert.equal(`${before.value}\n`, readFile(demoProject(), 'README.md'));
    assert.equal(builds.readme.at(-1).files['README.md'].slice(0, after.value.length), after.value);
  });
});

describe('the plan in docs/plan-file.md', () => {
  it('is the example that it links to', () => {
    const [{ value }] = blocksIn('docs/plan-file.md');
    assert.equal(`${value}\n`, readFile(repositoryRoot, 'docs/examples/loop.gauntlet.md'));
  });
});
