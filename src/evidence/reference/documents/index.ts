import { messageOf, UserError } from '../../../core/errors';
import { decodeText } from '../../../storage/encoding';
import type { Still } from '../../browser/stills';
import { readPdf } from './pdf';

/** Turns documents into Markdown, on this machine. Each converter is loaded when it is first needed. */

export function isDocumentPath(path: string): boolean {
  return /\.(pdf|docx)$/i.test(path);
}

export function isHtmlPath(path: string): boolean {
  return /\.x?html?$/i.test(path);
}

/** A file's text, or for a scan the pages that are asked for, as images. A binary file has neither. */
export async function readDocument(
  path: string,
  bytes: Uint8Array,
  { firstPage = 1, pages = 0 } = {},
): Promise<{ text: string | undefined; scans: Still[] }> {
  if (!isDocumentPath(path)) return { text: decodeText(bytes)?.text, scans: [] };
  try {
    if (/\.pdf$/i.test(path)) {
      const { text, scans } = await readPdf({ bytes, firstPage, pages });
      return {
        text: text || undefined,
        scans: scans.map(({ page, png }) => ({ path: `${path}/page${page}.png`, bytes: png })),
      };
    }
    const { default: mammoth } = await import('mammoth');
    const convertImage = mammoth.images.imgElement(() => Promise.resolve({ src: '' }));
    const { value } = await mammoth.convertToHtml(
      { buffer: Buffer.from(bytes) },
      { convertImage, styleMap: ["p[style-name='Title'] => h1:fresh"] },
    );
    return { text: await htmlToMarkdown(value), scans: [] };
  } catch (error) {
    const locked = /password/i.test(messageOf(error));
    throw new UserError(locked ? 'it needs a password' : `it is damaged: ${messageOf(error)}`);
  }
}

/** A page's own content, without its menus, header and footer. */
export async function htmlToMarkdown(html: string): Promise<string> {
  const { NodeHtmlMarkdown } = await import('node-html-markdown');
  const main = /<main\b[^]*<\/main>/i.exec(html)?.[0] ?? /<article\b[^]*<\/article>/i.exec(html)?.[0];
  const ignore = [
    'head',
    'title',
    'nav',
    'footer',
    'aside',
    'svg',
    'noscript',
    'template',
    'dialog',
    ...(main ? [] : ['header']),
  ];
  return NodeHtmlMarkdown.translate((main ?? html).replace(/<!doctype[^>]*>/i, ''), {
    ignore,
    bulletMarker: '-',
    emDelimiter: '*',
    useInlineLinks: false,
    // A reader sees these as they are, and so should a judge.
    globalEscape: [/(?!)/g, ''],
    lineStartEscape: [/(?!)/g, ''],
  });
}
