import { expect } from '../../../core/errors';
import { pathMatcher } from '../../../core/paths';
import {
  agentStep,
  type ChecksResult,
  judgeRoot,
  readingTools,
  type Step,
  toolsFor,
} from '../../../core/run/steps';
import { oneLine, truncate } from '../../../core/text/format';
import { baselineStep } from '../../shared/baseline';
import { blockingFailures } from '../../shared/check-rule';
import { checksOn, describeFault, objections } from '../../shared/checks';
import type { Group } from '../events';
import { changeForm, groupsForm, scoreForm } from '../forms';
import { briefCritic, briefFixer, briefGrouper } from '../prompts';
import {
  agreedIn,
  checkFaults,
  checkRecord,
  criticsOf,
  currentRound,
  type Polish,
  type State,
} from '../state';
import { nameOf } from '../trio';
import { endingAfterRound, hasPassed, roundLine, scoreRound } from './verdict';

export function dueSteps(polish: Polish): Step[] {
  const steps = {
    baseline: firstChecksStep,
    critics: criticSteps,
    grouping: grouperStep,
    fix: fixerStep,
    checks: checksStep,
  };
  return [steps[polish.state.phase](polish)].flat();
}

/** This mode has no builder who could write a check's missing script, so that also pauses the run. */
function firstChecksStep(polish: Polish): Step {
  const store = ({ results, capture }: ChecksResult) => {
    polish.emit({ type: 'baseline-checked', results, capture });
    polish.emit({ type: 'round-started' });
  };
  return baselineStep(polish, 'checks', checkRecord, store, {
    pausesFor: ['program', 'sandbox', 'timeout', 'script'],
    capture: polish.state.start.medium.isCaptured,
  });
}

function criticSteps(polish: Polish): Step[] {
  const { state, emit } = polish;
  const { number, commit, reviews } = currentRound(state);
  const before = state.rounds.at(-2)?.commit ?? commit;
  return state.plan.critics
    .filter((critic) => !reviews.some((review) => review.critic === nameOf(critic)))
    .map((critic) =>
      agentStep(
        { lane: nameOf(critic), round: number, role: 'critic' },
        scoreForm,
        () => ({
          ...briefCritic(state, critic),
          tools: toolsFor(state.start, 'read'),
          root: judgeRoot(state.start, nameOf(critic), commit),
          diff: before === commit ? undefined : { from: before, to: commit },
        }),
        (review) => {
          emit({ type: 'reviewed', review: { ...review, critic: nameOf(critic) } });
          if (reviews.length === state.plan.critics.length) score(polish);
        },
      ),
    );
}

function inTrioOrder(state: State) {
  return state.plan.critics.flatMap((critic) =>
    currentRound(state).reviews.filter((review) => review.critic === nameOf(critic)),
  );
}

function issuesOf(state: State) {
  return inTrioOrder(state).flatMap(({ critic, issues }) => issues.map((issue) => ({ ...issue, critic })));
}

function score(polish: Polish): void {
  const { state, emit, say } = polish;
  const reviews = inTrioOrder(state);
  const scored = scoreRound(reviews, state.plan.target);
  emit({ type: 'scored', ...scored });
  say({ lane: null, round: null, text: roundLine(currentRound(state).number, reviews, scored) });
  // With issues from one critic at most, nothing can be agreed, and no agent is needed to see that.
  if (reviews.filter(({ issues }) => issues.length > 0).length < 2)
    takeGroups(
      polish,
      issuesOf(state).map((issue) => ({ title: truncate(oneLine(issue.problem), 200), issues: [issue] })),
    );
}

function grouperStep(polish: Polish): Step {
  const { state } = polish;
  const { number, commit } = currentRound(state);
  const issues = issuesOf(state).map((issue, index) => ({ id: `I${index + 1}`, issue }));
  return agentStep(
    { lane: 'grouping', round: number, role: 'grouper' },
    groupsForm(issues.map(({ id }) => id)),
    () => ({ ...briefGrouper(issues), tools: readingTools, root: { kind: 'copy', name: 'fix', commit } }),
    ({ groups }) =>
      takeGroups(
        polish,
        groups.map(({ title, issues: ids }) => ({
          title,
          issues: issues.filter(({ id }) => ids.includes(id)).map(({ issue }) => issue),
        })),
      ),
  );
}

function takeGroups(polish: Polish, given: Pick<Group, 'title' | 'issues'>[]): void {
  const { state, emit } = polish;
  const round = currentRound(state);
  const groups = given.map((group, index) => ({
    ...group,
    id: `G${round.number}-${index + 1}`,
    agreed: criticsOf(group).length >= 2,
  }));
  emit({ type: 'grouped', groups });
  if (hasPassed(state)) emit({ type: 'ended', ending: 'PASSED' });
  else if (agreedIn(round).length > 0 || checkFaults(state).length > 0) emit({ type: 'fix-due' });
  else endRound(polish);
}

function fixerStep(polish: Polish): Step {
  const { state, emit } = polish;
  const { number, commit } = currentRound(state);
  return agentStep(
    { lane: 'fix', round: number, role: 'fixer' },
    changeForm,
    () => ({
      ...briefFixer(state),
      tools: toolsFor(state.start, 'write'),
      root: { kind: 'copy', name: 'fix', commit },
      compareWith: [commit],
    }),
    (answer, result) => {
      const changed = [...(result.changes.get(commit)?.keys() ?? [])];
      emit({ type: 'fix-returned', ...answer, commit: expect(result.commit, 'a fix'), changed });
      const inScope = pathMatcher(state.plan.scope);
      const faults =
        changed.length === 0
          ? ['No file was changed.']
          : changed.filter((path) => !inScope(path)).map((path) => `${path} is outside the scope.`);
      if (faults.length > 0) judgeFix(polish, { results: [], capture: null }, faults);
    },
  );
}

function checksStep(polish: Polish): Step {
  const { state } = polish;
  const { number, fix } = currentRound(state);
  return {
    kind: 'checks',
    lane: 'fix',
    round: number,
    role: 'checks',
    task: () =>
      checksOn(state.start, expect(fix, 'a fix').commit, {
        capture: state.start.medium.isCaptured,
        wholeDeliverable: true,
      }),
    conclude(result) {
      const faults = [
        ...blockingFailures(checkRecord(state), result.results),
        ...objections(result),
        ...(result.missing ?? []),
      ].map(describeFault);
      const broke = state.head.capture?.problem ? null : result.capture?.problem;
      judgeFix(polish, result, [...faults, ...(broke ? [`The work can no longer be shown. ${broke}`] : [])]);
    },
  };
}

function judgeFix(
  polish: Polish,
  { results, capture }: Pick<ChecksResult, 'results' | 'capture'>,
  faults: string[],
): void {
  polish.emit({ type: 'fix-judged', results, capture, faults });
  if (faults.length > 0)
    polish.say({
      lane: 'fix',
      round: currentRound(polish.state).number,
      text: `failed, and is not kept. ${truncate(oneLine(faults.join(' ')), 200)}`,
    });
  endRound(polish);
}

function endRound({ state, emit }: Polish): void {
  const ending = endingAfterRound(state);
  emit(ending ? { type: 'ended', ending } : { type: 'round-started' });
}
