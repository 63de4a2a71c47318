import { randomBytes } from 'node:crypto';
import { isAbsolute, posix } from 'node:path';
import { Mutex } from 'async-mutex';
import type { Page } from 'playwright-core';
import { ToolError } from '../../agents/root';
import type { Output, PageUse, ProgramUse, Toolset } from '../../agents/tools/tool';
import { expect } from '../../core/errors';
import { pairedShots, type Shot, windowsOf } from '../../core/media/presentation';
import { describeTimes, frameTimes } from '../../core/media/sequence';
import { ancestors } from '../../core/paths';
import type { Arrangement, StepName } from '../../core/run/steps';
import { count, sentences } from '../../core/text/format';
import { rethrowCapture } from '../../evidence/browser/camera';
import { replaying } from '../../evidence/browser/recording';
import { serveWork, withSite } from '../../evidence/browser/site';
import { type Seen, visit, type Visit } from '../../evidence/browser/visit';
import { namePictures, recording } from '../../evidence/exhibit';
import type { LaneCopy } from '../../evidence/media/medium';
import { visitWork } from '../../evidence/media/page';
import { runProbe } from '../../evidence/media/program';
import { quote } from '../../exec/quote';
import { readJson, statOf } from '../../storage/files';
import { walk } from '../../workspace/listing';
import type { HeldRun } from '../store/held-run';
import { laneCopyFor, recordWarnings, type StepContext } from './context';
import { inReferenceCopy } from './reference-copy';

/** Lets a blind judge use the two sides of a pair. Whatever happens, it hears the same words of either side. */

const screensPerUse = 6;

/** Judges take turns on one copy for each side, so that its dependencies are installed once. */
const turns = new WeakMap<HeldRun, Record<'own' | 'rival', Mutex>>();

export class BlindUse {
  constructor(
    private readonly context: StepContext,
    private readonly step: StepName,
    private readonly arrangement: Arrangement,
    private readonly builds: { own: string; rival: string | null },
  ) {}

  get toolset(): Toolset {
    return {
      camera: this.context.camera,
      usePage: (use) => this.page(use),
      useProgram: (use) => this.program(use),
    };
  }

  private async page({ side, shot: number, actions, viewport }: PageUse): Promise<Output> {
    const { presentation } = this.context.run.history.started;
    const shots = pairedShots(presentation);
    const shot = shots[number - 1];
    if (!shot)
      throw new ToolError(`There ${shots.length === 1 ? 'is' : 'are'} ${count(shots.length, 'shot')}.`);
    const {
      sizes: [usual],
      schemes: [scheme = 'light'],
    } = windowsOf(shot);
    const sequence = shot.sequence && (actions.length > 0 ? actions : ['screenshot']);
    const asked = (leadIn: readonly string[]) => ({
      ...(viewport ?? expect(usual, 'a window')),
      scheme,
      actions: sequence ? leadIn : [...leadIn, ...actions],
      isWhole: actions.length === 0,
      sequence,
      mask: presentation.mask,
      maxScreens: screensPerUse,
      textOnly: sequence !== undefined || leadIn.length === 0,
    });
    const { screens, failedAction } = await this.onSide(
      side,
      (copy) =>
        withSite(serveWork(copy), (site) =>
          visitWork(copy, site, {
            ...asked(sequence ? shot.actions : []),
            route: shot.route ?? site.home,
            attach: stayOnPage,
          }),
        ),
      () => this.replay(number, asked(referenceLeadIn(shot))),
    ).catch(
      rethrowCapture(() => new ToolError(`Side ${side} did not get through these actions. Try fewer.`)),
    );

    const failed = actions.find((line) => failedAction?.startsWith(`"${line}"`)) ?? 'An action';
    const text = sentences(
      `Side ${side}${sequence && failedAction === undefined ? `, at ${describeTimes(frameTimes(sequence, screensPerUse))}` : ''}.`,
      failedAction !== undefined &&
        `${failed}: this could not be done, and the last picture is from that moment.`,
    );
    return { text, pictures: namePictures(`${side}-use-${randomBytes(2).toString('hex')}`, screens) };
  }

  private replay(shot: number, asked: Omit<Visit, 'url' | 'networkPolicy'>): Promise<Seen> {
    const { run, camera } = this.context;
    const kept = recording.parse(readJson(run.paths.reference.recording));
    const onMiss = () =>
      recordWarnings(this.context, this.builds.own, [
        'A judge who used the reference reached a part that needs the network, and may have seen it broken.',
      ]);
    const replayed = replaying(kept, expect(kept.starts[shot - 1], 'a start'), onMiss);
    return visit(camera, {
      ...asked,
      ...replayed,
      attach: (page) => replayed.attach(page).then(() => stayOnPage(page)),
    });
  }

  private async program({ side, args, stdin }: ProgramUse): Promise<string> {
    const { run, commandRunner } = this.context;
    const { presentation } = run.history.started;
    const start = expect(presentation.start, 'a way to start');
    await this.refuseFiles(args);
    const probe = { run: ['program', ...args.map(quote)].join(' '), stdin };
    const { text } = await this.onSide(
      side,
      async ({ copyRunner }) => {
        await copyRunner?.prepare();
        return runProbe(expect(copyRunner, 'commands to be on'), start.build, probe, presentation);
      },
      () =>
        inReferenceCopy(run.paths, expect(commandRunner, 'commands to be on'), '_reference', (copy) =>
          runProbe(copy, expect(start.reference, 'a way to start the reference'), probe, presentation),
        ),
    );
    return text;
  }

  /** A program that reads files could be made to print its own source. The refusal is the same whichever side has the file. */
  private async refuseFiles(args: readonly string[]): Promise<void> {
    const { repository, paths } = this.context.run;
    const trees = await Promise.all(
      [this.builds.own, this.builds.rival ?? []].flat().map((commit) => repository.paths(commit)),
    );
    const files = [...trees.flat(), ...walk(paths.reference.files)];
    const names = new Set(files.flatMap((path) => [path, ...ancestors(path)]));
    const isFile = (word: string) =>
      names.has(posix.normalize(word).replace(/\/$/, '')) ||
      /(^|\/)\.\.(\/|$)|^\/proc\//.test(word) ||
      (isAbsolute(word) && !/^\/(dev\/(null|stdin))?$/.test(word) && statOf(word) !== undefined);
    if (args.flatMap((arg) => [arg, ...arg.split(/[\s=@,:'"]/)]).some((word) => word !== '' && isFile(word)))
      throw new ToolError('An argument may name a file, so it was not run. Pass data on standard input.');
  }

  private onSide<T>(
    side: 'A' | 'B',
    ofBuild: (copy: LaneCopy) => Promise<T>,
    ofReference: () => Promise<T>,
  ): Promise<T> {
    const { context, arrangement, builds } = this;
    if (arrangement === 'build-only' && side === 'B') throw new ToolError('There is only side A.');
    const which = (side === 'A') === (arrangement === 'reference-first') ? 'rival' : 'own';
    const mutexes = turns.get(context.run) ?? { own: new Mutex(), rival: new Mutex() };
    turns.set(context.run, mutexes);
    return mutexes[which].runExclusive(async () => {
      const commit = builds[which];
      if (commit === null) return ofReference();
      const copy = laneCopyFor(context, this.step, 'scratch', `_use-${which}`);
      await copy.wipe(commit);
      return ofBuild(copy);
    });
  }
}

/** The reference's own way to where the build starts. A judge's actions replace those of a shot that is only actions. */
function referenceLeadIn({ sequence, actions, referenceActions }: Shot): readonly string[] {
  return sequence || actions.length === 0 ? (referenceActions ?? actions) : [];
}

/** The reference's other pages were not recorded, so neither side may leave its page. */
async function stayOnPage(page: Page): Promise<undefined> {
  let hasArrived = false;
  page.once('domcontentloaded', () => (hasArrived = true));
  await page.route('**/*', (route) => {
    const request = route.request();
    const leaves = hasArrived && request.isNavigationRequest() && request.frame() === page.mainFrame();
    return leaves ? route.abort('aborted') : route.fallback();
  });
  return undefined;
}
