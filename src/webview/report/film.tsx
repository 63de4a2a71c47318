import { insideRun } from '../../core/run/files';
import type { Board } from '../../core/view/board';
import { post } from './place';

/** The first picture of each round, to see the work change. */
export function Film({ board, files }: { board: Board; files: string }) {
  const lanes = board.lanes
    .map(({ id, title, history }) => ({
      id,
      title,
      frames: history.flatMap(({ number, verdict, captured }) => {
        const path = captured.find((name) => name.includes('-light-')) ?? captured[0];
        return path?.endsWith('.jpg') ? [{ number, verdict, path }] : [];
      }),
    }))
    .filter(({ frames }) => frames.length > 0);
  if (lanes.length === 0) return null;
  return (
    <section>
      <h2>The build, round by round</h2>
      {lanes.map(({ id, title, frames }) => (
        <div key={id} class="film" role="group" aria-label={title}>
          {frames.map(({ number, verdict, path }) => (
            <button
              key={number}
              type="button"
              onClick={() => post({ type: 'open', location: { path, line: null, commit: null } })}
            >
              <img src={`${files}/${insideRun(path) ?? ''}`} alt="" loading="lazy" />
              {title} {number}: {verdict}
            </button>
          ))}
        </div>
      ))}
    </section>
  );
}
