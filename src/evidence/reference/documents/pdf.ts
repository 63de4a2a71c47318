import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { shippedFile } from '../../../storage/shipped';

export interface PdfRequest {
  bytes: Uint8Array;
  /** Which pages to take as images, if it has no text. */
  firstPage: number;
  pages: number;
}

export interface Pdf {
  text: string;
  /** The largest image of each page. Of a scan, that is the page. */
  scans: { page: number; png: Uint8Array }[];
}

const deadlineMs = 120_000;

export async function readPdf(workerData: PdfRequest): Promise<Pdf> {
  const worker = new Worker(shippedFile('pdf-worker.js'), {
    workerData,
    execArgv: [],
    stdout: true,
    stderr: true,
  });
  try {
    const [pdf] = (await once(worker, 'message', { signal: AbortSignal.timeout(deadlineMs) })) as [Pdf];
    return pdf;
  } finally {
    await worker.terminate();
  }
}
