import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { withoutDeviceNames } from '../../core/paths';
import type { Addresses } from '../../core/view/report';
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
  transcripts: string;
  /** The frozen reference: what the panel gets of it, and its words. */
  reference: { shown: string; texts: string };
  applies: string;
  /** Versions of the user's files that Undo could not leave in their folder. They outlast the run. */
  rescued: string;
  /** The plan's `carry` paths, as they were at launch. */
  carried: string;
  /** A home and a temporary folder for the commands of each copy. */
  homes: string;
}

/** What a lane's copy or transcript is called in `folder`. A run of 0.1.0 keeps the names that it has. */
export function nameOnDisk(folder: string, name: string): string {
  const portable = withoutDeviceNames(name);
  return portable !== name && statOf(join(folder, name)) ? name : portable;
}

export function transcriptPathOf({ transcripts }: RunPaths, conversation: string): string {
  return join(transcripts, nameOnDisk(transcripts, `${conversation}.jsonl`));
}

export function addressesOf({ folder, directory }: RunPaths): Addresses {
  return { folder: pathToFileURL(folder).href, run: pathToFileURL(directory).href };
}
