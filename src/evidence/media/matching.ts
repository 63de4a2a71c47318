import { posix } from 'node:path';
import { isImagePath, isProsePath } from '../../core/media/presentation';
import { isDocumentPath, isPdfPath } from '../documents';
import { contentsOf, type Source } from '../reference/source';
import { media } from '.';
import type { FileKind, Medium } from './medium';

/** Which media fit a deliverable and a reference. Each list has the most natural medium first. */

export const comparableMedia = media.filter(({ isComparable }) => isComparable);

function ranked(rankOf: (reference: NonNullable<Medium['reference']>) => number | undefined): Medium[] {
  const rank = ({ reference }: Medium) => (reference && rankOf(reference)) ?? Infinity;
  return media.filter((medium) => rank(medium) < Infinity).toSorted((a, b) => rank(a) - rank(b));
}

export function mediaForReference(source: Source): Medium[] {
  return [...new Set(contentsOf(source).flatMap((content) => ranked(({ accepts }) => accepts[content])))];
}

/** Guesses from the extension. A folder, or a name like `LICENSE`, gives `undefined`. */
export function kindOfFile(path: string): FileKind | undefined {
  if (isProsePath(path)) return 'prose';
  if (isImagePath(path)) return 'image';
  if (isPdfPath(path)) return 'pdf';
  if (isDocumentPath(path)) return /\.ipynb$/i.test(path) ? 'source' : 'prose';
  if (/\.(html?|css|scss|vue|svelte|astro)$/i.test(path)) return 'markup';
  return /^\.\w+$/.test(posix.extname(path)) ? 'source' : undefined;
}

/** Code with documents and images beside it counts as code. For any other mixture, every medium is offered. */
export function mediaForDeliverable(paths: readonly string[]): Medium[] {
  const kinds = paths.map(kindOfFile);
  const kind =
    (['markup', 'source'] as const).find((each) => kinds.includes(each)) ??
    (new Set(kinds).size === 1 ? kinds[0] : undefined);
  return kind ? ranked(({ deliverables }) => deliverables[kind]) : comparableMedia;
}

/** Why the panel could not be shown this reference in any of these media, if it could not. */
export function whyNotComparable(source: Source, wanted: readonly Medium[]): string | undefined {
  const offered = mediaForReference(source);
  if (wanted.some((medium) => offered.includes(medium))) return undefined;
  if (!offered[0]) {
    const unused = source.unused.length > 0 ? ` Not usable: ${source.unused.slice(0, 3).join(', ')}.` : '';
    return `The reference "${source.location}" has nothing to show the panel.${unused}`;
  }
  const isScan = source.texts.length === 0 && source.pdfs.length > 0;
  const theirs = isScan ? 'a scan with no text in it' : offered[0].noun;
  return `The deliverable is ${wanted[0]?.noun ?? 'prose'}, and the reference is ${theirs}.`;
}
