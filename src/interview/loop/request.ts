import { expect } from '../../core/errors';
import { bullets, paragraphs } from '../../core/text/format';
import { typed, typedId } from '../../core/view/wizard';
import { code } from '../../evidence/media/code';
import { mediaForDeliverable } from '../../evidence/media/matching';
import type { Medium } from '../../evidence/media/medium';
import type { Draft } from '../draft';
import { listIn, valueOf } from '../step';
import { hasPanel } from './bar';
import { factsOf } from './facts';

export function setReference({ answers }: Draft, location: string): void {
  answers.values.reference = typed;
  answers.values[typedId('reference')] = location;
}

export function deliverableOf(draft: Draft): string[] {
  return listIn(draft, 'paths');
}

export function taskOf(draft: Draft): string {
  const given = factsOf(draft).flatMap(({ question, answer }) =>
    answer === '' ? [] : `${question} ${answer}`,
  );
  const facts = paragraphs(valueOf(draft, 'facts'), bullets(given));
  return paragraphs(valueOf(draft, 'request'), facts !== '' && `Source material from the user:\n\n${facts}`);
}

/** Tells builders which facts they will not find. */
export function describeMissingFacts(draft: Draft): string {
  const missing = factsOf(draft).flatMap(({ question, answer }) => (answer === '' ? question : []));
  return missing.length === 0
    ? ''
    : `The user has no answer to these. Write the work so that it needs none, if you can:\n\n${bullets(missing)}`;
}

export function requestOf(draft: Draft) {
  return { task: taskOf(draft), deliverable: deliverableOf(draft) };
}

/** What nearly every later step rests on. */
export function theWork(draft: Draft): Record<string, string> {
  return { 'the request': valueOf(draft, 'request'), 'the files': deliverableOf(draft).join() };
}

/** The media that fit both the deliverable and the reference. If there is none, those that fit the deliverable. */
export function possibleMedia(draft: Draft, deliverable = deliverableOf(draft)): Medium[] {
  if (!hasPanel(draft)) return [code];
  const wanted = mediaForDeliverable(deliverable);
  const shared = among(wanted, draft.found.media?.split(',') ?? []);
  return shared.length > 0 ? shared : wanted.filter(({ id }) => id !== 'document' || wanted[0]?.id === id);
}

/** The medium that the user chose, else the one that the planner proposed, else the best fit. */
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
