import { once } from 'node:events';
import { UserError } from '../../core/errors';
import { rethrowCapture } from '../../evidence/browser/camera';
import { serveWork, withSite } from '../../evidence/browser/site';
import { CopyRunner } from '../../exec/copy-runner';
import type { Copy } from '../../workspace/copy';
import { commandRunnerFor, commandScopeOf } from '../steps/context';
import type { RunView } from './build';

/** Serves the page in a copy for the user to try, confined as in the run, until `stopped`. */
export async function serveBuild(
  { paths, history }: RunView,
  copy: Copy,
  stopped: AbortSignal,
  onReady: (address: string) => PromiseLike<unknown>,
): Promise<void> {
  const { presentation } = history.started;
  const commandRunner = commandRunnerFor(paths, commandScopeOf(history), stopped, () => history.hosts);
  try {
    await withSite(
      serveWork({
        folder: copy.folder,
        copyRunner: commandRunner && new CopyRunner(commandRunner, copy, false, () => undefined),
        presentation,
      }),
      async ({ origin, home }) => {
        await onReady(origin + (presentation.shots[0]?.route ?? home));
        if (!stopped.aborted) await once(stopped, 'abort');
      },
    ).catch(rethrowCapture((cause) => new UserError(`This build does not start. ${cause}`)));
  } finally {
    await commandRunner?.close();
  }
}
