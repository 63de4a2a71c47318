import type { Build } from '../core/entries';
import { linesOf } from '../core/text';
import { mergeParts } from '../workspace/merge';
import { versionsAt } from '../workspace/versions';
import type { HeldRun } from './held-run';

/** The run's result if it has ended, and otherwise its best build so far. */
export async function currentBuild(run: HeldRun): Promise<Build | null> {
  const best = run.history.rules.bestBuild();
  if (run.history.delivered || !best) return run.history.delivered;
  const { commit, conflicts } = await mergeParts(run.copy('_best'), {
    parts: best.parts,
    onConflict: 'leave-out',
  });
  return {
    commit,
    description: best.description,
    leftOut: conflicts.map(({ part, path }) => `${part} (in ${path})`),
    placeholders: await findPlaceholders(run, commit),
  };
}

export async function deliverIfEnded(run: HeldRun): Promise<void> {
  if (!run.history.rules.ended() || run.history.delivered) return;
  const build = await currentBuild(run);
  if (build) run.record({ type: 'delivered', at: Date.now(), build });
}

async function findPlaceholders({ repository, history }: HeldRun, commit: string): Promise<string[]> {
  const paths = await repository.changedPaths(history.started.start.snapshot, commit);
  const versionOf = await versionsAt(repository, commit, paths);
  return paths.flatMap((path) =>
    linesOf(versionOf(path)?.content.toString() ?? '').flatMap((line, index) =>
      [...line.matchAll(/\[PLACEHOLDER\b:?\s*([^\]]{0,300})\]/g)].map(
        ([, what = '']) => `${path}:${index + 1}: ${what}`,
      ),
    ),
  );
}
