import { join } from 'node:path';
import type { Mode } from '../../core/run/mode';
import { Memory } from '../../storage/memory';
import { Catalogue } from './catalogue';

/** All that Gauntlet keeps on this machine. The editor and the command line share it. */
export class Store extends Catalogue {
  readonly draftsFolder: string;
  /** For plans that must leave no file in the folder that they are about. */
  readonly plansFolder: string;
  readonly memory: Memory;

  constructor(
    home: string,
    readonly modes: readonly Mode[],
  ) {
    super(home);
    this.draftsFolder = join(home, 'drafts');
    this.plansFolder = join(home, 'plans');
    this.memory = new Memory(join(home, 'memory'));
  }
}
