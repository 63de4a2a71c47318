import { runInNewContext } from 'node:vm';
import * as z from 'zod';
import { messageOf } from '../../core/errors';
import { linesOf, truncate } from '../../core/text/format';
import { type Root, textIn, ToolError } from '../root';
import { defineTool } from './tool';

const maxMatches = 100;
const deadlineMs = 5000;

export const search = defineTool(
  { name: 'search', group: 'read' },
  'Find the lines, in all files, that match a JavaScript regular expression. Without capitals it ignores case.',
  z.object({ pattern: z.string().min(1) }),
  ({ pattern }, { root }) => {
    const expression = compile(pattern);
    const matches: string[] = [];
    const finished = withinDeadline(() => collect(root, expression, matches));
    if (!finished) matches.push('[The search took too long and was cut short. Use a simpler pattern.]');
    else if (matches.length === maxMatches) matches.push('[There may be more. Use a narrower pattern.]');
    return matches.join('\n') || '[No line matches.]';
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

function collect(root: Root, expression: RegExp, matches: string[]): void {
  for (const path of root.list()) {
    for (const [index, line] of linesOf(textIn(root, path) ?? '').entries()) {
      if (expression.test(line)) matches.push(`${path}:${index + 1}: ${truncate(line.trim(), 300)}`);
      if (matches.length === maxMatches) return;
    }
  }
}

/** A pattern can backtrack for years. Only the timeout of `vm` can interrupt it. */
function withinDeadline(work: () => void): boolean {
  try {
    runInNewContext('work()', { work }, { timeout: deadlineMs });
    return true;
  } catch {
    return false;
  }
}
