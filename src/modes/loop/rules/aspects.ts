import type { Step } from '../../../core/run/steps';
import { callsForWork } from '../contest/state';
import { inPlay, itemsOf, type Lane, laneOf, type Loop, needsWork, type State } from '../state';
import { builderStep, checksStep, criticStep } from './round';
import { atCap, stallAspect } from './stalls';

/** Starts each aspect that can start, and takes each that is between rounds into its next one or to its end. */
export function advanceAspects(loop: Loop): void {
  const { state, emit } = loop;
  if (state.phase !== 'aspects') return;
  for (const lane of state.lanes.values()) {
    if (lane.phase === 'waiting' && lane.after.length === 0) {
      emit({ type: 'aspect-entered', lane: lane.id, commit: state.start.snapshot, conflicts: [] });
    }
    if (lane.phase !== 'between-rounds' || lane.halted) continue;

    if (!hasWork(state, lane)) {
      if (!state.stalls.some((stall) => stall.lane === lane.id)) emit({ type: 'aspect-done', lane: lane.id });
    } else if (atCap(state, lane)) {
      stallAspect(loop, lane, 'round-cap');
    } else if (!state.stalls.some((stall) => stall.lane === null)) {
      emit({ type: 'round-started', lane: lane.id });
    }
  }
}

/** In a contest, what judges or the user have said is reason enough for a round, though no item may be open. */
function hasWork(state: State, lane: Lane): boolean {
  const items = itemsOf(state, lane);
  if (items.some(needsWork)) return true;
  if (!state.contest || !items.some(inPlay)) return false;
  return (
    callsForWork(state.contest.feedback.get(lane.id)) || (lane.rounds.length === 0 && lane.notes.length > 0)
  );
}

export function aspectSteps(loop: Loop): Step[] {
  return [...loop.state.lanes.values()].flatMap((lane) => {
    if (lane.phase === 'building') return [builderStep(loop, lane)];
    if (lane.phase === 'checking') return [checksStep(loop, lane)];
    if (lane.phase === 'critiquing') return [criticStep(loop, lane)];
    return lane.phase === 'waiting' && unfinishedPredecessors(loop.state, lane).length === 0
      ? [entryStep(loop, lane)]
      : [];
  });
}

export function unfinishedPredecessors(state: State, lane: Lane): string[] {
  return lane.after.filter((id) => laneOf(state, id).phase !== 'done');
}

function entryStep({ state, emit }: Loop, lane: Lane): Step {
  return {
    kind: 'merge',
    lane: lane.id,
    round: 1,
    role: 'merge',
    task: () => ({
      copy: lane.id,
      parts: [...state.lanes.values()]
        .filter(({ id }) => lane.after.includes(id))
        .map(({ id, head }) => ({ name: id, commit: head })),
      onConflict: 'first-wins',
    }),
    conclude: ({ commit, conflicts }) => emit({ type: 'aspect-entered', lane: lane.id, commit, conflicts }),
  };
}
