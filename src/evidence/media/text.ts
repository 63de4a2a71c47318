import { viewports } from '../../core/media/presentation';
import type { Origin } from '../../core/run/steps';
import { maskWords } from '../../core/text/mask';
import { plainProse } from '../blind/prose';
import type { Camera } from '../browser/camera';
import { load } from '../browser/visit';
import type { Side, TextFile } from '../exhibit';
import { htmlToMarkdown, isDocumentPath, isHtmlPath } from '../reference/documents';
import { defineMedium, notPartOf } from './medium';

/** Prose. Whatever files a side is made of, judges get one Markdown document. */
export const text = defineMedium({
  id: 'text',
  noun: 'prose',
  choice: { label: 'As prose', detail: 'Each side is one document.' },
  needsNoCommands: true,
  files: { convert: asProse, layOut: asOneDocument },
  reference: {
    deliverables: { prose: 1 },
    accepts: { prose: 1, site: 2, html: 3 },
    async freeze(source, { camera }) {
      const texts =
        source.kind === 'site'
          ? [await readPage(camera, source.location)]
          : await Promise.all(source.texts.map(asProse));
      return { shown: { texts, pictures: [] }, texts, unused: notPartOf('the text', source.stills) };
    },
  },
});

async function asProse({ path, text }: TextFile): Promise<TextFile> {
  return { path, text: isHtmlPath(path) ? await htmlToMarkdown(text) : text };
}

function readPage(camera: Camera, url: string): Promise<TextFile> {
  return camera.withPage({ viewport: viewports.desktop }, async (page) => {
    await load(page, url);
    return { path: 'page.md', text: await htmlToMarkdown(await page.content()) };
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
