import { basename, dirname } from 'node:path';
import { expect, UserError } from '../../core/errors';
import { maxScreens } from '../../core/limits';
import {
  pairedShots,
  type Presentation,
  type Shot,
  type View,
  viewports,
  viewsOf,
} from '../../core/media/presentation';
import { frameTimes } from '../../core/media/sequence';
import { type Camera, CaptureError, rethrowCapture } from '../browser/camera';
import { framesOf, isClip } from '../browser/clips';
import { Recorder } from '../browser/recording';
import { serveFiles, type Site, withSite } from '../browser/site';
import { photograph } from '../browser/stills';
import { visit } from '../browser/visit';
import { type Frozen, namePictures } from '../exhibit';
import { isHtmlPath } from '../documents';
import type { Source } from '../reference/source';
import { type FreezeContext, notPartOf } from './medium';
import { notesOnFrames } from './page-frames';
import { recordFolder, trustedRecording, type Visited } from './page-replay';

/** Screenshots of the reference for a page, which is a site or a set of images. */

export async function freezePage(source: Source, context: FreezeContext): Promise<Frozen> {
  const { presentation, camera, commands } = context;
  if (!isStills(source))
    return withSite(siteOf(source, commands), (site) => freezeSite(source, site, context));
  const unpaired = source.stills.filter(
    ({ path }) => !presentation.shots.some(({ reference }) => reference === path),
  );
  const result = await freezeStills(source, presentation, camera);
  return { ...result, unused: notPartOf('the page', [...unpaired, ...source.texts]) };
}

export function pairShots(source: Source, presentation: Presentation): Presentation {
  if (!isStills(source)) return presentation;
  const paired = shotsAgainst(source, pairedShots(presentation));
  return { ...presentation, shots: [...paired, ...presentation.shots.slice(paired.length)] };
}

function isStills({ kind, texts, stills }: Source): boolean {
  return kind === 'files' && stills.length > 0 && !texts.some(({ path }) => isHtmlPath(path));
}

/** Pairs each shot with an image of the reference. An image has one size and one colour scheme, so the shot keeps only one of each. */
function shotsAgainst(source: Source, shots: readonly Shot[]): Shot[] {
  const images = source.stills.map(({ path }) => path);
  const free = images.filter((path) => !shots.some(({ reference }) => reference === path));
  return shots.map((shot, index) => {
    const reference = shot.reference ?? free.shift();
    if (reference === undefined || !images.includes(reference)) {
      const known = images.slice(0, 10).join(', ');
      throw new UserError(
        `Shot ${index + 1} has no image to stand against. Give it a \`reference\` from: ${known}.`,
      );
    }
    const isMoving = source.stills.some((still) => still.path === reference && isClip(still));
    return {
      ...shot,
      ...(isMoving && shot.actions.length === 0 && !shot.sequence && { sequence: ['wait 4000'] }),
      reference,
      viewports: shot.viewports?.slice(0, 1) ?? [viewports.desktop],
      schemes: shot.schemes?.slice(0, 1) ?? ['light'],
    };
  });
}

function siteOf(
  { kind, location, place, texts }: Source,
  commands: FreezeContext['commands'],
): Promise<Site> {
  if (kind === 'route')
    return expect(commands, 'a copy to serve')
      .serveOwnSite()
      .then((site) => ({ ...site, home: location.slice('route:'.length) }));
  if (!place)
    return Promise.resolve({
      origin: new URL(location).origin,
      home: location,
      close: () => Promise.resolve(),
    });
  const pages = texts.map(({ path }) => path).filter(isHtmlPath);
  const root = place.isFolder ? place.path : dirname(place.path);
  const home = place.isFolder ? (pages.includes('index.html') ? '' : (pages[0] ?? '')) : basename(place.path);
  return serveFiles(root, [root], `/${encodeURI(home)}`);
}

async function freezeSite(
  source: Source,
  { origin, home }: Site,
  { presentation: { shots, mask }, camera, commands, isFirstLook, isUsedByJudges }: FreezeContext,
): Promise<Frozen> {
  const hosts = commands?.hosts ?? [];
  const result: Frozen = { shown: { texts: [], pictures: [] }, texts: [...source.texts], unused: [] };
  const warnings: string[] = [];
  const recorder = new Recorder();
  const visits: Visited[] = [];
  for (const view of viewsOf(shots)) {
    const { route, reference, actions, referenceActions, sequence } = view.shot;
    // The first shot is compared with the reference's own address, and so is any other shot of the same route.
    const url = new URL(
      reference ?? (route === shots[0]?.route ? home : (route ?? home)),
      new URL(home, origin),
    ).href;
    if (!/^https?:/.test(url)) throw new CaptureError(`${url} is not a web page.`);
    const asked = {
      ...view,
      url,
      actions: referenceActions ?? actions,
      isWhole: actions.length === 0,
      sequence,
      mask,
    };
    const seen = await visit(camera, {
      ...asked,
      attach: recorder.attach,
      // A route of the user's own site is as confined as the build.
      networkPolicy: source.kind === 'route' ? { origin, hosts, onDenial: () => undefined } : null,
    }).catch(rethrowCapture((cause) => new CaptureError(`${url.replace(origin, '')}: ${cause}`)));
    if (seen.isBehindConsent && !isFirstLook)
      throw new CaptureError(
        'A consent dialog covers it, and no rule could close it. Give its shot `reference_actions` that do, as in `shots: [{reference_actions: [click Accept]}]`.',
      );
    if (seen.failedAction !== undefined)
      throw new CaptureError(`${seen.failedAction} Give that shot its own \`reference_actions\`.`);
    visits.push({ asked, screens: seen.screens });
    result.shown.pictures.push(...namePictures(view.name, seen.screens));
    result.shown.texts.push(...notesOnFrames(view, seen, mask));
    if (!result.texts.some(({ text }) => text === seen.text))
      result.texts.push({ path: `${view.name}.txt`, text: seen.text });
    warnings.push(...warningsOf('The reference', shots, view, seen.warnings));
  }
  if (!isUsedByJudges) return { ...result, warnings };
  if (source.place?.isFolder) recordFolder(recorder, source.place.path, origin);
  const recording = await trustedRecording(camera, recorder, visits);
  const lack =
    'Judges cannot try the two sides for themselves, since the reference looks different when it is replayed with no network.';
  if (!recording) (shots.some(({ sequence }) => sequence) ? warnings : result.unused).push(lack);
  return { ...result, warnings, recording };
}

async function freezeStills(
  { stills }: Source,
  { shots, mask }: Presentation,
  camera: Camera,
): Promise<Frozen> {
  const result: Frozen = { shown: { texts: [], pictures: [] }, texts: [], unused: [] };
  const warnings: string[] = [];
  for (const view of viewsOf(shots)) {
    const still = expect(
      stills.find(({ path }) => path === view.shot.reference),
      'an image for each shot',
    );
    const times = view.shot.sequence && frameTimes(view.shot.sequence);
    if (times && isClip(still)) {
      result.shown.pictures.push(...namePictures(view.name, await framesOf(camera, still, view, times)));
      continue;
    }
    const { screens, cutShort } = await photograph(
      camera,
      still,
      { ...view, fit: view.shot.actions.length > 0 || times ? 'screen' : 'page' },
      mask,
    );
    result.shown.pictures.push(...namePictures(view.name, times ? times.flatMap(() => screens) : screens));
    if (cutShort)
      warnings.push(
        `${still.path} in the reference goes on below the ${maxScreens} screens that judges see.`,
      );
  }
  return { ...result, warnings };
}

/** Makes sentences of what a visit found wrong. They name the shot only if the plan has several. */
export function warningsOf(
  side: string,
  shots: readonly Shot[],
  { shot }: View,
  found: readonly string[],
): string[] {
  const which = shots.length > 1 ? `, in shot ${shots.indexOf(shot) + 1},` : '';
  return found.map((warning) => `${side}${which} ${warning}`);
}
