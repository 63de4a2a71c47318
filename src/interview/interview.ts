import { expect, messageOf } from '../core/errors';
import type { Action, Answers, WizardView } from '../core/view/wizard';
import type { Draft } from './draft';
import type { DraftStore } from './draft-store';
import type { InterviewHost } from './host';
import { Cancelled, Planner } from './planner';
import { reopenEmptied } from './proposals';
import { canRedo, describeStaleness, isStale, rebase } from './staleness';
import { FieldError, type InterviewStep, reopen, type Session } from './step';

/** The steps of a mode's wizard. The last is the Playback, the page on which the user confirms the plan. */
export interface Questionnaire {
  title: string;
  steps: readonly InterviewStep[];
  /** False if the wizard discards any unfinished draft, and always starts from the folder as it is now. */
  keepsDraft?: boolean;
}

/** Work that takes longer than this is shown as under way, so that nobody types into a page that is about to change. */
const noticeableMs = 150;

/** Leads from a request to a plan, one step at a time. Every change is saved at once. */
export class Interview {
  onChange: () => void = () => undefined;
  private readonly session: Session;
  private revision = Date.now();
  private busy: string | null = null;
  private error: unknown;
  private notices: string[] = [];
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
    this.session = { draft, host, planner, tell: (notice) => this.notices.push(notice) };
  }

  view(): WizardView {
    const { draft, steps, current } = this;
    return {
      title: this.questionnaire.title,
      steps: steps.map((step) => {
        const [done, stale] = [this.isDone(step), isStale(step, draft)];
        const summary = done ? step.summary(draft) : stale ? 'Needs another look' : null;
        return { id: step.id, title: step.title, summary, done, stale, reachable: this.isReachable(step) };
      }),
      step: current.id,
      page: current.page(this.session),
      footer: this.footer(),
      answers: draft.answers,
      revision: this.revision,
      busy: this.busy,
      error: this.error === undefined ? null : messageOf(this.error),
      invalid: this.error instanceof FieldError ? this.error.field : null,
      notices: [...describeStaleness(current, draft), ...this.notices],
      sides: draft.preview?.sides,
    };
  }

  /** Takes the page's copy of the answers. An answer that changes must be confirmed again. */
  edit(revision: number, answers: Answers): void {
    if (revision !== this.revision || this.busy !== null) return;
    const { current, draft } = this;
    const wasStale = isStale(current, draft);
    draft.step = current.id;
    draft.answers = answers;
    this.unconfirm(current);
    // Two steps may share a field, and the user sees what they change on this one.
    if (!wasStale) rebase(current, draft);
    this.changed();
  }

  /** `step` is the one that the user was looking at, so that a double click cannot confirm the next one unseen. */
  async act(step: string, action: string): Promise<void> {
    if (action === 'stop-planner') this.session.planner.cancel();
    const { current, steps } = this;
    if (step !== current.id) return;
    if (action === 'propose' || (action === 'next' && this.offersRedo))
      await this.work(() => this.runAction(current, () => this.propose(current, action === 'propose')));
    else if (action === 'next' || action === 'keep') await this.work(() => this.next());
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

  /** Confirms the steps whose answers were filled in before the wizard opened, up to the first that needs the user. It asks no model. */
  async confirmGiven(ids: readonly string[]): Promise<void> {
    await this.work(async () => {
      for (const id of ids) reopen(this.draft, id);
      for (let step; ids.includes((step = this.firstOpen).id) || step.confirmsItself?.(this.draft);)
        if (!(await this.confirm(step))) return;
      this.draft.step = this.firstOpen.id;
      await this.firstOpen.prepare?.(this.session);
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
    return this.steps.find((step) => !this.isDone(step)) ?? this.playback;
  }

  private get current(): InterviewStep {
    return this.steps.find((step) => step.id === this.draft.step && this.isReachable(step)) ?? this.firstOpen;
  }

  private get offersRedo(): boolean {
    return canRedo(this.current, this.draft);
  }

  private isDone(step: InterviewStep): boolean {
    return this.draft.confirmed.includes(step.id) && !isStale(step, this.draft);
  }

  private isReachable(step: InterviewStep): boolean {
    return this.steps.indexOf(step) <= this.steps.indexOf(this.firstOpen);
  }

  private footer(): Action[] {
    const { current, steps, offersRedo } = this;
    return [
      {
        label: offersRedo ? 'Redo It' : 'Next',
        ...current.confirmAction?.(this.session),
        id: 'next',
        primary: true,
      },
      ...(offersRedo ? [{ id: 'keep', label: 'Keep It' }] : []),
      ...(current === steps[0] ? [] : [{ id: 'back', label: 'Back' }]),
      ...(current === this.playback ? [] : [{ id: 'proceed', label: 'Just Proceed' }]),
      { id: 'cancel', label: 'Cancel' },
    ];
  }

  private async next(): Promise<void> {
    const step = this.current;
    this.unconfirm(step);
    if (!(await this.confirm(step)) || step === this.playback) return;
    while (this.firstOpen.confirmsItself?.(this.draft)) if (!(await this.confirm(this.firstOpen))) return;
    await this.arriveAt(this.firstOpen);
  }

  /** Takes the recommendation for each open step. It stops where only the user can answer, and always at Playback. */
  private async proceed(): Promise<void> {
    for (let step; (step = this.firstOpen) !== this.playback;) {
      const isAssumed =
        !this.draft.touched.includes(step.id) || (isStale(step, this.draft) && !step.proposal);
      await this.arriveAt(step);
      const isRedone = canRedo(step, this.draft);
      if (isRedone) await this.propose(step, false);
      const redone = isRedone ? `The step ${step.title} was redone around what you wrote.` : undefined;
      const assumption = isAssumed ? step.assumption?.(this.draft) : redone;
      if (!(await this.confirm(step))) return;
      if (assumption !== undefined) this.draft.assumptions[step.id] = assumption;
    }
    await this.arriveAt(this.playback);
  }

  private async confirm(step: InterviewStep): Promise<boolean> {
    this.draft.step = step.id;
    reopen(this.draft, step.id);
    const stays = (await step.confirm(this.session)) === 'stay';
    rebase(step, this.draft);
    if (!stays && step !== this.playback) this.draft.confirmed.push(step.id);
    return !stays;
  }

  /** A field that the user has emptied stays empty, unless the proposal `isWanted` for just that. */
  private async propose(step: InterviewStep, isWanted: boolean): Promise<void> {
    if (!step.proposal) return;
    const fields = step.page(this.session).parts.flatMap((part) => (part.kind === 'text' ? part.id : []));
    if (isWanted) reopenEmptied(this.draft, fields);
    reopen(this.draft, step.id);
    await step.proposal.make(this.session, isStale(step, this.draft));
    rebase(step, this.draft);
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
    for (const { id } of this.questionnaire.steps.filter((other) => !this.steps.includes(other)))
      Reflect.deleteProperty(this.draft.assumptions, id);
    await step.prepare?.(this.session);
    if (step.proposal?.isMissing(this.draft)) await this.propose(step, true);
  }

  private async work(task: () => Promise<void>): Promise<void> {
    if (this.busy !== null) return;
    this.busy = '';
    this.error = undefined;
    this.notices = [];
    const slow = setTimeout(() => this.changed(), noticeableMs);
    try {
      await task();
    } catch (error) {
      if (!(error instanceof Cancelled)) this.error = error;
    } finally {
      clearTimeout(slow);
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
