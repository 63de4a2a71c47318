import type { Entry } from '../core/run/entries';
import { oneLine } from '../core/text/format';
import type { HeldRun } from '../engine';

/** Says a run's warnings, and gives the function that says what each new entry of its journal means. */
export function narrator(run: HeldRun, say: (line: string) => void): (entry: Entry) => void {
  const announced = new Set<string>();
  const sayOnce = (line: string) => {
    if (!announced.has(line)) say(line);
    announced.add(line);
  };
  const warn = (warning: string) => sayOnce(`Warning: ${oneLine(warning)}`);
  run.history.started.warnings?.forEach(warn);
  return (entry) => {
    if (entry.type === 'denied') {
      const { text, host } = entry.denial;
      say(
        `The sandbox stopped ${entry.step}: ${text}${host === null ? '' : ` \`gauntlet allow ${host}\` allows it.`}`,
      );
    }
    if (entry.type === 'warned') entry.warnings.forEach(warn);
    if (!('notices' in entry)) return;
    for (const notice of entry.notices) say(oneLine(run.history.progressLine(notice)));
    for (const { id, question } of run.history.rules.decisions())
      sayOnce(`Decision ${id} needs you: ${oneLine(question)}`);
  };
}
