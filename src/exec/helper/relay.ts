import type { ChildProcess } from 'node:child_process';
import { connect } from 'node:http2';
import { createServer } from 'node:net';
import { Duplex, pipeline } from 'node:stream';

/**
 * On Linux a sandboxed server has a network of its own. This listens on the same port outside, and carries each
 * connection over the command's input and output to `relay-inside.ts`. HTTP/2 keeps the connections apart.
 */
export function relayPort(child: ChildProcess, port: number): void {
  const { stdin: writable, stdout: readable } = child;
  if (!writable || !readable) return;
  const ignore = () => undefined;
  const session = connect('http://relay', {
    createConnection: () => Duplex.from({ readable, writable }).on('error', ignore),
  }).on('error', ignore);
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    if (session.destroyed || session.closed) socket.destroy();
    else pipeline(socket, session.request({ ':method': 'POST', ':path': '/' }), socket, ignore);
  });
  server.on('error', () => child.kill('SIGKILL')).listen(port, '127.0.0.1');
  child.on('exit', () => {
    server.close();
    session.destroy();
  });
}
