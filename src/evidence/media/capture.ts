import type { Denial } from '../../core/run/commands';
import { expect } from '../../core/errors';
import { isImagePath, partName, type Presentation, type View, viewsOf } from '../../core/media/presentation';
import type { CopyRunner } from '../../exec/copy-runner';
import { versionOnDisk } from '../../workspace/versions';
import { type Camera, CaptureError } from '../browser/camera';
import { imageFrame, photograph, type Still } from '../browser/stills';
import { type Seen, visit, type Visit } from '../browser/visit';
import { type Exhibit, maxPicturesPerSide, type Picture } from '../exhibit';
import { probe } from './program';
import { exchange } from './requests';
import { serveWork, type Site, withSite } from '../browser/site';
import { tabulateStrings } from './strings';

/** A copy of the work, with all that it takes to see it. */
export interface LaneCopy {
  folder: string;
  /** Absent while commands are off. */
  copyRunner: CopyRunner | undefined;
  camera: Camera;
  presentation: Presentation;
  hosts: readonly string[];
  onDenial: (denial: Denial) => void;
}

export interface Capture extends Exhibit {
  /** Why some or all of the work could not be seen. No panel judges it then. */
  problem: string | null;
}

/** What judges see of work that they do not judge by its files. `paths` are the deliverable's files. */
export async function capture(laneCopy: LaneCopy, paths: readonly string[]): Promise<Capture> {
  const { folder, copyRunner, camera, presentation } = laneCopy;
  try {
    if (presentation.medium === 'page')
      return await withSite(serveWork(folder, copyRunner, presentation), (site) =>
        capturePage(laneCopy, site),
      );
    if (presentation.medium === 'requests') {
      const ask = (site: Site) => exchange(site, presentation.requests ?? []);
      return { ...(await withSite(serveWork(folder, copyRunner, presentation), ask)), problem: null };
    }
    if (presentation.medium === 'strings') return { ...tabulateStrings(folder, paths), problem: null };
    if (presentation.medium === 'program')
      return {
        ...(await probe(
          expect(copyRunner, 'commands to be on'),
          expect(presentation.start, 'a way to start').build,
          presentation,
        )),
        problem: null,
      };
    const stills = paths.filter(isImagePath).flatMap((path) => {
      const version = versionOnDisk(folder, path);
      return version && version.kind !== 'link' ? [{ path, bytes: version.content }] : [];
    });
    if (stills.length === 0) throw new CaptureError('The deliverable has no image.');
    return { texts: [], pictures: await photographAll(camera, stills, presentation.mask), problem: null };
  } catch (error) {
    if (!(error instanceof CaptureError)) throw error;
    return { texts: [], pictures: [], problem: error.message };
  }
}

async function capturePage(laneCopy: LaneCopy, site: Site): Promise<Capture> {
  const pictures: Picture[] = [];
  const problems = new Map<string, string>();
  for (const view of viewsOf(laneCopy.presentation.shots)) {
    const route = view.shot.route ?? site.home;
    if (problems.has(route)) continue;
    try {
      const { screens, failedAction } = await visitWork(laneCopy, site, {
        ...view,
        route,
        actions: view.shot.actions,
        mask: laneCopy.presentation.mask,
      });
      pictures.push(...named(view, screens));
      if (failedAction !== undefined)
        throw new CaptureError(`At ${view.width}×${view.height}, ${failedAction}`);
    } catch (error) {
      if (!(error instanceof CaptureError)) throw error;
      problems.set(route, `${route}: ${error.message}`);
    }
  }
  return { texts: [], pictures, problem: [...problems.values()].join('\n') || null };
}

/** Visits a route of the work, which can reach nothing but its own server and the run's hosts. */
export function visitWork(
  { camera, hosts, onDenial }: LaneCopy,
  { origin }: Site,
  asked: Omit<Visit, 'url' | 'networkPolicy'> & { route: string },
): Promise<Seen> {
  return visit(camera, { ...asked, url: origin + asked.route, networkPolicy: { origin, hosts, onDenial } });
}

export function named({ name }: Pick<View, 'name'>, screens: readonly string[]): Picture[] {
  return screens.map((base64, index) => ({ path: partName(name, index + 1), base64 }));
}

export async function photographAll(
  camera: Camera,
  stills: readonly Still[],
  mask: readonly string[],
): Promise<Picture[]> {
  const pictures: Picture[] = [];
  for (const [index, still] of stills.entries()) {
    requireRoom(pictures.length + stills.length - index);
    const { screens } = await photograph(camera, still, imageFrame, mask);
    pictures.push(...named({ name: `image${String(index + 1).padStart(3, '0')}` }, screens));
  }
  requireRoom(pictures.length);
  return pictures;
}

function requireRoom(pictures: number): void {
  if (pictures > maxPicturesPerSide)
    throw new CaptureError(
      `That makes more than ${maxPicturesPerSide} pictures, which is the most that a judge can take in.`,
    );
}
