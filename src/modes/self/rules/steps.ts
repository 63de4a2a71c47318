import { expect } from '../../../core/errors';
import { agentStep, judgeRoot, type Step, toolsFor } from '../../../core/run/steps';
import { baselineStep, needsBaseline } from '../../shared/baseline';
import { checksOn, describeFault, objections } from '../../shared/checks';
import { gradesForm, iterationForm, tighteningForm } from '../forms';
import { briefBuilder, briefGrader, briefTightener } from '../prompts';
import { forGrader, latest, type Self } from '../state';
import { checkRecord, faultsIn } from './checks';
import { judge } from './judge';
import { commandScores, graderScores, readingOf } from './scores';

export const workLane = 'work';

export function dueStep(self: Self): Step {
  if (self.state.baseline === null && needsBaseline(self.state.start))
    return baselineStep(self, workLane, checkRecord, ({ results }) =>
      self.emit({ type: 'baseline-checked', results }),
    );
  return { build: buildStep, check: checkStep, grade: gradeStep, tighten: tightenStep }[self.state.phase](
    self,
  );
}

function buildStep({ state, emit }: Self): Step {
  const commit = state.iterations.at(-1)?.commit ?? state.start.snapshot;
  return agentStep(
    { lane: workLane, round: state.iterations.length + 1, role: 'builder' },
    iterationForm,
    () => ({
      ...briefBuilder(state),
      tools: toolsFor(state.start, 'write'),
      root: { kind: 'copy', name: workLane, commit },
      compareWith: [commit],
    }),
    (report, result) => {
      const unchanged = state.iterations.length > 0 && result.changes.get(commit)?.size === 0;
      emit({ type: 'built', ...report, commit: expect(result.commit, 'a build'), unchanged });
    },
  );
}

function checkStep(self: Self): Step {
  const { state, emit } = self;
  const { number, commit } = latest(state);
  return {
    kind: 'checks',
    lane: workLane,
    round: number,
    role: 'checks',
    task: () => checksOn(state.start, commit, { wholeDeliverable: true }),
    conclude(result) {
      const { results } = result;
      const stops = results.flatMap((each) => {
        const reading = readingOf(state, each);
        if (reading === 'hard-stop') return [`The check ${each.name} called a hard stop.`];
        const breaks = state.plan.policy.includes(each.name) && reading !== 'pass' && reading !== 'warning';
        return breaks
          ? [`The policy check ${each.name} ${reading === 'fail' ? 'failed' : 'could not judge'}.`]
          : [];
      });
      // Unchanged files keep their grades: grading them again could only change the result by chance.
      const { unchanged } = latest(state);
      const kept = unchanged ? (state.iterations.at(-2)?.scores ?? []).filter(({ by }) => by !== null) : [];
      emit({
        type: 'checked',
        results,
        scores: [...commandScores(state, results), ...kept],
        breaches: [...objections(result).map(describeFault), ...stops],
        faults: faultsIn(state, result),
      });
      // Skip the cost of a grader when no score from it could change what happens next.
      const { breaches, blocked } = latest(state);
      if (forGrader(state).length === 0 || unchanged || breaches.length > 0 || blocked !== null) judge(self);
    },
  };
}

function access({ state }: Self) {
  return {
    tools: toolsFor(state.start, 'read'),
    root: judgeRoot(state.start, 'integration', latest(state).commit),
  };
}

function gradeStep(self: Self): Step {
  const { state, emit } = self;
  const name = { lane: 'grading', round: state.gradings + 1, role: 'grader' };
  return agentStep(
    name,
    gradesForm(forGrader(state).map(({ id }) => id)),
    () => ({ ...briefGrader(state), ...access(self) }),
    (answer, { found }) => {
      emit({ type: 'graded', scores: graderScores(answer, found, name) });
      judge(self);
    },
  );
}

export const tightener = { lane: 'tightening', round: 1, role: 'grader' };

function tightenStep(self: Self): Step {
  const { state, emit } = self;
  return agentStep(
    tightener,
    tighteningForm(forGrader(state)),
    () => ({ ...briefTightener(state), ...access(self) }),
    ({ criteria }) => emit({ type: 'tightened', criteria }),
  );
}
