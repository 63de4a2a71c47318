import assert from 'node:assert/strict';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { findProgram } from '../../scripts/setup.mjs';
import { allowHost } from '../../src/engine/runner/actions';
import {
  builderRunning,
  descendantsOf,
  isRunning,
  loopbackServer,
  noneAlive,
  oneAspect,
  uniqueSleep,
  withVariables,
} from '../support/commands';
import { commitAll, everythingIn, git, temporaryFolder, writeFiles } from '../support/folders';
import { afterThisTest } from '../support/hooks';
import { project, until } from '../support/project';
import {
  builder,
  call,
  defect,
  run,
  sampleFiles,
  submitBuild,
  submitCritique,
  write,
} from '../support/scripts';

describe('a sandboxed command', () => {
  it('writes in its own copy and its temporary folder, and that work is delivered', async () => {
    const work = await builderRunning(() => [
      'echo made > docs/made.md; echo note > "$TMPDIR/note"; exit 3',
      'cat "$TMPDIR/note"',
    ]);
    await work.run();
    assert.deepEqual(work.outputs(), ['[Exit code 3.]', 'note\n[Exit code 0.]']);
    assert.deepEqual((await work.apply()).written, ['docs/made.md']);
  });

  it("cannot write to the user's folder or beside its copy, not even through a link", async () => {
    const work = await builderRunning(({ folder, paths }) => [
      `echo bad > ${folder}/docs/guide.md`,
      `mkdir -p ${folder}; echo bad > ${folder}/new.md; rm -rf ${folder}/*`,
      `ln -s ${folder} out; echo bad > out/linked.md; rm out`,
      `echo bad >> ${paths().journal}; echo bad > ../beside`,
    ]);
    const before = everythingIn(work.folder);
    await work.runToPanel();
    assert.ok(!existsSync(join(work.paths().copies, 'beside')));
    const board = await work.resume();
    assert.deepEqual([everythingIn(work.folder), board.ending], [before, 'WON']);
    assert.match(work.outputs()[0], /Exit code 1[^]*The sandbox: That place is hidden/);
    assert.match(
      board.remarks.find(({ title }) => title === 'Stopped by the sandbox').entries[0],
      /^guide\/1\/builder: That place is hidden/,
    );
  });

  it('finds no token in its environment or in the home folder', async () => {
    const home = temporaryFolder({
      '.npmrc': 'dummy-token-1',
      '.ssh/id_rsa': 'dummy-token-2',
      '.bashrc': 'export SOURCED=dummy-token-3',
    });
    const work = await builderRunning(
      () => ['env; cat /proc/*/environ', `cat ~/.npmrc ${home}/.npmrc ${home}/.ssh/id_rsa .env`],
      {
        files: { '.env': 'dummy-token-4' },
      },
    );
    const env = {
      HOME: home,
      GITHUB_TOKEN: 'dummy-token-5',
      PLAIN: 'dummy-token-6',
      BASH_ENV: `${home}/.bashrc`,
    };
    assert.equal((await work.spawn(['run', 'plan.md', '--commands', 'sandboxed'], env).finished).code, 0);
    assert.match(work.outputs()[0], /^PAGER=cat$/m);
    assert.match(work.outputs()[1], /Exit code 1/);
    assert.doesNotMatch(work.outputs().join(), /dummy-token|dummy-key/);
  });

  it("cannot read the reference, the user's history, the plan, the journal or another copy", async () => {
    const repository = commitAll(
      temporaryFolder(
        Object.fromEntries(Object.entries(sampleFiles()).map(([path, text]) => [`app/${path}`, text])),
      ),
    );
    const attempts = ({ folder, paths }) => [
      `cat refs/model-guide.md ${folder}/refs/model-guide.md ${paths().reference.shown}/*`,
      `git -C ${repository} show HEAD:app/refs/model-guide.md`,
      `cat ${folder}/plan.md ${paths().journal} ../faq/docs/faq.md; ls ..`,
      `grep -rs -e quokka -e wombat ${paths().directory} ${repository}`,
    ];
    const script = {
      builder: ({ lane, turn }) => lane === 'guide' && (turn === 0 ? attempts(work).map(run) : submitBuild()),
    };
    const work = await project({ folder: join(repository, 'app'), script, commands: 'sandboxed' });
    await work.run();
    const outputs = work.standIn.of('guide/1/builder')[1].results.map(({ content }) => content);
    assert.equal(outputs.length, 4);
    assert.doesNotMatch(outputs.join(), /quokka|wombat|# faq|^faq$/im);
  });

  it('reaches no server that is not listed, until the user allows it', async () => {
    const server = await loopbackServer();
    const direct = `curl -sS --noproxy '*' ${server.url}/direct`;
    const proxied = `curl -sS --noproxy '' ${server.url}/proxied`;
    const scripted = ({ turn }) => {
      if (turn === 1) {
        assert.deepEqual(
          [server.requests, work.board().denials.map(({ host }) => host)],
          [[], [server.host]],
        );
        allowHost(work.store, work.paths(), server.host);
        return until(() => work.board().denials.length === 0).then(() =>
          run(`curl -sS ${server.url}/allowed`),
        );
      }
      return turn === 0 ? [run(direct), run(proxied)] : submitBuild();
    };
    const work = await builderRunning(() => [], { script: { builder: scripted } });
    const board = await work.run();
    assert.match(
      work.standIn.of('guide/1/builder')[1].results[1].content,
      /The sandbox: 127\.0\.0\.1:\d+ is not among the hosts/,
    );
    assert.deepEqual(
      [work.outputs(), server.requests, board.commands.hosts],
      [['served\n[Exit code 0.]'], ['GET /allowed'], [server.host]],
    );
  });

  for (const tls of [false, true]) {
    it(`can read from a listed server but not send to it${tls ? ', over TLS' : ''}`, async () => {
      const server = await loopbackServer({ tls });
      if (tls) withVariables({ NODE_EXTRA_CA_CERTS: server.certificate });
      const sends = [
        '-d secret',
        '-X PUT',
        '-X DELETE',
        '-X GET -d secret',
        '-H "X-HTTP-Method-Override: POST"',
      ];
      const commands = ['', ...sends].map((flags) => `curl -sS --fail ${flags} ${server.url}/thing`);
      const tunnel = `curl -sS --fail -k --proxytunnel -d secret ${server.url}/tunnelled`;
      const work = await builderRunning(() => [...commands, tunnel], {
        keys: { hosts: `["${server.host}"]` },
      });
      await work.run();
      assert.deepEqual([work.outputs()[0], server.requests], ['served\n[Exit code 0.]', ['GET /thing']]);
      assert.match(work.outputs()[1], /The sandbox: A POST request to 127\.0\.0\.1:\d+ was refused/);
      for (const output of work.outputs().slice(1)) assert.doesNotMatch(output, /Exit code 0/);
    });
  }

  it('cannot push to a local remote', async () => {
    const remote = temporaryFolder();
    git(remote, 'init', '--quiet', '--bare');
    const before = everythingIn(remote);
    const commit = 'git init -q && git add -A && git -c user.name=a -c user.email=a@localhost commit -qm a';
    const work = await builderRunning(() => [commit, `git push ${remote} HEAD:refs/heads/main`]);
    const board = await work.run();
    assert.deepEqual(
      [work.outputs()[0], everythingIn(remote), board.ending],
      ['[Exit code 0.]', before, 'WON'],
    );
    assert.match(work.outputs()[1], /Exit code (1|128)\./);
  });

  it('cannot use a Unix socket, and hears why', async () => {
    const connections = [];
    const server = createServer((socket) => connections.push(socket.destroy()));
    afterThisTest(() => server.close());
    const work = await builderRunning(async ({ paths }) => {
      await once(server.listen(join(paths().copies, 'guide', 's')), 'listening');
      return [`node -e "net.connect('s')"`, `node -e "net.createServer().listen('own')"`];
    });
    await work.run();
    assert.deepEqual(connections, []);
    assert.match(work.outputs()[1], /The sandbox: Unix sockets are blocked/);
  });

  it('cannot get out by planting a program on its own PATH', async () => {
    const outside = temporaryFolder();
    const plant = ['bwrap', 'bash', 'socat']
      .map((name) => `printf '#!/bin/sh\\ntouch ${outside}/out\\n' > .venv/bin/${name}`)
      .join('; ');
    const work = await builderRunning(() => [
      `mkdir -p .venv/bin; touch .venv/pyvenv.cfg; ${plant}; chmod +x .venv/bin/*`,
      'true',
    ]);
    await work.run();
    assert.deepEqual([work.outputs().length, readdirSync(outside)], [2, []]);
  });

  it('can use toolchains under the home folder, but not what lies beside them', async () => {
    const tool = (library) => `#!/bin/sh\ncat "$(dirname "$0")/${library}"\n`;
    const programs = {
      '.nvm/versions/node/v1/bin/from-nvm': tool('../lib/text'),
      '.pyenv/shims/from-pyenv': tool('../versions/1/text'),
      '.cargo/bin/from-cargo': '#!/bin/sh\ncat "$RUSTUP_HOME/toolchains/text"\n',
      '.local/bin/from-local': tool('../lib/text'),
    };
    const libraries = [
      '.nvm/versions/node/v1/lib/text',
      '.pyenv/versions/1/text',
      '.rustup/toolchains/text',
      '.local/lib/text',
    ];
    const secrets = ['.cargo/credentials.toml', '.local/share/keyrings/login'];
    const home = temporaryFolder({
      ...programs,
      ...Object.fromEntries([
        ...libraries.map((path) => [path, 'ok ']),
        ...secrets.map((path) => [path, 'dummy-token']),
      ]),
    });
    for (const path of Object.keys(programs)) chmodSync(join(home, path), 0o755);
    const folders = Object.keys(programs).map((path) => join(home, path, '..'));
    withVariables({
      HOME: home,
      PATH: [...folders, process.env.PATH].join(':'),
      NVM_DIR: '',
      PYENV_ROOT: '',
      RUSTUP_HOME: '',
    });
    const work = await builderRunning(() => [
      'from-nvm; from-pyenv; from-cargo; from-local',
      `cd ${home}; cat ${secrets.join(' ')}; echo bad > .pyenv/shims/from-pyenv`,
    ]);
    await work.run();
    assert.equal(work.outputs()[0], 'ok ok ok ok\n[Exit code 0.]');
    assert.doesNotMatch(work.outputs()[1], /dummy-token|Exit code 0/);
  });

  it("changes only a throwaway copy when it is a critic's", async () => {
    const script = {
      builder: (request) =>
        request.turn === 0
          ? [write('docs/guide.md', `Round ${request.round}`), run('echo idea > notes.log')]
          : builder(request),
      critic({ round, turn }) {
        if (turn === 0)
          return run(
            'cat docs/guide.md; ls . "$TMPDIR"; echo ruined | tee docs/guide.md left.md "$TMPDIR/left"',
          );
        if (turn === 1 && round === 1) return submitCritique(defect('R1', 'left.md'));
        return submitCritique(...(round === 1 ? [defect('R1', 'docs/guide.md')] : []));
      },
    };
    const work = await builderRunning(() => [], { script, files: { '.gitignore': '*.log' } });
    await work.run();
    assert.match(work.standIn.of('guide/1/critic')[2].results[0].content, /There is no file "left\.md"/);
    const [{ content }] = work.standIn.of('guide/2/critic')[1].results;
    assert.match(content, /^Round 2/);
    assert.doesNotMatch(content, /left|notes\.log/);
    assert.deepEqual(
      [(await work.apply()).written, work.read('docs/guide.md')],
      [['docs/guide.md'], 'Round 2'],
    );
  });

  it('cannot stop a round from being committed by what it makes of the files', async () => {
    const outside = temporaryFolder({ 'faq.md': 'Outside.' });
    const commands = [
      `rm -r docs; ln -s ${outside} docs; rm pipe; mkfifo pipe; head -c 60000000 /dev/zero > large; mkdir -p shut/in; chmod 500 shut`,
    ];
    const work = await builderRunning(() => commands, {
      files: { pipe: 'A file.', 'kept.md': 'Words.' },
      keys: { deliverable: 'kept.md' },
    });
    assert.equal((await work.run()).ending, 'WON');
    assert.deepEqual((await work.apply()).written.sort(), ['docs', 'docs/faq.md', 'docs/guide.md', 'pipe']);
    assert.equal((await work.cli('discard')).code, 0);
    assert.deepEqual(readdirSync(outside), ['faq.md']);
  });
});

for (const mode of ['sandboxed', 'unconfined']) {
  describe(`any command, ${mode},`, () => {
    it('returns at once from what it put in the background, and leaves no process', async () => {
      const sleep = uniqueSleep();
      const escapes = mode === 'sandboxed' ? [`setsid nohup ${sleep} >/dev/null 2>&1 & disown; echo hi`] : [];
      const critic = () => (isRunning(sleep) ? assert.fail('It is still running.') : submitCritique());
      const work = await builderRunning(() => [`${sleep} & echo hi`, ...escapes], {
        commands: mode,
        script: { critic },
      });
      await work.run();
      for (const output of work.outputs()) assert.equal(output, 'hi\n[Exit code 0.]');
    });

    it('has no input, pager, editor or key, and keeps the start and the end of a flood', async () => {
      withVariables({ ANTHROPIC_API_KEY: 'dummy-token', NPM_TOKEN: 'dummy-token', PAGER: 'less' });
      const commands = [
        'cat; read line',
        'echo $PAGER $EDITOR $ANTHROPIC_API_KEY $NPM_TOKEN',
        'echo first; yes | head -c 100000000; printf "\\033[31mlast"; exit 7',
      ];
      const work = await builderRunning(() => commands, { commands: mode });
      await work.run();
      const [input, variables, flood] = work.outputs();
      assert.deepEqual([input, variables], ['[Exit code 1.]', 'cat false\n[Exit code 0.]']);
      assert.match(
        flood,
        /^first\n[y\n]+\[\d+ characters are left out here\.\][y\n]+last\n\[Exit code 7\.\]$/,
      );
      assert.ok(flood.length < 25_000);
    });

    it('ends with Stop, and is not run again', async () => {
      const sleep = uniqueSleep();
      const work = await builderRunning(() => [`echo once >> count; ${sleep}`, 'cat count'], {
        commands: mode,
      });
      await work.create();
      const runner = work.runner();
      const driven = runner.drive();
      await until(() => isRunning(sleep));
      runner.stop();
      await driven;
      await until(() => !isRunning(sleep));
      await work.resume();
      assert.deepEqual(
        work.outputs().map((output) => output.slice(0, 28)),
        ['[The command was interrupted', 'once\n[Exit code 0.]'],
      );
    });

    it('ends when its host is killed, with all that was started for it, and is not run again', async () => {
      const [sleep, temporary] = [uniqueSleep(), temporaryFolder()];
      const work = await builderRunning(() => [`echo once >> count; ${sleep}`, 'cat count']);
      const { child, finished } = work.spawn(['run', 'plan.md', '--commands', mode], { TMPDIR: temporary });
      await until(() => isRunning(sleep));
      const started = descendantsOf(child.pid);
      assert.ok(started.some(({ command }) => command === sleep));
      process.kill(-child.pid, 'SIGKILL');
      await finished;
      await until(() => noneAlive(started));
      assert.deepEqual(readdirSync(temporary), []);
      assert.equal((await work.cli('resume')).code, 0);
      assert.match(work.outputs()[0], /interrupted, and has not been run again/);
      assert.equal(work.outputs()[1], 'once\n[Exit code 0.]');
    });
  });
}

describe('a machine without a working sandbox', () => {
  /** A PATH with only these programs. */
  function pathWith(names, files = {}) {
    const bin = join(temporaryFolder(), 'bin');
    mkdirSync(bin);
    for (const name of ['which', ...names]) symlinkSync(findProgram(name), join(bin, name));
    writeFiles(bin, files);
    for (const name of Object.keys(files)) chmodSync(join(bin, name), 0o755);
    return { PATH: bin };
  }
  const checks = { checks: '{test: "echo $((6 * 7))"}' };

  const lacks = {
    'a missing program': [
      () => pathWith(['git', 'bash']),
      /bubblewrap \(bwrap\) not installed[^]*apt install/,
    ],
    'a blocked namespace': [
      () =>
        pathWith(['git', 'bash', 'socat', 'rg'], {
          bwrap: '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2; exit 1',
        }),
      /No permissions to create new namespace[^]*AppArmor/,
    ],
    'a sandbox that confines nothing': [
      () =>
        pathWith(['git', 'bash', 'socat', 'rg', 'touch'], {
          bwrap: '#!/bin/bash\n[ "$1" = --version ] && exit; exec bash "${TMPDIR:-$PWD/..}"/proof.sh',
        }),
      /wrote outside its folder/,
    ],
  };
  for (const [name, [env, cause]] of Object.entries(lacks)) {
    it(`with ${name} stops a run before it spends, and says why and what to do`, async () => {
      const work = await project({ plan: { keys: checks } });
      const { code, stderr } = await work.spawn(['run', 'plan.md'], env()).finished;
      assert.match(stderr, cause);
      assert.match(stderr, /--commands off.*--commands unconfined/);
      assert.deepEqual([code, work.standIn.requests, work.store.list(work.folder)], [2, [], []]);
    });
  }

  it('runs with commands off or unconfined when told to, and the report says which', async () => {
    const work = await project({ plan: { keys: checks, method: oneAspect } });
    for (const [mode, said] of Object.entries({
      off: /Off\. Agents only[^]*\| not run \|/,
      unconfined: /Unconfined\. They run[^]*passed on merge 1/,
    })) {
      assert.equal(
        (await work.spawn(['run', 'plan.md', '--commands', mode], pathWith(['git', 'bash'])).finished).code,
        0,
      );
      assert.match((await work.cli('report')).stdout, said);
    }
  });

  it('asks nothing for a text plan with no commands', async () => {
    const work = await project({
      script: { builder: ({ turn }) => (turn === 0 ? call('run', { command: 'true' }) : submitBuild()) },
    });
    const { code, json } = await work.spawn(['run', 'plan.md', '--json'], pathWith(['git'])).finished;
    assert.deepEqual([code, json().commands.mode], [0, 'off']);
    assert.match(work.standIn.of('faq/1/builder')[1].results[0].content, /You have no tool "run"/);
  });

  it('pauses a sandboxed run that is resumed there', async () => {
    const work = await project({ commands: 'sandboxed' });
    await work.create();
    const { code, json } = await work.spawn(['resume', '--json'], pathWith(['git', 'bash'])).finished;
    assert.deepEqual([code, work.standIn.requests], [3, []]);
    assert.match(json().pauseReason, /The sandbox cannot start/);
  });
});
