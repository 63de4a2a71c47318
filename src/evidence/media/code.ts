import { posix } from 'node:path';
import { sharedFolder } from '../../core/paths';
import { linesOf } from '../../core/text/format';
import { maskWords } from '../../core/text/mask';
import { isDocumentPath } from '../documents';
import type { Side, TextFile } from '../exhibit';
import { defineMedium, notPartOf } from './medium';

/** Source code. Judges get each side's files. */
export const code = defineMedium({
  id: 'code',
  noun: 'code',
  choice: { label: 'As code', detail: 'Each side is its source files.' },
  files: { layOut: asTree, trim: packagedLike, mayBeEmpty: true },
  reference: {
    deliverables: { source: 1, markup: 2 },
    accepts: { code: 1, html: 2 },
    freeze: ({ texts, stills, losses }) => ({
      shown: { texts, pictures: [] },
      texts,
      unused: notPartOf('the code', stills),
      warnings: losses,
    }),
  },
});

/** Files that a published project has, and a part of a project lacks. They also give the project's name away. */
const packaging = [
  /(^|\/)(licen[cs]e|copying|notice|authors)(-\w+)?(\.(md|txt|rst))?$/i,
  /(^|\/)(changelog|changes|history)(\.(md|txt|rst))?$/i,
  /(^|\/)(package(-lock)?\.json|pyproject\.toml|setup\.(py|cfg)|cargo\.(toml|lock)|go\.(mod|sum))$/i,
];

/** A reference's code without the kinds of packaging that the build has none of, which would tell the two apart. */
function packagedLike(reference: TextFile[], build: readonly TextFile[]): TextFile[] {
  const telling = packaging.filter((kind) => !build.some(({ path }) => kind.test(path)));
  const kept = reference.filter(({ path }) => !telling.some((kind) => kind.test(path)));
  return kept.length > 0 ? kept : reference;
}

/** Files keep the names by which they import each other, but lose the folders that they share. */
function asTree(files: readonly TextFile[], mask: readonly string[]): Side {
  const shared = sharedFolder(files.map(({ path }) => path));
  const inner = (path: string) => (shared === '' ? path : path.slice(shared.length + 1));
  const taken = new Set<string>();
  const named = files.map(({ path, text }) => {
    // The reference's documents are named as Markdown once they are converted, so the build's are too.
    const name = isDocumentPath(path) ? `${path}.md` : path;
    let shown = files.length === 1 ? `main${posix.extname(name)}` : maskWords(inner(name), mask, 'NAME');
    while (taken.has(shown)) shown = posix.join(posix.dirname(shown), `_${posix.basename(shown)}`);
    taken.add(shown);
    return {
      shown,
      path,
      text: linesOf(maskWords(text.trimEnd(), mask, 'NAME'))
        .map((line) => `${line}\n`)
        .join(''),
    };
  });
  return {
    pictures: [],
    texts: named.map(({ shown, text }) => ({ path: shown, text })),
    origins: named.map(({ shown, path }) => ({ shown, firstLine: 1, path, line: 1 })),
  };
}
