import { constants, createServer, type ServerHttp2Stream } from 'node:http2';
import { connect } from 'node:net';
import { Duplex, pipeline } from 'node:stream';

/** The end of `relay.ts` that runs in the sandbox, beside the server whose port it is given. */

const ignore = () => undefined;

function forward(stream: ServerHttp2Stream, hosts: readonly string[]): void {
  const [host, ...others] = hosts;
  if (host === undefined) {
    stream.close(constants.NGHTTP2_REFUSED_STREAM);
    return;
  }
  const tryNext = () => forward(stream, others);
  const socket = connect({ host, port: Number(process.argv[2]), allowHalfOpen: true }, () => {
    socket.off('error', tryNext);
    if (stream.destroyed) return void socket.destroy();
    stream.respond();
    pipeline(stream, socket, stream, ignore);
  }).once('error', tryNext);
}

createServer()
  .on('stream', (stream: ServerHttp2Stream) => forward(stream.on('error', ignore), ['127.0.0.1', '::1']))
  .emit('connection', Duplex.from({ readable: process.stdin, writable: process.stdout }));
