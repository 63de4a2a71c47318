import { messageOf, UserError } from '../../core/errors';
import { largestTextMb, maxNesting, megabyte } from '../../core/limits';
import { blocksOf, tooDeepAt } from '../../core/text/markdown';
import { decodeText } from '../../storage/encoding';
import { loadShipped } from '../../storage/shipped';
import type { Converted } from './converted';
import type * as Html from './html';
import { readNotebook } from './notebook';
import { inWorker } from './worker';

/** Turns documents into Markdown, on this machine. Each converter is loaded when it is first needed. */

export const isPdfPath = (path: string) => /\.pdf$/i.test(path);
export const isHtmlPath = (path: string) => /\.x?html?$/i.test(path);
const isOfficePath = (path: string) => /\.(doc[xm]?|pp[ts][xm]?|xls[xmb]?|od[tsp]|epub|rtf)$/i.test(path);
const isNotebookPath = (path: string) => /\.ipynb$/i.test(path);

/** Whether judges get a file converted, so that its lines are not those on disk. */
export function isDocumentPath(path: string): boolean {
  return isPdfPath(path) || isOfficePath(path) || isNotebookPath(path);
}

/** Whether a document is no text file, so that an agent cannot read or edit it as it is. */
export function isBinaryDocumentPath(path: string): boolean {
  return isDocumentPath(path) && !/\.(rtf|ipynb)$/i.test(path);
}

/** A file's text, and what that lacks of the file. It throws a `UserError` for a document that cannot be read. */
export async function readDocument(path: string, bytes: Uint8Array): Promise<Converted> {
  try {
    if (isPdfPath(path)) return await inWorker('pdf-worker.js', { path, bytes });
    if (isOfficePath(path)) return await inWorker('office-worker.js', { path, bytes });
    const text = decodeText(bytes)?.text;
    return isNotebookPath(path) ? readNotebook(text ?? '', htmlToMarkdown) : { text };
  } catch (error) {
    if (error instanceof UserError) throw error;
    const cause = messageOf(error);
    throw new UserError(
      /password|encrypted/i.test(cause) ? 'it needs a password' : `it is damaged: ${cause}`,
    );
  }
}

/** A page's own content, without the site's menus and footer. It throws a `UserError` for a page past a limit. */
export function htmlToMarkdown(html: string): string {
  const reading = (loadShipped('html.js') as typeof Html).toMarkdown(html);
  if ('excess' in reading) throw new UserError(reading.excess);
  return reading.markdown;
}

/** For Markdown that Gauntlet did not write. It throws a `UserError` for a text past a limit. */
export async function documentToHtml(path: string, markdown: string): Promise<string> {
  if (markdown.length > largestTextMb * megabyte)
    throw new UserError(`it has more than ${largestTextMb} MB of text`);
  for (const block of blocksOf(markdown.replace(/\r\n?/g, '\n')))
    if (tooDeepAt(block) !== undefined)
      throw new UserError(`its lists or quotes are nested more than ${maxNesting} deep`);
  return (await inWorker('markdown-worker.js', { path, bytes: Buffer.from(markdown) })).text ?? '';
}

export function markdownToHtml(markdown: string): string {
  return (loadShipped('html.js') as typeof Html).fromMarkdown(markdown);
}
