import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { join } from 'node:path';
import { readFile, temporaryFolder } from './folders';
import { afterThisTest } from './hooks';
import { project } from './project';
import { run, submitBuild } from './scripts';

export const oneAspect = '- **guide** (R1, R2, R3): All of it.';

/** A project whose one builder runs the commands that `commandsFor` gives. `outputs` is what it was told of each. */
export async function builderRunning(commandsFor, { keys, script, ...options } = {}) {
  const builder = async ({ turn }) => (turn === 0 ? (await commandsFor(work)).map(run) : submitBuild());
  const work = await project({
    commands: 'sandboxed',
    ...options,
    plan: { keys, method: oneAspect },
    script: { builder, ...script },
  });
  const outputs = () =>
    work.standIn
      .of('guide/1/builder')
      .at(-1)
      .results.map(({ content }) => content);
  return Object.assign(work, { outputs });
}

/** A key and its certificate for a name such as `DNS:example.test`. `file` holds the certificate. */
export function selfSigned(name) {
  const cwd = temporaryFolder();
  const subject = ['-subj', `/CN=${randomUUID()}`, '-addext', `subjectAltName=${name}`];
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-keyout', 'key.pem'];
  execFileSync('openssl', ['req', '-x509', ...key, ...subject, '-out', 'cert.pem'], { cwd, stdio: 'ignore' });
  return { key: readFile(cwd, 'key.pem'), cert: readFile(cwd, 'cert.pem'), file: join(cwd, 'cert.pem') };
}

/** A server on loopback that notes each request. With `tls`, `certificate` is the file to trust. */
export async function loopbackServer({ tls, respond = (_, response) => response.end('served') } = {}) {
  const requests = [];
  const handle = (request, response) => {
    requests.push(`${request.method} ${request.url}`);
    respond(request, response);
  };
  const keys = tls && selfSigned('IP:127.0.0.1');
  const server = tls ? createTlsServer(keys, handle) : createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterThisTest(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  return {
    host,
    url: `http${tls ? 's' : ''}://${host}`,
    requests,
    certificate: keys?.file,
  };
}

export function withVariables(variables) {
  for (const [name, value] of Object.entries(variables)) {
    const before = process.env[name];
    process.env[name] = value;
    afterThisTest(() =>
      before === undefined ? Reflect.deleteProperty(process.env, name) : (process.env[name] = before),
    );
  }
}

/** A `sleep` that no other process has, so that it can be looked for. */
export const uniqueSleep = () => `sleep 600.${String(Math.random()).slice(2, 12)}`;

/** The processes that are alive, each with its id, its parent's and its command line. */
export function processes() {
  const rows = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], {
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  return [...rows.matchAll(/^\s*(\d+)\s+(\d+)\s+(\S+)\s+(.*)$/gm)]
    .filter(([, , , state]) => !state.startsWith('Z'))
    .map(([, pid, parent, , command]) => ({ pid: Number(pid), parent: Number(parent), command }));
}

export const isRunning = (command) => processes().some((each) => each.command === command);

export function descendantsOf(pid, all = processes()) {
  return all
    .filter(({ parent }) => parent === pid)
    .flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

export function noneAlive(listed) {
  return !processes().some(({ pid, command }) =>
    listed.some((each) => each.pid === pid && each.command === command),
  );
}
