import { fork } from 'node:child_process';
import { UserError } from '../../core/errors';
import { helperEnvironment } from '../../exec/environment';
import { shippedFile } from '../../storage/shipped';
import type { Converted } from './converted';

export interface DocumentFile {
  path: string;
  bytes: Uint8Array;
}

export interface Conversion extends DocumentFile {
  /** The bundle in `dist/` that does it, as a worker thread. */
  script: string;
}

/** An `excess` is a limit that the document passed, and a `fault` whatever else the converter said. */
export type Outcome = { converted: Converted } | { excess: string } | { fault: string };

/**
 * Converts a document in a process of its own. Only there can its memory be watched, since buffers and WebAssembly lie
 * outside a thread's heap.
 */
export async function inWorker(script: string, file: DocumentFile): Promise<Converted> {
  const converter = fork(shippedFile('converter.js'), {
    env: helperEnvironment(),
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    // Ctrl+C reaches a whole process group, and must not make a document look unreadable.
    detached: process.platform !== 'win32',
  });
  const outcome = await new Promise<Outcome>((resolve, reject) => {
    converter.once('message', resolve).on('error', reject);
    converter.once('disconnect', () => resolve({ excess: 'its converter was ended, as for lack of memory' }));
    converter.send({ ...file, script } satisfies Conversion);
  }).finally(() => converter.kill('SIGKILL'));
  if ('converted' in outcome) return outcome.converted;
  throw 'excess' in outcome ? new UserError(outcome.excess) : new Error(outcome.fault);
}
