import { posix } from 'node:path';
import { isImagePath, isProsePath, media, type Medium } from '../../core/media/presentation';
import { paragraphs } from '../../core/text/format';
import { typed, typedId } from '../../core/view/wizard';
import type { Draft } from '../draft';
import { listIn, valueOf } from '../step';

/** Splits "X as good as Y". Without those words it is all X. */
export function splitRequest(line: string): { deliverable: string; reference: string | undefined } {
  const [, deliverable, reference] =
    /^([^]+?),?\s+(?:that is |that's |to be )?as good as\s+(.+?)\.?$/i.exec(line.trim()) ?? [];
  return { deliverable: deliverable ?? line.trim(), reference: reference?.replace(/^(["'`])(.*)\1$/, '$2') };
}

export function setReference({ answers, found }: Draft, location: string): void {
  delete found.referenceProblem;
  answers.values.reference = typed;
  answers.values[typedId('reference')] = location;
}

export function deliverableOf(draft: Draft): string[] {
  return listIn(draft, 'paths');
}

export function taskOf(draft: Draft): string {
  const facts = valueOf(draft, 'facts');
  return paragraphs(valueOf(draft, 'request'), facts !== '' && `Source material from the user:\n\n${facts}`);
}

export function requestOf(draft: Draft) {
  return { task: taskOf(draft), deliverable: deliverableOf(draft) };
}

/** The media in which a file of this name could be judged, the most natural first. A folder or a name like `LICENSE` says nothing. */
export function mediaOfPath(path: string): Medium[] | undefined {
  if (isProsePath(path)) return ['text'];
  if (isImagePath(path)) return ['image'];
  if (/\.(html?|css|scss|vue|svelte|astro)$/i.test(path)) return ['page', 'code'];
  return /^\.\w+$/.test(posix.extname(path)) ? ['code', 'page', 'program'] : undefined;
}

/** What the deliverable's names allow. Code may come with its documents and images. */
export function wantedMedia(draft: Draft): Medium[] {
  const each = deliverableOf(draft).map(mediaOfPath);
  const named = ['page', 'code'].map((first) => each.find((list) => list?.[0] === first)).find(Boolean);
  const alike = each.length > 0 && each.every((list) => list !== undefined && list[0] === each[0]?.[0]);
  return named ?? (alike ? each[0] : undefined) ?? [...media];
}

/** The media in which the two sides can be compared. If there is none, the deliverable's own. */
export function possibleMedia(draft: Draft): Medium[] {
  const wanted = wantedMedia(draft);
  const shared = (draft.found.media ?? '')
    .split(',')
    .flatMap((offered) => wanted.filter((medium) => medium === offered));
  return shared.length > 0 ? shared : wanted;
}

/** The user's choice, else the planner's, else the most natural. */
export function mediumOf(draft: Draft): Medium {
  const possible = possibleMedia(draft);
  const chosen = [draft.answers.values.medium, draft.found.medium].flatMap((name) =>
    possible.filter((medium) => medium === name),
  );
  return chosen[0] ?? possible[0] ?? 'text';
}
