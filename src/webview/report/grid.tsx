import { formatSpending } from '../../core/run/cost';
import { joined } from '../../core/text/format';
import {
  type Board,
  type Item,
  type Lane,
  type Round,
  type Standing,
  standingIcons,
  standingOf,
} from '../../core/view/board';
import { describeStanding } from '../../core/view/report';
import { stateOfLane } from '../../core/view/wording';
import { Icon } from '../controls';
import { Place } from './place';

/** A table with the state of each item at the end of each round. */
export function Grid({ board }: { board: Board }) {
  const lanes = board.lanes.filter(({ kind, items }) => kind === 'work' && items.length > 0);
  if (lanes.length === 0) return null;
  const columns = Math.max(...lanes.map(({ history }) => history.length));
  return (
    <section>
      <h2>Items by round</h2>
      <div class="scroller" tabIndex={0} role="group" aria-label="Items by round">
        <table class="grid">
          {lanes.map((lane) => (
            <LaneRows key={lane.id} board={board} lane={lane} columns={columns} />
          ))}
        </table>
      </div>
    </section>
  );
}

function LaneRows({ board, lane, columns }: { board: Board; lane: Lane; columns: number }) {
  const filler = columns > lane.history.length && <td colSpan={columns - lane.history.length} />;
  const facts = [
    board.activity.lanes[lane.id] ?? stateOfLane(board, lane),
    formatSpending(board.cost.byLane[lane.id]),
  ];
  return (
    <tbody>
      <tr class="lane">
        <th scope="rowgroup">
          {lane.title} <span class="quiet">{joined(...facts)}</span>
        </th>
        {lane.history.map(({ number, verdict, words }) => (
          <th key={number} scope="col" class="round" title={`Round ${number}: ${verdict}. ${words}`}>
            <span class="visually-hidden">Round </span>
            {number}
          </th>
        ))}
        {filler}
        <th scope="col" class="now">
          {board.state === 'ended' && board.built ? 'Delivered' : 'Now'}
        </th>
      </tr>
      {lane.items.map((item) => (
        <tr key={item.id}>
          <th scope="row">
            <strong>{item.id}</strong> {item.text} {item.locations[0] && <Place at={item.locations[0]} />}
          </th>
          {lane.history.map((round) => (
            <Cell key={round.number} item={item} round={round} />
          ))}
          {filler}
          <td class="now">
            <Mark standing={standingOf(item)} /> {standingOf(item)}
          </td>
        </tr>
      ))}
    </tbody>
  );
}

function Cell({ item, round }: { item: Item; round: Round }) {
  const standing = round.items[item.id] ?? 'pending';
  const words = describeStanding(round, item.id) || standing;
  const problems = round.defects.filter((defect) => defect.item === item.id).map(({ problem }) => problem);
  return (
    <td class="round" title={[words, ...problems].join('\n')}>
      {round.reopened?.includes(item.id) && (
        <span class="mark open">
          <Icon name="reply" />
        </span>
      )}
      <Mark standing={standing} />
      <span class="visually-hidden">{words}</span>
    </td>
  );
}

function Mark({ standing }: { standing: Standing }) {
  return (
    <span class={`mark ${standing}`}>
      <Icon name={standingIcons[standing]} />
    </span>
  );
}
