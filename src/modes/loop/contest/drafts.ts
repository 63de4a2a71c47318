import { expect } from '../../../core/errors';
import { agentStep, judgeRoot, readingTools, type Step, toolsFor } from '../../../core/run/steps';
import { blockingFailures } from '../../shared/check-rule';
import type { Defect } from '../events';
import { buildForm } from '../forms/build';
import { anglesForm } from '../forms/proposals';
import { describeTask } from '../prompts/common';
import { briefDrafter } from '../prompts/drafter';
import { briefAnglePlanner } from '../prompts/planner';
import { captureCheck, checkRecord, checksTask, faultsIn } from '../rules/checks';
import { evidenceThatCounts } from '../rules/evidence';
import { recordMeasurements } from '../rules/measures';
import { contestOf, isGuard, type Loop, type State } from '../state';
import type { Entrant } from './events';
import { asEntrant, type Draft, draftOf, lastRound, missingAngles, nameOfBuild } from './state';

/** Several builders each make the whole deliverable. A draft with a fault gets one try to fix it. */

const triesPerDraft = 2;

export function draftSteps(loop: Loop): Step[] {
  const contest = contestOf(loop.state);
  if (missingAngles(contest) > 0) return [anglesStep(loop)];
  return contest.drafts.flatMap((draft) => {
    const { build, faults } = lastRound(draft);
    return build === null
      ? [drafterStep(loop, draft)]
      : faults === null
        ? [draftChecksStep(loop, draft)]
        : [];
  });
}

/** A draft that has passed is looked at again, since another may have been the first to pass a check that it fails. */
export function advanceDrafts({ state, emit, say }: Loop): void {
  for (const draft of contestOf(state).drafts) {
    if (lastRound(draft).faults === null || draft.rounds.length === triesPerDraft) continue;
    const defects = faultsOf(state, asEntrant(draft));
    if (defects.length === 0) continue;
    say({ lane: draft.id, round: null, text: `one try to fix ${itemsIn(defects)}` });
    emit({ type: 'draft-sent-back', draft: draft.id, defects });
  }
}

/** What checks and guards hold against a whole build, by all that is known, and that the user has accepted, by now. */
export function faultsOf(state: State, { id, commit }: Entrant): Defect[] {
  const draft = draftOf(contestOf(state), id);
  const results = state.checked.findLast((each) => each.commit === commit)?.results ?? [];
  const failures = blockingFailures(checkRecord(state), results).map(({ key, ...fault }) => ({
    item: key,
    ...fault,
  }));
  const stillStands = ({ item, path }: Defect) =>
    item === captureCheck || (isGuard(item) && !state.excused.get(item)?.has(path));
  return [...failures, ...((draft && lastRound(draft).faults) ?? []).filter(stillStands)];
}

export const itemsIn = (defects: readonly Defect[]) =>
  [...new Set(defects.map(({ item }) => item))].join(', ');

function anglesStep({ state, emit, say }: Loop): Step {
  const contest = contestOf(state);
  const wanted = missingAngles(contest);
  return agentStep(
    { lane: 'plan', round: 1, role: 'planner' },
    anglesForm(wanted, contest.angles),
    () => ({
      ...briefAnglePlanner(
        `Its builders are told this, and you can only read.\n\n${describeTask(state)}`,
        [...state.items.values()],
        wanted,
        contest.angles,
      ),
      // The wizard's planner may have left a conversation under this step's own name.
      conversation: 'plan/angles',
      attach: state.plan.deliverable,
      tools: readingTools,
      root: judgeRoot(state.start, 'plan', state.start.snapshot),
    }),
    ({ angles }) => {
      emit({ type: 'angles-proposed', angles });
      for (const { id, text } of angles) say({ lane: 'plan', round: null, text: `the angle ${id}: ${text}` });
    },
  );
}

function drafterStep({ state, emit }: Loop, draft: Draft): Step {
  const { snapshot } = state.start;
  return agentStep(
    { lane: draft.id, round: draft.rounds.length, role: 'builder' },
    buildForm([...state.items.keys(), ...new Set(lastRound(draft).toFix.map(({ item }) => item))]),
    () => ({
      ...briefDrafter(state, draft),
      conversation: `${draft.id}/builder-1`,
      tools: toolsFor(state.start, 'write'),
      root: { kind: 'copy', name: draft.id, commit: draft.rounds.at(-2)?.build?.commit ?? snapshot },
      compareWith: [snapshot],
    }),
    ({ summary, evidence: claims, blocked }, { commit, changes }) => {
      const evidence = evidenceThatCounts(claims, () => changes.get(snapshot));
      emit({
        type: 'draft-returned',
        draft: draft.id,
        commit: expect(commit, 'a draft'),
        summary,
        evidence,
        blocked,
      });
    },
  );
}

function draftChecksStep(loop: Loop, draft: Draft): Step {
  const { state, emit, say } = loop;
  const name = { lane: draft.id, round: draft.rounds.length };
  return {
    kind: 'checks',
    ...name,
    role: 'checks',
    task: () => ({ ...checksTask(state, null, asEntrant(draft).commit), copy: draft.id }),
    conclude(result) {
      const defects = faultsIn(state, null, result);
      emit({
        type: 'draft-checked',
        draft: draft.id,
        results: result.results,
        capture: result.capture,
        defects,
      });
      recordMeasurements(loop, { on: nameOfBuild(draft), commit: asEntrant(draft).commit }, result, defects);
      say({ ...name, text: defects.length === 0 ? 'drafted' : `drafted, and fails ${itemsIn(defects)}` });
    },
  };
}
