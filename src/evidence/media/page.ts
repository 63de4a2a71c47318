import { viewsOf } from '../../core/media/presentation';
import { CaptureError } from '../browser/camera';
import { serveWork, type Site, withSite } from '../browser/site';
import { type Seen, visit, type Visit } from '../browser/visit';
import { namePictures, type Picture, type TextFile } from '../exhibit';
import { type Capture, defineMedium, type LaneCopy } from './medium';
import { notesOnFrames } from './page-frames';
import { freezePage, pairShots, warningsOf } from './page-reference';

/** A web page. Judges get screenshots of it, as the plan's `shots` describe them. */
export const page = defineMedium({
  id: 'page',
  noun: 'a page',
  choice: { label: 'As a page', detail: 'Each side is screenshots.' },
  isBrowsable: true,
  judgeTools: 'use-page',
  needsBrowser: true,
  keys: { serve: 'optional', shots: 'optional' },
  overview: {
    pictures: ['*-light-*', '*-part01.jpg'],
    note: 'Of each dark view, only the first screen is shown. Read more of it only if that gives you cause.',
  },
  prompts: {
    builder:
      'Its judges see only screenshots, and never its code. Use look to see it, and to use it as a visitor would. The page can load nothing from other sites but the hosts that commands may reach.',
    panelist:
      'A side is screenshots of a web page. Each name gives the shot, the window and the colour scheme, and the same name shows the same thing of each side. Its parts go down the page and overlap a little, or follow a visitor through some actions. Judge what a visitor would see, but hold no blank against a side where a logo, an icon or a font may have been masked or kept from loading. For a gap, name the screenshot, and say where in it to look.',
    planner: `\
The panel judges screenshots of this page beside the reference's. Give the project's dev server, and the fewest shots \
that show what the task is about: usually one with no actions, which covers a whole route. Add one with actions only for \
what a still cannot show, such as a form after a mistake. For a game or an animation, give a sequence: a few seconds of \
input that both sides get alike on a stepped clock, of which judges see eight frames. The actions then only lead to its start. Actions must work on a page that is not \
built yet, so prefer keys and places to the words on a button. Against an image, a shot takes no reference actions.`,
  },
  capture: (copy) => withSite(serveWork(copy), (site) => capturePage(copy, site)),
  reference: {
    deliverables: { markup: 1, source: 2 },
    accepts: { site: 1, route: 1, html: 1, images: 2 },
    pair: pairShots,
    freeze: freezePage,
  },
});

async function capturePage(copy: LaneCopy, site: Site): Promise<Capture> {
  const pictures: Picture[] = [];
  const texts: TextFile[] = [];
  const warnings: string[] = [];
  const problems = new Map<string, string>();
  for (const view of viewsOf(copy.presentation.shots)) {
    const route = view.shot.route ?? site.home;
    if (problems.has(route)) continue;
    try {
      const seen = await visitWork(copy, site, {
        ...view,
        route,
        actions: view.shot.actions,
        sequence: view.shot.sequence,
        mask: copy.presentation.mask,
      });
      const { screens, failedAction } = seen;
      pictures.push(...namePictures(view.name, screens));
      texts.push(...notesOnFrames(view, seen, copy.presentation.mask));
      warnings.push(...warningsOf('The build', copy.presentation.shots, view, seen.warnings));
      if (failedAction !== undefined)
        throw new CaptureError(`At ${view.width}×${view.height}, ${failedAction}`);
    } catch (error) {
      if (!(error instanceof CaptureError)) throw error;
      problems.set(route, `${route}: ${error.message}`);
    }
  }
  return {
    texts,
    pictures,
    warnings: [...new Set(warnings)],
    problem: [...problems.values()].join('\n') || undefined,
  };
}

/** Visits a route of the work, which can reach nothing but its own server and the run's hosts. */
export function visitWork(
  { camera, hosts, onDenial }: LaneCopy,
  { origin }: Site,
  asked: Omit<Visit, 'url' | 'networkPolicy'> & { route: string },
): Promise<Seen> {
  return visit(camera, { ...asked, url: origin + asked.route, networkPolicy: { origin, hosts, onDenial } });
}
