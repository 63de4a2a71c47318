import { bullets, linesOf, oneLine, paragraphs, truncate } from '../../core/text/format';
import {
  type Answers,
  chosenValue,
  type Part,
  type Preview,
  type Shown,
  typed,
  typedId,
  type WizardView,
} from '../../core/view/wizard';
import { columns } from '../output';

/** A wizard's page as plain text. */

const glimpseLines = 8;

export function printPage(view: WizardView): string {
  const { heading, intro, parts } = view.page;
  return paragraphs(`${heading}\n${intro}`, ...parts.map((part) => printPart(part, view)), ...view.notices);
}

/** What a part holds now. Those that are only questions have nothing to print. */
export function printPart(part: Part, { answers, sides = [] }: WizardView): string | false {
  switch (part.kind) {
    case 'text': {
      const value = answers.values[part.id]?.trim() ?? '';
      return value !== '' && `${part.label}:${value.includes('\n') ? '\n' : ' '}${value}`;
    }
    case 'choices': {
      const value = chosenValue(answers, part.id, part.options);
      const label =
        value === typed
          ? answers.values[typedId(part.id)]
          : part.options.find((option) => option.value === value)?.label;
      return label !== undefined && `${part.label}: ${label}`;
    }
    case 'toggle':
      return `${part.label}: ${answers.values[part.id] ? 'yes' : 'no'}`;
    case 'rubric':
      return answers.slices
        .map(({ title, items }) => `${title}\n${bullets(items.map(({ id, text }) => `${id} ${text}`))}`)
        .join('\n');
    case 'aspects':
      return bullets(answers.aspects.map(printAspect));
    case 'warnings':
      return printWarnings(part.entries);
    case 'list':
      return part.entries.length > 0 && `${part.title}:\n${bullets(part.entries)}`;
    case 'facts':
      return printFacts(part.rows);
    case 'sides':
      return sides.length > 0 && `${part.title}:\n\n${printSides(sides)}`;
    case 'documents':
      return paragraphs(`${part.title}:`, ...part.documents.map(({ text }) => indented(text)));
    case 'actions':
    case 'offers':
      return false;
  }
}

export function printAspect({ id, items, after, brief }: Answers['aspects'][number]): string {
  return `${id} (${items.join(', ')}${after.length > 0 ? `; after ${after.join(', ')}` : ''}): ${brief}`;
}

export function printFacts(facts: Preview['facts']): string {
  return columns(
    facts.flatMap(({ label, value }) => linesOf(value).map((line, at) => [at === 0 ? label : '', line])),
  );
}

export function printWarnings(warnings: readonly string[]): string | false {
  return warnings.length > 0 && `Warnings:\n${bullets(warnings.map(oneLine))}`;
}

/** Each side's size, and how it begins. */
export function printSides(sides: readonly Shown[]): string {
  return paragraphs(
    ...sides.map(({ label, text }) => {
      const lines = linesOf(text.trim());
      const more = lines.length > glimpseLines ? ['…'] : [];
      const glimpse = [...lines.slice(0, glimpseLines).map((line) => truncate(line, 200)), ...more];
      return `${label}\n${indented(glimpse.join('\n'))}`.trimEnd();
    }),
  );
}

const indented = (text: string) => text.trimEnd().replace(/^(?=.)/gm, '  ');
