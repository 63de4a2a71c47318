import { definitionOf } from '../../core/checks/definition';
import { isManifest } from '../../core/checks/manifests';
import { awaitsManifest, judgeRun } from '../../core/checks/obstacle';
import { expect, UserError } from '../../core/errors';
import { type CheckResult, describeResult, describeSetup, endOf } from '../../core/run/commands';
import { buildSide } from '../../evidence/blind/pair';
import { deliverablePaths } from '../../evidence/blind/sides';
import { Camera, rethrowCapture } from '../../evidence/browser/camera';
import { serveWork } from '../../evidence/browser/site';
import type { Frozen } from '../../evidence/exhibit';
import { capture, mediumOf } from '../../evidence/media';
import type { Capture, LaneCopy } from '../../evidence/media/medium';
import { freeze } from '../../evidence/reference/freeze';
import type { CommandRunner } from '../../exec/command-runner';
import { CopyRunner } from '../../exec/copy-runner';
import type { Copy } from '../../workspace/copy';
import { filesOnDisk } from '../../workspace/versions';
import { copyAt } from '../delivery/build';
import { logCharacters } from '../steps/check-run';
import { commandRunnerFor } from '../steps/context';
import { inReferenceCopy, keepReferenceFiles } from '../steps/reference-copy';
import type { RunPaths } from '../store/paths';
import type { Validated } from './preflight';

export type TriedCheck = Pick<CheckResult, 'name' | 'status' | 'obstacle' | 'excerpt'>;

const unheard = () => undefined;

/** Sets up and captures the work and the reference before any model is called. Throws a `UserError` for whatever would waste a run. */
export class DryRun {
  private readonly commandRunner: CommandRunner | undefined;
  private readonly copy: Copy;
  private readonly laneCopy: LaneCopy;

  private constructor(
    private readonly paths: RunPaths,
    private readonly validated: Validated,
    private readonly commit: string,
    stopped: AbortSignal,
  ) {
    const { presentation, scope, commands, settings } = validated;
    // The run's first checks use the copy of this name, and so need not run the setup again.
    this.copy = copyAt(paths, scope, 'integration.scratch');
    this.commandRunner = commandRunnerFor(paths, validated, stopped);
    this.laneCopy = {
      folder: this.copy.folder,
      copyRunner: this.commandRunner && new CopyRunner(this.commandRunner, this.copy, true, unheard),
      camera: new Camera(() => settings.browser, stopped),
      presentation,
      hosts: commands.hosts,
      onDenial: unheard,
    };
  }

  /**
   * Makes sure that the work starts, and then calls `more`. If the plan allows a run whose work cannot be shown, a
   * failure is returned as `unseen` and not thrown.
   */
  static async hold<T>(
    paths: RunPaths,
    validated: Validated,
    commit: string,
    stopped: AbortSignal,
    more: (dryRun: DryRun) => Promise<T>,
  ): Promise<{ value?: T; unseen?: string }> {
    const dryRun = new DryRun(paths, validated, commit, stopped);
    try {
      if (mediumOf(validated.presentation).isCaptured) await dryRun.start();
      return { value: await more(dryRun), unseen: validated.unseen };
    } catch (error) {
      if (!(error instanceof UserError && validated.plan.mayGoUnseen) || stopped.aborted) throw error;
      return { unseen: error.message };
    } finally {
      await Promise.allSettled([dryRun.commandRunner?.close(), dryRun.laneCopy.camera.close()]);
    }
  }

  /** The work as judges would see it. If it cannot be shown yet, the result's `problem` says why. */
  async own(): Promise<Capture> {
    const { presentation, scope } = this.validated;
    if (!mediumOf(presentation).isCaptured) {
      const { repository } = this.copy;
      return buildSide({ repository, scope, presentation, directory: this.paths.directory }, this.commit);
    }
    if (this.lacksCommands)
      return { texts: [], pictures: [], problem: 'It is tried once you have chosen how commands run.' };
    return capture(this.laneCopy, deliverablePaths(await this.copy.files(), presentation, scope));
  }

  async reference(): Promise<Frozen | null> {
    const { reference, presentation } = this.validated;
    if (!reference || (this.lacksCommands && (reference.kind === 'route' || presentation.start))) return null;
    return freeze(reference, {
      presentation,
      camera: this.laneCopy.camera,
      isUsedByJudges: this.validated.plan.judgesUseSides && !presentation.live,
      commands: {
        hosts: this.laneCopy.hosts,
        serveOwnSite: () => serveWork(this.laneCopy),
        inReferenceCopy: async (work) => {
          await keepReferenceFiles(this.paths, reference.place);
          return inReferenceCopy(
            this.paths,
            expect(this.commandRunner, 'commands to be on'),
            '_reference',
            work,
          );
        },
      },
    });
  }

  /** Runs each check once, on the work as it is at the start. */
  async checks(): Promise<TriedCheck[]> {
    const { copyRunner } = this.laneCopy;
    if (!copyRunner) return [];
    const project = filesOnDisk(this.copy.folder, await this.setUp());
    const tried: TriedCheck[] = [];
    for (const { name, run, timeoutSeconds } of this.validated.commands.checks) {
      const given = await copyRunner.run(run, { timeoutSeconds, maxCharacters: logCharacters });
      const result = { ...given, denials: given.denials.filter(({ harmless }) => !harmless) };
      const judged = judgeRun(result, { project, definition: definitionOf(run, project) });
      tried.push({ name, ...judged, excerpt: endOf(describeResult(result), 600) });
    }
    return tried;
  }

  private get lacksCommands(): boolean {
    const { serve, start } = this.validated.presentation;
    return !this.commandRunner && (serve !== null || start !== null);
  }

  /** Gives the paths in the copy. A project that does not exist yet has nothing to set up. */
  private async setUp(): Promise<string[]> {
    const { copyRunner } = this.laneCopy;
    await this.copy.wipe(this.commit);
    const files = await this.copy.files();
    const prepared = await copyRunner?.prepare();
    const setup = copyRunner?.setup ?? null;
    if (prepared && prepared.exitCode !== 0 && !awaitsManifest(setup ?? '', prepared, files))
      throw new UserError(`The setup fails on your folder as it is.\n${describeSetup(setup, prepared)}`);
    return files;
  }

  private async start(): Promise<void> {
    const { presentation, scope } = this.validated;
    const { copyRunner, camera } = this.laneCopy;
    if (mediumOf(presentation).needsBrowser) await camera.open();
    const files = await this.setUp();
    const isProject = files.some(isManifest);
    if (!copyRunner) return;
    if (
      presentation.serve === null ||
      (!isProject && deliverablePaths(files, presentation, scope).length === 0)
    )
      return;
    const site = await serveWork(this.laneCopy).catch(
      rethrowCapture((cause) => new UserError(`The page does not start. ${cause}`)),
    );
    await site.close();
  }
}
