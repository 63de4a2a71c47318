import { isSection, parseDocument, type Section } from '../../../core/plan/document';
import type { PlanProblem } from '../../../core/plan/problems';
import { bullets, oneLine, paragraphs, sameName } from '../../../core/text/format';
import { entriesOf } from '../../shared/plan';
import type { Angle } from './schema';

/** The `## Angles` section of a contest's plan. */

export const angleExample = '**by-task**: One heading for each thing that a reader came to do.';

const markedId = /^(\*\*|__|`)([^*`]{1,60}?):?\1\s*(?:[:–—]|-(?=\s))?\s*(\S.*)$/;
const plainId = /^()([\p{L}\d][\p{L}\d -]{0,39}?)\s*(?::|\s[–—-])\s+(\S.*)$/u;

/** An entry such as `**lean**: The text`, with or without the bold. */
export function parseAngle(entry: string): Angle | undefined {
  const [, , id, text] = markedId.exec(oneLine(entry)) ?? plainId.exec(oneLine(entry)) ?? [];
  return id === undefined || text === undefined ? undefined : { id: id.trim(), text };
}

/** Prose beside the list only introduces it. Without a list, it was meant as an angle. */
export function readAngles(section: Section | undefined, problems: PlanProblem[]): Angle[] {
  const passages = entriesOf(section);
  const listed = passages.filter(({ isListEntry }) => isListEntry);
  const angles: Angle[] = [];
  for (const { text, line } of listed.length > 0 ? listed : passages) {
    const angle = listed.length > 0 ? parseAngle(text) : undefined;
    if (!angle)
      problems.push({
        line,
        message: `An angle is a list entry with an id and a text, as in \`- ${angleExample}\``,
      });
    else if (angles.some(({ id }) => sameName(id, angle.id)))
      problems.push({ line, message: `There are two angles called ${angle.id}. Give each its own id.` });
    else angles.push(angle);
  }
  return angles;
}

export function printAngles(angles: readonly Angle[]): string {
  return bullets(angles.map(({ id, text }) => `**${id}**: ${oneLine(text)}`));
}

/** Adds angles to a plan file, and leaves the rest in its author's words and layout. */
export function withAngles(planText: string, angles: readonly Angle[]): string {
  const document = parseDocument(planText);
  if (!document.ok) return planText;
  const { source, sections } = document.value;
  const section = sections.find((each) => isSection(each, 'Angles'));
  if (!section) return `${paragraphs(source.trimEnd(), '## Angles', printAngles(angles))}\n`;
  const last = entriesOf(section).findLast(({ isListEntry }) => isListEntry);
  const lines = source.split('\n');
  const after = last ? source.slice(0, last.end).split('\n').length : section.line;
  return lines.toSpliced(after, 0, ...(last ? [] : ['']), printAngles(angles)).join('\n');
}
