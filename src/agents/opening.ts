import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isImagePath, partOf } from '../core/media/presentation';
import { insideRun } from '../core/run/files';
import { atMost, bullets, linesOf, paragraphs } from '../core/text/format';
import type { Picture } from '../evidence/exhibit';
import { isBinaryDocumentPath } from '../evidence/documents';
import { cellsOf } from './notebook';
import { type Root, textIn } from './root';
import { type CallContext, changedBy } from './tool-calls';
import { toolsIn } from './tools';
import { numbered } from './tools/text-file';
import { toDefinition } from './tools/tool';

/** Work up to this size comes with the first message, so that a judge can answer in one request. */
const maxAttachedCharacters = 100_000;
const maxListedPaths = 200;
const maxShown = { pictures: 48, bytes: 12_000_000 };

/** Starts a new agent in the transcript. If another worked on this step before, the new one hears what it did. */
export function startAgent(
  { brief, root, transcript, subject }: CallContext,
  step: string,
  attempt: number,
): void {
  const definitions = toolsIn(brief.tools).map((tool) => toDefinition(tool, false));
  const changed = transcript.isAt(step, subject) ? changedBy(transcript.call?.done ?? []) : [];
  const handover =
    changed.length > 0 &&
    `This job was begun in a conversation that could not go on. Its changes to these files are still there, so read them and carry on:\n${bullets(changed)}`;
  const { pictures, unshown } = picturesToShow(root, brief.show ?? []);
  transcript.append({
    type: 'prompt',
    step,
    subject,
    attempt,
    ...transcript.store(pictures),
    setup: { system: brief.system, tools: [...definitions, toDefinition(brief.form, true)] },
    texts: wellFormed(
      paragraphs(brief.background, attachments(root, brief.attach), unshown),
      paragraphs(brief.request, handover),
    ),
  });
}

/** Adds the next request to a conversation that goes on from an earlier round. */
export function continueAgent({ brief, transcript, subject }: CallContext, step: string): void {
  transcript.append({
    type: 'prompt',
    step,
    subject,
    attempt: 1,
    setup: null,
    texts: wellFormed(brief.request),
  });
}

function wellFormed(...texts: string[]): string[] {
  return texts.filter((text) => text.trim() !== '').map((text) => text.toWellFormed());
}

/** Attaches all of the files or none, since showing only some would draw a judge's attention to them. */
function attachments(root: Root, patterns: readonly string[]): string {
  if (patterns.length === 0) return '';
  const matched = resolve(root, patterns);
  if (matched.length === 0) return `No file matches ${patterns.join(', ')}.`;
  const paths = matched.filter((path) => !root.isOwnPicture?.(path));
  if (paths.length === 0) return '';

  const files: string[] = [];
  let room = maxAttachedCharacters;
  for (const path of paths) {
    const raw = textIn(root, path) ?? '';
    const text = cellsOf(path, raw) ?? raw;
    const body =
      text === '' && (isImagePath(path) || isBinaryDocumentPath(path))
        ? '[Use read to see this file.]'
        : numbered(linesOf(text));
    const file = `<file path=${JSON.stringify(path)}>\n${body}\n</file>`;
    room -= file.length;
    if (room < 0) {
      return `The files are too long to show here, so read them:\n${bullets(atMost(maxListedPaths, paths))}`;
    }
    files.push(file);
  }
  return paragraphs('These files are given in full, with line numbers.', ...files);
}

function resolve(root: Root, patterns: readonly string[]): string[] {
  if (patterns.length === 0) return [];
  return [...root.list(patterns), ...patterns.filter((path) => insideRun(path) !== undefined)];
}

/**
 * If there are too many, repeats go first, such as the dark views of a page that has no dark scheme. Then every view is
 * cut after the same number of parts, so that no side gets more attention.
 */
function picturesToShow(root: Root, patterns: readonly string[]): { pictures: Picture[]; unshown: string } {
  const all = resolve(root, patterns)
    .filter((path) => root.isOwnPicture?.(path))
    .map((path) => ({ path, base64: readFileSync(root.locate(path, 'read'), 'base64') }));
  const twinOf = ({ path, base64 }: Picture) =>
    all.find((other) => other.base64 === base64 && dirname(other.path) === dirname(path))?.path;
  const repeats = fit(all) ? [] : all.filter((picture) => twinOf(picture) !== picture.path);
  const distinct = all.filter((picture) => !repeats.includes(picture));

  const upTo = (part: number) => distinct.filter(({ path }) => partOf(path) <= part);
  let parts = Math.max(0, ...distinct.map(({ path }) => partOf(path)));
  while (parts > 0 && !fit(upTo(parts))) parts -= 1;
  const rest = distinct.filter(({ path }) => partOf(path) > parts).map(({ path }) => path);
  return {
    pictures: upTo(parts),
    unshown: paragraphs(
      repeats.length > 0 &&
        `These pictures are not shown twice:\n${bullets(repeats.map((picture) => `${picture.path} is ${twinOf(picture) ?? ''}`))}`,
      rest.length > 0 && `These pictures are not shown below. Use read to see them:\n${bullets(rest)}`,
    ),
  };
}

function fit(pictures: readonly Picture[]): boolean {
  const bytes = pictures.reduce((sum, { base64 }) => sum + base64.length, 0);
  return pictures.length <= maxShown.pictures && bytes <= maxShown.bytes;
}
