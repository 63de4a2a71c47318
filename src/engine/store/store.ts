import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Mode } from '../../core/run/mode';
import type { Addresses } from '../../core/view/report';
import { Memory } from '../../storage/memory';
import { Catalogue } from './catalogue';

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
  carried: string;
  homes: string;
}

export function addressesOf({ folder, directory }: RunPaths): Addresses {
  return { folder: pathToFileURL(folder).href, run: pathToFileURL(directory).href };
}

/** All that Gauntlet keeps on this machine. The editor and the command line share it. */
export class Store extends Catalogue {
  readonly draftsFolder: string;
  readonly memory: Memory;

  constructor(
    home: string,
    readonly modes: readonly Mode[],
  ) {
    super(home);
    this.draftsFolder = join(home, 'drafts');
    this.memory = new Memory(join(home, 'memory'));
  }
}
