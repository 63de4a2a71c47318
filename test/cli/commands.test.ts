import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArguments } from '../../src/cli/arguments';
import { commands } from '../../src/cli/commands';
import { helpFor } from '../../src/cli/help';
import { oneAspect } from '../support/commands';
import { everythingIn, git, temporaryFolder } from '../support/folders';
import { closeBrowser, filled, html, knowingVerdict, oneView, render } from '../support/media';
import { project } from '../support/project';
import { builtText, run, submitBuild, write } from '../support/scripts';

describe('help', () => {
  it('has, for each command, an example that the command takes', () => {
    for (const [name, command] of commands) {
      const example = /Example:\n {2}gauntlet (.*)/.exec(helpFor(name, command))[1];
      const { values, positionals } = parseArguments(example.match(/"[^"]*"|\S+/g));
      assert.equal(positionals[0], name);
      assert.ok(positionals.length <= command.operands.length + 1, example);
      assert.deepEqual(
        Object.keys(values).filter((flag) => !command.flags.includes(flag)),
        [],
      );
    }
  });

  it('is printed for a command, and suggests what a mistyped word may mean', async () => {
    const { cli } = await project();
    const answers = await Promise.all([
      cli('diff', '--help'),
      cli('help', 'diff'),
      cli('stauts'),
      cli('run', 'a', '--dryrun'),
    ]);
    assert.deepEqual(
      answers.map(({ code }) => code),
      [0, 0, 2, 2],
    );
    assert.match(
      answers.map(({ stdout, stderr }) => stdout + stderr).join(''),
      /^(Usage: gauntlet diff \[BUILD\][^]*?--run ID[^]*?){2}Did you mean `gauntlet status`\?[^]*Did you mean `--dry-run`\?/,
    );
  });
});

describe('`gauntlet run --dry-run`', () => {
  const dryRun = async (keys) => {
    const work = await project({ plan: { keys } });
    const before = everythingIn(work.folder);
    const result = await work.spawn(['run', 'plan.md', '--dry-run'], { ANTHROPIC_API_KEY: '' }).finished;
    assert.deepEqual(
      [work.standIn.requests, readdirSync(work.store.runsFolder), everythingIn(work.folder)],
      [[], [], before],
    );
    return result;
  };

  it('tries the setup and the checks, and prints the estimate, with no key and nothing left behind', async () => {
    const { code, stdout } = await dryRun({
      setup: 'touch ready',
      checks: '{set: test -e ready, done: echo not yet; false}',
    });
    assert.equal(code, 0);
    assert.match(
      stdout,
      /Estimated cost +\$[^]*quokka[^]*set passed[^]*done failed\.\n +not yet[^]*ready to run/,
    );
  });

  it('exits with 2 for a setup that fails, and for a check that cannot run', async () => {
    const [setup, check] = await Promise.all([
      dryRun({ setup: 'echo broken; false' }),
      dryRun({ checks: '{lint: no-such-linter}' }),
    ]);
    assert.deepEqual([setup.code, check.code], [2, 2]);
    assert.match(setup.stderr, /The setup fails[^]*broken/);
    assert.match(check.stdout, /lint could not run\. .*no-such-linter/);
  });
});

describe('looking at runs from the command line', () => {
  after(closeBrowser);

  it('lists them newest first, past one that is damaged', async () => {
    const work = await project();
    assert.match((await work.cli('list')).stderr, /no run/);
    writeFileSync((await work.create()).journal, 'nonsense\n');
    const won = await work.run();
    const { id } = await work.create();
    const { stdout, stderr } = await work.cli('list');
    assert.match(
      stdout,
      new RegExp(`^RUN.*\n${id} +loop +paused .*\n${won.run} +loop +WON +\\$0\\.\\d\\d +User guide\n$`),
    );
    assert.match(stderr, /cannot be read/);
    assert.deepEqual(
      (await work.cli('list', '--json')).json().map(({ run }) => run),
      [id, won.run],
    );
  });

  it('prints a diff that git applies, binary files too', async () => {
    const builder = ({ lane, turn }) =>
      turn === 0
        ? [write(`docs/${lane}.md`, builtText(lane, 1)), run(`printf 'a\\0b' > docs/${lane}.bin`)]
        : submitBuild();
    const work = await project({ script: { builder }, commands: 'sandboxed' });
    await work.run();
    git(work.folder, 'apply', join(temporaryFolder({ patch: (await work.cli('diff')).stdout }), 'patch'));
    assert.deepEqual([work.read('docs/faq.md'), work.read('docs/faq.bin')], [builtText('faq', 1), 'a\0b']);
  });

  it('writes a report as one file, with its pictures, no path of this machine and no markup of a model [long]', async () => {
    const hostile = '<img src=x onerror=alert(1)> [link](https://example.com)';
    const work = await project({
      files: { 'index.html': html('Soon'), 'rival.html': html(filled('red')) },
      plan: {
        method: oneAspect,
        keys: { medium: 'page', deliverable: 'index.html', reference: 'rival.html', shots: oneView() },
      },
      script: {
        builder: ({ turn }) =>
          turn === 0
            ? write('index.html', html(filled('blue')))
            : submitBuild([{ item: 'R1', path: 'index.html', line: 1 }]),
        panelist: (request) => {
          const { name, input } = knowingVerdict(work, request);
          return { name, input: { ...input, reasoning: hostile } };
        },
      },
    });
    await work.run();
    assert.equal((await work.cli('report', '--html', 'plan.md')).code, 2);
    await work.cli('report', '--html', 'report.html');
    const report = work.read('report.html');
    assert.ok(![work.folder, work.home, 'file:'].some((text) => report.includes(text)));
    const seen = await render(
      '',
      async (page) => {
        await page.setContent(report);
        return page.evaluate(
          `[document.body.innerText, [...document.images].map((image) => image.naturalWidth), document.links.length]`,
        );
      },
      { width: 1200, height: 800 },
    );
    assert.ok(seen[0].includes(hostile));
    assert.deepEqual([new Set(seen[1]), seen[2]], [new Set([400]), 0]);
  });
});

describe('`gauntlet demo`', () => {
  it('wins with no key, and leaves this folder as it is', async () => {
    const work = await project();
    const before = everythingIn(work.folder);
    const { code, stdout, stderr } = await work.spawn(['demo'], {
      ANTHROPIC_API_KEY: '',
      TMPDIR: temporaryFolder(),
    }).finished;
    assert.deepEqual([code, work.standIn.requests, everythingIn(work.folder)], [0, [], before]);
    assert.match(stderr + stdout, /Every reply is scripted[^]*Decision d1[^]*: WON[^]*The demo is in/);
  });
});
