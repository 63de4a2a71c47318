import { join } from 'node:path';
import { withoutDeviceNames } from '../../core/paths';
import { statOf } from '../../storage/files';

/** Where one run keeps what. */
export interface RunPaths {
  id: string;
  /** The user's folder, with links resolved. */
  folder: string;
  directory: string;
  journal: string;
  activity: string;
  locks: string;
  inbox: string;
  repository: string;
  copies: string;
  /** Copies that are being deleted. */
  trash: string;
  transcripts: string;
  /** The run's copy of the reference: what judges see of it, its text, its files if it is ever run, and a page's recording. */
  reference: { shown: string; texts: string; files: string; recording: string };
  applies: string;
  /** Versions of the user's files that Undo could not leave in their folder. They outlast the run. */
  rescued: string;
  /** The plan's `carry` paths, as they were at launch. */
  carried: string;
  /** A home and a temporary folder for the commands of each copy. */
  homes: string;
}

/** The name of a copy or a transcript in `folder`, made valid on Windows. One that Gauntlet 0.1.0 stored keeps its old name. */
export function nameOnDisk(folder: string, name: string): string {
  const portable = withoutDeviceNames(name);
  return portable !== name && statOf(join(folder, name)) ? name : portable;
}

export function transcriptPathOf({ transcripts }: RunPaths, conversation: string): string {
  return join(transcripts, nameOnDisk(transcripts, `${conversation}.jsonl`));
}
