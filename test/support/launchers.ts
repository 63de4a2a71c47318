import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron, chromium } from 'playwright-core';
import { startCodeServer } from '../../scripts/code-server.mjs';
import { descendantsOf, noneAlive, processes } from './commands';
import { temporaryFolder, writeFiles } from './folders';
import { afterAllTests, afterThisTest } from './hooks';
import { repositoryRoot, until } from './project';

/** Two ways to a real editor with the extension loaded. Each gives the window as a Playwright page. */

const viewport = { width: 1280, height: 800 };

/** `own` is what makes this editor differ from the usual one: `env`, `flags`, `extensions`, or `installed` for the .vsix. */
export function launchEditor({ folder, home, settings, ...own }) {
  if (!process.env.TEST_CODE_SERVER)
    return onDesktop(folder, settings, prepare(temporaryFolder(), home, own));
  const isUsual = Object.values(own).every((value) => value === undefined);
  return isUsual ? inSharedServer(folder, home, settings) : inOwnServer(folder, home, settings, own);
}

function prepare(data, home, { env, flags = ['--disable-workspace-trust'], extensions = {}, installed }) {
  writeFiles(join(data, 'extensions'), extensions);
  mkdirSync(join(data, 'home'));
  // With VSCODE_CLI, the editor takes its environment as it is, and asks no login shell.
  const usual = { ...process.env, VSCODE_CLI: '1', HOME: join(data, 'home'), GAUNTLET_HOME: home };
  return { data, env: { ...usual, ...env }, flags, installed };
}

function writeSettings(data, settings) {
  // code-server keeps settings of machine scope apart.
  const json = JSON.stringify(settings);
  writeFiles(data, { 'user/User/settings.json': json, 'user/Machine/settings.json': json });
}

/** Installs the .vsix that `npm run package` would make. */
function install(program, data, env) {
  const file = join(data, 'gauntlet.vsix');
  execFileSync(process.execPath, [join(repositoryRoot, 'scripts', 'package.mjs'), file], { stdio: 'pipe' });
  assert.ok(statSync(file).size < 8_000_000, 'The package is under 8 MB.');
  const places = ['--user-data-dir', join(data, 'user'), '--extensions-dir', join(data, 'extensions')];
  const PATH = dirname(program) + delimiter + env.PATH;
  execFileSync(program, [...places, '--install-extension', file], {
    env: { ...env, PATH, EXTENSIONS_GALLERY: '{}' },
    stdio: 'pipe',
  });
}

async function inOwnServer(folder, home, settings, own) {
  const { data, env, flags, installed } = prepare(temporaryFolder(), home, own);
  writeSettings(data, settings);
  if (installed) install(process.env.TEST_CODE_SERVER, data, env);
  const server = await startCodeServer(process.env.TEST_CODE_SERVER, data, { env, flags });
  afterThisTest(server.stop);
  return openWindow(server.addressOf(folder, installed ? undefined : repositoryRoot));
}

let shared, sharedData;

/**
 * A file's tests of the usual editor take turns on one server. Each has its own window, extension host, browser storage and
 * settings. The server's GAUNTLET_HOME is a link, which points at the runs of the test whose turn it is.
 */
async function inSharedServer(folder, home, settings) {
  const data = (sharedData ??= mkdtempSync(join(process.env.HOME, 'editor-')));
  const link = join(data, 'runs');
  writeSettings(data, settings);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  symlinkSync(home, link);
  if (!shared) {
    shared = await startCodeServer(process.env.TEST_CODE_SERVER, data, prepare(data, link, {}));
    afterAllTests(() => {
      shared.stop();
      shared = sharedData = undefined;
    });
  }
  afterThisTest(async () => {
    // An extension host outlives its window, in case that reconnects.
    const hosts = descendantsOf(shared.pid, processes()).filter(({ command }) =>
      /extensionHost/.test(command),
    );
    for (const { pid } of hosts) process.kill(pid, 'SIGKILL');
    await until(() => noneAlive(hosts));
    rmSync(link);
  });
  return openWindow(shared.addressOf(folder, repositoryRoot));
}

let browser;

async function openWindow(address) {
  if (!browser) {
    browser = await chromium.launch({
      executablePath: process.env.TEST_BROWSER,
      args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    });
    afterAllTests(() => browser.close().finally(() => (browser = undefined)));
  }
  const context = await browser.newContext({ viewport, extraHTTPHeaders: { 'accept-encoding': 'identity' } });
  afterThisTest(() => context.close());
  const page = await context.newPage();
  await page.goto(address);
  return page;
}

async function onDesktop(folder, settings, { data, env, flags, installed }) {
  writeSettings(data, settings);
  const executablePath = await downloadAndUnzipVSCode({ cachePath: join(repositoryRoot, '.vscode-test') });
  if (installed) install(resolveCliPathFromVSCodeExecutablePath(executablePath), data, env);
  const application = await _electron.launch({
    executablePath,
    env,
    args: [
      ...(installed ? [] : [`--extensionDevelopmentPath=${repositoryRoot}`]),
      `--user-data-dir=${join(data, 'user')}`,
      `--extensions-dir=${join(data, 'extensions')}`,
      ...[
        '--password-store=basic',
        '--use-inmemory-secretstorage',
        '--disable-updates',
        '--disable-telemetry',
        ...flags,
      ],
      folder,
    ],
  });
  afterThisTest(() => application.close());
  const page = await application.firstWindow();
  await page.setViewportSize(viewport);
  return page;
}
