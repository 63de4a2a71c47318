import * as z from 'zod';
import {
  asSectionBody,
  isSection,
  type Passage,
  type PlanDocument,
  type Section,
} from '../../core/plan/document';
import { printFrontMatter } from '../../core/plan/front-matter';
import { planFormat } from '../../core/plan/keys';
import type { PlanProblem } from '../../core/plan/problems';
import { bullets, linesOf, oneLine, paragraphs, sameName } from '../../core/text/format';

/** Reading and printing the parts that plans of several modes have. */

export const criterion = z.object({ id: z.string(), text: z.string() });
export type Criterion = z.infer<typeof criterion>;

const boldId = /^(\*\*|__)([a-z][\w.-]*?)[:.]?\1(?:\s*[:–—]|[.)]|\s+-(?=\s))?\s*([^]*)$/i;
const plainId = /^()([a-z]+[-_]?\d+(?:\.\d+)*[a-z]?)(?:\s*[:–—]|[.)]|\s+-(?=\s))?(?:\s+|$)([^]*)$/i;

/** An entry such as `**R1** The text`, with or without the bold. */
export function splitEntry({ text: written }: Passage): Criterion | undefined {
  const [, , id, text = ''] = boldId.exec(written) ?? plainId.exec(written) ?? [];
  return id === undefined ? undefined : { id, text: oneLine(text) };
}

export function findSection(
  document: PlanDocument,
  title: string,
  problems: PlanProblem[],
  need: 'required' | 'optional' = 'required',
): Section | undefined {
  const [first, second] = document.sections.filter((candidate) => isSection(candidate, title));
  if (!first && need === 'required')
    problems.push({ line: document.lastLine, message: `Add the missing section \`## ${title}\`.` });
  if (second)
    problems.push({ line: second.line, message: `There are two \`## ${title}\` sections. Join them.` });
  return first;
}

/** The body of a section that must say something. */
export function readProse(
  document: PlanDocument,
  title: string,
  advice: string,
  problems: PlanProblem[],
): string {
  const section = findSection(document, title, problems);
  if (section?.body === '')
    problems.push({ line: section.line, message: `The ${title.toLowerCase()} is empty. ${advice}` });
  return section?.body ?? '';
}

/** What the user wrote outside a mode's own sections. Agents get it with the task, so that nothing is lost. */
export function addedByUser(
  { introduction, sections }: PlanDocument,
  own: readonly string[],
): [string, ...string[]] {
  const added = sections.filter((candidate) => !own.some((title) => isSection(candidate, title)));
  return [introduction, ...added.map(({ title, body }) => paragraphs(`### ${title}`, body))];
}

/** Every paragraph and list entry of a section, in order. */
export function entriesOf(section: Section | undefined): Passage[] {
  if (!section) return [];
  return [...section.prose, ...section.entries, ...section.subsections.flatMap(entriesOf)].sort(
    (a, b) => a.line - b.line,
  );
}

/** A section's entries as criteria. One without an id gets the next free one that starts with `letter`. */
export function readCriteria(
  section: Section | undefined,
  letter: string,
  problems: PlanProblem[],
): (Criterion & { line: number })[] {
  const passages = entriesOf(section).flatMap(splitParagraph);
  const written = passages.map((passage) => {
    const split = splitEntry(passage);
    return {
      line: passage.line,
      ...(split && /\d/.test(split.id) ? split : { id: '', text: oneLine(passage.text) }),
    };
  });
  for (const [index, entry] of written.entries()) {
    const twin = written.slice(0, index).find(({ id }) => sameName(id, entry.id));
    if (twin)
      problems.push({
        line: entry.line,
        message: `The id ${entry.id} is already used on line ${twin.line}. Give each its own.`,
      });
    if (entry.text === '')
      problems.push({ line: entry.line, message: 'This entry is empty. Say what must hold, or remove it.' });
    for (let number = 1; entry.id === ''; number++)
      if (!written.some(({ id }) => sameName(id, `${letter}${number}`))) entry.id = `${letter}${number}`;
  }
  return written;
}

/** Splits a paragraph into one criterion a line, for lists that Markdown does not recognise. Wrapped lines are rejoined. */
function splitParagraph(passage: Passage): Passage[] {
  if (passage.isListEntry) return [passage];
  const parts: Passage[] = [];
  linesOf(passage.text).forEach((written, index) => {
    const [text, last] = [written.trim(), parts.at(-1)];
    const line = { ...passage, text: text.replace(listMarker, ''), line: passage.line + index };
    const isSentence = /^\p{Lu}/u.test(text) && /[.:!?)]$/.test(last?.text ?? '');
    if (!last || isSentence || listMarker.test(text) || /\d/.test(splitEntry(line)?.id ?? ''))
      parts.push(line);
    else last.text += ` ${text}`;
  });
  // A sentence that leads into a list is no criterion.
  return parts.filter(({ text }) => !text.endsWith(':'));
}

/** A bullet, number, letter or checkbox at the start of a line. Does not match `-1`, `--flag`, `1.5` or `*.md`. */
const listMarker =
  /^(?:(?:[•◦▪‣●○■·–—]\s*|[-*+](?:\s+|(?=\p{L}{2,}\s)(?!.*\*))|(?:#?\d{1,2}(?:[.):]|\s+[-–—](?=\s))|#\d{1,3}\s|\(\w{1,3}\)|\[\d{1,3}\])\s*(?!\d*$|(?<=[.:])\d)|(?:[a-z]|[ivx]+)[.)]\s+)(?:\[[ x]?\]\s*)?|\[[ x]?\]\s+)/iu;

/** Splits typed text into one statement a line, without list markers. An indented line continues the list entry above. */
export function statementsIn(text: string): string[] {
  const statements: { text: string; marked: boolean; indent: number }[] = [];
  for (const line of text.split(/\r\n?|\n/)) {
    const [bare, indent] = [line.trim(), line.search(/\S/)];
    if (/^(#+\s(?!of\b).*|[-*_=•\s]*)$/.test(bare)) continue;
    const [marked, last] = [listMarker.test(bare), statements.at(-1)];
    if (!marked && last?.marked && indent > last.indent) last.text += ` ${bare}`;
    else statements.push({ text: bare.replace(listMarker, ''), marked, indent });
  }
  const leadsIn = ({ text: written, marked }: (typeof statements)[number], index: number) =>
    !marked && written.endsWith(':') && statements[index + 1]?.marked;
  return statements
    .filter((each, index) => !leadsIn(each, index))
    .map((each) => oneLine(each.text))
    .filter(Boolean);
}

export function numbered(texts: readonly string[], letter: string): Criterion[] {
  return texts.map((text, index) => ({ id: `${letter}${index + 1}`, text }));
}

export function printCriterion({ id, text }: Criterion): string {
  return `**${id}** ${oneLine(text)}`;
}

export function printCriteria(criteria: readonly Criterion[]): string {
  return bullets(criteria.map(printCriterion));
}

/** Empty sections are left out. */
export function printSections(title: string, sections: Record<string, string>): string {
  const written = Object.entries(sections).filter(([, body]) => body.trim() !== '');
  return `${paragraphs(`# ${oneLine(title)}`, ...written.flatMap(([heading, body]) => [`## ${heading}`, asSectionBody(body)]))}\n`;
}

export function printPlan(
  mode: string,
  keys: Record<string, unknown>,
  title: string,
  sections: Record<string, string>,
): string {
  return paragraphs(
    printFrontMatter({ gauntlet: planFormat, mode, ...keys }),
    printSections(title, sections),
  );
}
