import { count } from '../../../core/text/format';
import { isPlateau, mean, reaches } from '../../shared/plateau';
import type { Stop } from '../events';
import {
  type Bar,
  callsLeft,
  currentRound,
  openFindings,
  type Review,
  type Round,
  scopeOf,
  type State,
} from '../state';

const idleRounds = 2;
const minGain = 0.2;
/** One agent call for the fixer, and one for the critic who reviews the fix. */
export const callsPerFix = 2;

export const stopWords: Record<Stop, string> = {
  clean: 'Nothing was left to fix.',
  'no-fix': 'Fixing was off.',
  plateau: 'It stopped on a plateau: two rounds made no progress.',
  rounds: 'It stopped at its limit of rounds.',
  calls: 'It stopped at its limit of agent calls.',
  'cannot-run': 'No critic was asked.',
};

/** Decides what follows a round: a fix, the proof, or the end. */
export function endRound(review: Review): void {
  const { state, emit, say } = review;
  const round = currentRound(state);
  const open = openFindings(state);
  if (round.open !== open.length) {
    emit({ type: 'round-measured', open: open.length });
    say({
      lane: null,
      round: null,
      text: `Round ${round.number}: ${round.verdict ?? ''}, ${count(open.length, 'finding')} open.`,
    });
  }

  const stop = reasonToStop(state);
  const mayProve =
    state.plan.proof !== null &&
    round.proved === null &&
    round.verdict === 'PASS' &&
    open.every(({ severity }) => severity !== 'critical');
  if (stop === undefined) emit({ type: 'stage-entered', stage: 'fix' });
  else if (mayProve) emit({ type: 'stage-entered', stage: 'proof' });
  else emit({ type: 'ended', stop, obstacles: obstacles(state) });
}

function reasonToStop(state: State): Stop | undefined {
  if (openFindings(state).length === 0) return 'clean';
  if (!state.plan.fix && state.takenUp.length === 0) return 'no-fix';
  if (isPlateau(state.rounds, idleRounds, hasProgressed)) return 'plateau';
  if (state.rounds.length >= scopeOf(state).limits.rounds) return 'rounds';
  return callsLeft(state) < callsPerFix ? 'calls' : undefined;
}

function hasProgressed(now: Round, earlier: readonly Round[]): boolean {
  const meanOf = (round: Round | undefined) => mean(round?.scores.at(-1)?.ours ?? []);
  const lastScored = earlier.findLast(({ scores }) => scores.length > 0);
  return (now.open ?? 0) < (earlier.at(-1)?.open ?? 0) || reaches(meanOf(now), meanOf(lastScored) + minGain);
}

/** All that keeps the branch from being ready. */
function obstacles(state: State): string[] {
  const { verdict, graded, proved } = currentRound(state);
  const criticals = openFindings(state).filter(({ severity }) => severity === 'critical');
  const unmet = (name: string, wanted: unknown, result: Bar | null) => {
    if (wanted === null || result?.bar === 'met') return [];
    const words = { unmet: 'is not met', flaky: 'is flaky', 'could-not-run': 'could not run' };
    return [`${name} ${result ? words[result.bar] : 'was not reached'}`];
  };
  return [
    ...criticals.map(({ id, title }) => `${id} is open (${title})`),
    ...(verdict === 'PASS' ? [] : ['the verdict is FAIL']),
    ...unmet('the graded bar', state.plan.graded, graded),
    ...unmet('the proof', state.plan.proof, proved),
  ];
}
