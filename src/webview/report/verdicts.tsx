import { capitalized } from '../../core/text/format';
import { type Board, type Lane, type Round, shownRound } from '../../core/view/board';
import { unitOf } from '../../core/view/wording';
import { Icon } from '../controls';
import { Place } from './place';

export function Verdicts({ board }: { board: Board }) {
  const ofKind = (...kinds: Lane['kind'][]) =>
    board.lanes.filter(({ kind, history }) => kinds.includes(kind) && history.length > 0);
  const title = `What each ${ofKind('judge').length > 0 ? 'panelist' : 'judge'} said`;
  return (
    <>
      <Lanes title={title} lanes={ofKind('judge', 'review')} />
      <Lanes title="What the judges of each match said" lanes={ofKind('match')} />
    </>
  );
}

function Lanes({ title, lanes }: { title: string; lanes: Lane[] }) {
  if (lanes.length === 0) return null;
  return (
    <section>
      <h2>{title}</h2>
      <div class="side-by-side">
        {lanes.map((lane) => (
          <div key={lane.id} class="slice">
            <h3>{lane.title}</h3>
            {lane.history.toReversed().map((round) => (
              <Verdict key={round.number} round={round} lane={lane} />
            ))}
          </div>
        ))}
      </div>
    </section>
  );
}

/** A match's vote is for one build or the other, and so neither good news nor bad. */
function Verdict({ round, lane }: { round: Round; lane: Lane }) {
  const { number, verdict, passed, words, defects } = round;
  const isMatch = lane.kind === 'match';
  return (
    <details open={!isMatch && round === shownRound(lane)}>
      <summary>
        {!isMatch && (
          <span class={`mark ${passed ? 'closed' : 'open'}`}>
            <Icon name={passed ? 'thumbsup' : 'thumbsdown'} />
          </span>
        )}{' '}
        {capitalized(unitOf(lane))} {number}: {verdict}
      </summary>
      <p class="reasons">{words}</p>
      <ul>
        {defects.map((defect, index) => (
          <li key={index}>
            <strong>{defect.item}</strong> <Place at={defect} /> {defect.problem}
          </li>
        ))}
      </ul>
    </details>
  );
}
