import { formatPlace, type Location } from '../../core/view/board';
import type { ReportMessage } from '../../core/view/report';
import { postToHost } from '../host';

export const post: (message: ReportMessage) => void = postToHost;

export function Place({ at: { path, line, commit, build }, label }: { at: Location; label?: string }) {
  return (
    <button
      type="button"
      class="link"
      onClick={() => post({ type: 'open', location: { path, line, commit, build } })}
    >
      {label ?? formatPlace({ path, line })}
    </button>
  );
}
