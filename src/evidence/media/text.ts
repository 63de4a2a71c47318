import { viewports } from '../../core/media/presentation';
import type { Origin } from '../../core/run/steps';
import { maskWords } from '../../core/text/mask';
import { plainProse } from '../blind/prose';
import { type Camera, capturing } from '../browser/camera';
import { dismissConsent, findWalls } from '../browser/obstacles';
import { load } from '../browser/visit';
import type { Side, TextFile } from '../exhibit';
import { htmlToMarkdown, isDocumentPath, isHtmlPath } from '../documents';
import { defineMedium, notPartOf } from './medium';

/** Prose. Whatever files a side is made of, judges get one Markdown document. */
export const text = defineMedium({
  id: 'text',
  noun: 'prose',
  choice: { label: 'As prose', detail: 'Each side is one document.' },
  needsNoCommands: true,
  files: { convert: asProse, layOut: asOneDocument },
  reference: {
    deliverables: { prose: 1, pdf: 2 },
    accepts: { prose: 1, site: 2, html: 3 },
    async freeze(source, { camera }) {
      const { texts, warnings } =
        source.kind === 'site'
          ? await readPage(camera, source.location)
          : {
              texts: await Promise.all(source.texts.map((file) => capturing(file.path, () => asProse(file)))),
              warnings: [...source.losses, ...source.texts.flatMap(describeShell)],
            };
      return {
        shown: { texts, pictures: [] },
        texts,
        unused: notPartOf('the text', source.stills),
        warnings,
      };
    },
  },
});

function asProse({ path, text }: TextFile): TextFile {
  return { path, text: isHtmlPath(path) ? htmlToMarkdown(text) : text };
}

const fewestWords = 20;

/** A file is read without running it, so a page whose script writes its content comes out nearly empty. */
function describeShell(file: TextFile): string[] {
  const isShell =
    isHtmlPath(file.path) &&
    /<script/i.test(file.text) &&
    asProse(file).text.split(/\s+/).length < fewestWords;
  return isShell
    ? [
        `${file.path} in the reference has hardly any text until its script has run. Serve it, and give its address.`,
      ]
    : [];
}

function readPage(camera: Camera, url: string): Promise<{ texts: TextFile[]; warnings: string[] }> {
  return camera.withPage({ viewport: viewports.desktop }, async (page) => {
    await load(page, url);
    await dismissConsent(page);
    const html = await page.evaluate(() => gauntlet.contentAsHtml());
    const text = await capturing('The page', () => htmlToMarkdown(html));
    const warnings = (await findWalls(page, url)).ofContent.map((wall) => `The reference ${wall}`);
    return { texts: [{ path: 'page.md', text }], warnings };
  });
}

function asOneDocument(files: readonly TextFile[], mask: readonly string[]): Side {
  const shown = 'document.md';
  const lines: string[] = [];
  const origins: Origin[] = [];
  for (const { path, text } of files) {
    const own = plainProse(text);
    if (own.length > 0 && lines.length > 0) lines.push('');
    own.forEach(({ text: written, line }, index) => {
      const converted = isDocumentPath(path) || isHtmlPath(path);
      if (index === 0 || (!converted && line !== (own[index - 1]?.line ?? 0) + 1))
        origins.push({ shown, firstLine: lines.length + 1, path, line: converted ? null : line });
      lines.push(written);
    });
  }
  return {
    texts: [{ path: shown, text: maskWords(lines.map((line) => `${line}\n`).join(''), mask) }],
    pictures: [],
    origins,
  };
}
