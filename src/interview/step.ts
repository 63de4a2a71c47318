import { UserError } from '../core/errors';
import { splitList } from '../core/text/format';
import { type Action, type Choice, chosenValue, type Page, typed, typedId } from '../core/view/wizard';
import type { Draft } from './draft';
import type { InterviewHost } from './host';
import type { Planner } from './planner';

export interface Session {
  draft: Draft;
  host: InterviewHost;
  planner: Planner;
  /** Tells the user something that is no error, until they next act. */
  tell: (notice: string) => void;
}

/** An answer that is not valid. The page marks its field. */
export class FieldError extends UserError {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

/** One page of the wizard. A method that cannot go on throws a `UserError`, which the page shows. */
export interface InterviewStep {
  id: string;
  title: string;
  /** Whether the answers so far call for this step. */
  applies?(draft: Draft): boolean;
  page(session: Session): Page;
  /**
   * The earlier answers that this one rests on, each under the words that the user would use for it. Once one of them
   * changes the step is stale, and must be redone or confirmed.
   */
  dependsOn?(draft: Draft): Record<string, string>;
  /** Whether it is confirmed without being shown, if its answer is there and is valid. */
  confirmsItself?(draft: Draft): boolean;
  /** The answer in a few words. */
  summary(draft: Draft): string;
  /** Runs when the user arrives. It asks no model. */
  prepare?(session: Session): Promise<void> | void;
  /** For a step whose answer the planner proposes. It keeps what the user wrote by hand. */
  proposal?: {
    /** Whether the step has nothing yet, so that the planner is asked on arrival. */
    isMissing(draft: Draft): boolean;
    /** Whether the user wrote all of the answer, so that there is nothing to redo. */
    isUnused?(draft: Draft): boolean;
    /** `isRedo` is set if the earlier proposal was made for other answers, and is of no use. */
    make(session: Session, isRedo: boolean): Promise<void>;
  };
  /** Validates the answer. Returning `stay` shows the step again, as after a new proposal. */
  confirm(session: Session): Promise<'stay' | undefined> | 'stay' | undefined;
  /** Tells the user what "Just Proceed" chose for them on this step. It is called after `prepare`. */
  assumption?(draft: Draft): string;
  actions?: Record<string, (session: Session) => Promise<void>>;
  /** Replaces the button that confirms. */
  confirmAction?(session: Session): Omit<Action, 'id'>;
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
