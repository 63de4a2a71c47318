import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Scope } from '../core/run/entries';
import { makeWritable, removeTree, replaceFile, statOf, unlessMissing } from '../storage/files';
import { type GitOptions, outputFields } from './git';
import { clutterFlags, listDeliverable, listUntrusted, untrackedFlags } from './listing';
import type { Repository } from './repository';
import { largestFileMb, whyUnchangeable } from './scope';

/** A checkout of the run's repository in which one lane works. It holds no `.git`. */
export class Copy {
  /** The commit that the folder is known to match exactly. Code that writes to the folder must clear this. */
  holds: string | undefined;

  constructor(
    readonly repository: Repository,
    readonly name: string,
    readonly folder: string,
    private readonly scope: Scope,
  ) {}

  git(args: readonly string[], options?: Partial<GitOptions>) {
    this.holds = undefined;
    return this.repository.gitIn(this.folder, this.name, args, options);
  }

  /** What commands need in this copy and no commit holds: carried paths, and what `setup` made. */
  get kept(): string[] {
    const made = unlessMissing(() => readFileSync(this.keptFile, 'utf8'));
    return [...new Set([...this.scope.carried, ...(made?.split('\0').filter(Boolean) ?? [])])];
  }

  set kept(paths: readonly string[]) {
    replaceFile(this.keptFile, paths.join('\0'), `${this.keptFile}.tmp`);
  }

  /** Makes the folder hold this commit. Ignored files stay, such as dependencies and what a compiler has cached. */
  async reset(commit: string): Promise<void> {
    if (this.holds !== commit) await this.checkOut(commit, clutterFlags);
  }

  /** Makes the folder hold this commit, what is `kept`, and nothing else. */
  async wipe(commit: string): Promise<void> {
    removeTree(join(this.folder, '.git'));
    await this.checkOut(commit, ['-x']);
  }

  /**
   * Repairs a checkout of `commit` after a power cut, which may have lost the index and emptied unflushed files. Files
   * in `written` are left as they are, even if empty.
   */
  async repair(commit: string, written: readonly string[]): Promise<void> {
    if (!this.repository.hasIndex(this.name)) await this.git(['read-tree', commit]);
    const emptied = outputFields(await this.git(['ls-files', '-z', '--modified'])).filter(
      (path) => statOf(join(this.folder, path))?.size === 0 && !written.includes(path),
    );
    await this.git(['checkout-index', '--force', '-z', '--stdin'], {
      input: emptied.map((path) => `${path}\0`).join(''),
    });
  }

  remove(): void {
    this.holds = undefined;
    removeTree(this.folder);
    this.repository.forget(this.name);
  }

  /** The tracked and untracked files, without ignored ones. */
  async files(): Promise<string[]> {
    return outputFields(await this.git(['ls-files', '-z', '--cached', ...untrackedFlags, ...this.keptFlags]));
  }

  /** The untracked paths, ignored ones included. A wholly untracked folder is one path. */
  async untracked(): Promise<string[]> {
    const listed = outputFields(await this.git(['ls-files', '-z', '--others', '--directory']));
    return listed.map((path) => path.replace(/\/$/, ''));
  }

  /** Commits the folder as it is. Ignored files count if they are deliverables, or among `written`. */
  async commit(
    parents: readonly string[],
    message: string,
    written: readonly string[] = [],
  ): Promise<string> {
    const paths = new Set([...written, ...listDeliverable(this.folder, this.scope.deliverable)]);
    for (const path of outputFields(
      await this.git(['ls-files', '-z', '--modified', ...untrackedFlags, ...this.keptFlags]),
    )) {
      const inner = path.endsWith('/') ? await listUntrusted(join(this.folder, path)) : [''];
      for (const rest of inner) paths.add(path + rest);
    }
    const fits = (path: string) => (statOf(join(this.folder, path))?.size ?? 0) <= largestFileMb * 2 ** 20;
    const allowed = [...paths].filter(
      (path) => whyUnchangeable(this.scope, path) === undefined && fits(path),
    );
    await this.repository.stage(this.folder, this.name, allowed);
    return this.repository.commit(this.name, parents, message);
  }

  private async checkOut(commit: string, cleanFlags: readonly string[]): Promise<void> {
    const attempt = async () => {
      const isNew = mkdirSync(this.folder, { recursive: true }) !== undefined;
      await this.git(['read-tree', '--reset', '-u', commit]);
      if (!isNew) await this.git(['clean', '-ffdq', ...cleanFlags, ...this.keptFlags]);
    };
    await attempt().catch(() => {
      // Git gives up on a folder that a command has made read-only.
      makeWritable(this.folder);
      return attempt();
    });
  }

  private get keptFile(): string {
    return join(this.repository.directory, 'kept', this.name);
  }

  private get keptFlags(): string[] {
    return this.kept.map((path) => `--exclude=/${path.replace(/[\\*?[\] ]/g, '\\$&')}`);
  }
}
