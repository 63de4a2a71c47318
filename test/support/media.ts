import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import JSZip from 'jszip';
import { Camera } from '../../src/evidence/browser/camera';
import { readExhibit } from '../../src/evidence/exhibit';
import { loopbackServer } from './commands';
import { screenshots } from './editor';
import { writeFiles } from './folders';
import { repositoryRoot } from './project';
import { verdict } from './scripts';

export const html = (body, head = '') =>
  `<!doctype html><meta charset="utf-8">${head}<body style="margin: 0; font: 20px sans-serif">${body}`;
export const filled = (color) => `<div style="height: 100vh; background: ${color}"></div>`;
export const drawing = (color, extra = '') =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10"><rect width="10" height="10" fill="${color}"/>${extra}</svg>`;

/** One view, for tests that are not about the others. */
export const oneView = (shot = {}) => JSON.stringify([{ viewport: '400x300', scheme: 'light', ...shot }]);

/** A site on loopback. `pages` has the body for each path, and may be changed later. */
export function siteOf(pages) {
  return loopbackServer({
    respond({ url }, response) {
      const page = pages[url];
      response
        .writeHead(page === undefined ? 404 : 200, { 'content-type': page?.type ?? 'text/html' })
        .end(page?.body ?? page ?? 'Not here');
    },
  });
}

const camera = new Camera(() => null, new AbortController().signal);
export const closeBrowser = () => camera.close();

/** Makes a file as a browser would, from a page. */
export function render(body, make, viewport = { width: 400, height: 300 }) {
  return camera.withPage({ viewport }, async (page) => {
    await page.setContent(html(body));
    return make(page);
  });
}

/** The name of the colour at a point of a picture, given as fractions of its sides. */
export function colorAt(base64, x = 0.5, y = 0.5) {
  const read = ([data, ...point]) => {
    const image = Object.assign(new globalThis.Image(), { src: `data:image/jpeg;base64,${data}` });
    return image.decode().then(() => {
      const context = new globalThis.OffscreenCanvas(image.width, image.height).getContext('2d');
      context.drawImage(image, 0, 0);
      return [
        ...context.getImageData(point[0] * image.width, point[1] * image.height, 1, 1).data.slice(0, 3),
      ];
    });
  };
  const names = {
    '000': 'black',
    '100': 'red',
    '010': 'lime',
    '001': 'blue',
    '110': 'yellow',
    '111': 'white',
  };
  return render('', (page) => page.evaluate(read, [base64, x, y])).then(
    (rgb) => names[rgb.map((part) => Number(part > 160)).join('')] ?? String(rgb),
  );
}

export function docx({ header, paragraphs }) {
  const w = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';
  const paragraph = ([text, style]) =>
    `<w:p>${style ? `<w:pPr><w:pStyle w:val="${style}"/></w:pPr>` : ''}<w:r><w:t>${text}</w:t></w:r></w:p>`;
  const heading = (level) =>
    `<w:style w:type="paragraph" w:styleId="Heading${level}"><w:name w:val="heading ${level}"/></w:style>`;
  return new JSZip()
    .file(
      '[Content_Types].xml',
      '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>',
    )
    .file('word/styles.xml', `<w:styles ${w}>${[1, 2].map(heading).join('')}</w:styles>`)
    .file('word/header1.xml', `<w:hdr ${w}>${paragraph([header])}</w:hdr>`)
    .file(
      'word/document.xml',
      `<w:document ${w}><w:body>${paragraphs.map(paragraph).join('')}</w:body></w:document>`,
    )
    .generateAsync({ type: 'nodebuffer' });
}

/** Copies one of this repository's packages, with all that it needs, into a project. */
export function install(folder, name) {
  const [source, target] = [repositoryRoot, folder].map((root) => join(root, 'node_modules', name));
  if (!existsSync(source) || existsSync(target)) return;
  cpSync(source, target, { recursive: true, filter: (path) => !/three\/(examples|src)$/.test(path) });
  const { dependencies, optionalDependencies } = JSON.parse(
    readFileSync(join(source, 'package.json'), 'utf8'),
  );
  for (const needed of Object.keys({ ...dependencies, ...optionalDependencies })) install(folder, needed);
}

/** A scripted panelist may know what a real one cannot: which side is the frozen reference. */
export function knowingVerdict(work, request, choose = (build) => `clearly_${build}`) {
  const { texts, pictures } = readExhibit(work.paths().reference.shown);
  const last = [...texts, ...pictures].at(-1);
  const isReference = (side) =>
    last.base64
      ? request.pictures[`${side}/${last.path}`] === last.base64
      : request.files[`${side}/${last.path}`] === last.text.trimEnd();
  return verdict(request, () => (isReference('A') ? choose('B', 'A') : choose('A', 'B')));
}

/** Leaves what an agent was shown in .cache/screenshots, for a person to look at. */
export function keepPictures(name, { pictures }) {
  writeFiles(
    join(screenshots, name),
    Object.fromEntries(
      Object.entries(pictures).map(([path, data]) => [
        path.replaceAll('/', '-'),
        Buffer.from(data, 'base64'),
      ]),
    ),
  );
}
