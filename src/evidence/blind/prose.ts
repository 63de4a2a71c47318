import type { Nodes } from 'mdast';
import { blocksOf } from '../../core/text/markdown';

/** A line as judges see it, and the line of the file at which it begins. */
export interface ProseLine {
  text: string;
  line: number;
}

/** No judge reads this far, so later lines are not worth the time. */
const maxRewrittenLines = 100_000;

/**
 * Writes Markdown in one way: a paragraph on a line, `#` headings, `-` bullets, and no front matter or comments.
 * Habits of wrapping would otherwise tell a hand-written file from a generated or a converted one.
 */
export function plainProse(text: string): ProseLine[] {
  const blank = (passage: string) => passage.replace(/[^\n]/g, '');
  const source = text.replace(/\r\n?/g, '\n').replace(/^---\n(?:[\w-]+:.*\n)(?:.*\n)*?---\n/, blank);
  const lines: (string | null)[] = source.split('\n').map((line) => line.trimEnd());
  const edit = (index: number, change: (line: string) => string) =>
    (lines[index] = change(lines[index] ?? ''));

  const visit = (node: Nodes): void => {
    const [first, last] = [(node.position?.start.line ?? 1) - 1, (node.position?.end.line ?? 1) - 1];
    const column = (node.position?.start.column ?? 1) - 1;
    const own = lines.slice(first, last + 1).map((line) => line ?? '');
    if (
      node.type === 'html' &&
      /^<!--(?:(?!-->)[^])*-->$/.test(node.value.trim()) &&
      own[0]?.trimStart().startsWith('<!--') &&
      own.at(-1)?.endsWith('-->')
    ) {
      lines.fill(null, first, last + 1);
    } else if (node.type === 'heading' && last > first && column === 0) {
      lines.fill(null, first, last + 1)[first] = `${'#'.repeat(node.depth)} ${own.slice(0, -1).join(' ')}`;
    } else if (node.type === 'paragraph' && !own.some((line) => /^[\s>]*(\||:::|\$\$)|\s\|\s/.test(line))) {
      const rest = own.slice(1).map((line) => line.replace(/^[\s>]*/, ''));
      lines.fill(null, first, last + 1)[first] = [own[0], ...rest].join(' ');
    } else if (node.type === 'listItem') {
      edit(first, (line) => line.slice(0, column) + line.slice(column).replace(/^[*+](?= )/, '-'));
    }
    if ('children' in node && node.type !== 'paragraph') node.children.forEach(visit);
  };
  for (const block of blocksOf(source)) {
    if ((block.position?.start.line ?? 0) > maxRewrittenLines) break;
    visit(block);
  }

  const kept = lines.flatMap((line, index) => (line === null ? [] : [{ text: line, line: index + 1 }]));
  const end = kept.findLastIndex((line) => line.text !== '');
  return kept.filter((line, index) => index <= end && (line.text !== '' || Boolean(kept[index - 1]?.text)));
}
