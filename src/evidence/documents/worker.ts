import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { UserError } from '../../core/errors';
import { shippedFile } from '../../storage/shipped';
import type { Converted } from './converted';

export interface DocumentFile {
  path: string;
  bytes: Uint8Array;
}

const deadlineSeconds = 120;

/** Converts a document in a thread of its own, so that a large or hostile one neither blocks the editor nor runs for ever. */
export async function inWorker(script: string, workerData: DocumentFile): Promise<Converted> {
  const worker = new Worker(shippedFile(script), { workerData, execArgv: [], stdout: true, stderr: true });
  const signal = AbortSignal.timeout(deadlineSeconds * 1000);
  try {
    return ((await once(worker, 'message', { signal })) as [Converted])[0];
  } catch (error) {
    throw signal.aborted ? new UserError(`it takes more than ${deadlineSeconds} s to read`) : error;
  } finally {
    await worker.terminate();
  }
}
