import { maxAspects } from '../../../core/limits';
import type { Passage, Section } from '../../../core/plan/document';
import type { PlanProblem } from '../../../core/plan/problems';
import { oneLine, sameName } from '../../../core/text/format';
import { type Aspect, crossCutting } from './schema';

const example = '`- **guide** (R1, R2; after outline): What its builder does.`';
const aspectLine = /^(\*\*|__|`|)([^\s*`(][^*`(]*?)\1\s*\(([^)]*)\)\s*[:–—-]?\s*([^]*)$/;

export function readAspects(
  method: Section,
  items: { id: string; line: number }[],
  isContest: boolean,
  problems: PlanProblem[],
): Aspect[] {
  const entries = [method, ...method.subsections].flatMap((section) => section.entries);
  const itemIds = items.map(({ id }) => id);
  const aspects = entries.flatMap((entry) => readAspect(entry, itemIds, problems) ?? []);
  if (entries.length === 0) {
    problems.push({
      line: method.line,
      message: `There is no aspect here. List at least one, as in ${example}`,
    });
  } else if (aspects.length === entries.length) {
    for (const fault of aspectFaults(aspects, itemIds, isContest)) {
      const place = 'aspect' in fault ? entries[fault.aspect] : items.find(({ id }) => id === fault.item);
      problems.push({ line: place?.line ?? method.line, message: fault.message });
    }
  }
  return aspects;
}

function readAspect(passage: Passage, itemIds: string[], problems: PlanProblem[]): Aspect | undefined {
  const [, , id, brackets, brief = ''] = aspectLine.exec(passage.text) ?? [];
  if (id === undefined || brackets === undefined) {
    const message = `An aspect needs an id and its items in brackets, as in ${example}`;
    problems.push({ line: passage.line, message });
    return undefined;
  }
  const [owned = '', after = ''] = brackets.split(/(?:^|[\s;,])after[\s:]/i);
  const names = (list: string) => [
    ...new Set(list.split(/[\s,;*`]+/).filter((n) => n !== '' && n !== 'and')),
  ];
  return {
    id: id.trim().toLowerCase(),
    brief: oneLine(brief),
    items: names(withoutRanges(owned, itemIds)).map(
      (name) => itemIds.find((known) => sameName(known, name)) ?? name,
    ),
    after: names(after.toLowerCase()),
  };
}

/** Spells out `R1-R3`, `R1–3` and `R1 to R3`. A number between the two that no item has is skipped. */
function withoutRanges(list: string, itemIds: readonly string[]): string {
  const isKnown = (name: string) => itemIds.some((known) => sameName(known, name));
  const range =
    /(?<![\w.-])([a-z][\w.-]*?)(\d+)\s*(?:[-–—…]|\.{2,3}|\sto\s|\sthrough\s)\s*\1?(\d+)(?![\w.-])/gi;
  return list.replace(/\*|`/g, '').replace(range, (written, prefix: string, first: string, last: string) => {
    if (isKnown(written) || Number(first) > Number(last)) return written;
    const isBetween = (id: string) => {
      const number = id.toLowerCase().startsWith(prefix.toLowerCase()) ? id.slice(prefix.length) : '';
      return /^\d+$/.test(number) && Number(number) > Number(first) && Number(number) < Number(last);
    };
    return [prefix + first, ...itemIds.filter(isBetween), prefix + last].join(', ');
  });
}

export type AspectFault = { message: string } & ({ aspect: number } | { item: string });

/** What keeps a split into aspects from being run. `aspect` is an index into `aspects`. */
export function aspectFaults(
  aspects: readonly Aspect[],
  itemIds: readonly string[],
  isContest: boolean,
): AspectFault[] {
  if (aspects.length > maxAspects)
    return [
      {
        aspect: maxAspects,
        message: `There are ${aspects.length} aspects. Join some: a plan can have ${maxAspects}.`,
      },
    ];
  const faults: AspectFault[] = [];
  const owners = new Map<string, string>();
  aspects.forEach(({ id, items, after }, index) => {
    const fault = (message: string) => faults.push({ aspect: index, message });
    if (!/^[a-z0-9-]{1,64}$/.test(id)) {
      fault(`"${id}" cannot be an aspect's id. Use up to 64 lower-case letters, digits and hyphens.`);
    } else if (isReserved(id, isContest)) {
      fault(`The id ${id} is reserved. Choose another.`);
    } else if (aspects.findIndex((other) => other.id === id) < index) {
      fault(`There are two aspects called ${id}. Give each its own id.`);
    }
    if (items.length === 0) fault(`The aspect ${id} has no items. Give it at least one, or remove it.`);
    for (const item of items) {
      const owner = owners.get(item);
      if (!itemIds.includes(item)) fault(`The rubric has no item ${item}. Add it there, or remove it here.`);
      else if (owner !== undefined) fault(`${item} already belongs to ${owner}. Each item has one aspect.`);
      else owners.set(item, id);
    }
    for (const predecessor of after.filter((name) => !aspects.some((other) => other.id === name))) {
      fault(`${id} comes after ${predecessor}, but there is no such aspect. Name one from this list.`);
    }
    const cycle = cycleThrough(id, aspects);
    if (cycle && aspects.findIndex((other) => cycle.includes(other.id)) === index) {
      fault(`These aspects wait for each other: ${cycle.join(' after ')}. Remove one \`after\`.`);
    }
  });
  for (const item of itemIds.filter((id) => !owners.has(id))) {
    faults.push({ item, message: `No aspect owns ${item}. Add it to the items of one.` });
  }
  return faults;
}

/** Whether the run has lanes of its own with such an id. */
function isReserved(id: string, isContest: boolean): boolean {
  const prefixes = isContest ? ['panel-', 'draft-', 'match-'] : ['panel-'];
  return (
    ['plan', 'integration', crossCutting].includes(id) || prefixes.some((prefix) => id.startsWith(prefix))
  );
}

function cycleThrough(start: string, aspects: readonly Aspect[]): string[] | undefined {
  const visited = new Set<string>();
  const follow = (id: string, trail: string[]): string[] | undefined => {
    for (const next of aspects.find((aspect) => aspect.id === id)?.after ?? []) {
      if (next === start) return [...trail, next];
      if (visited.has(next)) continue;
      visited.add(next);
      const cycle = follow(next, [...trail, next]);
      if (cycle) return cycle;
    }
    return undefined;
  };
  return follow(start, [start]);
}
