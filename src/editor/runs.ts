import * as vscode from 'vscode';
import { messageOf } from '../core/errors';
import { oneLine, withoutControls } from '../core/text/format';
import type { Board } from '../core/view/board';
import {
  type Halt,
  HeldRun,
  requestStop,
  Runner,
  type RunnerOptions,
  type RunPaths,
  type Store,
  Watcher,
} from '../engine';
import { readSharedConfig } from './settings';
import { titleOf } from './text';
import { extraFolders, extraFoldersKey, shownFolders } from './window';

/** A run whose journal this version cannot read. It can still be discarded. */
export interface UnreadableRun {
  paths: RunPaths;
  problem: string;
}

const pollMs = 400;

/** The runs of this window's folders. It watches them all, and executes those that were started or resumed here. */
export class Runs implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly released = new vscode.EventEmitter<{
    run: Watcher;
    board: Board;
    halt: Halt | undefined;
  }>();
  readonly onDidChange = this.changed.event;
  /** Fires when a run that this window was executing has ended or paused. */
  readonly onDidRelease = this.released.event;

  private known = new Map<string, Watcher | UnreadableRun>();
  private readonly runners = new Map<string, { runner: Runner; done: Promise<void>; isBrief?: boolean }>();
  private readonly poll = setInterval(() => this.refresh(), pollMs);

  constructor(
    private readonly store: Store,
    private readonly memento: vscode.Memento,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Newest first. */
  get all(): Watcher[] {
    return [...this.known.values()].filter((run) => run instanceof Watcher);
  }

  get unreadable(): UnreadableRun[] {
    return [...this.known.values()].filter((run) => 'problem' in run);
  }

  find(id: string): Watcher | undefined {
    if (!this.known.has(id)) this.refresh();
    return this.all.find(({ paths }) => paths.id === id);
  }

  /** Also shows the runs of a folder that is not in the workspace. */
  async include(folder: string): Promise<void> {
    const stillUsed = extraFolders(this.memento).filter((extra) => this.store.list(extra).length > 0);
    await this.memento.update(extraFoldersKey, [...stillUsed, folder]);
  }

  refresh(): void {
    const listed = shownFolders(this.memento).flatMap((folder) => this.store.list(folder));
    const before = this.shown();
    listed.sort((a, b) => b.id.localeCompare(a.id));
    this.known = new Map(listed.map((paths) => [paths.id, this.look(paths)]));
    const after = this.shown();
    if (before.length !== after.length || before.some((shown, index) => shown !== after[index]))
      this.changed.fire();
  }

  /** Locks the run and executes it in the background, waiting for decisions as they come. */
  drive(paths: RunPaths, options: Pick<RunnerOptions, 'provider' | 'settings'>): void {
    const onNotice = (text: string) => this.log.warn(oneLine(withoutControls(text)));
    const mcpServers = readSharedConfig().mcp_servers;
    const runner = new Runner(HeldRun.take(paths, this.store.modes), {
      ...options,
      mcpServers,
      waitForAnswers: true,
      onNotice,
    });
    const done = runner
      .drive()
      .catch((error: unknown) => {
        this.log.error(error instanceof Error ? error : String(error));
        return { board: undefined, halt: { cause: 'failure', reason: messageOf(error) } as const };
      })
      .then(({ board, halt }) => {
        const isBrief = this.runners.get(paths.id)?.isBrief;
        this.runners.delete(paths.id);
        this.refresh();
        const run = this.find(paths.id);
        if (run && !isBrief) this.released.fire({ run, board: board ?? run.board, halt });
      });
    this.runners.set(paths.id, { runner, done });
    this.refresh();
  }

  /**
   * Pauses a run. If this window was executing it, its lock is released by the time this resolves. A brief pause, after
   * which the caller resumes the run, is not announced.
   */
  async stop(paths: RunPaths, { isBrief = false } = {}): Promise<void> {
    const own = this.runners.get(paths.id);
    if (own) Object.assign(own, { isBrief }).runner.stop();
    else requestStop(paths);
    await own?.done;
  }

  /** Pauses this window's runs. Every reply is already on disk, so nothing is lost if VS Code exits before this ends. */
  async shutDown(): Promise<void> {
    for (const { runner } of this.runners.values()) runner.stop('The window was closed or reloaded.');
    await Promise.all([...this.runners.values()].map(({ done }) => done));
  }

  dispose(): void {
    clearInterval(this.poll);
    this.changed.dispose();
    this.released.dispose();
  }

  private shown(): unknown[] {
    return [...this.known.values()].map((run) => (run instanceof Watcher ? run.board : run));
  }

  private look(paths: RunPaths): Watcher | UnreadableRun {
    const known = this.known.get(paths.id);
    if (known && 'problem' in known) return known;
    const run = known ?? new Watcher(paths, this.store.modes);
    try {
      const { board, entries } = run.look();
      // Notices from before this window first saw the run are not logged. They are in its report.
      const notices = known ? entries.flatMap((entry) => ('notices' in entry ? entry.notices : [])) : [];
      for (const notice of notices) {
        this.log.info(oneLine(withoutControls(`${titleOf(board)}: ${run.history.progressLine(notice)}`)));
      }
      return run;
    } catch (error) {
      return { paths, problem: messageOf(error) };
    }
  }
}
