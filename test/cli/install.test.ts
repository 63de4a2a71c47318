import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import JSZip from 'jszip';
import { builderRunning } from '../support/commands';
import { commitAll, git, temporaryFolder } from '../support/folders';
import { certificates } from '../support/hooks';
import { repositoryRoot } from '../support/project';
import { followTutorial } from '../support/tutorial';

const npm = (cwd, ...args) =>
  promisify(execFile)('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], {
    cwd,
    env: { ...process.env, ...certificates },
  });

/** The files of this checkout, committed or not, without what is installed or built. */
function freshCopy() {
  const folder = temporaryFolder();
  const listed = git(repositoryRoot, 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const path of listed.split('\0').filter((path) => path && existsSync(join(repositoryRoot, path))))
    cpSync(join(repositoryRoot, path), join(folder, path));
  return folder;
}

async function assertWorks(program, installed) {
  assert.deepEqual(readdirSync(installed).sort(), ['LICENSE', 'README.md', 'dist', 'docs', 'package.json']);
  const work = await builderRunning(() => ['echo built > docs/guide.md; touch /usr/x']);
  for (const args of [['run', 'plan.md', '--commands', 'sandboxed'], ['apply']])
    await promisify(execFile)(program, args, { cwd: work.folder, env: work.environment() });
  assert.match(work.outputs()[0], /Read-only file system/);
  assert.equal(work.read('docs/guide.md'), 'built\n');
  await followTutorial(dirname(program), installed);
}

describe('a `gauntlet` that runs the tutorial and sandboxed commands is installed', function () {
  this.timeout(400_000);

  it('from the tarball that a fresh clone packs [long]', async () => {
    const [clone, prefix] = [freshCopy(), temporaryFolder()];
    await npm(clone, 'pack', '--pack-destination', prefix);
    await npm(prefix, 'install', '--global', '--prefix', prefix, `./${readdirSync(prefix)[0]}`);
    await assertWorks(join(prefix, 'bin/gauntlet'), join(prefix, 'lib/node_modules/gauntlet'));
  });

  it('from a git URL [long]', async () => {
    const folder = temporaryFolder({ 'package.json': '{}' });
    await npm(folder, 'install', `git+${pathToFileURL(commitAll(freshCopy())).href}`);
    await assertWorks(join(folder, 'node_modules/.bin/gauntlet'), join(folder, 'node_modules/gauntlet'));
  });
});

describe("with the repository's address in package.json", function () {
  this.timeout(200_000);

  it('`vsce package` needs no flag, and points the README at that address [long]', async () => {
    const [clone, address] = [freshCopy(), 'https://github.com/OWNER/REPOSITORY'];
    symlinkSync(join(repositoryRoot, 'node_modules'), join(clone, 'node_modules'));
    await npm(clone, 'run', 'build');
    await npm(clone, 'pkg', 'set', `repository=${address}`);
    const vsce = join(repositoryRoot, 'node_modules/@vscode/vsce/vsce');
    await promisify(execFile)(process.execPath, [vsce, 'package'], { cwd: clone });

    const packed = readdirSync(clone).find((name) => name.endsWith('.vsix'));
    const { files } = await JSZip.loadAsync(readFileSync(join(clone, packed)));
    assert.ok('extension/dist/extension.js' in files);
    assert.ok(
      (await files['extension/readme.md'].async('string')).includes(`${address}/blob/HEAD/docs/tutorial.md`),
    );
  });
});
