import { encodePath } from '../../core/paths';
import { toMarkdown } from '../../core/view/report';
import { prefixOf } from '../../workspace/checkout';
import type { Watcher } from '../store/watcher';
import { withLinesOfBuild } from './lines-of-build';

/** The report with links that are relative to the repository, so that it can be pasted elsewhere. */
export async function markdownReport(run: Watcher): Promise<string> {
  return toMarkdown(await withLinesOfBuild(run), encodePath(await prefixOf(run.paths.folder)));
}
