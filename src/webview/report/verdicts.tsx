import { capitalized } from '../../core/text/format';
import { type Board, type Round, shownRound, unitOf } from '../../core/view/board';
import { Icon } from '../controls';
import { Place } from './place';

export function Verdicts({ board }: { board: Board }) {
  const lanes = board.lanes.filter(
    ({ kind, history }) => (kind === 'judge' || kind === 'review') && history.length > 0,
  );
  const isPanel = lanes.some(({ kind }) => kind === 'judge');
  if (lanes.length === 0) return null;
  return (
    <section>
      <h2>What each {isPanel ? 'panelist' : 'judge'} said</h2>
      <div class="side-by-side">
        {lanes.map((lane) => (
          <div key={lane.id} class="slice">
            <h3>{lane.title}</h3>
            {lane.history.toReversed().map((round) => (
              <Verdict
                key={round.number}
                round={round}
                unit={capitalized(unitOf(lane))}
                open={round === shownRound(lane)}
              />
            ))}
          </div>
        ))}
      </div>
    </section>
  );
}

function Verdict({
  round: { number, verdict, passed, words, defects },
  unit,
  open,
}: {
  round: Round;
  unit: string;
  open: boolean;
}) {
  return (
    <details open={open}>
      <summary>
        <span class={`mark ${passed ? 'closed' : 'open'}`}>
          <Icon name={passed ? 'thumbsup' : 'thumbsdown'} />
        </span>{' '}
        {unit} {number}: {verdict}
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
