import type { Answer } from '../../core/run/mode';
import { bullets, oneLine, paragraphs } from '../../core/text/format';
import type { Decision, Option } from '../../core/view/board';
import { tell } from '../output';
import { choose, enter } from './prompts';

/** Asks the user for a decision. It gives nothing if they put it off. */
export async function askDecision(decision: Decision, signal: AbortSignal): Promise<Answer | undefined> {
  const { id, question, problems, attempts, options } = decision;
  const section = (title: string, entries: string[]) =>
    entries.length > 0 && `${title}:\n${bullets(entries.map(oneLine))}`;
  tell(`\n${paragraphs(section('Still wrong', problems), section('What was tried', attempts))}`);
  // Another model takes `gauntlet resume`, so the closing summary offers such a choice.
  const entries = options.flatMap((option) =>
    option.newModelFor ? [] : { label: option.label, hint: option.effect, value: option },
  );
  const later = {
    label: 'Decide Later',
    hint: 'What does not depend on it goes on, and then the run pauses.',
    value: undefined,
  };
  for (;;) {
    // A stray Enter from hours ago must not spend money, so the cursor starts on `later`.
    const option = await choose<Option | undefined>(question, [...entries, later], {
      initial: undefined,
      signal,
    });
    if (!option) return undefined;
    if (option.final && !(await isSure(option, signal))) continue;
    const { note } = option;
    const multiline = note?.initial.includes('\n');
    return {
      decision: id,
      choice: option.choice,
      note: note && (await enter(note.prompt, { ...note, multiline, signal })),
    };
  }
}

function isSure({ label, effect }: Option, signal: AbortSignal): Promise<boolean> {
  const entries = [
    { label: 'Back', value: false },
    { label, value: true },
  ];
  return choose(`${effect} This cannot be taken back.`, entries, { signal });
}
