import type { Board, Round } from '../../core/board';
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
      <div class="slices">
        {lanes.map(({ id, title, history }) => (
          <div key={id} class="slice">
            <h3>{title}</h3>
            {history.toReversed().map((round, index) => (
              <Verdict
                key={round.number}
                round={round}
                unit={isPanel ? 'Vote' : 'Round'}
                latest={index === 0}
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
  latest,
}: {
  round: Round;
  unit: string;
  latest: boolean;
}) {
  return (
    <details open={latest}>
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
