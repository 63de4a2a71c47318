import type { Defect, Sender } from '../events';
import { crossCutting } from '../plan/schema';
import { allItems, isSentBack, type Item, laneOf, type Loop, type State, wholeBuild } from '../state';
import { addGates } from './checks';
import { stallReturnedItem, stallRunIfDue, strikes } from './stalls';

export function unaccepted<Given extends Defect>(state: State, defects: readonly Given[]): Given[] {
  return defects.filter(({ item }) => state.items.get(item)?.state !== 'accepted');
}

/** Returns a merged build to the aspects that own its defects. No other aspect runs again. */
export function sendBack(loop: Loop, by: Sender, defects: Defect[]): void {
  createOwners(loop, defects);
  loop.emit({ type: 'merge-sent-back', by, defects });
  for (const item of reopen(loop, defects)) {
    if (item.returnsInARow[by] >= strikes) stallReturnedItem(loop, item, 'keeps-returning');
  }
  stallRunIfDue(loop);
}

/** Gives the defects that no aspect owns to the aspect `cross-cutting`, which is created when first needed. */
export function createOwners(loop: Loop, defects: readonly Defect[]): void {
  const { state, emit } = loop;
  const ownerless = defects.filter(({ item }) => !state.items.has(item));
  if (ownerless.length > 0 && !state.lanes.has(crossCutting)) {
    emit({
      type: 'aspect-created',
      lane: crossCutting,
      brief: 'Faults of the whole that fit no single aspect.',
      item: 'The parts form one consistent whole.',
    });
  }
  if (ownerless.length > 0) addGates(loop, laneOf(state, crossCutting), ownerless);
}

/** Opens the items that the defects name, and has their aspects enter again from the whole build. */
export function reopen(loop: Loop, defects: readonly Defect[]): Item[] {
  const named = openItems(loop, defects);
  for (const lane of new Set(named.map((item) => item.lane)))
    loop.emit({ type: 'aspect-entered', lane, commit: wholeBuild(loop.state), conflicts: [] });
  return named;
}

export function openItems({ state, emit }: Loop, defects: readonly Defect[]): Item[] {
  const named = allItems(state).filter((item) => isSentBack(state, item, defects));
  for (const { id, lane } of named)
    emit({ type: 'item-sent-back', lane, item: id, defects: defects.filter(({ item }) => item === id) });
  return named;
}
