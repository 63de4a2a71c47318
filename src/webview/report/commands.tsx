import type { Board } from '../../core/board';
import { describeConfinement, statusWords } from '../../core/commands';
import { Place } from './place';

export function Commands({ board: { commands, checks } }: { board: Board }) {
  return (
    <section>
      <h2>Commands</h2>
      <p>{describeConfinement(commands)}</p>
      <ul>
        {checks.map(({ name, command, runs }) => (
          <li key={name}>
            <strong>{name}</strong> <code>{command}</code>
            {runs.length === 0 && ': not run'}
            {runs
              .filter((_, index) => index === 0 || index === runs.length - 1)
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
