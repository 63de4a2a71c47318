import { posix } from 'node:path';
import type { Scope } from '../../core/run/entries';
import { UserError } from '../../core/errors';
import { maskWords } from '../../core/text/mask';
import { isCaptured, type Presentation } from '../../core/media/presentation';
import { isWithin, pathsNamedBy, sharedFolder } from '../../core/paths';
import type { Origin } from '../../core/run/steps';
import { linesOf } from '../../core/text/format';
import type { Version } from '../../workspace/versions';
import { htmlToMarkdown, isDocumentPath, isHtmlPath, readDocument } from '../reference/documents';
import type { Exhibit, TextFile } from '../exhibit';
import { plainProse } from './prose';

export interface Side extends Exhibit {
  origins: Origin[];
}

/** The deliverable's paths among these, in the order in which the plan names them. */
export function deliverablePaths(
  paths: readonly string[],
  { deliverable }: Presentation,
  scope: Scope,
): string[] {
  const own = paths.filter((path) => !scope.readOnly.some((shared) => isWithin(path, shared)));
  return [...new Set(deliverable.flatMap((pattern) => pathsNamedBy(pattern, own)))];
}

/** Those of the paths that hold text. For prose, documents and pages become Markdown. */
export async function textsOf(
  paths: readonly string[],
  versionOf: (path: string) => Version,
  { medium }: Presentation,
): Promise<TextFile[]> {
  const texts: TextFile[] = [];
  for (const path of paths) {
    const version = versionOf(path);
    const text =
      version && version.kind !== 'link'
        ? (await readDocument(path, version.content).catch(unlessDamaged))?.text
        : undefined;
    if (text !== undefined) texts.push(medium === 'text' ? await asProse({ path, text }) : { path, text });
  }
  return texts;
}

function unlessDamaged(error: unknown): undefined {
  if (!(error instanceof UserError)) throw error;
}

export async function asProse({ path, text }: TextFile): Promise<TextFile> {
  return { path, text: isHtmlPath(path) ? await htmlToMarkdown(text) : text };
}

/** A side's words as one text, for showing it to the user. */
export function printSide({ texts }: Exhibit): string {
  return texts.map(({ path, text }) => (texts.length === 1 ? text : `━━ ${path} ━━\n${text}`)).join('\n');
}

/** Puts a build or a reference into the form that judges see. Both go through here, so the form tells nothing. */
export function neutralSide({ texts, pictures }: Exhibit, { medium, mask }: Presentation): Side {
  if (isCaptured(medium)) return { texts, pictures, origins: [] };
  return medium === 'text' ? asOneDocument(texts, mask) : asTree(texts, mask);
}

/** Kinds of file that a published project has and a part of one lacks. They name their project, too. */
const packaging = [
  /(^|\/)(licen[cs]e|copying|notice|authors)(-\w+)?(\.(md|txt|rst))?$/i,
  /(^|\/)(changelog|changes|history)(\.(md|txt|rst))?$/i,
  /(^|\/)(package(-lock)?\.json|pyproject\.toml|setup\.(py|cfg)|cargo\.(toml|lock)|go\.(mod|sum))$/i,
];

/** A reference's code without the kinds of packaging that the build has none of, which would tell the two apart. */
export function packagedLike(build: Exhibit, reference: Exhibit, { medium }: Presentation): Exhibit {
  if (medium !== 'code') return reference;
  const telling = packaging.filter((kind) => !build.texts.some(({ path }) => kind.test(path)));
  const texts = reference.texts.filter(({ path }) => !telling.some((kind) => kind.test(path)));
  return texts.length > 0 ? { ...reference, texts } : reference;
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

/** Files keep the names by which they import each other, but lose the folders that they share. */
function asTree(files: readonly TextFile[], mask: readonly string[]): Side {
  const shared = sharedFolder(files.map(({ path }) => path));
  const inner = (path: string) => (shared === '' ? path : path.slice(shared.length + 1));
  const taken = new Set<string>();
  const named = files.map(({ path, text }) => {
    let shown = files.length === 1 ? `main${posix.extname(path)}` : maskWords(inner(path), mask, 'NAME');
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
