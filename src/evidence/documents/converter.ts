import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { codeOf, messageOf, UserError } from '../../core/errors';
import { converterMemoryMb, converterSeconds, largestTextMb, megabyte } from '../../core/limits';
import type { Converted } from './converted';
import { checkUnpackedSize } from './unpacking';
import type { Conversion, Outcome } from './worker';

/** The process that converts one document. A thread does the work, and this one watches its time and memory. */

const outOfMemory = { excess: `it takes more than ${converterMemoryMb} MB of memory to read` };

function convert({ script, ...workerData }: Conversion): Promise<Outcome> {
  return new Promise<Outcome>((resolve, reject) => {
    checkUnpackedSize(workerData.bytes);
    new Worker(join(__dirname, script), { workerData })
      .on('message', (converted: Converted) =>
        resolve(
          (converted.text?.length ?? 0) > largestTextMb * megabyte
            ? { excess: `it has more than ${largestTextMb} MB of text` }
            : { converted },
        ),
      )
      .on('error', reject);
    setInterval(() => process.memoryUsage.rss() > converterMemoryMb * megabyte && resolve(outOfMemory), 20);
    setTimeout(resolve, converterSeconds * 1000, {
      excess: `it takes more than ${converterSeconds} s to read`,
    });
  }).catch(explain);
}

function explain(error: unknown): Outcome {
  const said = messageOf(error);
  if (error instanceof UserError) return { excess: said };
  if (codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY') return outOfMemory;
  // The library for office documents has limits of its own, and names the one that was passed.
  if (/call stack size|limit exceeded \(\w+_depth\)/.test(said)) return { excess: 'it is nested too deeply' };
  const detail = /resource limit exceeded \(\w+\): (.*)/.exec(said)?.[1];
  return detail === undefined ? { fault: said } : { excess: `it is too large to read: ${detail}` };
}

process.once('message', (conversion: Conversion) => {
  void convert(conversion).then((outcome) => process.send?.(outcome));
});
// An orderly exit would wait for the thread.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
