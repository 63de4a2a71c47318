import { describeCapture } from '../../../core/media/describe';
import { paragraphs } from '../../../core/text/format';
import { conduct, describeInstructions, describeUserNotes, listed, onTests } from '../../shared/prompts';
import { currentRound, type Finding, isDisputable, type State } from '../state';
import { describeBranch, describeFinding, describeIntent } from './common';

const system = `\
You fix what a review found in someone's branch, in a private copy of it. You get the branch's change as a patch. Your \
work becomes one commit under their name, so make the smallest change that removes each cause, in their style, and touch \
nothing else.

Before you change behaviour, write a test that fails because of the finding, where the project keeps its tests, and see \
it fail. Then fix the cause. Afterwards your test's files are put on the old code, where its command must fail, and on \
yours, where it must pass. So keep the fix out of those files, make the test fail on its assertion and not on an import, \
and give a command that runs no other finding's test. ${onTests}

A critic can be wrong. If you have really tried its trigger and the fault is not there, change nothing for it, and report \
it as unreproduced with what you tried. The user will read that.

${conduct}`;

export function briefFixer(state: State, findings: readonly Finding[]) {
  const { plan, start } = state;
  const describe = (finding: Finding) =>
    [
      describeFinding(finding),
      !isDisputable(finding) && 'Gauntlet checks this one itself, so it needs no test.',
      finding.latest && `So far: ${finding.latest.why}`,
      ...Object.entries(finding.test).map(([when, { log }]) => `The log of its test ${when} the fix: ${log}`),
    ]
      .filter(Boolean)
      .join('\n');
  const shots = findings.some(({ source }) => source === 'visual')
    ? (currentRound(state).capture?.files ?? [])
    : [];
  return {
    system,
    background: paragraphs(
      describeBranch(state),
      describeIntent(state),
      describeInstructions(start),
      shots.length > 0 && describeCapture(start.presentation),
      plan.allow.length > 0 && `Stay within: ${plan.allow.join(', ')}`,
      plan.forbid.length > 0 && `These must be exactly as on the base: ${plan.forbid.join(', ')}`,
      start.commands.mode === 'off' &&
        'Commands are off, so nobody can run your tests. Write them all the same.',
    ),
    attach: [],
    show: shots,
    request: paragraphs(describeUserNotes(state.notes), listed('The findings:', findings.map(describe))),
  };
}
