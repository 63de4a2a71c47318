import { parentPort, workerData } from 'node:worker_threads';
import { loadShipped } from '../../storage/shipped';
import type { Converted } from './converted';
import type * as Html from './html';
import type { DocumentFile } from './worker';

/** A worker thread that turns Markdown in UTF-8 into HTML. */

const markdown = Buffer.from((workerData as DocumentFile).bytes).toString();
parentPort?.postMessage({
  text: (loadShipped('html.js') as typeof Html).fromMarkdown(markdown),
} satisfies Converted);
