import { expect } from '../../core/errors';
import { paragraphs } from '../../core/text/format';
import { typed, typedId } from '../../core/view/wizard';
import { mediaForDeliverable } from '../../evidence/media/matching';
import type { Medium } from '../../evidence/media/medium';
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

/** What the deliverable's names allow. */
export function wantedMedia(draft: Draft): Medium[] {
  return mediaForDeliverable(deliverableOf(draft));
}

/** The media in which the two sides can be compared. If there is none, the deliverable's own. */
export function possibleMedia(draft: Draft): Medium[] {
  const wanted = wantedMedia(draft);
  const shared = among(wanted, draft.found.media?.split(',') ?? []);
  return shared.length > 0 ? shared : wanted;
}

/** The user's choice, else the planner's, else the most natural. */
export function mediumOf(draft: Draft): Medium {
  const possible = possibleMedia(draft);
  return expect(
    among(possible, [draft.answers.values.medium, draft.found.medium])[0] ?? possible[0],
    'a medium',
  );
}

function among(media: readonly Medium[], ids: readonly (string | undefined)[]): Medium[] {
  return ids.flatMap((id) => media.filter((medium) => medium.id === id));
}
