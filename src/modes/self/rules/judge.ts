import { count, oneLine, truncate } from '../../../core/text/format';
import { isPlateau } from '../../shared/plateau';
import type { Ending } from '../events';
import { forGrader, type Iteration, latest, lowestFirst, passMark, type Self, type State } from '../state';
import { faultsIn } from './checks';

const idleIterations = 2;
const suspiciouslyGood = 9;

export const lowestOf = ({ scores }: Iteration) =>
  scores.length === 0 ? 0 : Math.min(...scores.map(({ value }) => value ?? 0));

/** Ranks an iteration with a fault below one with the same scores and no fault, and always below the pass mark. */
const progressOf = (iteration: Iteration) =>
  iteration.faults.length === 0 ? lowestOf(iteration) : Math.min(lowestOf(iteration), passMark) - 0.5;

/** Decides what follows an iteration's scores, and says so in one line. */
export function judge({ state, emit, say }: Self): void {
  const iteration = latest(state);
  const ending = endingOf(state);
  if (
    ending?.word === 'DONE' &&
    iteration.number === 1 &&
    !state.tightened &&
    forGrader(state).length > 0 &&
    lowestOf(iteration) >= suspiciouslyGood
  ) {
    emit({ type: 'tightening-due' });
    return;
  }
  emit({ type: 'judged', ending });
  const [lowest] = lowestFirst(iteration.scores);
  const [ticketed] = lowestFirst(iteration.scores.filter(({ ticket }) => ticket !== null));
  const next = ticketed
    ? `${ticketed.ticket?.remedy ?? ''} of ${ticketed.criterion}`
    : 'local-fix of what the checks found';
  const standing = lowest
    ? `lowest ${lowest.criterion} ${lowest.value === null ? 'unscored' : `${lowest.value}/10`} (${truncate(oneLine(lowest.weakness), 160)})`
    : 'not scored';
  say({
    lane: null,
    round: null,
    text: `Iteration ${iteration.number}: ${standing}. Next: ${ending?.word ?? next}.`,
  });
}

const shortIn = ({ scores }: Iteration) =>
  lowestFirst(scores).filter(({ value }) => value === null || value < passMark);

function endingOf(state: State): Ending | null {
  const iteration = latest(state);
  const { breaches, blocked, number } = iteration;
  const faults = [...iteration.faults, ...faultsIn(state, iteration)];
  const short = shortIn(iteration);
  // A run that fails delivers its best iteration, so the advice is about that one and not the latest.
  const lacking = shortIn(bestOf(state.iterations) ?? iteration);
  const names = lacking.map(({ criterion }) => criterion).join(', ');
  const choice =
    lacking.length === 0
      ? `Put this right, or change the plan, and run again. ${bestOf(state.iterations)?.faults[0] ?? faults[0] ?? ''}`
      : `Decide whether ${names} can be met as written. Then reword it, or apply this build and run again.`;

  if (breaches.length > 0)
    return {
      word: 'BLOCKED',
      cause: `Policy is broken. ${breaches.join(' ')}`,
      next: 'Look at that change. Undo it, or change the plan if it is meant, and run again.',
    };
  if (blocked !== null)
    return { word: 'BLOCKED', cause: 'The builder needs something that only you can give.', next: blocked };
  if (short.length === 0 && faults.length === 0)
    return { word: 'DONE', cause: `Every criterion scores ${passMark} or more.`, next: '' };
  if (short.length > 0 && short.every(({ ticket }) => ticket === null))
    return {
      word: 'BLOCKED',
      cause: `No command could judge ${short.map(({ criterion }) => criterion).join(', ')}.`,
      next: `Make it possible to run, and run again. ${short.map(({ evidence }) => evidence).join(' ')}`,
    };
  if (
    isPlateau(state.iterations.map(progressOf), idleIterations, (now, earlier) => now > Math.max(...earlier))
  )
    return {
      word: 'STALLED',
      cause: `The lowest score has not risen for ${count(idleIterations, 'iteration')}.`,
      next: choice,
    };
  return number >= state.plan.cap
    ? {
        word: 'CAP REACHED',
        cause:
          lacking.length > 0
            ? `${names} stayed below ${passMark}.`
            : 'The scores are met, but a check or the deliverable is not.',
        next: choice,
      }
    : null;
}

/** Prefers, in this order: no policy breach, most criteria scored, no fault, highest lowest score, highest total, latest. */
function bestOf(iterations: readonly Iteration[]): Iteration | undefined {
  const total = ({ scores }: Iteration) => scores.reduce((sum, { value }) => sum + (value ?? 0), 0);
  const isClean = ({ breaches }: Iteration) => Number(breaches.length === 0);
  const isSound = ({ faults }: Iteration) => Number(faults.length === 0);
  return iterations
    .toSorted(
      (a, b) =>
        isClean(a) - isClean(b) ||
        a.scores.length - b.scores.length ||
        isSound(a) - isSound(b) ||
        lowestOf(a) - lowestOf(b) ||
        total(a) - total(b),
    )
    .at(-1);
}

export function bestIteration({ iterations }: State): Iteration | undefined {
  return bestOf(iterations.filter(({ judged }) => judged));
}
