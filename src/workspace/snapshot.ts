import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import type { Scope } from '../core/entries';
import { statOf } from '../storage/files';
import { listDeliverable, listProject } from './listing';
import type { Repository } from './repository';
import { isHidden, looksSecret, touchesGit } from './scope';

export const largestFileMb = 50;

export interface Survey {
  files: string[];
  /** Each with the reason. */
  leftOut: string[];
}

/** The files of the user's folder that agents may see. It only reads the folder. */
export async function surveyFolder(folder: string, scope: Scope): Promise<Survey> {
  const survey: Survey = { files: [], leftOut: [] };
  for (const path of new Set([
    ...(await listProject(folder)),
    ...listDeliverable(folder, scope.deliverable),
  ])) {
    if (isHidden(scope, path) || touchesGit(path)) continue;
    const reason = whyLeftOut(folder, path);
    if (reason === undefined) survey.files.push(path);
    else survey.leftOut.push(`${path} (${reason})`);
  }
  return survey;
}

function whyLeftOut(folder: string, path: string): string | undefined {
  if (looksSecret(path)) return 'may hold secrets';
  const stats = statOf(join(folder, path));
  if (stats?.isSymbolicLink()) return undefined;
  if (stats && stats.size > largestFileMb * 2 ** 20) return `larger than ${largestFileMb} MB`;
  try {
    accessSync(join(folder, path), constants.R_OK);
    return undefined;
  } catch {
    return 'cannot be read';
  }
}

export interface Files {
  folder: string;
  files: readonly string[];
}

/** Commits files byte for byte: alone, or laid over those of the commit `over`. */
export async function takeSnapshot(
  repository: Repository,
  { folder, files }: Files,
  over?: { commit: string; isParent: boolean },
): Promise<string> {
  if (over) await repository.gitIn(folder, '_snapshot', ['read-tree', over.commit]);
  await repository.stage(folder, '_snapshot', files);
  return repository.commit('_snapshot', over?.isParent ? [over.commit] : [], 'The start of the run');
}
