import { splitList } from '../core/text/format';
import { type Action, type Choice, chosenValue, type Page, typed, typedId } from '../core/view/wizard';
import type { Draft } from './draft';
import type { InterviewHost } from './host';
import type { Planner } from './planner';

export interface Session {
  draft: Draft;
  host: InterviewHost;
  planner: Planner;
}

/** One page of the wizard. A method that cannot go on throws a `UserError`, which the page shows. */
export interface InterviewStep {
  id: string;
  title: string;
  /** Whether the answers so far call for this step. */
  applies?(draft: Draft): boolean;
  page(session: Session): Page;
  /** Why an answer that was filled in from another step was not accepted. */
  problem?(draft: Draft): string | undefined;
  /** The answer in a few words. */
  summary(draft: Draft): string;
  /** Runs when the user arrives, for a step that starts from a proposal. */
  prepare?(session: Session): Promise<void>;
  /** Validates the answer. Returning `stay` shows the step again, as after a new proposal. */
  confirm(session: Session): Promise<'stay' | undefined> | 'stay' | undefined;
  /** Tells the user what "Just Proceed" chose for them on this step. It is called after `prepare`. */
  assumption?(draft: Draft): string;
  actions?: Record<string, (session: Session) => Promise<void>>;
  /** Replaces the button that confirms. */
  confirmAction?(draft: Draft): Omit<Action, 'id'>;
}

export function valueOf({ answers }: Draft, id: string): string {
  return answers.values[id]?.trim() ?? '';
}

/** The option that is picked in a `choices` part, or the text that was typed in its place. */
export function answerTo(draft: Draft, id: string, options: readonly Choice[]): string {
  const chosen = chosenValue(draft.answers, id, options) ?? typed;
  return chosen === typed ? valueOf(draft, typedId(id)) : chosen;
}

export function reopen(draft: Draft, step: string): void {
  draft.confirmed = draft.confirmed.filter((id) => id !== step);
}

export function listIn(draft: Draft, id: string): string[] {
  return splitList(valueOf(draft, id));
}
