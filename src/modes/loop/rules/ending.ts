import type { Ending } from '../events';
import type { Loop } from '../state';

/** Ends the run. A contest first lets its best build play the plain pass. */
export function end({ state, emit }: Loop, ending: Ending): void {
  emit({ type: state.contest ? 'ending-reached' : 'ended', ending });
}
