import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Scope } from '../core/entries';
import { type GitOptions, outputFields } from './git';
import { listDeliverable, listUntrusted, untrackedFlags } from './listing';
import type { Repository } from './repository';
import { whyUnchangeable } from './scope';

/** A checkout of the run's repository in which one lane works. It holds no `.git`. */
export class Copy {
  constructor(
    readonly repository: Repository,
    readonly name: string,
    readonly folder: string,
    private readonly scope: Scope,
  ) {}

  git(args: readonly string[], options?: Partial<GitOptions>) {
    return this.repository.gitIn(this.folder, this.name, args, options);
  }

  /** Makes the folder hold exactly this commit. */
  async reset(commit: string): Promise<void> {
    mkdirSync(this.folder, { recursive: true });
    await this.git(['read-tree', '--reset', '-u', commit]);
    await this.git(['clean', '-ffdxq']);
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
    this.repository.forget(this.name);
  }

  /** Commits the folder as it is. Ignored files count if they are deliverables, or among `written`. */
  async commit(
    parents: readonly string[],
    message: string,
    written: readonly string[] = [],
  ): Promise<string> {
    const paths = new Set([...written, ...listDeliverable(this.folder, this.scope.deliverable)]);
    for (const path of outputFields(await this.git(['ls-files', '-z', '--modified', ...untrackedFlags]))) {
      const inner = path.endsWith('/') ? await listUntrusted(join(this.folder, path)) : [''];
      for (const rest of inner) paths.add(path + rest);
    }
    const allowed = [...paths].filter((path) => whyUnchangeable(this.scope, path) === undefined);
    await this.repository.stage(this.folder, this.name, allowed);
    return this.repository.commit(this.name, parents, message);
  }
}
