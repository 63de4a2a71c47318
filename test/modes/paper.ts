import assert from 'node:assert/strict';
import { commandsOf } from '../../src/core/plan/keys';
import { valueOrThrow } from '../../src/core/plan/problems';
import { readPlan } from '../../src/core/plan/read';
import { problemsWith, stepId } from '../../src/core/run/steps';
import { modes } from '../../src/registry';
import { itemStates } from '../support/project';

/**
 * Plays a mode's rules on paper. A commit is a map from each file to how often it was changed; steps that need no
 * agent happen by themselves. All events also go through JSON into a second run, which must always draw the same board.
 * A benchmark does without that `twin`.
 */
export class Paper {
  commits = new Map([['snapshot', {}]]);
  notices = [];
  known = {};
  merges = [];
  /** By digest, what each pair was made of. */
  pairs = new Map();
  /** What the next merge reports, and how the next panel's coins fall. */
  conflicts = [];
  coins = [true, false, true];
  /** What the guards find. `statuses` has what each check does, where that is not to pass. */
  findings = [];
  checked = [];
  /** The entries of the deliverable that match nothing. */
  missing = [];

  /** What each try of a proof gives, and what the review bot has said at each poll. */
  proofs = [];
  polls = [];
  /** Each step that happened by itself, with its task. */
  done = [];
  now = 0;

  constructor(text, { start, commands = 'sandboxed', statuses = {}, defaults, twin = true } = {}) {
    this.statuses = statuses;
    if (start?.range)
      this.commits.set('base', Object.fromEntries(start.range.files.map(({ path }) => [path, -1])));
    const read = valueOrThrow(readPlan(text, modes, defaults), 'plan');
    const facts = {
      snapshot: 'snapshot',
      planText: read.text,
      instructions: null,
      sharedReference: null,
      medium: read.presentation.medium,
      commands: commandsOf(read.keys, commands),
      ...start,
    };
    this.rules = read.mode.open(read.plan, facts, read.presentation);
    this.restored = twin && read.mode.open(JSON.parse(JSON.stringify(read.plan)), facts, read.presentation);
    this.conclude(() => undefined);
  }

  /** Both are slow to work out, and hold until the next conclusion. */
  get board() {
    return (this.known.board ??= this.rules.board());
  }
  get steps() {
    return (this.known.steps ??= this.rules.due());
  }
  get due() {
    return this.steps.map(stepId);
  }
  get items() {
    return itemStates(this.board);
  }
  /** Each open decision as `lane/item`. */
  get asked() {
    return this.board.decisions.map(({ lane, item }) => `${lane ?? 'run'}/${item ?? '*'}`);
  }
  lane(id) {
    return this.board.lanes.find((lane) => lane.id === id);
  }
  item(id) {
    return this.board.lanes.flatMap(({ items }) => items).find((item) => item.id === id);
  }
  step(lane, role) {
    const step = this.steps.find((due) => due.lane === lane && due.role === role);
    assert.ok(step, `${lane}'s ${role} is not due; due: ${this.due}`);
    return step;
  }
  task(lane, role) {
    return this.step(lane, role).task();
  }
  /** All that a new agent on this step would be told. */
  told(lane, role) {
    const { system, background, request } = this.task(lane, role);
    return [system, background, request].join('\n\n');
  }
  /** What the engine would send back to the agent for this answer. */
  problems(lane, role, answer, textOf = () => 'one\ntwo\nthree\n') {
    const { form } = this.task(lane, role);
    const parsed = form.schema.safeParse(answer);
    return parsed.success ? problemsWith(form, parsed.data, textOf) : ['schema'];
  }

  conclude(input) {
    const { events, notices } = this.rules.conclude(input);
    this.known = {};
    this.notices.push(...notices);
    if (this.restored) {
      for (const event of JSON.parse(JSON.stringify(events))) this.restored.restore(event);
      assert.deepEqual(this.restored.board(), this.board);
      assert.deepEqual(this.restored.due().map(stepId), this.due);
    }
    const mechanical = this.steps.find(({ kind }) => kind !== 'agent');
    if (!mechanical) return this;
    const task = mechanical.task();
    this.done.push({ kind: mechanical.kind, task });
    return this.conclude(() => mechanical.conclude(this[mechanical.kind](task)));
  }
  store(files) {
    this.commits.set(`c${this.commits.size}`, files);
    return `c${this.commits.size - 1}`;
  }
  merge(task) {
    this.merges.push(task);
    // As git does, it takes a part as it is when the others add nothing to it.
    const tips = new Set(task.parts.map(({ commit }) => commit).filter((commit) => commit !== 'snapshot'));
    if (tips.size === 1 && this.conflicts.length === 0) return { commit: [...tips][0], conflicts: [] };
    const versions = task.parts.flatMap(({ commit }) => Object.entries(this.commits.get(commit)));
    const files = Object.fromEntries(versions.sort(([, a], [, b]) => a - b));
    return { commit: this.store(files), conflicts: this.conflicts.splice(0) };
  }
  checks(task) {
    this.checked.push(task);
    const results = task.checks.map(({ name }) => {
      const given = this.statuses[name] ?? 'pass';
      const outcome = typeof given === 'function' ? given(this.commits.get(task.commit), task.commit) : given;
      const status = typeof outcome === 'number' ? 'fail' : (outcome.status ?? outcome);
      return {
        name,
        status,
        ...(outcome.status && outcome),
        exitCode: typeof outcome === 'number' ? outcome : 0,
        log: `@run/logs/${name}.log`,
        excerpt: status === 'pass' ? '' : 'expected 1\ngot 2',
      };
    });
    const capture = task.capture
      ? { files: ['@run/shots/a-part01.jpg'], problem: this.statuses.capture ?? null }
      : null;
    const findings = this.findings.filter(({ guard }) => task.guards.includes(guard));
    return { results, capture, findings, missing: task.wholeDeliverable ? this.missing : [] };
  }
  /** Sets what the checks and guards say from now on. */
  given(statuses, findings = []) {
    return Object.assign(this, { statuses, findings });
  }
  /** Judges see the files under `docs/`. */
  seenOf(commit) {
    return Object.entries(this.commits.get(commit))
      .filter(([path]) => path.startsWith('docs/'))
      .sort();
  }
  /** A word for each change. */
  sizeOf(commit) {
    return this.seenOf(commit).reduce((sum, [, changes]) => sum + changes, 0);
  }
  pair(task) {
    const { commit, rival } = task;
    const size = (of) => ({ amount: of ? this.sizeOf(of) : 99, unit: 'word' });
    const origins = [{ shown: 'document.md', firstLine: 1, path: 'docs/guide.md', line: 1 }];
    const own = JSON.stringify(this.seenOf(commit));
    const other = rival?.commit ? JSON.stringify(this.seenOf(rival.commit)) : (rival ?? '');
    this.pairs.set(own + other, task);
    return {
      digest: own + other,
      origins,
      size: size(commit),
      rival: { origins, size: size(rival?.commit), alike: own === other },
      coins: [...this.coins],
    };
  }

  commit({ parent, write = {}, take }) {
    const taken = take?.paths.map((path) => [path, this.commits.get(take.from)[path]]) ?? [];
    return { commit: this.store({ ...this.commits.get(parent), ...write, ...Object.fromEntries(taken) }) };
  }
  prove() {
    const status = this.proofs.shift() ?? 'pass';
    return status.refusal
      ? status
      : { result: { name: 'proof', status, exitCode: 0, log: '@run/logs/proof.log', excerpt: '' } };
  }
  publish() {
    return {
      number: 7,
      url: 'https://example.com/pull/7',
      pushed: `push${this.tasksOf('publish').length}`,
      known: ['old'],
      at: this.now,
    };
  }
  poll({ afterSeconds }) {
    this.now += afterSeconds * 1000;
    return { comments: this.polls.shift() ?? [], at: this.now };
  }
  tasksOf(wanted) {
    return this.done.filter(({ kind }) => kind === wanted).map(({ task }) => task);
  }

  /** A quotation is found unless it says that it is invented. */
  submit(lane, role, answer, changed = []) {
    const step = this.step(lane, role);
    const { root, tools, compareWith = [] } = step.task();
    assert.deepEqual(this.problems(lane, role, answer), []);
    const files = { ...this.commits.get(root.commit) };
    for (const path of changed) files[path] = (files[path] ?? 0) + 1;
    const since = (base) =>
      Object.keys({ ...this.commits.get(base), ...files }).filter(
        (path) => files[path] !== this.commits.get(base)[path],
      );
    const hunks = [
      { first: 10, last: 12 },
      { first: 30, last: 30 },
    ];
    const changes = new Map(
      compareWith.map((base) => [base, new Map(since(base).map((path) => [path, hunks]))]),
    );
    const commit = tools.includes('write') ? this.store(files) : undefined;
    const quoted = step.task().form.quotations?.(answer) ?? [];
    const found = new Set(quoted.map(({ text }) => text).filter((text) => text !== 'invented'));
    return this.conclude(() => step.conclude({ answer, commit, changes, found }));
  }
  giveNoAnswer(lane, role) {
    return this.conclude(this.step(lane, role).unanswered);
  }
  answer(subject, choice, note = null) {
    const decision = this.board.decisions[this.asked.indexOf(subject)];
    assert.ok(
      decision?.choices.includes(choice),
      `${subject} does not offer ${choice}; asked: ${this.asked}`,
    );
    return this.conclude(() => this.rules.answer({ decision: decision.id, choice, note }));
  }
  /** The claims of the account's chapter with this title. */
  chapter(title) {
    return (
      this.board.account.find((chapter) => title.test(chapter.title))?.claims.map(({ text }) => text) ?? []
    );
  }
  get said() {
    return this.notices.map(({ text }) => text);
  }
}

/** What a plan's reader objects to, each as "line: message". */
export function refusals(text) {
  return (readPlan(text, modes).problems ?? []).map(({ line, message }) => `${line}: ${message}`).join('\n');
}
