import { paragraphs } from '../../../core/text/format';
import { isExcusable } from '../../shared/check-rule';
import { describeResults } from '../../shared/checks';
import { conduct, listed } from '../../shared/prompts';
import type { Lens } from '../rules/depth';
import { awaitingConfirmation, touchedFindings } from '../rules/fix';
import { checkRecord, currentRound, type State } from '../state';
import { describeBranch, describeIntent } from './common';

const system = `\
You review a branch before it is merged. Your folder holds the code with the change made, and you get the change as a \
patch. Each Critical or Important that you report is sent to a fixer, who must reproduce it in a test, so a guess costs \
the user money and a miss costs them a bug in production.

Read beyond the patch: the callers of what changed, the data that it meets, the tests that cover it. If you can run \
commands, try your triggers; your copy is thrown away. Report what the change causes or exposes, and leave old faults \
that it does not touch.

A finding has a place, a trigger, what should happen and what does. One that lacks any of these is dropped.
Good: "pageCount(0, 20)" should give 0, and gives 1.
Bad: "Edge cases may not be handled."

Critical is data loss, a security hole, a crash or a wrong result on the main path, or a criterion that fails in ordinary use. \
Important is a fault on an edge path, missing validation or a likely regression. All else is Minor, and is only listed. \
Do not report a failing check: that is already known. Finding nothing in a sound change is the right answer.

${conduct}`;

const onLens: Record<Lens, string> = {
  impact:
    'Impact: follow each changed function, type and format to all that uses it. Which input gives a wrong result, and which caller breaks?',
  security:
    'Security: follow outside input to queries, paths, commands and markup. Who can now do or see what they should not, and where could a secret leak?',
  regression:
    'Regression: what did the old code do that the new code does not? Look at removed lines, defaults, ordering, errors and stored data.',
  requirements:
    'Requirements: does the branch meet each criterion, in all the places where it applies, and do its tests show that?',
  maintainability:
    'Maintainability: what will mislead the next person? Look for doubled logic, dead code, and names or docs that are now untrue.',
};

const onVerdict = `\
You also give the verdict. PASS needs evidence for every criterion: what you read or ran, and not what a message claims. \
Give FAIL if a criterion fails in ordinary use or you have found a Critical, and report that as a finding. Lesser findings can go with a PASS.`;

function describeChecks(state: State): string {
  const { results } = currentRound(state);
  const known = state.base.map(({ name }) => name).filter((name) => isExcusable(checkRecord(state), name));
  return results.length === 0
    ? ''
    : `On this code: ${describeResults(results)}.${known.length > 0 ? ` Already failing on the base: ${known.join(', ')}.` : ''}`;
}

export function briefCritic(state: State, lenses: readonly Lens[]) {
  return {
    system,
    background: paragraphs(describeBranch(state), describeIntent(state), describeChecks(state)),
    attach: [],
    request: paragraphs(
      listed(
        'Look through these lenses. Other critics have any others.',
        lenses.map((lens) => onLens[lens]),
      ),
      lenses.includes('requirements') && onVerdict,
    ),
  };
}

/** The critic of a fix is not given the fixer's or earlier critics' reasoning, so that it judges independently. */
export function briefFixCritic(state: State) {
  const [touched, unproven] = [touchedFindings(state), awaitingConfirmation(state)];
  const unreproduced = touched.filter(({ standing }) => standing === 'unreproduced');
  const titles = (findings: typeof touched) => findings.map(({ id, title }) => `${id}: ${title}`);
  const canTest = state.start.commands.mode !== 'off';
  return {
    system,
    background: paragraphs(describeBranch(state), describeChecks(state)),
    attach: [],
    request: paragraphs(
      'The patch is only the latest round of fixes, and not the whole branch, which others have reviewed. Look for what these fixes break or leave half done, and for a test that would pass without really testing.',
      listed(
        'The fixes were for these. To reopen one, give a trigger that still brings it about.',
        titles(touched.filter((finding) => !unreproduced.includes(finding))),
      ),
      unproven.length > 0 &&
        `No test shows that these are mended: ${unproven.map(({ id }) => id).join(', ')}. Confirm each only if you see that it is${canTest ? ', and that no behaviour had to change for it' : ''}.`,
      listed(
        'The fixer could not reproduce these, and the user will hear of them. Raise one only with a trigger that you have seen work.',
        titles(unreproduced),
      ),
      `${onVerdict} The criteria are about the whole branch as it now stands.`,
    ),
  };
}
