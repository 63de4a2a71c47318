import { basename, dirname } from 'node:path';
import { maxPicturesPerSide } from '../../core/limits';
import { isImagePath, isProsePath, viewports } from '../../core/media/presentation';
import { decodeText } from '../../storage/encoding';
import { versionOnDisk } from '../../workspace/versions';
import { type Camera, CaptureError, capturing, rethrowCapture } from '../browser/camera';
import { type NetworkPolicy, withPolicy } from '../browser/network-policy';
import { drawPdf } from '../browser/pdf-pages';
import { serveFiles, withSite } from '../browser/site';
import { printStill, type Still } from '../browser/stills';
import { load, watchRequests } from '../browser/visit';
import { documentToHtml, isHtmlPath, isPdfPath } from '../documents';
import { printRanges } from '../documents/converted';
import { checkUnpackedSize } from '../documents/unpacking';
import { namePictures } from '../exhibit';
import type { Source } from '../reference/source';
import { type Capture, defineMedium, type LaneCopy, notPartOf } from './medium';

/** A document whose look is the point, or a scan. Each side is made into PDF, and judges get its pages as pictures. */
export const document = defineMedium({
  id: 'document',
  noun: 'a document',
  choice: {
    label: 'As printed pages',
    detail: 'Each side is pictures of its pages, with their layout and figures.',
  },
  needsBrowser: true,
  needsNoCommands: true,
  prompts: {
    builder:
      'Its judges see only pictures of its printed pages. A PDF is shown as it is. HTML is printed by a browser, on A4 unless its @page rule says otherwise, and Markdown with a plain style that raw HTML in it can change.',
    panelist:
      'A side is the pages of a document, in order, as pictures. One side may be a scan: hold its grain or tilt against it no more than a reader would. For a gap, name the picture, and say where in it to look.',
  },
  capture: captureDocument,
  reference: {
    deliverables: { pdf: 1, prose: 2, markup: 3 },
    accepts: { pdf: 1 },
    tolerates: ['html', 'images'],
    async freeze(source, { camera, presentation }) {
      const { printed, warnings } = await printReference(source, camera, presentation.mask);
      const shown = await drawAll(camera, printed, presentation.mask, 'reference');
      const isShown = ({ path }: { path: string }) => printed.some((file) => path.startsWith(file.path));
      const left = [...source.texts, ...source.stills].filter((file) => !isShown(file));
      return {
        shown: { texts: [], pictures: shown.pictures },
        texts: source.texts,
        unused: notPartOf('the printed pages', left),
        warnings: [...warnings, ...(shown.warnings ?? [])],
      };
    },
  },
});

async function captureDocument(copy: LaneCopy, paths: readonly string[]): Promise<Capture> {
  const { folder, camera, hosts, onDenial, presentation } = copy;
  // The pictures and style sheets beside a document are its parts, and not pages of their own.
  const documents = paths.filter((path) => isPdfPath(path) || isHtmlPath(path) || isProsePath(path));
  const printed: Still[] = [];
  const warnings: string[] = [];
  for (const path of documents.length > 0 ? documents : paths.filter(isImagePath)) {
    const version = versionOnDisk(folder, path);
    if (!version || version.kind === 'link') continue;
    const file = { path, bytes: version.content };
    if (isPdfPath(path)) await capturing(path, () => checkUnpackedSize(file.bytes));
    if (isPdfPath(path) || isImagePath(path)) {
      printed.push(isPdfPath(path) ? file : await printStill(camera, file, presentation.mask));
      continue;
    }
    const html = isHtmlPath(path)
      ? undefined
      : plainStyle + (await capturing(path, () => documentToHtml(path, withoutFrontMatter(file.bytes))));
    const { bytes, missing } = await printPage(camera, folder, path, { html, limits: { hosts, onDenial } });
    printed.push({ path, bytes });
    warnings.push(...missing.map((what) => `The build ${what}`));
  }
  if (printed.length === 0)
    throw new CaptureError('The deliverable has nothing to print: no PDF, HTML, Markdown or image.');
  const shown = await drawAll(camera, printed, presentation.mask, 'build');
  return { ...shown, warnings: [...warnings, ...(shown.warnings ?? [])] };
}

/** Its PDFs, or else its HTML, or else its images. */
async function printReference(
  { pdfs, texts, stills, place }: Source,
  camera: Camera,
  mask: readonly string[],
) {
  const printed = [...pdfs];
  const warnings: string[] = [];
  for (const { path } of pdfs.length === 0 ? texts.filter((text) => isHtmlPath(text.path)) : []) {
    if (!place) continue;
    const [folder, inner] = place.isFolder ? [place.path, path] : [dirname(place.path), basename(place.path)];
    const { bytes, missing } = await printPage(camera, folder, inner, {});
    printed.push({ path, bytes });
    warnings.push(...missing.map((what) => `The reference ${what}`));
  }
  for (const still of printed.length === 0 ? stills : []) printed.push(await printStill(camera, still, mask));
  return { printed, warnings };
}

const plainStyle = `<!doctype html><meta charset="utf-8"><style>
@page { margin: 2cm } body { font: 11pt/1.45 sans-serif } img { max-width: 100% } pre { white-space: pre-wrap }
table { border-collapse: collapse } td, th { border: 1px solid #999; padding: 3px 8px }
</style>`;

function withoutFrontMatter(bytes: Uint8Array): string {
  return (decodeText(bytes)?.text ?? '').replace(/^---\r?\n[\w-]+:[^]*?\n---\r?\n/, '');
}

/** Prints a file of a folder. `html` stands in for its content, and `limits` keep it from other sites. */
function printPage(
  camera: Camera,
  folder: string,
  path: string,
  { html, limits }: { html?: string | undefined; limits?: Omit<NetworkPolicy, 'origin'> },
) {
  return withSite(serveFiles(folder, [folder], '/'), ({ origin }) =>
    withPolicy(
      camera,
      { viewport: viewports.desktop },
      limits ? { ...limits, origin } : null,
      async (page) => {
        const url = `${origin}/${path.split('/').map(encodeURIComponent).join('/')}`;
        const missing = watchRequests(page);
        if (html !== undefined)
          await page.route(
            ({ href }) => href === url,
            (route) => route.fulfill({ contentType: 'text/html', body: html }),
          );
        await load(page, url);
        return {
          bytes: await page.pdf({ format: 'A4', preferCSSPageSize: true, printBackground: true }),
          missing: [...missing],
        };
      },
    ),
  );
}

async function drawAll(
  camera: Camera,
  pdfs: readonly Still[],
  mask: readonly string[],
  whose: string,
): Promise<Capture> {
  const pages = [];
  for (const { path, bytes } of pdfs) {
    const before: number = pages.length;
    const all = (total: number) => {
      if (before + total > maxPicturesPerSide)
        throw new CaptureError(
          `That makes ${before + total} pages, and a judge can take in ${maxPicturesPerSide}.`,
        );
      return Array.from({ length: total }, (_, index) => index + 1);
    };
    pages.push(
      ...(await drawPdf(camera, bytes, mask, all).catch(
        rethrowCapture((cause) => new CaptureError(`${path}: ${cause}`)),
      )),
    );
  }
  const scans = pages.flatMap(({ hasText }, index) => (hasText ? [] : index + 1));
  return {
    texts: [],
    pictures: pages.flatMap(({ base64 }, index) =>
      namePictures(`page${String(index + 1).padStart(3, '0')}`, [base64]),
    ),
    warnings:
      mask.length > 0 && scans.length > 0
        ? [
            `Masked words cannot be hidden on the pages of the ${whose} that have no text: ${printRanges(scans)}.`,
          ]
        : [],
  };
}
