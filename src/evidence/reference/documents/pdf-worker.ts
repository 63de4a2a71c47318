import 'core-js/stable';
import { parentPort, workerData } from 'node:worker_threads';
import { extractImages, extractTextItems, getDocumentProxy } from 'unpdf';
import type { Pdf, PdfRequest } from './pdf';
import { pagesToMarkdown } from './pdf-layout';

/** PDF.js needs a newer JavaScript than our oldest Node has. In a worker thread, the polyfills affect no other code. */

async function read({ bytes, firstPage, pages }: PdfRequest): Promise<Pdf> {
  const document = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  const text = pagesToMarkdown((await extractTextItems(document)).items);
  const scans: Pdf['scans'] = [];
  for (let page = firstPage; text === '' && page < firstPage + pages && page <= document.numPages; page++) {
    const images = await extractImages(document, page, { format: 'png' });
    const [largest] = images.sort((a, b) => b.width * b.height - a.width * a.height);
    if (largest) scans.push({ page, png: largest.data });
  }
  return { text, scans };
}

void read(workerData as PdfRequest).then((pdf) => parentPort?.postMessage(pdf));
