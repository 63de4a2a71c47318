import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { constants, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/**
 * A real pipe for a command's output. What Node calls a pipe is a socket, which Linux does not let a command open as
 * `/dev/stderr` or `/dev/stdout`. Other systems need none.
 */
export function openPipe(): { reader: Socket; writeEnd: number } | undefined {
  if (process.platform !== 'linux') return undefined;
  const path = join(tmpdir(), randomUUID());
  execFileSync('mkfifo', ['-m', '600', path], { env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}` } });
  try {
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const writeEnd = openSync(path, constants.O_WRONLY);
    return { reader: new Socket({ fd, writable: false }), writeEnd };
  } finally {
    rmSync(path);
  }
}
