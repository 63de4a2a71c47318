import { expect } from '../core/errors';
import type { MergeConflict, MergePart, MergeResult, MergeTask } from '../core/run/steps';
import { countMarkerLines } from '../core/text/conflict-markers';
import type { Copy } from './copy';
import { outputFields, outputLine } from './git';
import { indexRow, type Repository } from './repository';

/** Merges the parts one after another in a copy. */
export async function mergeParts(
  copy: Copy,
  { parts, onConflict }: Omit<MergeTask, 'copy'>,
): Promise<MergeResult> {
  const [first, ...rest] = await descendantsFirst(copy.repository, parts);
  let merged = expect(first, 'a part to merge').commit;
  const conflicts: MergeConflict[] = [];
  for (const part of rest) {
    const found = await copy.repository.git(['merge-base', '--all', merged, part.commit]);
    const bases = outputLine(found).split('\n');
    if (bases.includes(part.commit)) continue;
    if (bases.includes(merged)) {
      merged = part.commit;
      continue;
    }

    const style = onConflict === 'mark' ? ['-c', 'merge.conflictStyle=diff3'] : [];
    const conflicted = await mergeIntoCopy(copy, bases, merged, part, [...style, 'merge-recursive']);
    for (const path of conflicted) {
      conflicts.push({ path, part: part.name, lookalikes: await countLookalikes(copy, parts, path) });
    }
    if (conflicted.length > 0 && onConflict === 'leave-out') continue;
    if (conflicted.length > 0 && onConflict === 'first-wins') await keepOurSide(copy, bases, merged, part);
    else await copy.repository.stage(copy.folder, copy.name, conflicted);
    merged = await copy.repository.commit(copy.name, [merged, part.commit], `Merge ${part.name}`);
    if (conflicted.length === 0) copy.holds = merged;
  }
  return { commit: merged, conflicts };
}

/** Puts a part before the parts that it was built on, so that a conflict which it has resolved does not come up again. */
async function descendantsFirst(repository: Repository, parts: readonly MergePart[]): Promise<MergePart[]> {
  const independent = outputLine(
    await repository.git(['merge-base', '--independent', ...parts.map(({ commit }) => commit)]),
  );
  const tips = parts.filter(({ commit }) => independent.includes(commit));
  const tipAbove = async (part: MergePart) => {
    for (const tip of tips.includes(part) ? [] : tips) {
      const args = ['merge-base', '--is-ancestor', part.commit, tip.commit];
      if ((await repository.git(args, { allow: (code) => code === 1 })).code === 0) return tip;
    }
    return part;
  };
  const ordered = new Set<MergePart>();
  for (const part of parts) ordered.add(await tipAbove(part)).add(part);
  return [...ordered];
}

/** Leaves the merge in the copy's folder and index, and gives the paths that conflict. */
async function mergeIntoCopy(
  copy: Copy,
  bases: string[],
  ours: string,
  theirs: MergePart,
  command: string[],
) {
  await copy.reset(ours);
  const { code, stderr } = await copy.git([...command, ...bases, '--', ours, theirs.commit], {
    env: { [`GITHEAD_${ours}`]: 'merged so far', [`GITHEAD_${theirs.commit}`]: theirs.name },
    allow: (exitCode) => exitCode === 1,
  });
  if (code === 0) return [];
  const unmerged = outputFields(await copy.git(['ls-files', '-z', '--unmerged']));
  if (unmerged.length === 0 && stderr !== '') throw new Error(`git could not merge: ${stderr}`);
  return [...new Set(unmerged.map((row) => row.slice(row.indexOf('\t') + 1)))];
}

/** Our side wins each conflicting hunk. Where a whole file conflicts, as when one side deleted it, it wins the file. */
async function keepOurSide(copy: Copy, bases: string[], ours: string, theirs: MergePart): Promise<void> {
  const wholeFiles = await mergeIntoCopy(copy, bases, ours, theirs, ['merge-recursive', '--ours']);
  if (wholeFiles.length === 0) return;
  const ourTree = await copy.repository.tree(ours);
  const rows = wholeFiles.flatMap((path) => {
    const entry = ourTree.get(path);
    const removal = indexRow(path, null, ours);
    return entry ? [removal, indexRow(path, entry)] : [removal];
  });
  await copy.git(['update-index', '-z', '--index-info'], { input: rows.join('') });
}

async function countLookalikes(copy: Copy, parts: readonly MergePart[], path: string): Promise<number> {
  const versions = await Promise.all(parts.map(({ commit }) => copy.repository.fileAt(commit, path)));
  return Math.max(...versions.map((bytes) => countMarkerLines(bytes?.toString() ?? '')));
}
