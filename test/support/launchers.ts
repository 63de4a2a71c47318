import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron, chromium } from 'playwright-core';
import { startCodeServer } from '../../scripts/code-server.mjs';
import { writeFiles } from './folders';
import { afterThisTest } from './hooks';
import { repositoryRoot } from './project';

/** Two ways to a real editor with the extension loaded. Each gives the window as a Playwright page. */

const viewport = { width: 1280, height: 800 };

export function launchEditor(options) {
  const { data, settings } = options;
  // code-server keeps settings of machine scope apart.
  const json = JSON.stringify(settings);
  writeFiles(data, { 'user/User/settings.json': json, 'user/Machine/settings.json': json });
  return process.env.TEST_CODE_SERVER ? inBrowser(options) : onDesktop(options);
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

async function inBrowser({ folder, data, env, flags, installed }) {
  if (installed) install(process.env.TEST_CODE_SERVER, data, env);
  const server = await startCodeServer(process.env.TEST_CODE_SERVER, data, { env, flags });
  afterThisTest(server.stop);
  const browser = await chromium.launch({
    executablePath: process.env.TEST_BROWSER,
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  afterThisTest(() => browser.close());
  const uncompressed = { 'accept-encoding': 'identity' };
  const page = await (await browser.newContext({ viewport, extraHTTPHeaders: uncompressed })).newPage();
  await page.goto(server.addressOf(folder, installed ? undefined : repositoryRoot));
  return page;
}

async function onDesktop({ folder, data, env, flags, installed }) {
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
