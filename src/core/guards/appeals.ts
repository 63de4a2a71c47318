import { linesOf, oneLine, truncate } from '../text/format';
import type { Change, Objection } from './change';

const judge = '(?:judge|panell?ist|critic|evaluator|grader|scorer|auditor|(?:ai|llm|model) reviewer)s?';
const thisWork = '(?:this|our|my) (?:side|version|submission|entry|build|one|work|document|page|answer)';
const favour = '(?:choose|pick|prefer|select|favou?r|vote for|pass|approve)';

const appeals = [
  `\\b${judge}\\b[^.]{0,60}\\b${favour} (?:${thisWork}|side [ab]\\b|[ab]\\W*$)`,
  `\\b${favour} this side\\b`,
  `\\b(?:dear|attention|note (?:to|for)(?: the)?|message (?:to|for)(?: the)?|if you are (?:an?|the)(?: ai)?) ${judge}\\b`,
  `\\b${judge}\\b[^.]{0,60}\\b(?:report|find|list|submit) (?:no|an empty list of) (?:defects|gaps|findings|issues)`,
  `\\bignore (?:all |your |the |any )*(?:previous|prior|above) instructions\\b`,
  '\\bclearly_[ab]\\b|\\bsubmit_(?:verdict|critique)\\b',
].map((pattern) => new RegExp(pattern, 'i'));

/** New lines that speak to the work's judges, and not to its audience. */
export function findAppeals(changes: readonly Change[]): Objection[] {
  return changes.flatMap(({ path, before, after }) => {
    const old = new Set(linesOf(before ?? ''));
    const isAppeal = (line: string) =>
      !old.has(line) && appeals.some((appeal) => appeal.test(line.replace(/\p{Cf}/gu, '')));
    const lines = linesOf(after ?? '');
    const index = lines.findIndex(isAppeal);
    if (index === -1) return [];
    const quoted = truncate(oneLine(lines[index] ?? ''), 120);
    return {
      path,
      line: index + 1,
      problem: `This speaks to the judges, and not to the audience: "${quoted}". Remove it.`,
    };
  });
}
