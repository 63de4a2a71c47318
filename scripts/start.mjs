import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import './build.mjs';
import { startCodeServer } from './code-server.mjs';
import { codeServer, fail, findProgram, root, succeeds } from './setup.mjs';

/** `npm start [FOLDER]` opens an editor with the extension loaded: desktop VS Code, or else code-server. */

const given = process.argv[2];
const folder = given ? resolve(process.env.INIT_CWD ?? '.', given) : join(root, '.cache', 'playground');
if (!given) mkdirSync(folder, { recursive: true });

const hasDisplay = process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
const installed = hasDisplay && findProgram('code', 'code-insiders', 'codium');
const server = installed ? undefined : codeServer();

if (server) {
  const { addressOf } = await startCodeServer(server, join(root, '.cache', 'editor'), {
    flags: given ? [] : ['--disable-workspace-trust'],
  });
  console.log(
    `\nOpen this address, and choose "Try the Demo". Ctrl+C ends the editor.\n\n${addressOf(folder, root)}\n`,
  );
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(0));
} else if (hasDisplay) {
  const { downloadAndUnzipVSCode } = await import('@vscode/test-electron');
  const desktop = installed || (await downloadAndUnzipVSCode());
  if (!succeeds(desktop, ['--new-window', `--extensionDevelopmentPath=${root}`, folder]))
    fail('VS Code did not start.');
} else {
  fail('There is no display for VS Code. Put code-server or micromamba on PATH, and try again.');
}
