import { isTestFile } from '../../core/guards/test-cases';
import { atMost, lineAt, oneLine } from '../../core/text/format';
import { decodeText } from '../../storage/encoding';
import { versionOnDisk } from '../../workspace/versions';
import type { Exhibit } from '../exhibit';
import { defineMedium } from './medium';

/** The wording of an interface. Critics get a table of it. */
export const strings = defineMedium({
  id: 'strings',
  noun: 'wording',
  choice: { label: 'As copy', detail: 'A table of the strings that users see.' },
  capture: ({ folder }, paths) => tabulateStrings(folder, paths),
});

const maxRows = 3000;

const literal = /(?<![\w\\])(["'`])(?<text>(?:\\.|(?!\1)[^\\\n]){2,500})\1(?!\s*:\s)/g;
const betweenTags = /(?<!=)>\s*(?<text>[^<>{}=;]{2,500})</g;
const keyAndValue = /^\s*[\w.-]+\s*[:=][ \t]*(?<text>[^\s"'#[{|>].*)$/gm;

const catalogue = /\.(json|arb|ya?ml|properties|ftl|po|strings)$/i;

/** A table of the strings that a user could meet in these files. It reads by pattern, so it can miss some and add others. */
function tabulateStrings(folder: string, paths: readonly string[]): Exhibit {
  const rows = paths
    .filter((path) => !isTestFile(path))
    .flatMap((path) => {
      const version = versionOnDisk(folder, path);
      const text = version && version.kind !== 'link' ? (decodeText(version.content)?.text ?? '') : '';
      return stringsIn(path, text).map(({ at, words }) => `${path}:${lineAt(text, at)}\t${words}`);
    });
  return {
    texts: [{ path: 'strings.txt', text: ['Place\tString', ...atMost(maxRows, rows), ''].join('\n') }],
    pictures: [],
  };
}

function stringsIn(path: string, text: string): { at: number; words: string }[] {
  const patterns = [
    literal,
    ...(/\.(html?|[jt]sx|vue|svelte|astro|xml|xlf)$/i.test(path) ? [betweenTags] : []),
    ...(/\.(ya?ml|properties|ftl)$/i.test(path) ? [keyAndValue] : []),
  ];
  // In code, a lone word in lower case is far more often a name than a label.
  const readable = catalogue.test(path)
    ? /\p{L}/u
    : /\p{L}[,.!?:]? \p{L}|^\p{Lu}\p{Ll}+[.!?…:]?$|[^\p{ASCII}]/u;
  return patterns
    .flatMap((pattern) => [...text.matchAll(pattern)])
    .map(({ index, 0: whole, groups }) => ({
      at: index + whole.indexOf(groups?.text ?? ''),
      words: oneLine(groups?.text ?? ''),
    }))
    .filter(({ words }) => readable.test(words))
    .sort((a, b) => a.at - b.at);
}
