import { toMarkdown } from '../../core/view/report';
import { buildSide } from '../../evidence/blind/pair';
import { neutralSide, printSide } from '../../evidence/blind/sides';
import { markdownToHtml } from '../../evidence/documents';
import { type Exhibit, readExhibit } from '../../evidence/exhibit';
import { hasSides } from '../../evidence/media';
import type { Watcher } from '../store/watcher';
import { withLinesOfBuild } from './lines-of-build';
import { buildsOf, requireBuild } from './build';

const policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
const style = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 1100px; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { margin-top: 2em }
table { border-collapse: collapse; display: block; overflow-x: auto; overflow-wrap: normal }
th, td { border: 1px solid #8886; padding: 0.3em 0.6em; text-align: left }
.sides { display: grid; gap: 1.5rem; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)) }
pre { white-space: pre-wrap; font-size: 0.85em; background: #8882; padding: 1em }
figure { margin: 0 0 1rem } figcaption { font-size: 0.85em } img { max-width: 100%; border: 1px solid #8886 }`;

const escapeHtml = (text: string) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** The report as one page that has no script and loads nothing, with both sides as judges saw them. */
export async function toHtml(run: Watcher): Promise<string> {
  const board = await withLinesOfBuild(run);
  const sides = await sidesOf(run);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(board.title)}</title>
<style>${style}</style>
<main>
${markdownToHtml(toMarkdown(board, null))}
${sides.length > 0 ? `<h2>What the judges saw</h2><div class="sides">${sides.join('')}</div>` : ''}
</main>
</html>
`;
}

async function sidesOf(run: Watcher): Promise<string[]> {
  const builds = buildsOf(run);
  const { presentation } = builds;
  if (!hasSides(presentation) || !run.board.built) return [];
  const { commit, description } = await requireBuild(run);
  const own = printHtml(`Best build: ${description}`, await buildSide(builds, commit));
  if (!presentation.withReference) return [own];
  return [own, printHtml('The reference', neutralSide(readExhibit(run.paths.reference.shown), presentation))];
}

function printHtml(label: string, side: Exhibit): string {
  const text = printSide(side);
  const figures = side.pictures.map(
    ({ path, base64 }) =>
      `<figure><img alt="" src="data:image/jpeg;base64,${base64}"><figcaption>${escapeHtml(path)}</figcaption></figure>`,
  );
  return `<section><h3>${escapeHtml(label)}</h3>${figures.join('')}${text && `<pre>${escapeHtml(text)}</pre>`}</section>`;
}
