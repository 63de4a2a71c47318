import { spawn } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';

/** Starts code-server on a free loopback port, with all of its state in `dataFolder`. */
export function startCodeServer(program, dataFolder, { env = process.env, flags = [] } = {}) {
  const args = [
    ...['--auth', 'none', '--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check'],
    ...['--config', join(dataFolder, 'config.yaml'), '--user-data-dir', join(dataFolder, 'user')],
    ...['--extensions-dir', join(dataFolder, 'extensions'), '--disable-getting-started-override', ...flags],
  ];
  const child = spawn(program, args, {
    // It needs the Node that it was installed with.
    env: { ...env, PATH: dirname(program) + delimiter + env.PATH, EXTENSIONS_GALLERY: '{}' },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
  });
  const stop = () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
  };
  process.on('exit', stop);
  child.on('exit', () => process.off('exit', stop));

  return new Promise((resolve, reject) => {
    let output = '';
    const read = (chunk) => {
      output = (output + chunk).slice(-5000);
      const host = /listening on http:\/\/([\d.:]+)/.exec(output)?.[1];
      if (host)
        resolve({
          pid: child.pid,
          stop,
          addressOf: (folder, extension) => addressOf(host, folder, extension),
        });
    };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', read);
    child.on('error', reject).on('exit', () => reject(new Error(`code-server did not start:\n${output}`)));
  });
}

/** With `extension`, the window loads the extension in that folder for development. */
function addressOf(host, folder, extension) {
  const payload = JSON.stringify([
    ['extensionDevelopmentPath', `vscode-remote://${host}${encodeURI(extension)}`],
  ]);
  const query = `folder=${encodeURIComponent(folder)}${extension ? `&payload=${encodeURIComponent(payload)}` : ''}`;
  return `http://${host}/?${query}`;
}
