import type { Range } from '../../../core/run/start';
import { oneLine, truncate } from '../../../core/text/format';

const maxCriteria = 8;
const saysNothing =
  /^(wip\b|fixup!|squash!|amend!|merge\b|typo|fix typo|lint|format|cleanup$|fix(es)?$|updates?$|address(ed)? (review|comments))/i;

/** Infers criteria when the plan has none: from the pull request's title and checklist, then the commits' subjects. */
export function inferBar({ pullRequest, messages }: Pick<Range, 'pullRequest' | 'messages'>): string[] {
  const ticked = [...(pullRequest?.body ?? '').matchAll(/^\s*[-*] \[x\] (.+)$/gim)].map(
    ([, text = '']) => text,
  );
  const said = [
    ...(pullRequest ? [pullRequest.title] : []),
    ...ticked,
    ...messages.map((message) => message.split('\n', 1).join('')),
  ];
  const claims = [...new Set(said.map(oneLine))].filter((text) => text !== '' && !saysNothing.test(text));
  return [
    ...claims.slice(0, maxCriteria).map((text) => `The branch does what it says: "${truncate(text, 200)}"`),
    'What worked before the branch still works, unless the branch means to change it.',
  ];
}
