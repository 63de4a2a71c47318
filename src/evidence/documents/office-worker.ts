import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { brotliDecompressSync } from 'node:zlib';
import {
  formatFromBytes,
  formatFromPath,
  initSync,
  toDocument,
  toMarkdownBytes,
} from '@firecrawl/anydoc-wasm';
import type { Converted } from './converted';
import type { DocumentFile } from './worker';

/** A worker thread that converts one file of a word processor, a presentation or a spreadsheet. */

initSync({ module: brotliDecompressSync(readFileSync(join(__dirname, 'lib', 'anydoc.wasm.br'))) });

const { path, bytes } = workerData as DocumentFile;
// Word saves RTF under the name .doc too, so the content goes first.
const format = formatFromBytes(bytes) ?? formatFromPath(path);
const converted: Converted = {
  // A list that was typed with dashes is a list to its reader too.
  text: toMarkdownBytes(bytes, format).replace(/^\\- /gm, '- '),
  pictures: toDocument(bytes, format).assets.filter(({ mediaType }) => mediaType.startsWith('image/')).length,
};
parentPort?.postMessage(converted);
