import { expect } from '../../../core/errors';
import { type CheckResult, defaultTimeoutSeconds, statusWords } from '../../../core/run/commands';
import { agentStep, type Step, toolsFor } from '../../../core/run/steps';
import { checksOn } from '../../shared/checks';
import type { Claimed } from '../events';
import { fixForm } from '../forms';
import { briefFixer } from '../prompts/fixer';
import {
  currentRound,
  type Finding,
  findingOf,
  fixerOf,
  isDisputable,
  openFindings,
  type Review,
  type State,
} from '../state';
import { move } from './findings';

/** The fixer's step, and the runs of each test that it wrote. A test must fail without the fix, and pass with it. */

export function fixerStep(review: Review): Step {
  const { state, emit } = review;
  const { number, commit: parent } = currentRound(state);
  const { base } = state.range;
  const findings = openFindings(state);
  const name = fixerOf(number + 1);
  return agentStep(
    name,
    fixForm(findings),
    () => ({
      ...briefFixer(state, findings),
      tools: toolsFor(state.start, 'write'),
      root: { kind: 'copy', name: name.lane, commit: parent },
      diff: { from: base, to: parent },
      compareWith: [...new Set([base, parent, ...findings.map((finding) => finding.commit)])],
    }),
    ({ subject, summary, fixes }, { commit, changes }) => {
      const [changed, own] = [base, parent].map((from) => [...(changes.get(from)?.keys() ?? [])]);
      const touchesFiles = own?.length !== 0;
      // A finding raised for a verdict is about no particular file, so any change counts.
      const isChanged = ({ commit: raisedAt, path, source }: Finding) =>
        [...(changes.get(raisedAt)?.keys() ?? [])].some((other) => other === path || source === 'verdict');
      const canTest = state.start.commands.mode !== 'off';
      const claims = fixes.map((claim) => ({
        ...claim,
        test:
          canTest && claim.outcome === 'fixed' && isDisputable(findingOf(state, claim.finding))
            ? claim.test
            : null,
      }));
      emit({
        type: 'fix-returned',
        commit: expect(commit, 'a fix'),
        subject,
        summary,
        claims,
        changed: changed ?? [],
        touchesFiles,
        changedFor: findings.filter(isChanged).map(({ id }) => id),
      });
      for (const { finding: id, outcome, explanation, test } of claims) {
        const finding = findingOf(state, id);
        if (outcome === 'unreproduced' && isDisputable(finding))
          move(review, finding, 'unreproduced', explanation, name);
        if (outcome === 'fixed' && !test && finding.source === 'critic' && !hasChanged(state, finding))
          move(review, finding, 'open', `No test shows a fix, and ${finding.path} has not changed.`, name);
        // Safe to close: the proof runs again after the next PASS, and reopens this finding if it still fails.
        if (outcome === 'fixed' && finding.source === 'proof' && touchesFiles)
          move(review, finding, 'fixed', explanation, name);
      }
      afterTest(review);
    },
  );
}

function untested(state: State) {
  return (currentRound(state).fix?.claims ?? []).flatMap(({ finding: id, test }) => {
    const { before, after } = findingOf(state, id).test;
    return test && !after && (!before || before.status === 'fail') ? [{ id, test, before }] : [];
  });
}

function afterTest({ state, emit }: Review): void {
  const stage = untested(state).length > 0 ? 'tests' : 'checks';
  if (state.phase !== stage) emit({ type: 'stage-entered', stage });
}

/** Runs the fixer's tests one at a time, since they share a working copy. */
export function testStep(review: Review): Step {
  const { state, emit } = review;
  const { number, commit, fix } = currentRound(state);
  const { parent, isolated } = expect(fix, 'a fix');
  const { id, test, before } = expect(untested(state)[0], 'a test to run');
  const name = { lane: 'fix', round: number - 1 };
  const alone = isolated.get(id);
  if (alone === undefined) {
    return {
      ...name,
      kind: 'commit',
      role: `isolate-${id}`,
      task: () => ({ parent, take: { from: commit, paths: test.paths } }),
      conclude: (result) => emit({ type: 'test-isolated', finding: id, commit: result.commit }),
    };
  }
  const when = before ? 'after' : 'before';
  const check = { name: id, run: test.command, timeoutSeconds: defaultTimeoutSeconds, required: false };
  return {
    ...name,
    kind: 'checks',
    role: `${when}-${id}`,
    task: () => checksOn(state.start, before ? commit : alone, { checks: [check], guards: [] }),
    conclude({ results }) {
      const result = expect(results[0], "the test's result");
      emit({ type: 'test-run', finding: id, when, result });
      judgeTest(review, findingOf(state, id), when, result);
      afterTest(review);
    },
  };
}

function judgeTest(
  review: Review,
  finding: Finding,
  when: 'before' | 'after',
  { status }: CheckResult,
): void {
  const by = fixerOf(currentRound(review.state).number);
  if (when === 'before' && status === 'fail') return;
  if (when === 'after' && status === 'pass')
    move(review, finding, 'fixed', 'Its test fails without the fix, and passes with it.', by);
  else
    move(
      review,
      finding,
      'open',
      `Its test ${statusWords[status]} ${when === 'before' ? 'without' : 'with'} the fix, so nothing is proven.`,
      by,
    );
}

function claimedFindings(state: State, wanted: (claim: Claimed) => boolean): Finding[] {
  return (currentRound(state).fix?.claims ?? [])
    .filter(wanted)
    .map(({ finding }) => findingOf(state, finding));
}

export function touchedFindings(state: State): Finding[] {
  return claimedFindings(state, () => true).filter(isDisputable);
}

/** The findings that were fixed without a test. They stay open until a critic confirms the fix. */
export function awaitingConfirmation(state: State): Finding[] {
  return claimedFindings(state, ({ outcome, test }) => outcome === 'fixed' && test === null).filter(
    (finding) => finding.source === 'critic' && finding.standing === 'open' && hasChanged(state, finding),
  );
}

/** Whether a finding's file, after the latest fix, differs from when the finding was raised. */
export function hasChanged(state: State, { id }: Finding): boolean {
  const { fix } = currentRound(state);
  return fix?.changedFor?.includes(id) ?? fix?.touchesFiles ?? false;
}
