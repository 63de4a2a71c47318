import { isProsePath } from '../media/presentation';
import { lineAt, oneLine, truncate } from '../text/format';
import type { Change, Objection } from './change';

/** A passage counts as copied from this many words on. Code repeats itself more than prose does. */
const longPassage = { prose: 25, code: 40 };
/** Matches are found in windows of this many words, so changing a word here and there does not hide one. */
const windowWords = 8;
const maxChangedWords = 2;

const markup = /\.(html?|vue|svelte|astro|[jt]sx|svg)$/i;
/** Files that are the same in many projects. */
const standard = /(^|\/)(licen[cs]e|copying|notice|code_of_conduct)[^/]*$|[.-]lock(\.\w+)?$|(^|\/)go\.sum$/i;

interface Word {
  text: string;
  offset: number;
}

/** Every run of `windowWords` consecutive words in some texts, for testing whether a passage occurs in them. */
export class Corpus {
  private readonly windows = new Set<string>();

  /** With `within`, keeps only the windows that are also in that corpus. */
  constructor(texts: Iterable<string>, within?: Corpus) {
    for (const text of texts)
      for (const window of windowsOf(wordsOf(text)))
        if (within?.has(window) ?? true) this.windows.add(window);
  }

  has(window: string): boolean {
    return this.windows.has(window);
  }
}

/** Long passages that a change shares with the reference, and that the user's own texts did not have. */
export function findCopying(changes: readonly Change[], reference: Corpus, own: Corpus): Objection[] {
  return changes.flatMap(({ path, before, after }) => {
    if (after === null || standard.test(path)) return [];
    const readings = (text: string) =>
      markup.test(path) ? [text.replace(/<[^<>]*>/g, (tag) => ' '.repeat(tag.length)), text] : [text];
    const old = new Corpus(readings(before ?? ''), reference);
    const isCopied = (window: string) => reference.has(window) && !old.has(window) && !own.has(window);
    const found = readings(after).map((text, index) => {
      const isProse = index === 0 && (isProsePath(path) || markup.test(path));
      return firstPassage(text, isCopied, isProse ? longPassage.prose : longPassage.code);
    });
    return found
      .filter((passage) => passage !== undefined)
      .slice(0, 1)
      .map(({ offset, words, text }) => ({
        path,
        line: lineAt(after, offset),
        problem: `${words} words from here on follow the reference: "${truncate(oneLine(text), 80)}". Write this passage anew.`,
      }));
  });
}

function firstPassage(text: string, isCopied: (window: string) => boolean, enough: number) {
  const words = wordsOf(text);
  const runs: { first: number; end: number }[] = [];
  windowsOf(words).forEach((window, index) => {
    if (!isCopied(window)) return;
    const last = runs.at(-1);
    if (last && index <= last.end + maxChangedWords) last.end = index + windowWords;
    else runs.push({ first: index, end: index + windowWords });
  });
  const run = runs.find(({ first, end }) => end - first >= enough);
  const offset = words[run?.first ?? -1]?.offset;
  return run && offset !== undefined
    ? { offset, words: run.end - run.first, text: text.slice(offset, offset + 400) }
    : undefined;
}

function wordsOf(text: string): Word[] {
  // Scripts that are written without spaces count by the character.
  const words = text.matchAll(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]+/gu);
  return Array.from(words, ({ 0: word, index }) => ({ text: word.toLowerCase(), offset: index }));
}

function windowsOf(words: readonly Word[]): string[] {
  const texts = words.map(({ text }) => text);
  return texts.slice(windowWords - 1).map((_, index) => texts.slice(index, index + windowWords).join(' '));
}
