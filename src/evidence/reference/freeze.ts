import { basename, dirname } from 'node:path';
import * as z from 'zod';
import { expect, UserError } from '../../core/errors';
import { pairedShots, type Presentation, type Shot, viewports, viewsOf } from '../../core/media/presentation';
import { type Camera, CaptureError } from '../browser/camera';
import { maxScreens } from '../browser/screens';
import { photograph } from '../browser/stills';
import { load, visit } from '../browser/visit';
import { named, photographAll } from '../media/capture';
import { htmlToMarkdown, isHtmlPath } from './documents';
import { type Exhibit, exhibit, maxPicturesPerSide, type TextFile } from '../exhibit';
import { asProse } from '../blind/sides';
import { serveFiles, type Site, withSite } from '../browser/site';
import type { Source } from './source';

/** A reference as the run keeps it. Nothing that happens to the original afterwards changes it. */
export const frozen = z.object({
  /** What the panel gets. */
  shown: exhibit,
  /** Its words, for agents who may read it and for the copying check. */
  texts: exhibit.shape.texts,
  /** What of it the panel does not get. */
  unused: z.array(z.string()),
});
export type Frozen = z.infer<typeof frozen>;

/** The two kinds of reference that take commands to see. */
export interface Runners {
  serveOwnSite: () => Promise<Site>;
  probeReference: () => Promise<Exhibit>;
}

/** More than this does not fit in a judge's context beside the build. */
const largestTextKb = 1500;

function isStills({ kind, texts, stills }: Source): boolean {
  return kind === 'files' && stills.length > 0 && !texts.some(({ path }) => isHtmlPath(path));
}

/** An image has one size and one colour scheme, and so does the shot that stands against it. Each shot gets an image. */
export function shotsAgainst(source: Source, shots: readonly Shot[]): Shot[] {
  if (!isStills(source)) return [...shots];
  const free = source.stills
    .map(({ path }) => path)
    .filter((path) => !shots.some(({ reference }) => reference === path));
  return shots.map((shot, index) => {
    const reference = shot.reference ?? free.shift();
    if (!source.stills.some(({ path }) => path === reference)) {
      const known = source.stills
        .slice(0, 10)
        .map(({ path }) => path)
        .join(', ');
      throw new UserError(
        `Shot ${index + 1} has no image to stand against. Give it a \`reference\` from: ${known}.`,
      );
    }
    return {
      ...shot,
      reference: reference ?? null,
      viewports: shot.viewports?.slice(0, 1) ?? [viewports.desktop],
      schemes: shot.schemes?.slice(0, 1) ?? ['light'],
    };
  });
}

/** Puts a reference into the plan's medium. It throws a `UserError` that names the cause if it cannot. */
export async function freeze(
  source: Source,
  presentation: Presentation,
  camera: Camera,
  runners?: Runners,
): Promise<Frozen> {
  const refusal = (fault: string) => new UserError(`The reference "${source.location}" ${fault}`);
  const result = await inMedium(
    source,
    { ...presentation, shots: pairedShots(presentation) },
    camera,
    runners,
  ).catch((error: unknown) => {
    throw error instanceof CaptureError ? refusal(`cannot be shown. ${error.message}`) : error;
  });
  const { texts, pictures } = result.shown;
  if (texts.reduce((sum, { text }) => sum + text.length, 0) > largestTextKb * 1000)
    throw refusal(`has more than ${largestTextKb} KB of text. Name the part that matters.`);
  if (pictures.length > maxPicturesPerSide)
    throw refusal(
      `makes ${pictures.length} pictures, and a judge can take in ${maxPicturesPerSide}. Take fewer shots.`,
    );
  if (pictures.length === 0 && texts.every(({ text }) => text.trim() === '') && presentation.withReference)
    throw refusal('has nothing to show the panel.');
  return { ...result, unused: [...source.unused, ...result.unused] };
}

async function inMedium(
  source: Source,
  presentation: Presentation,
  camera: Camera,
  runners: Runners | undefined,
): Promise<Frozen> {
  const { medium, withReference, mask } = presentation;
  const unshown = (files: readonly { path: string }[]) =>
    files.map(
      ({ path }) =>
        `${path} in the reference (not part of ${medium === 'image' ? 'an image' : `the ${medium}`})`,
    );
  if (!withReference) return { shown: { texts: [], pictures: [] }, texts: source.texts, unused: [] };
  switch (medium) {
    case 'text':
    case 'code': {
      const texts =
        medium === 'code'
          ? source.texts
          : source.kind === 'site'
            ? [await readPage(camera, source.location)]
            : await Promise.all(source.texts.map(asProse));
      return { shown: { texts, pictures: [] }, texts, unused: unshown(source.stills) };
    }
    case 'image':
      return {
        shown: { texts: [], pictures: await photographAll(camera, source.stills, mask) },
        texts: [],
        unused: unshown(source.texts),
      };
    case 'requests':
    case 'strings':
      throw new Error(`No reference can be shown as ${medium}.`);
    case 'program':
      return { shown: await expect(runners, 'commands').probeReference(), texts: source.texts, unused: [] };
    case 'page': {
      if (!isStills(source))
        return withSite(siteOf(source, runners), (site) => freezeSite(source, site, presentation, camera));
      const unpaired = source.stills.filter(
        ({ path }) => !presentation.shots.some(({ reference }) => reference === path),
      );
      const result = await freezeStills(source, presentation, camera);
      return { ...result, unused: [...result.unused, ...unshown([...unpaired, ...source.texts])] };
    }
  }
}

function readPage(camera: Camera, url: string): Promise<TextFile> {
  return camera.withPage({ viewport: viewports.desktop }, async (page) => {
    await load(page, url);
    return { path: 'page.md', text: await htmlToMarkdown(await page.content()) };
  });
}

function siteOf({ kind, location, place, texts }: Source, runners: Runners | undefined): Promise<Site> {
  if (kind === 'route')
    return expect(runners, 'a copy to serve')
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
  { shots, mask }: Presentation,
  camera: Camera,
): Promise<Frozen> {
  const result: Frozen = { shown: { texts: [], pictures: [] }, texts: [...source.texts], unused: [] };
  for (const view of viewsOf(shots)) {
    const { route, reference, actions, referenceActions } = view.shot;
    // The first shot stands against the reference itself, and so does any other of the same route.
    const url = new URL(
      reference ?? (route === shots[0]?.route ? home : (route ?? home)),
      new URL(home, origin),
    ).href;
    if (!/^https?:/.test(url)) throw new CaptureError(`${url} is not a web page.`);
    const seen = await visit(camera, {
      ...view,
      url,
      actions: referenceActions ?? actions,
      mask,
      networkPolicy: null,
    }).catch((error: unknown) => {
      throw error instanceof CaptureError
        ? new CaptureError(`${url.replace(origin, '')}: ${error.message}`)
        : error;
    });
    if (seen.failedAction !== undefined)
      throw new CaptureError(`${seen.failedAction} Give that shot its own \`reference_actions\`.`);
    result.shown.pictures.push(...named(view, seen.screens));
    if (!result.texts.some(({ text }) => text === seen.text))
      result.texts.push({ path: `${view.name}.txt`, text: seen.text });
    if (seen.cutShort) result.unused.push(belowTheEnd(view.name));
  }
  return result;
}

async function freezeStills(
  { stills }: Source,
  { shots, mask }: Presentation,
  camera: Camera,
): Promise<Frozen> {
  const result: Frozen = { shown: { texts: [], pictures: [] }, texts: [], unused: [] };
  for (const view of viewsOf(shots)) {
    const still = expect(
      stills.find(({ path }) => path === view.shot.reference),
      'an image for each shot',
    );
    const { screens, cutShort } = await photograph(
      camera,
      still,
      { ...view, fit: view.shot.actions.length > 0 ? 'screen' : 'page' },
      mask,
    );
    result.shown.pictures.push(...named(view, screens));
    if (cutShort) result.unused.push(belowTheEnd(still.path));
  }
  return result;
}

const belowTheEnd = (name: string) => `${name} of the reference, below its first ${maxScreens} screens`;
