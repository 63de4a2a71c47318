import { join } from 'node:path';
import type { Mode } from '../../core/run/mode';
import { Memory } from '../../storage/memory';
import { Catalogue } from './catalogue';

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
