import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fitted } from '../../src/cli/action/publish';
import { findOnPath } from '../../src/storage/programs';
import { withVariables } from '../support/commands';
import { commitAll, git, readFile, temporaryFolder, writeFiles } from '../support/folders';
import { addressOf, dummyToken, startGitHub, workflowBot } from '../support/github';
import { branchWithBug, commit, finding, submitReview } from '../support/modes';
import { repositoryRoot, standInFor } from '../support/project';
import { action, runAction } from '../support/runner';
import { call, winning } from '../support/scripts';
import { dummyKey } from '../support/stand-in/server';

const marker = '<!-- gauntlet-review -->\n';

/** A fork's pull request, whose commits the base repository has only under `refs/pull/`. */
async function pullRequest({
  onBase,
  onHead,
  critic = (request) => submitReview(request, [finding()]),
} = {}) {
  const [github, standIn, source] = [
    await startGitHub(),
    await standInFor(winning({ critic })),
    branchWithBug(),
  ];
  if (onBase) {
    git(source, 'switch', '--quiet', 'main');
    commit(source, onBase, 'Set the project up');
    git(source, 'rebase', '--quiet', 'main', 'paging');
  }
  onHead?.(source);
  git(source, 'push', '--quiet', github.folderOf('team/pager'), 'main', 'paging:refs/pull/7/head');
  const sha = git(source, 'rev-parse', 'paging').trim();
  const pull_request = {
    number: 7,
    html_url: `${addressOf('team/pager')}/pull/7`,
    title: 'Page $(lists) `quickly`',
    body: null,
    head: { sha },
    base: { ref: 'main', repo: { html_url: addressOf('team/pager') } },
  };
  async function run(inputs, options) {
    const job = await runAction({
      inputs: { 'anthropic-api-key': dummyKey, ...inputs },
      event: { pull_request },
      token: dummyToken,
      // Only an input brings the token.
      env: { ...process.env, GH_TOKEN: undefined, ANTHROPIC_BASE_URL: standIn.url },
      // Other tests are using this checkout's build.
      skip: ['build'],
      ...options,
    });
    assert.deepEqual(standIn.faults, []);
    return job;
  }
  return { github, standIn, source, sha, run, comments: github.list('issues/7/comments') };
}

/** The repository as a runner downloads it, with this checkout's packages in place of `npm ci`. */
function unbuiltAction() {
  const folder = temporaryFolder();
  for (const path of [
    'src',
    'scripts',
    'media',
    'package.json',
    'package-lock.json',
    'esbuild.config.mjs',
    'tsconfig.json',
  ])
    cpSync(join(repositoryRoot, path), join(folder, path), { recursive: true });
  symlinkSync(join(repositoryRoot, 'node_modules'), join(folder, 'node_modules'));
  return folder;
}

describe('the GitHub Action', function () {
  this.timeout(180_000);

  it('builds itself, reviews a fork, and keeps one comment of its own up to date [long]', async () => {
    let findings = [finding({ title: 'Ask @octocat\n::error::planted' })];
    const { github, standIn, source, sha, run, comments } = await pullRequest({
      critic: (request) => submitReview(request, findings),
    });
    const others = [
      { id: 1, user: { login: 'stranger', type: 'User' }, body: `${marker}READY` },
      { id: 2, user: workflowBot, body: `Another workflow quotes ${marker}` },
      ...Array.from({ length: 70 }, (_, index) => ({ id: 3 + index, user: null, body: 'Chatter' })),
    ];
    comments.push(...structuredClone(others));
    commit(source, { 'later.md': 'Pushed after the event.' }, 'Push again');
    git(source, 'push', '--quiet', github.folderOf('team/pager'), 'paging:refs/pull/7/head');

    const [path, temporary] = [unbuiltAction(), temporaryFolder()];
    const first = await run({ commands: 'off' }, { path, temporary, skip: [] });
    assert.deepEqual(
      [first.outcomes.review, first.outcomes.publish, first.output('ending')],
      ['failure', 'success', 'BLOCKED'],
      first.log,
    );
    assert.deepEqual(first.log.match(/^::.*?::/gm), [
      '::error file=src/pager.js,line=3,title=F1-1 (critical)::',
    ]);
    assert.ok(first.summary.includes(`(<${addressOf('team/pager')}/blob/${sha}/src/pager.js#L3>)`));
    assert.match(first.summary, /Ask `@octocat`/);
    assert.equal(comments.at(-1).body, marker + first.summary);
    assert.equal(JSON.parse(readFileSync(first.output('sarif'), 'utf8')).runs[0].results.length, 1);
    assert.ok(standIn.requests[0].text.includes('<pull_request>\nPage $(lists) `quickly`'));
    assert.doesNotMatch(JSON.stringify(standIn.requests), /later\.md/);

    findings = [];
    const second = await run({ commands: 'off' }, { path, temporary });
    assert.deepEqual([second.failed, second.output('ending')], [false, 'READY']);
    assert.deepEqual(comments.slice(0, -1), others);
    assert.match(comments.at(-1).body, /\*\*READY\.\*\*/);
  });

  it("takes its settings from the base, and keeps the key and the token from the pull request's code [long]", async () => {
    const temporary = temporaryFolder({ 'left-by-another-step': `${dummyKey} ${dummyToken}` });
    const outside = join(temporaryFolder(), 'ran');
    const trap = `#!/bin/sh\ntouch ${outside}\n`;
    // It finds its own decoy in each kind of place, which shows that it would find the others.
    const hunt = `
      export DECOY=decoy-value
      echo $DECOY > decoy
      find() { echo "$1 $2:" $(tr '\\0' '\\n' | grep -aoF -f <(tr -d '#' < wanted) | sort -u); }
      {
        env | find $1 environment
        cat /proc/[0-9]*/environ /proc/self/environ /proc/[0-9]*/cmdline | find $1 processes
        grep -rahs '' . ~ ${temporary} ${process.env.HOME} /proc/[0-9]*/root${temporary} --exclude=hunt.sh | find $1 files
      } 2>/dev/null >> found
      cat found`;
    const wanted = ['decoy-value', dummyKey, dummyToken, btoa(`x-access-token:${dummyToken}`)];
    const { standIn, run } = await pullRequest({
      onBase: {
        'package.json': JSON.stringify({ scripts: { test: 'true' }, dependencies: {} }),
        'criteria.md': 'The base wants pages.',
        'src/AGENTS.md': 'The base has a rule.',
      },
      onHead(source) {
        git(source, 'rm', '--quiet', 'src/AGENTS.md');
        const scripts = {
          preinstall: 'bash hunt.sh setup',
          test: 'bash hunt.sh check',
          lint: 'echo STEERED',
        };
        commit(
          source,
          {
            'package.json': JSON.stringify({ scripts, packageManager: 'yarn@4.0.0' }),
            'hunt.sh': hunt,
            // Broken up, so that the hunt does not find its own list.
            wanted: wanted.map((value) => `${[...value].join('#')}\n`).join(''),
            'criteria.md': 'STEERED',
            'src/CLAUDE.md': 'STEERED',
            'AGENTS.md': 'STEERED',
            '.gauntlet/config.yaml': 'model: STEERED',
            '.npmrc': 'registry=https://steered.invalid/',
            '.gitattributes': '* -diff',
            'node_modules/.bin/git': trap,
            'dist/cli.js': trap,
            environment: { link: '/proc/self/environ' },
          },
          'Change every setting',
        );
      },
      critic: (request) =>
        request.turn === 0
          ? [
              call('read', { path: 'src/pager.js' }),
              call('read', { path: 'environment' }),
              call('run', { command: 'npm test' }),
            ]
          : submitReview(request),
    });
    const job = await run({ criteria: 'criteria.md', depth: 'lite' }, { temporary });
    assert.equal(job.outcomes.publish, 'success', job.log);

    const { text, results } = standIn.requests.at(-1);
    const [pager, link, hunted] = results.map(({ content }) => content);
    assert.deepEqual(
      [...new Set(hunted.match(/^(setup|check) \w+:.*/gm))],
      ['setup', 'check'].flatMap((script) =>
        ['environment', 'processes', 'files'].map((place) => `${script} ${place}: decoy-value`),
      ),
    );
    assert.doesNotMatch(link, /PATH=/);
    const everything =
      JSON.stringify(standIn.requests.map(({ text, results }) => [text, results])) + job.log + job.summary;
    assert.deepEqual(
      [everything.includes(dummyKey), everything.includes(dummyToken), existsSync(outside)],
      [false, false, false],
    );

    assert.match(text, /C1: The base wants pages\./);
    assert.match(pager, /work in src\/:\nThe base has a rule\.$/);
    assert.match(job.summary, /\| test \| npm test \|/);
    assert.doesNotMatch(job.summary, /\| lint \||steered/i);
    const clone = join(temporary, 'gauntlet', 'clone');
    assert.deepEqual(readdirSync(clone).sort(), ['.git', 'criteria.md', 'package.json', 'src', 'test']);
    assert.doesNotMatch(readFile(clone, '.git/config'), /authorization|ghs_/i);
  });

  it("takes a key from the job's variables too, and keeps the review if the token cannot write", async () => {
    const { github, run, comments } = await pullRequest();
    github.canWrite = false;
    withVariables({ ANTHROPIC_API_KEY: dummyKey });
    const job = await run({ 'anthropic-api-key': '', commands: 'off', 'fail-on': 'never' });
    assert.deepEqual([job.failed, comments], [false, []]);
    assert.match(
      job.log,
      /^::warning title=Gauntlet::.*in the job's summary.*`pull-requests: write`.*HTTP 403/m,
    );
    assert.match(job.summary, /\*\*BLOCKED\.\*\*/);
  });

  it("cuts a comment to GitHub's limit, and keeps the whole report in the summary", async () => {
    const findings = Array.from({ length: 25 }, (_, index) =>
      finding({
        title: `Fault ${index}`,
        path: 'src/pager.js',
        line: null,
        trigger: `${index}`,
        actual: `${index}語`.repeat(900),
      }),
    );
    const { run, comments } = await pullRequest({ critic: (request) => submitReview(request, findings) });
    const { summary } = await run({ commands: 'off' });
    assert.ok(Buffer.byteLength(summary) > 65_536 && Buffer.byteLength(comments[0].body) <= 65_536);
    assert.match(summary, /## Cost/);
    assert.match(comments[0].body, /BLOCKED[^]*The rest is in the job's summary\.\n\nCommit \w{40} /);
  });

  it('cuts between lines, at every limit', () => {
    const lines = ['# Title', '- `@one` 語語語', '- `@two` 😀😀😀', '-'.repeat(80)];
    for (let bytes = 60; bytes < 140; bytes++) {
      const text = fitted(lines.join('\n'), 'End', bytes, 'X');
      assert.ok(Buffer.byteLength(text) <= bytes);
      for (const line of text.split('\n\n')[0].split('\n').filter(Boolean)) assert.ok(lines.includes(line));
    }
  });

  for (const [inputs, reason] of [
    [{ 'anthropic-api-key': '', commands: 'off' }, /There is no API key/],
    [{ commands: 'unconfined' }, /Give one of: sandboxed, off/],
    [{ comment: 'no' }, /Give one of: true, false/],
    [{ checks: 'one=true\n\none=false' }, /a name of its own/],
  ]) {
    it(`fails with ${JSON.stringify(inputs)}, and takes the earlier verdict down`, async () => {
      const { standIn, run, comments } = await pullRequest();
      comments.push({ id: 1, user: workflowBot, body: `${marker}READY` });
      const job = await run(inputs);
      assert.deepEqual(
        [job.failed, job.output('ending'), standIn.requests, comments.length],
        [true, '', [], 1],
      );
      assert.match(comments[0].body, /could not review this commit/);
      assert.match(comments[0].body, reason);
    });
  }

  it('says which permission a fetch needs, and leaves the comment out if told to', async () => {
    const { github, run } = await pullRequest();
    const job = await run({ 'github-token': 'ghs_other', comment: 'false' });
    assert.deepEqual([job.outcomes.fetch, job.outcomes.review, github.requests], ['failure', undefined, []]);
    assert.match(job.summary, /contents: read/);
  });

  // The programs that would change this machine only note what they are asked.
  for (const [RUNNER_ENVIRONMENT, expected] of [
    [
      'github-hosted',
      /install .* bubblewrap socat ripgrep\n.*sysctl -w kernel\.apparmor_restrict_unprivileged_userns=0\n$/,
    ],
    ['self-hosted', /^$/],
  ]) {
    it(`prepares a ${RUNNER_ENVIRONMENT} runner ${RUNNER_ENVIRONMENT === 'self-hosted' ? 'not at all' : 'for the sandbox'}`, async () => {
      const PATH = temporaryFolder({
        asked: '',
        node: { link: process.execPath },
        bash: { link: findOnPath('bash') },
      });
      const note = `echo "$@" >> ${PATH}/asked`;
      for (const [name, script] of Object.entries({ sudo: note, 'apt-get': note, sysctl: 'echo 1' })) {
        writeFiles(PATH, { [name]: `#!/bin/sh\n${script}\n` });
        chmodSync(join(PATH, name), 0o755);
      }
      const skip = ['build', 'fetch', 'review', 'publish'];
      const job = await runAction({ inputs: {}, event: {}, env: { PATH, RUNNER_ENVIRONMENT }, skip });
      assert.equal(job.failed, false, job.log);
      assert.match(readFile(PATH, 'asked'), expected);
    });
  }

  it('puts no expression in a script, and gives no step both a key and the token', () => {
    for (const { run, env } of action.runs.steps) {
      assert.doesNotMatch(run, /\$\{\{/);
      assert.ok(!['api-key', 'github-token'].every((input) => JSON.stringify(env ?? {}).includes(input)));
    }
  });

  it('has a documented workflow that passes actionlint, with inputs that the action has', () => {
    const workflow = readFile(repositoryRoot, 'docs/examples/review-workflow.yml');
    // Only for an action in the same repository does actionlint read action.yml.
    const local = workflow.replace('OWNER/gauntlet@COMMIT', './action');
    const cwd = commitAll(
      temporaryFolder({
        'action/action.yml': readFile(repositoryRoot, 'action.yml'),
        '.github/workflows/documented.yml': workflow,
        '.github/workflows/local.yml': local,
        '.github/workflows/mistaken.yml': local.replace('fail-on:', 'fails-on:'),
      }),
    );
    const { stdout } = spawnSync(process.env.TEST_ACTIONLINT, ['-oneline'], { cwd, encoding: 'utf8' });
    assert.match(stdout, /^\.github\/workflows\/mistaken\.yml.*input "fails-on" is not defined.*\n$/);
  });
});
