import * as z from 'zod';
import { UserError } from '../../core/errors';
import { isImagePath, viewports } from '../../core/media/presentation';
import { count, linesOf, truncate } from '../../core/text/format';
import { type Camera, CaptureError } from '../../evidence/browser/camera';
import { photograph, type Still } from '../../evidence/browser/stills';
import type { Picture } from '../../evidence/exhibit';
import { isBinaryDocumentPath, readDocument } from '../../evidence/documents';
import { printRanges } from '../../evidence/documents/converted';
import { statOf } from '../../storage/files';
import { cellsOf, notebookGuide } from '../notebook';
import { readWithinLimit, ToolError } from '../root';
import { numbered, openText } from './text-file';
import { defineTool, type Output, type ToolContext } from './tool';

const charactersPerRead = 50_000;
const picturesPerRead = 8;

export const read = defineTool(
  { name: 'read', group: 'read' },
  'Read a text file, a PDF, an office document or an image. Each line comes after its number and a tab, which are not part of the file.',
  z.object({ path: z.string(), offset: z.int().nullish().describe('The line to start at.') }),
  ({ path, offset }, context) => {
    const file = context.root.locate(path, 'read');
    const first = Math.max(offset ?? 1, 1);
    const isSpecial = (isImagePath(path) || isBinaryDocumentPath(path)) && statOf(file)?.isFile();
    return isSpecial
      ? readSpecial({ path, bytes: readWithinLimit(file, path) }, first, context)
      : readText(path, openText(file, path).text, first);
  },
);

function readText(path: string, text: string, first: number): string {
  const cells = cellsOf(path, text);
  return cells === undefined
    ? excerpt(path, text, first)
    : `${notebookGuide}\n${excerpt(path, cells, first)}`;
}

function excerpt(path: string, text: string, first: number): string {
  // A file can have so many lines that a list of them all would not fit in memory.
  let [total, start] = [0, 0];
  for (let at = 0; at < text.length; at = text.indexOf('\n', at) + 1 || text.length)
    if (++total === first) start = at;
  if (total === 0) return '[The file is empty.]';
  if (first > total) throw new ToolError(`"${path}" has only ${count(total, 'line')}.`);

  const shown: string[] = [];
  let room = charactersPerRead;
  for (const line of linesOf(text.slice(start, start + 2 * charactersPerRead))) {
    room -= line.length + 8;
    if (room < 0 && shown.length > 0) break;
    shown.push(truncate(line, charactersPerRead));
  }
  const next = first + shown.length;
  const rest = next > total ? '' : `\n[The file has ${total} lines. Read on with offset ${next}.]`;
  return numbered(shown, first) + rest;
}

async function readSpecial(
  still: Still,
  first: number,
  { root, toolset: { camera } }: ToolContext,
): Promise<Output> {
  const { path, bytes } = still;
  if (root.isOwnPicture?.(path))
    return { text: 'A picture.', pictures: [{ path, base64: Buffer.from(bytes).toString('base64') }] };
  const source = /\.svg$/i.test(path) ? excerpt(path, Buffer.from(bytes).toString(), first) : undefined;
  try {
    if (isImagePath(path))
      return {
        text: source ?? 'An image. The grey around it is not part of it.',
        pictures: await show(camera, [still]),
      };
    const { text, pages } = await readDocument(path, bytes);
    if (text !== undefined || !pages) {
      const unread = pages?.unread.length
        ? `\n[These pages have no text to read: ${printRanges(pages.unread)}.]`
        : '';
      return { text: excerpt(path, text ?? '', first) + unread };
    }
    const length = Math.max(0, Math.min(picturesPerRead, pages.total - first + 1));
    const scans = Array.from({ length }, (_, index) => ({ ...still, page: first + index }));
    return {
      text: `A scan of ${count(pages.total, 'page')}, from page ${first}. Here the offset counts pages.`,
      pictures: await show(
        camera,
        scans.map((scan) => ({ ...scan, path: `${path}/page${scan.page}.png` })),
      ),
    };
  } catch (error) {
    if (!(error instanceof UserError || error instanceof CaptureError)) throw error;
    if (source !== undefined) return { text: `${source}\n[It cannot be drawn. ${error.message}]` };
    throw new ToolError(`"${path}" cannot be shown: ${error.message}`);
  }
}

/** The browser re-encodes each image. One that the API refused would stay in the conversation, and fail every later request. */
async function show(camera: Camera, stills: readonly Still[]): Promise<Picture[]> {
  const pictures: Picture[] = [];
  for (const still of stills) {
    const { screens } = await photograph(camera, still, { ...viewports.desktop, height: 1200, fit: 'whole' });
    pictures.push(...screens.map((base64) => ({ path: still.path, base64 })));
  }
  return pictures.slice(0, picturesPerRead);
}
