import { parentPort, workerData } from 'node:worker_threads';
import { linesOf } from '../../core/text/format';

/** A regular expression can backtrack for years. In a worker thread it blocks nothing else, and can be terminated. */

export interface Match {
  line: number;
  text: string;
}

const expression = workerData as RegExp;

parentPort?.on('message', (file: string) => {
  const matches = linesOf(file).flatMap((text, index) =>
    expression.test(text) ? { line: index + 1, text } : [],
  );
  parentPort?.postMessage(matches satisfies Match[]);
});
