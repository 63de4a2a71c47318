import { describeStuck, type StuckCheck, toDecision } from '../checks/stuck';
import { sentences } from '../text/format';
import {
  type Activity,
  type Board,
  type Decision,
  type Item,
  type Location,
  type ModeBoard,
  noActivity,
  type OwnVote,
  type RunState,
} from '../view/board';
import { describeOwnVote } from '../view/own-vote';
import type { Denial } from './commands';
import { type Budget, formatSpending, isBudgetReason, Ledger } from './cost';
import type { Build, Entry, Started } from './entries';
import type { Answer, Conclusions, Mode, ModeRun, Notice } from './mode';
import { type RunSettings, scriptedModel } from './settings';

const readyToResume = 'Resume to go on.';
const warningCaveat = 'But the judges did not see everything, so read the warnings before you trust this.';

/** A run's state, worked out by reading its journal from the first entry to the last. */
export class History {
  readonly rules: ModeRun;
  readonly ledger = new Ledger();
  readonly answered = new Map<string, string>();
  /** The ids of the inbox's messages that have been acted on. */
  readonly messages = new Set<string>();
  /** What the sandbox has stopped, by its text. */
  readonly denials = new Map<string, Denial & { step: string }>();
  /** By commit, what judges miss when they are shown it. */
  readonly warnings = new Map<string, string[]>();
  /** The hosts that commands may reach: the plan's, and those that the user has allowed since. */
  readonly hosts: string[];
  /** The checks without which the user has chosen to go on. */
  readonly acceptedChecks = new Set<string>();
  settings: RunSettings;
  budget: Budget;
  pauseReason: string | null = null;
  /** The result of a run that has ended. */
  delivered: Build | null = null;
  /** The times the user applied a build and has not undone it, oldest first. */
  applies: Extract<Entry, { type: 'applied' }>[] = [];
  /** By the digest of the pair that the user judged. */
  readonly ownVotes = new Map<string, OwnVote>();
  /** The checks that the run has paused for, by the id of their decision. */
  private readonly stuckChecks = new Map<string, StuckCheck>();
  /** The names of the MCP servers that builders have ever been given. */
  private readonly mcpServers = new Set<string>();
  private checksAskedAbout = 0;

  constructor(
    readonly id: string,
    readonly started: Started,
    readonly mode: Mode,
  ) {
    this.rules = mode.open(started.plan, started.start, started.presentation);
    this.settings = started.settings;
    this.budget = started.budget;
    this.hosts = [...started.start.commands.hosts];
  }

  /** Folds an entry that was read from the journal. */
  restore(entry: Entry): void {
    if ('events' in entry) for (const event of entry.events) this.rules.restore(event);
    this.add(entry);
  }

  /** Folds a new entry. The mode folded its events when it emitted them. */
  add(entry: Entry): void {
    switch (entry.type) {
      case 'launched':
        this.settings = entry.settings;
        this.budget = entry.budget;
        this.pauseReason = null;
        this.stuckChecks.clear();
        for (const name of entry.mcpServers ?? []) this.mcpServers.add(name);
        break;
      case 'step-finished':
        break;
      case 'answered':
        this.answered.set(entry.decision, entry.choice);
        this.settleChecks((id) => id === entry.decision, entry.choice);
        // An answer can restart a run that had ended, so its result no longer holds.
        this.delivered = null;
        break;
      case 'noted':
        this.messages.add(entry.id);
        break;
      case 'charged':
        this.ledger.add(entry.charge);
        break;
      case 'paused':
        this.pauseReason = entry.reason;
        for (const check of entry.checks ?? []) this.stuckChecks.set(`c${++this.checksAskedAbout}`, check);
        break;
      case 'delivered':
        this.delivered = entry.build;
        break;
      case 'applied':
        this.applies = [...this.applies.filter(({ id }) => id !== entry.id), entry];
        break;
      case 'unapplied':
        this.applies = this.applies.filter(({ id }) => id !== entry.id);
        break;
      case 'budget-set':
        this.budget = entry.budget;
        this.messages.add(entry.id);
        if (isBudgetReason(this.pauseReason))
          this.pauseReason = this.ledger.exceeds(this.budget, 0) ?? `The budget is raised. ${readyToResume}`;
        break;
      case 'voted':
        this.ownVotes.set(entry.digest, { prefers: entry.prefers, buildSide: entry.buildSide });
        break;
      case 'denied':
        this.denials.set(entry.denial.text, { ...entry.denial, step: entry.step });
        break;
      case 'warned':
        this.warnings.set(entry.commit, [...(this.warnings.get(entry.commit) ?? []), ...entry.warnings]);
        break;
      case 'host-allowed':
        if (!this.hosts.includes(entry.host)) this.hosts.push(entry.host);
        this.settleChecks((_, { host }) => host === entry.host, 'retry');
        this.messages.add(entry.id);
        break;
    }
  }

  /** `held` says whether a live process holds the run. */
  board(held: boolean, activity: Activity = noActivity): Board {
    const cost = this.ledger.summary();
    const drawn = { ...this.rules.board(cost), decisions: this.decisions() };
    const lastApply = this.lastApply();
    const isStuck = (name: string) => [...this.stuckChecks.values()].some((check) => check.name === name);
    const isAllowed = ({ host }: Denial) => host !== null && this.hosts.includes(host);
    const state = this.state(held);
    const denials = [...this.denials.values()];
    const { mode, outside } = this.started.start.commands;
    const commands = { mode, outside, hosts: [...this.hosts] };
    const ownVote = this.ownVotes.get(drawn.judged?.digest ?? '') ?? null;
    const warnings = this.warningsOfBestBuild();
    const remarks = [
      ...drawn.remarks,
      { title: 'Your own blind vote', entries: ownVote?.prefers ? [describeOwnVote(ownVote)] : [] },
      { title: 'Left out of the result because of a conflict', entries: this.delivered?.leftOut ?? [] },
      { title: 'Placeholders for you to fill in', entries: this.delivered?.placeholders ?? [] },
      {
        title: 'Stopped by the sandbox',
        entries: denials.map(
          (denial) =>
            `${denial.step}: ${isAllowed(denial) ? `${denial.host ?? ''}, which you have allowed since.` : denial.text}`,
        ),
      },
      { title: 'MCP servers that builders could use, outside the sandbox', entries: [...this.mcpServers] },
      { title: 'Models', entries: this.describeModels() },
      ...this.started.remarks,
    ];
    const idle = drawn.decisions.length > 0 ? 'It needs a decision.' : 'It was interrupted.';
    return {
      run: this.id,
      mode: this.started.mode,
      state,
      pauseReason: state === 'paused' ? (this.pauseReason ?? idle) : null,
      ...drawn,
      headline: sentences(drawn.headline, drawn.outcome === 'met' && warnings.length > 0 && warningCaveat),
      warnings,
      ...(this.delivered && placedIn(this.delivered.commit, drawn)),
      checks: drawn.checks.map((check) => (isStuck(check.name) ? { ...check, stuck: true } : check)),
      remarks: remarks.filter(({ entries }) => entries.length > 0),
      planPath: this.started.planPath,
      startedAt: this.started.at,
      baseline: drawn.baseline ?? null,
      ownVote,
      offers: this.rules.offers(),
      built: this.rules.bestBuild() !== null,
      applied: lastApply !== null && lastApply.isBest && lastApply.inFolder,
      lastApply,
      interruptedApply: false,
      cost,
      budget: this.budget,
      commands,
      denials: denials.filter((denial) => !isAllowed(denial)),
      scripted: this.started.settings.default.model === scriptedModel,
      activity: state === 'running' ? activity : noActivity,
    };
  }

  /** The open decisions and offers. */
  answerable(): Decision[] {
    return [...this.decisions(), ...this.rules.offers()];
  }

  /** What follows from an answer. One about a check that cannot run is not passed to the mode, which sees it in later results. */
  answer(answer: Answer): Conclusions {
    if (this.stuckChecks.has(answer.decision)) return { events: [], notices: [] };
    return this.rules.conclude(() => this.rules.answer(answer));
  }

  progressLine({ lane, round, text, unit = 'round' }: Notice): string {
    if (lane === null) return text;
    if (round === null) return `${lane}: ${text}`;
    const own = formatSpending(this.ledger.ofRound(lane, round));
    return `${lane} ${unit} ${round}: ${text} (${own}; run ${formatSpending(this.ledger.ofRun())})`;
  }

  private warningsOfBestBuild(): string[] {
    const own = this.rules.bestBuild()?.parts.flatMap(({ commit }) => this.warnings.get(commit) ?? []);
    return [...new Set([...(this.started.warnings ?? []), ...(own ?? [])])];
  }

  private lastApply(): Board['lastApply'] {
    const last = this.applies.at(-1);
    if (!last) return null;
    const best = this.rules.bestBuild()?.parts.map(({ commit }) => commit) ?? [];
    return {
      isBest: last.commit === this.delivered?.commit || (last.parts ?? [last.commit]).join() === best.join(),
      inFolder: last.landing
        ? (last.landing.checkedOut ?? last.landing.branch === this.started.checkout?.branch)
        : true,
      branch: last.landing?.branch ?? null,
      overruled: last.overruled ?? [],
      unresolved: [],
    };
  }

  private decisions(): Decision[] {
    const aboutChecks = [...this.stuckChecks].map(([id, check]) => toDecision(id, check));
    return this.rules.ended() ? [] : [...aboutChecks, ...this.rules.decisions()];
  }

  private settleChecks(isMeant: (id: string, check: StuckCheck) => boolean, choice: string): void {
    for (const [id, check] of [...this.stuckChecks].filter((entry) => isMeant(...entry))) {
      this.stuckChecks.delete(id);
      if (choice === 'accept') this.acceptedChecks.add(check.name);
      const left = [...this.stuckChecks.values()];
      this.pauseReason = left.length > 0 ? describeStuck(left) : readyToResume;
    }
  }

  private describeModels(): string[] {
    const used = [...this.ledger.models];
    const whose = (part: string) =>
      used.filter(([role]) => this.mode.roles[role] === part).flatMap(([, models]) => [...models]);
    const shared = whose('decides').find(
      (model) => whose('builds').includes(model) && model !== scriptedModel,
    );
    const names = [...new Set(used.flatMap(([, models]) => [...models]))];
    return [
      ...names.map(
        (name) => `${name}: ${used.flatMap(([role, models]) => (models.has(name) ? [role] : [])).join(', ')}`,
      ),
      ...(shared === undefined
        ? []
        : [
            'The same model built the work and gave the verdict, so it may favour its own style and miss its own mistakes.',
          ]),
    ];
  }

  private state(held: boolean): RunState {
    if (this.rules.ended()) return 'ended';
    if (!held || this.pauseReason !== null) return 'paused';
    return this.rules.due().length === 0 && this.rules.decisions().length > 0 ? 'waiting' : 'running';
  }
}

/** Makes links open the delivered build: those of chapters about it, and those of items not marked in the user's own files. */
function placedIn(build: string, { lanes, account }: ModeBoard): Pick<ModeBoard, 'lanes' | 'account'> {
  const place = <Place extends Location>(at: Place) => (at.commit === null ? at : { ...at, build });
  const placeItem = (item: Item) =>
    item.finding?.level
      ? item
      : { ...item, locations: item.locations.map(place), defects: item.defects.map(place) };
  return {
    lanes: lanes.map((lane) => ({ ...lane, items: lane.items.map(placeItem) })),
    account: account.map((chapter) =>
      chapter.ofBestBuild
        ? { ...chapter, claims: chapter.claims.map((claim) => ({ ...claim, links: claim.links.map(place) })) }
        : chapter,
    ),
  };
}
