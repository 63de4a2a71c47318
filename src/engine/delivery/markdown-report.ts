import { encodePath } from '../../core/paths';
import { toMarkdown } from '../../core/view/report';
import { prefixOf } from '../../workspace/checkout';
import type { Watcher } from '../store/watcher';

/** The report with links that are relative to the repository, so that it can be pasted elsewhere. */
export async function markdownReport({ board, paths }: Watcher): Promise<string> {
  return toMarkdown(board, encodePath(await prefixOf(paths.folder)));
}
