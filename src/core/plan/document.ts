import type { ListItem, RootContent } from 'mdast';
import { expect } from '../errors';
import { largestPlanKb, maxNesting, maxPlanLines } from '../limits';
import { linesOf, oneLine, sameName } from '../text/format';
import { blocksOf, tooDeepAt } from '../text/markdown';
import { type FrontMatter, parseFrontMatter } from './front-matter';
import { type Reading, refuse } from './problems';
import { plainLists } from './spellings';

/** A stretch of the plan's source. */
export interface Passage {
  text: string;
  line: number;
  start: number;
  end: number;
  isListEntry?: boolean;
}

/** A heading and what follows it, up to the next heading of its own depth or above. */
export interface Section {
  title: string;
  line: number;
  /** All that is under the heading as it was written, subsections included. */
  body: string;
  /** The list entries directly under the heading. */
  entries: Passage[];
  /** The other blocks directly under the heading, comments aside. */
  prose: Passage[];
  subsections: Section[];
}

/** A plan file's structure, before any mode gives it a meaning. */
export interface PlanDocument {
  /** The file with plain line ends, spaces and bullets. Every offset points into this. */
  source: string;
  frontMatter: FrontMatter;
  title: string | undefined;
  /** What stands between the front matter and the first section, the title aside. */
  introduction: string;
  sections: Section[];
  lastLine: number;
}

/** What text that was copied from a terminal may still have in it. */
const terminalColour = /\p{Cc}(?<!\s)\[[\d;]*m/gu;

/** The keys between their two lines. A title and comments may stand above them. */
const fencedKeys =
  /^((?:\s*<!--(?:(?!-->)[^])*-->[ \t]*\n)*(?:\s*(?!---|gauntlet:)\S.*\n(?:=+[ \t]*\n)?)??)(\s*---[ \t]*\n)((?:.*\n)*?)---[ \t]*(?:\n|$)/;

export function parseDocument(text: string): Reading<PlanDocument> {
  const shorten = 'Keep long material in files of its own, and name them in the task.';
  if (text.length > largestPlanKb * 1000)
    return refuse([{ line: 1, message: `The plan is over ${largestPlanKb} KB. ${shorten}` }]);
  const plain = text
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ')
    .replace(terminalColour, '');
  if (linesOf(plain).length > maxPlanLines)
    return refuse([{ line: 1, message: `The plan has more than ${maxPlanLines} lines. ${shorten}` }]);
  const fenced = fencedKeys.exec(plain);
  if (!fenced) {
    const message = 'A plan starts with its keys between two lines of `---`. The first key is `gauntlet: 1`.';
    return refuse([{ line: 1, message }]);
  }
  const [header, above = '', opening = '', yaml = ''] = fenced;
  const frontMatter = parseFrontMatter(yaml, (above + opening).split('\n').length);
  if (!frontMatter.ok) return frontMatter;

  // Blanking the keys, and not cutting them, keeps the lines those of the file.
  const top = above.replace(/^\s*(?=[^#<\s].*\n\s*$)/, '$&# ');
  const [keys, body] = [header.slice(above.length), plainLists(plain.slice(header.length))];
  const source = top + keys + body;
  const blocks: RootContent[] = [];
  for (const block of blocksOf(top + keys.replace(/[^\n]/g, ' ') + body)) {
    const line = tooDeepAt(block);
    if (line !== undefined)
      return refuse([
        {
          line,
          message: `Lists or quotes are nested more than ${maxNesting} deep here. Write them flatter.`,
        },
      ]);
    if (block.type !== 'html' || (block.position?.start.offset ?? 0) >= top.length) blocks.push(block);
  }
  const [first] = blocks;
  const titled = first?.type === 'heading' && first.depth === 1;
  const isTitle = (block: RootContent, index: number) =>
    titled &&
    index < 2 &&
    block.type === 'heading' &&
    block.depth === 1 &&
    sameName(headingText(source, block), headingText(source, first));
  const root = toSection(
    source,
    '',
    1,
    blocks.filter((block, index) => !isTitle(block, index)),
  );
  const value = {
    source,
    frontMatter: frontMatter.value,
    title: titled ? headingText(source, first) : undefined,
    introduction: [...root.prose, ...root.entries].map((passage) => passage.text).join('\n\n'),
    sections: root.subsections,
    lastLine: source.trimEnd().split('\n').length,
  };
  return { ok: true, value };
}

export function isSection(section: Section, title: string): boolean {
  return sameName(section.title.replace(/[*_:]/g, ''), title);
}

/** Makes free text safe to print as a section's body: text that would end or swallow sections is quoted. */
export function asSectionBody(text: string): string {
  const body = text.replace(/\r\n?/g, '\n').trim();
  const blocks = [...blocksOf(`${body}\n\n## End`)];
  const sectionHeadings = blocks.filter((block) => block.type === 'heading' && block.depth <= 2);
  const contained = sectionHeadings.length === 1 && sectionHeadings[0] === blocks.at(-1);
  return contained ? body : body.replace(/^/gm, '> ');
}

function toSection(source: string, title: string, line: number, blocks: RootContent[]): Section {
  const groups: { heading: RootContent & { type: 'heading' }; blocks: RootContent[] }[] = [];
  const own: RootContent[] = [];
  for (const block of blocks) {
    const open = groups.at(-1);
    const startsGroup = block.type === 'heading' && (!open || block.depth <= Math.max(2, open.heading.depth));
    if (startsGroup) groups.push({ heading: block, blocks: [] });
    else (open?.blocks ?? own).push(block);
  }
  return {
    title,
    line,
    body: blocks.length === 0 ? '' : span(source, blocks).text,
    entries: own
      .flatMap((block) => (block.type === 'list' ? block.children : []))
      .map((item) => ({ ...entry(source, item), isListEntry: true })),
    prose: own
      .filter((block) => block.type !== 'list' && block.type !== 'thematicBreak')
      .map((block) => span(source, [block]))
      .filter((passage) => !/^<!--[^]*-->$/.test(passage.text)),
    subsections: groups.map(({ heading, blocks }) =>
      toSection(source, headingText(source, heading), span(source, [heading]).line, blocks),
    ),
  };
}

function entry(source: string, item: ListItem): Passage {
  if (item.children.length === 0) return { ...span(source, [item]), text: '' };
  const passage = span(source, item.children);
  const indent = passage.start - source.lastIndexOf('\n', passage.start) - 1;
  const text = passage.text.replace(new RegExp(`\\n {1,${indent}}`, 'g'), '\n');
  return { ...passage, text: text.replace(/^\[[ x]?\](\s+|$)/i, '') };
}

function headingText(source: string, heading: RootContent & { type: 'heading' }): string {
  return heading.children.length === 0 ? '' : oneLine(span(source, heading.children).text);
}

function span(source: string, nodes: RootContent[]): Passage {
  const from = expect(nodes[0]?.position, 'a position').start;
  const start = expect(from.offset, 'an offset');
  const end = expect(nodes.at(-1)?.position?.end.offset, 'an offset');
  return { text: source.slice(start, end), line: from.line, start, end };
}
