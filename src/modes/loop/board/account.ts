import { oneLine, truncate } from '../../../core/text/format';
import type { Chapter, Claim } from '../../../core/view/board';
import { chapters, claim, toPlace } from '../../shared/board';
import { bestBuild } from '../rules/best-build';
import { isGate, type Item, type Lane, type State } from '../state';
import { itemsInBestBuild } from './delivered';

const maxCharacters = 600;

/** What the best build gains over the work as it was, and what is still wrong with it. */
export function account(state: State): Chapter[] {
  if (bestBuild(state) === null && state.ending === null) return [];
  const items = [...state.lanes.values()].flatMap((lane) =>
    itemsInBestBuild(state, lane).map((item) => ({ lane, item })),
  );
  const improved = items.filter(
    ({ item }) => item.state === 'closed' && !isGate(item.id) && item.changedAt.length > 0,
  );
  const urgent = state.ending !== 'won';
  return chapters(
    {
      title: 'What improved',
      urgent,
      ofBestBuild: true,
      claims: improved.map(({ lane, item }) => improvement(lane, item)),
    },
    {
      title: 'Where the best build falls short',
      urgent,
      ofBestBuild: true,
      claims: items
        .filter(({ item }) => item.state !== 'closed')
        .flatMap(({ lane, item }) => shortcomings(lane, item)),
    },
  );
}

function improvement(lane: Lane, { id, text, changedAt }: Item): Claim {
  const last = lane.rounds.findIndex(({ build }) => build?.commit === changedAt[0]?.commit);
  const first = lane.rounds
    .slice(0, Math.max(0, last))
    .flatMap(({ defects }) => defects ?? [])
    .find(({ item }) => item === id);
  return claim(
    `${id}: ${text}${first ? ` No longer found: ${truncate(oneLine(first.problem), maxCharacters)}` : ''}`,
    ...changedAt.map((place) => toPlace(place, place.commit ?? lane.head)),
  );
}

function shortcomings(lane: Lane, { id, text, state, defects, raisedAt }: Item): Claim[] {
  const name = state === 'accepted' ? `${id} (accepted)` : id;
  if (defects.length === 0) return [claim(`${name}: ${text} No critic has passed this.`)];
  return defects.map((defect) =>
    claim(`${name}: ${truncate(defect.problem, maxCharacters)}`, toPlace(defect, raisedAt ?? lane.head)),
  );
}
