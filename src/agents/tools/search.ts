import { on, once } from 'node:events';
import { Worker } from 'node:worker_threads';
import * as z from 'zod';
import { codeOf, messageOf } from '../../core/errors';
import { truncate } from '../../core/text/format';
import { shippedFile } from '../../storage/shipped';
import { textIn, ToolError } from '../root';
import type { Match } from './search-worker';
import { defineTool } from './tool';

const maxMatches = 100;
const filesPerBatch = 100;
/** For each batch, so that a large project is still searched to its end. */
const deadlineMs = 5000;

export const search = defineTool(
  { name: 'search', group: 'read' },
  'Find the lines, in all files, that match a JavaScript regular expression. Without capitals it ignores case.',
  z.object({ pattern: z.string().min(1) }),
  async ({ pattern }, { root }) => {
    const worker = new Worker(shippedFile('search-worker.js'), {
      workerData: compile(pattern),
      execArgv: [],
    });
    const found: string[] = [];
    try {
      await once(worker, 'online');
      const paths = root.list();
      for (let first = 0; first < paths.length; first += filesPerBatch) {
        const batch = paths.slice(first, first + filesPerBatch);
        const replies = on(worker, 'message', { signal: AbortSignal.timeout(deadlineMs) });
        for (const path of batch) worker.postMessage(textIn(root, path) ?? '');
        for await (const [matches] of replies as AsyncIterable<[Match[]]>) {
          const path = batch.shift() ?? '';
          for (const { line, text } of matches.slice(0, maxMatches - found.length))
            found.push(`${path}:${line}: ${truncate(text.trim(), 300)}`);
          if (found.length === maxMatches)
            return [...found, '[There may be more. Use a narrower pattern.]'].join('\n');
          if (batch.length === 0) break;
        }
      }
    } catch (error) {
      if (codeOf(error) !== 'ABORT_ERR') throw error;
      found.push('[The search took too long and was cut short. Use a simpler pattern.]');
    } finally {
      await worker.terminate();
    }
    return found.join('\n') || '[No line matches.]';
  },
);

function compile(pattern: string): RegExp {
  try {
    return new RegExp(pattern, /\p{Lu}/u.test(pattern.replace(/\\./g, '')) ? '' : 'i');
  } catch (error) {
    throw new ToolError(
      `${messageOf(error)}. Put a backslash before a special character that you mean literally.`,
    );
  }
}
