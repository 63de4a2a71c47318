import { describeConfinement, statusWords } from '../../core/run/commands';
import type { Board } from '../../core/view/board';
import { currentRun } from '../../core/view/check-history';
import { Place } from './place';

export function Commands({ board: { commands, checks } }: { board: Board }) {
  return (
    <section>
      <h2>Commands</h2>
      <p>{describeConfinement(commands)}</p>
      <ul>
        {checks.map(({ name, command, runs, stuck }) => (
          <li key={name}>
            <strong>{name}</strong> <code>{command}</code>
            {runs.length === 0 && (stuck ? ': could not run' : ': not run')}
            {runs
              .filter((run, index) => index === 0 || run === currentRun({ name, command, runs }))
              .map(({ on, status, log }, index) => (
                <span key={on}>
                  {index === 0 ? ': ' : ', and '}
                  <Place at={log} label={`${statusWords[status]} on ${on}`} />
                </span>
              ))}
          </li>
        ))}
      </ul>
    </section>
  );
}
