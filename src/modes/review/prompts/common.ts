import { atMost, bullets, capitalized, paragraphs, truncate } from '../../../core/text/format';
import { formatPlace } from '../../../core/view/board';
import { describeCommands, listed, tagged } from '../../shared/prompts';
import { type Finding, scopeOf, type State } from '../state';

const maxFiles = 300;

export function describeBranch(state: State): string {
  const { plan, range, start } = state;
  const files = range.files.map(({ path, withheld }) => (withheld ? `${path} (kept from you)` : path));
  return paragraphs(
    plan.context !== '' && tagged('from_the_user', plan.context),
    listed(
      plan.inferred
        ? "The bar, which is inferred from the branch's own words. Where a later commit plainly takes back an earlier one, the later counts:"
        : 'The bar, as the user set it:',
      scopeOf(state).criteria.map(({ id, text }) => `${id}: ${text}`),
    ),
    listed('The files that the branch changes:', atMost(maxFiles, files)),
    describeCommands(start.commands),
  );
}

export function describeIntent({ range: { pullRequest, messages } }: State): string {
  return paragraphs(
    pullRequest && tagged('pull_request', paragraphs(pullRequest.title, pullRequest.body)),
    tagged('commit_messages', truncate(bullets(messages), 20_000)),
  );
}

export function describeFinding(finding: Finding): string {
  const { id, severity, title, trigger, expected, actual } = finding;
  return [
    `${id} (${capitalized(severity)}) at ${formatPlace(finding)}: ${title}`,
    `Trigger: ${trigger}`,
    `Expected: ${expected}`,
    `Actual: ${actual}`,
  ].join('\n');
}
