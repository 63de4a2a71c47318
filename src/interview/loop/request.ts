import { posix } from 'node:path';
import { paragraphs } from '../../core/text';
import { typed, typedId } from '../../core/wizard';
import type { LoopPlan } from '../../modes/loop/plan/schema';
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

const prose = new Set(['.md', '.mdx', '.markdown', '.txt', '.rst', '.adoc', '.tex', '.org']);

/** What a path's name says about its medium. A folder or a name like `LICENSE` says nothing. */
export function mediumOfPath(path: string): LoopPlan['medium'] | undefined {
  const extension = posix.extname(path).toLowerCase();
  return /^\.\w+$/.test(extension) ? (prose.has(extension) ? 'text' : 'code') : undefined;
}

/** The medium that the deliverable's names settle, if they do. Code may come with its documents. */
export function namedMedium(draft: Draft): LoopPlan['medium'] | undefined {
  const media = deliverableOf(draft).map(mediumOfPath);
  if (media.includes('code')) return 'code';
  return media.length > 0 && media.every((medium) => medium === 'text') ? 'text' : undefined;
}

export function mediumOf(draft: Draft): LoopPlan['medium'] {
  return namedMedium(draft) ?? (draft.found.medium === 'code' ? 'code' : 'text');
}
