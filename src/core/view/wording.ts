import { type Board, type Item, type Lane, standingOf } from './board';

/** The words in which every host speaks of a run, its lanes and their items. */

/** How far a lane has got and, where that is another, which of its rounds is in the delivered build. */
export function describeRounds(lane: Lane): string | false {
  const { rounds, shown = rounds } = lane;
  if (rounds > 0 && shown === 0) return 'not in the best build';
  return rounds > 0 && `${unitOf(lane)} ${shown}${shown === rounds ? '' : ` of ${rounds}`}`;
}

/** The word for one turn of a lane: a round, unless its mode calls it something else. */
export function unitOf({ kind }: Pick<Lane, 'kind'>): string {
  return kind === 'judge' || kind === 'match' ? 'vote' : 'round';
}

/** A run's state in a word or two. */
export function stateOf({ state, ending, decisions }: Board): string {
  if (ending !== null) return ending;
  if (decisions.length === 0) return state;
  return state === 'paused' ? 'paused, needs you' : 'needs you';
}

/** A lane's state in a word. Nothing runs in a run that is paused. */
export function stateOfLane(board: Pick<Board, 'state'>, { state }: Lane): string {
  return state === 'running' && board.state === 'paused' ? 'paused' : state;
}

/** An item's state in a word. */
export function wordFor(item: Item): string {
  return item.finding?.word ?? standingOf(item);
}
