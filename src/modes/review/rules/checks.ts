import { gaveVerdict, statusWords } from '../../../core/run/commands';
import type { ChecksResult, Step } from '../../../core/run/steps';
import { blockingFailures, standingOfCheck } from '../../shared/check-rule';
import { checksIn, checksOn, describeResults, objections } from '../../shared/checks';
import { checkRecord, currentRound, type Review } from '../state';
import { critical, keepInStep } from './findings';
import { canGrade } from './graded';
import { checkScope } from './scope';

/** Runs the checks on the base commit, where a script may rightly be missing. So only a sandbox refusal pauses the run. */
export function baseStep({ state, emit }: Review): Step {
  return {
    kind: 'checks',
    lane: 'checks',
    round: 0,
    role: 'base',
    task: () => checksOn(state.start, state.range.base, { guards: [], pausesFor: ['sandbox'] }),
    conclude({ results }) {
      emit({ type: 'base-checked', results });
      emit({ type: 'stage-entered', stage: 'checks' });
    },
  };
}

export function checksStep(review: Review): Step {
  const { state } = review;
  const { number, commit } = currentRound(state);
  return {
    kind: 'checks',
    lane: 'checks',
    round: number,
    role: 'checks',
    task: () =>
      checksOn(state.start, commit, {
        capture: canGrade(state),
        pausesFor: number === 1 ? ['sandbox'] : ['program'],
      }),
    conclude: (result) => concludeChecks(review, result),
  };
}

function concludeChecks(review: Review, result: ChecksResult): void {
  const { state, emit, say } = review;
  const { results, capture } = result;
  const { number } = currentRound(state);
  emit({ type: 'checked', results, capture });
  if (number === 1) {
    const said =
      checksIn(state.start).length > 0
        ? `Checks on HEAD: ${describeResults(results)}.`
        : 'There are no checks to run.';
    say({ lane: null, round: null, text: said });
    const stuck = results.filter(
      (each) => !gaveVerdict(each) && standingOfCheck(checkRecord(state), each) === 'blocks',
    );
    if (stuck.length > 0) {
      const obstacles = stuck.map(({ name, status }) => `the check ${name} ${statusWords[status]} on HEAD`);
      emit({ type: 'ended', stop: 'cannot-run', obstacles });
      return;
    }
  }

  const failures = blockingFailures(checkRecord(state), results).map(({ key, path, problem }) => {
    const name = key.slice('check:'.length);
    const told = {
      title: `The check ${name} fails`,
      trigger: `Run the check ${name}.`,
      expected: 'It passes.',
    };
    return critical({ ...told, source: 'check', fingerprint: key, path, line: null, actual: problem });
  });
  const bent = objections(result).map(({ key, path, line, problem }) =>
    critical({
      title: `A fix gets round the review in ${path}`,
      trigger: 'Compare the fixes with the branch.',
      source: 'guard',
      fingerprint: key,
      path,
      line,
      expected: 'The work is fixed, and not what judges it.',
      actual: problem,
    }),
  );
  keepInStep(review, ['check', 'guard'], [...failures, ...bent]);
  checkScope(review);
  emit({ type: 'stage-entered', stage: 'critics' });
}
