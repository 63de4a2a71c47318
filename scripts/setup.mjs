import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** What `npm start`, `npm test` and `npm run build` need on a fresh clone. Only Node's own modules exist yet. */

export const root = join(dirname(fileURLToPath(import.meta.url)), '..');

export function succeeds(command, args, options = {}) {
  // On Windows, npm and code are batch files, which only a shell can start.
  const shell = process.platform === 'win32' && command !== process.execPath;
  const words = [command, ...args].map((word) => (shell ? `"${word}"` : word));
  return spawnSync(words[0], words.slice(1), { cwd: root, stdio: 'inherit', shell, ...options }).status === 0;
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}

export function findProgram(...names) {
  const suffixes = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names
    .flatMap((name) => folders.flatMap((folder) => suffixes.map((suffix) => join(folder, name + suffix))))
    .find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

export function installPackages(folder = root) {
  const stamp = join(folder, 'node_modules', '.installed-lock');
  const lock = createHash('sha256')
    .update(readFileSync(join(folder, 'package-lock.json')))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  // `npm install` has just put them there, if it is what runs this.
  if (process.env.npm_lifecycle_event === 'prepare' && existsSync(join(folder, 'node_modules', 'esbuild')))
    return;
  const installed = succeeds(findProgram('npm') ?? 'npm', [
    'ci',
    '--include=dev',
    '--ignore-scripts',
    '--global=false',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
    `--prefix=${folder}`,
  ]);
  if (!installed) fail('npm could not install the packages.');
  writeFileSync(stamp, lock);
}

/** The code-server on PATH, else one that micromamba installs into .cache/, else `undefined`. */
export function codeServer() {
  const own = join(root, '.cache', 'code-server', 'bin', 'code-server');
  const found = findProgram('code-server') ?? (existsSync(own) ? own : undefined);
  if (found || !findProgram('micromamba')) return found;
  installFromCondaForge('code-server', ['code-server']);
  return own;
}

/** Installs packages into a folder of that name in .cache/. */
export function installFromCondaForge(name, packages) {
  const micromamba =
    findProgram('micromamba') ?? fail(`Installing ${packages.join(', ')} needs micromamba on PATH.`);
  console.log(`Installing ${packages.join(', ')} from conda-forge into .cache/`);
  const flags = ['--yes', '--quiet', '--prefix', join(root, '.cache', name), '--channel', 'conda-forge'];
  if (!succeeds(micromamba, ['create', ...flags, ...packages])) fail('micromamba could not install them.');
}

/** Installs what tests and benchmarks need, and returns the variables that tell them where it is. */
export function installForTests() {
  installSandbox();
  installPython();
  // Next.js is larger than all else together, so only the tests install it.
  installPackages(join(root, 'test', 'fixtures', 'sites', 'next'));
  const server = codeServer();
  return {
    TEST_UV: program('uv'),
    TEST_GH: program('gh'),
    TEST_ACTIONLINT: program('actionlint'),
    ...(server && { TEST_CODE_SERVER: server, TEST_BROWSER: browser() }),
  };
}

/** The program on PATH, else the one that micromamba installs into .cache/. */
function program(name) {
  const own = join(root, '.cache', name, 'bin', name);
  if (!findProgram(name) && !existsSync(own)) installFromCondaForge(name, [name]);
  return findProgram(name) ?? own;
}

/** A browser to drive code-server with. Where apt can be used without a password, it installs one. */
function browser() {
  const onMac = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
  const find = () =>
    findProgram('chromium', 'chromium-browser', 'google-chrome', 'microsoft-edge') ??
    (existsSync(onMac) ? onMac : undefined);
  if (!find()) installWithApt('chromium', 'chromium-headless-shell');
  // The shell is the same engine without a browser around it, and starts faster.
  return (
    findProgram('chromium-headless-shell') ??
    find() ??
    fail('The editor tests need Chromium, Chrome or Edge on PATH. Install one, and try again.')
  );
}

/** The programs that the sandbox needs on Linux, each with its Debian package. */
export const sandboxPackages = { bwrap: 'bubblewrap', socat: 'socat', rg: 'ripgrep' };

/** Installs the package of each program that is not on PATH, and returns those that are still missing. */
export function installMissing(packages) {
  const missing = () =>
    Object.keys(packages)
      .filter((name) => !findProgram(name))
      .map((name) => packages[name]);
  if (missing().length > 0) installWithApt(...missing());
  return missing();
}

/** The tests never run without the sandbox. */
function installSandbox() {
  if (process.platform !== 'linux') return;
  const missing = installMissing({
    ...sandboxPackages,
    make: 'make',
    curl: 'curl',
    openssl: 'openssl',
    ps: 'procps',
  });
  if (missing.length > 0)
    fail(`The tests of commands need ${missing.join(', ')}. Install them, and try again.`);
}

/** The tests make a virtual environment, for which Debian has a package of its own. */
function installPython() {
  const works = () => succeeds('python3', ['-c', 'import ensurepip'], { stdio: 'ignore' });
  if (!works()) installWithApt('python3', 'python3-venv');
  if (!works()) fail('The tests need python3 with its venv module. Install it, and try again.');
}

function installWithApt(...packages) {
  if (!findProgram('apt-get')) return;
  console.log(`Installing ${packages.join(', ')} with apt`);
  const [command, ...start] =
    process.getuid?.() === 0 ? ['apt-get'] : ['sudo', '--non-interactive', 'apt-get'];
  const options = {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    stdio: ['ignore', 'ignore', 'inherit'],
  };
  const apt = (...args) => succeeds(command, [...start, '-qq', ...args], options);
  if (apt('update')) apt('install', '--yes', '--no-install-recommends', ...packages);
}
