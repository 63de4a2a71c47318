import { expect, messageOf } from '../core/errors';
import type { Action, Answers, WizardView } from '../core/view/wizard';
import type { Draft, DraftStore } from './draft';
import type { InterviewHost } from './host';
import { Cancelled, Planner } from './planner';
import { type InterviewStep, reopen, type Session } from './step';

/** The steps of a mode's wizard. The last is the Playback, the page on which the user confirms the plan. */
export interface Questionnaire {
  title: string;
  steps: readonly InterviewStep[];
  /** False if the wizard discards any unfinished draft, and always starts from the folder as it is now. */
  keepsDraft?: boolean;
}

/** Leads from a request to a plan, one step at a time. Every change is saved at once. */
export class Interview {
  onChange: () => void = () => undefined;
  private readonly session: Session;
  private revision = Date.now();
  private busy: string | null = null;
  private error: string | null = null;
  private closed = false;

  constructor(
    private readonly questionnaire: Questionnaire,
    host: InterviewHost,
    private readonly store: Pick<DraftStore, 'save' | 'transcripts'>,
    private readonly draft: Draft,
  ) {
    const planner = new Planner(host, draft, store.transcripts, (text) => {
      this.busy = text;
      this.changed();
    });
    this.session = { draft, host, planner };
  }

  view(): WizardView {
    const { draft, steps, current } = this;
    return {
      title: this.questionnaire.title,
      steps: steps.map((step) => {
        const done = draft.confirmed.includes(step.id);
        const summary = done ? step.summary(draft) : null;
        return { id: step.id, title: step.title, summary, done, reachable: this.isReachable(step) };
      }),
      step: current.id,
      page: current.page(this.session),
      footer: this.footer(),
      answers: draft.answers,
      revision: this.revision,
      busy: this.busy,
      error: this.error ?? current.problem?.(draft) ?? null,
    };
  }

  /** Takes the page's copy of the answers. An answer that changes must be confirmed again. */
  edit(revision: number, answers: Answers): void {
    if (revision !== this.revision || this.busy !== null) return;
    this.draft.step = this.current.id;
    this.draft.answers = answers;
    this.unconfirm(this.current);
    this.changed();
  }

  /** `step` is the one that the user was looking at, so that a double click cannot confirm the next one unseen. */
  async act(step: string, action: string): Promise<void> {
    if (action === 'stop-planner') this.session.planner.cancel();
    const { current, steps } = this;
    if (step !== current.id) return;
    if (action === 'next') await this.work(() => this.next());
    else if (action === 'proceed') await this.work(() => this.proceed());
    else if (action === 'back') await this.open(steps[steps.indexOf(current) - 1]?.id ?? step);
    else {
      const own = new Map(Object.entries(current.actions ?? {})).get(action);
      if (own) await this.work(() => this.runAction(current, own));
    }
  }

  async open(id: string): Promise<void> {
    const step = this.steps.find((candidate) => candidate.id === id);
    if (step && this.isReachable(step)) await this.work(() => this.arriveAt(step));
  }

  /** Confirms the steps whose answers were filled in before the wizard opened, up to the first that needs the user. */
  async confirmGiven(ids: readonly string[]): Promise<void> {
    await this.work(async () => {
      for (const id of ids) reopen(this.draft, id);
      for (const step of this.steps.filter(({ id }) => ids.includes(id))) {
        if (step === this.firstOpen) await this.confirm(step);
      }
      this.draft.step = this.firstOpen.id;
    });
  }

  /** Ends whatever is under way. Nothing is saved after this. */
  close(): void {
    this.closed = true;
    this.session.planner.cancel();
  }

  private get steps(): InterviewStep[] {
    return this.questionnaire.steps.filter((step) => step.applies?.(this.draft) ?? true);
  }

  private get playback(): InterviewStep {
    return expect(this.questionnaire.steps.at(-1), 'a Playback');
  }

  private get firstOpen(): InterviewStep {
    return this.steps.find(({ id }) => !this.draft.confirmed.includes(id)) ?? this.playback;
  }

  private get current(): InterviewStep {
    return this.steps.find(({ id }) => id === this.draft.step) ?? this.firstOpen;
  }

  private isReachable(step: InterviewStep): boolean {
    return this.steps.indexOf(step) <= this.steps.indexOf(this.firstOpen);
  }

  private footer(): Action[] {
    const { current, steps } = this;
    return [
      { label: 'Next', ...current.confirmAction?.(this.draft), id: 'next', primary: true },
      ...(current === steps[0] ? [] : [{ id: 'back', label: 'Back' }]),
      ...(current === this.playback ? [] : [{ id: 'proceed', label: 'Just Proceed' }]),
      { id: 'cancel', label: 'Cancel' },
    ];
  }

  private async next(): Promise<void> {
    const step = this.current;
    this.unconfirm(step);
    if ((await this.confirm(step)) && step !== this.playback) await this.arriveAt(this.firstOpen);
  }

  /** Takes the recommendation for each open step. It stops where only the user can answer, and always at Playback. */
  private async proceed(): Promise<void> {
    for (let step; (step = this.firstOpen) !== this.playback;) {
      this.draft.step = step.id;
      const isUntouched = !this.draft.touched.includes(step.id);
      if (isUntouched) await step.prepare?.(this.session);
      const assumption = isUntouched ? step.assumption?.(this.draft) : undefined;
      if (!(await this.confirm(step))) return;
      if (assumption !== undefined) this.draft.assumptions[step.id] = assumption;
    }
    await this.arriveAt(this.playback);
  }

  private async confirm(step: InterviewStep): Promise<boolean> {
    this.draft.step = step.id;
    if ((await step.confirm(this.session)) === 'stay') return false;
    if (step !== this.playback) this.draft.confirmed.push(step.id);
    return true;
  }

  private async runAction(step: InterviewStep, action: (session: Session) => Promise<void>): Promise<void> {
    this.draft.step = step.id;
    this.unconfirm(step);
    await action(this.session);
  }

  private unconfirm(step: InterviewStep): void {
    reopen(this.draft, step.id);
    Reflect.deleteProperty(this.draft.assumptions, step.id);
    if (!this.draft.touched.includes(step.id)) this.draft.touched.push(step.id);
  }

  private async arriveAt(step: InterviewStep): Promise<void> {
    this.draft.step = step.id;
    await step.prepare?.(this.session);
  }

  private async work(task: () => Promise<void>): Promise<void> {
    if (this.busy !== null) return;
    this.busy = '';
    this.error = null;
    try {
      await task();
    } catch (error) {
      if (!(error instanceof Cancelled)) this.error = messageOf(error);
    } finally {
      this.busy = null;
      this.revision += 1;
      this.changed();
    }
  }

  private changed(): void {
    if (this.closed) return;
    this.store.save(this.draft);
    this.onChange();
  }
}
