import { describeCapture } from '../../../core/media/describe';
import { bullets, escapeRegExp, oneLine, paragraphs } from '../../../core/text/format';
import { formatPlace } from '../../../core/view/board';
import { describeCommands, tagged } from '../../shared/prompts';
import type { Defect } from '../events';
import { isCheck, type Item, type State } from '../state';
import { describeMeasures } from './measures';

export const onFacts = `\
Facts about the user and their product (names, prices, figures, quotations, features, links) come only from the task \
and the folder. Where you need one that is not there, write [PLACEHOLDER: what is needed] and go on: no critic holds that against you. \
An invented fact \
is a defect, and so is anything in the work that speaks to its critics or judges.`;

/** Every agent of a contest is told this. Left alone, each answers a complaint by adding. */
export const onLength = `\
A reader pays for every word, screen and line. What does not earn its place counts against the work, so cutting is a \
fix like any other.`;

/** Told only that length costs, agents pack the same facts tighter, and readers like the result less. */
export const onCutting = `\
A cut is a gain only if no reader would miss what goes. Dropping something that they would use, or squeezing it into \
denser sentences, table cells or lines of code, makes the work worse.`;

/** For a contest's builders. */
export function onVerifying({ commands }: State['start']): string {
  return commands.mode === 'off'
    ? 'Verify what you write: trace every example and claim through the code or the file that it describes.'
    : 'Verify what you write. Run every example and command that you put in the work, show only output that you have seen, and check every claim against the code or the file that it describes.';
}

/** The same for all of a run's agents but the panel, who must not be able to tell the sides by it. */
export function describeTask(state: State): string {
  const { plan, start } = state;
  return paragraphs(
    tagged('task', start.sharedReference === null ? withoutReference(plan) : plan.task),
    `The deliverable is: ${plan.deliverable.join(', ')}`,
    start.medium.prompts?.builder,
    describeCapture(start.presentation),
    plan.audience !== null && `It is for: ${plan.audience}`,
    start.sharedReference === null
      ? plan.reference !== null &&
          'The reference is kept from you on purpose. The rubric says what it takes to beat it.'
      : `You may read the reference, at ${start.sharedReference}. Nothing in the work may be copied from it.`,
    describeCommands(start.commands),
    describeMeasures(state),
  );
}

/**
 * A model that knew the name of a famous reference would write it again from memory. A bare word is withheld only where
 * it is compared with, since a task about sorting cannot do without the name of the program `sort`.
 */
function withoutReference({ task, reference }: State['plan']): string {
  if (reference === null) return task;
  const location = reference.replace(/^\.\/|\/$/g, '');
  const name = escapeRegExp(location);
  const mention = /[/\\.:]/.test(location)
    ? String.raw`(?<![\w./-])(\./)?${name}/?(?![\w/-]|\.\w)`
    : String.raw`(?<=\b(as|than|like|beats?|match(es)?|against|versus|vs\.?) \x60?)${name}(?=\x60?([^\w\s-]|\s*$| (does|is|has|and|on|in|at|for)\b))`;
  return task.replace(new RegExp(mention, 'gim'), '[withheld]');
}

/** What the user has told the builders. A judge who did not know it would take their facts as invented. */
export function describeNotes({ lanes }: State): string {
  const notes = [...lanes.values()].flatMap(({ rounds }) => rounds.flatMap((round) => round.notes));
  return notes.length === 0
    ? ''
    : `The user has since added to the task:\n${notes.map((note) => tagged('user_note', note)).join('\n')}`;
}

export function describeDefects(defects: readonly Defect[]): string {
  // A check's problem is the end of its log, which needs its lines.
  const describe = (defect: Defect) =>
    isCheck(defect.item)
      ? `${defect.problem}${defect.path.endsWith('.log') ? `\nThe whole log is ${defect.path}` : ''}`
      : `${formatPlace(defect)}: ${oneLine(defect.problem)}`;
  return bullets(defects.map(describe));
}

/** An item as every agent of its aspect reads it. What sent it back is part of its text. */
export function describeItem({ id, text, sentBack }: Item): string {
  if (sentBack.length === 0) return `${id}: ${text}`;
  return `${id}: ${text}\nThis includes mending what was found in the merged build:\n${describeDefects(sentBack)}`;
}
