import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import JSZip from 'jszip';
import { detectCommands } from '../../src/workspace/detect';
import { builderRunning, loopbackServer, oneAspect, withVariables } from '../support/commands';
import { temporaryFolder, writeFiles } from '../support/folders';
import { project, repositoryRoot } from '../support/project';
import { call, run, sampleFiles, submitBuild, submitCritique } from '../support/scripts';

const json = JSON.stringify;

/** A registry on loopback for npm and for Python. It has a package of any name, which gives that name. */
function registry() {
  async function answer(url, origin) {
    const [, kind, name] = /^\/(?:(tarball|simple|wheel)\/)?([a-z]+)/.exec(url);
    const wheel = `${name}-1.0.0-py3-none-any.whl`;
    if (kind === 'simple') return ['text/html', `<a href="/wheel/${wheel}">${wheel}</a>`];
    if (kind === 'wheel') {
      const zip = new JSZip().file(`${name}.py`, `print("${name}")`);
      const about = {
        METADATA: `Metadata-Version: 2.1\nName: ${name}\nVersion: 1.0.0\n`,
        WHEEL: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
        RECORD: '',
      };
      for (const [file, text] of Object.entries(about)) zip.file(`${name}-1.0.0.dist-info/${file}`, text);
      return ['application/zip', await zip.generateAsync({ type: 'nodebuffer' })];
    }
    const version = { name, version: '1.0.0' };
    if (kind === undefined)
      return [
        'application/json',
        json({
          name,
          'dist-tags': { latest: '1.0.0' },
          versions: { '1.0.0': { ...version, dist: { tarball: `${origin}/tarball/${name}.tgz` } } },
        }),
      ];
    const cwd = temporaryFolder({
      'package/package.json': json(version),
      'package/index.js': `console.log('${name}')`,
    });
    execFileSync('tar', ['czf', 'all.tgz', 'package'], { cwd });
    return ['application/gzip', readFileSync(join(cwd, 'all.tgz'))];
  }
  const answers = new Map();
  return loopbackServer({
    async respond({ url, headers }, response) {
      if (!answers.has(url)) answers.set(url, answer(url, `http://${headers.host}`));
      const [type, body] = await answers.get(url);
      response.writeHead(200, { 'content-type': type }).end(body);
    },
  });
}

const forNode = (manager) => ({
  files: (url) => ({
    '.npmrc': `registry=${url}/\nfetch-retries=0\n`,
    'package.json': json({ name: 'app', dependencies: { first: '1.0.0' } }),
  }),
  install: `${manager} install`,
  manifest: ['package.json', '"first"', '"second":"1.0.0","first"'],
  add: `${manager} add third`,
  use: (name) => `node -e "require('${name}')"`,
});

const managers = {
  npm: forNode('npm'),
  pnpm: forNode('pnpm'),
  uv: {
    files: (url) => ({
      'pyproject.toml': `[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.8"\ndependencies = ["first"]\n[[tool.uv.index]]\nurl = "${url}/simple"\ndefault = true\n`,
    }),
    install: 'uv sync',
    manifest: ['pyproject.toml', '"first"', '"first", "second"'],
    add: 'uv add third',
    use: (name) => `python -c "import ${name}"`,
  },
};

describe('Dependencies that a builder adds', function () {
  this.timeout(240_000);

  /** `isInstalled` says whether the user has them in their folder, so that they are carried and there is no setup. */
  async function adding(manager, isInstalled, isAllowed = true) {
    const {
      files,
      install,
      manifest: [path, old, added],
      add,
      use,
    } = managers[manager];
    const bin = temporaryFolder(
      { pnpm: { link: join(repositoryRoot, 'node_modules/pnpm/bin/pnpm.cjs') } },
      'bin',
    );
    withVariables({ PATH: [bin, dirname(process.env.TEST_UV), process.env.PATH].join(delimiter) });
    const server = await registry();
    const folder = temporaryFolder({ '.gitignore': 'node_modules\n.venv\n', ...files(server.url) });
    const env = {
      ...process.env,
      npm_config_audit: 'false',
      npm_config_update_notifier: 'false',
      UV_PYTHON_DOWNLOADS: 'never',
    };
    await promisify(execFile)(
      'bash',
      ['-c', isInstalled ? install : `${install} && rm -r node_modules .venv -f`],
      { cwd: folder, env },
    );

    const { setup, carry, hosts } = await detectCommands(folder);
    const keys = {
      setup: setup ?? undefined,
      carry: json(carry),
      hosts: json(isInstalled ? (isAllowed ? [server.host] : []) : hosts),
      checks: json({ test: use('first') }),
    };
    writeFiles(folder, sampleFiles({ method: oneAspect, keys }));
    const script = {
      builder: ({ turn }) =>
        turn === 0 ? [call('edit', { path, old, new: added }), run(use('second')), run(add)] : submitBuild(),
      critic: ({ turn }) => (turn === 0 ? run(`${use('second')} && ${use('third')}`) : submitCritique()),
    };
    const work = await project({ folder, script, commands: 'sandboxed' });
    const board = await work.run();
    const told = (role) =>
      work.standIn
        .of(`guide/1/${role}`)[1]
        ?.results.map(({ content }) => content)
        .join('\n');
    return { work, board, told };
  }

  for (const [manager, isInstalled] of [
    ['npm', true],
    ['pnpm', true],
    ['pnpm', false],
    ['uv', true],
  ])
    it(`reach every copy, with ${manager} and ${isInstalled ? 'carried packages' : 'a detected setup'} [long]`, async () => {
      const { work, board, told } = await adding(manager, isInstalled);
      assert.equal(board.ending, 'WON', board.pauseReason ?? told('builder'));
      assert.match(told('builder'), /^second\n\[Exit code 0/m);
      assert.equal(told('critic'), 'second\nthird\n[Exit code 0.]', told('builder'));
      assert.deepEqual(
        (await work.apply()).written.filter((path) => !/^(package|pyproject|.*lock)/.test(path)),
        [],
      );
    });

  it('cannot be fetched from a host that is not allowed, and the builder is told, while the old ones still work [long]', async () => {
    const { board, told } = await adding('npm', true, false);
    assert.match(told('builder'), /A manifest has changed, and `npm install` failed/);
    assert.deepEqual([...new Set(board.checks[0].runs.map(({ status }) => status))], ['pass']);
  });
});

describe('A program on PATH that is a link into the home folder', () => {
  it('runs in the sandbox with its package, or alone, and then `doctor` names it', async () => {
    const files = {
      'tools/node_modules/packaged/cli.sh': '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/data"',
      'tools/node_modules/packaged/data': 'from the package',
      'Downloads/loose.sh': '#!/bin/sh\nls "$(dirname "$(readlink -f "$0")")"',
      'Downloads/taxes.pdf': '',
    };
    const HOME = temporaryFolder(files);
    for (const path of Object.keys(files)) chmodSync(join(HOME, path), 0o755);
    writeFiles(HOME, {
      'bin/packaged': { link: '../tools/node_modules/packaged/cli.sh' },
      'bin/loose': { link: '../Downloads/loose.sh' },
    });
    withVariables({ HOME, PATH: [join(HOME, 'bin'), process.env.PATH].join(delimiter) });

    const work = await builderRunning(() => ['packaged', 'loose'], {
      script: { doctor: () => call('confirm', { colour: 'green' }) },
    });
    await work.run();
    assert.deepEqual(work.outputs(), ['from the package\n[Exit code 0.]', 'loose.sh\n[Exit code 0.]']);
    assert.match(
      (await work.cli('doctor')).stdout,
      /Sandbox: ok.*links into your home folder.*: loose \(\S+loose.sh\)\. If/,
    );
  });
});
