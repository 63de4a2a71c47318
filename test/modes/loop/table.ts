import assert from 'node:assert/strict';
import { commandsOf } from '../../../src/core/plan/keys';
import { valueOrThrow } from '../../../src/core/plan/problems';
import { readPlan } from '../../../src/core/plan/read';
import { stepId } from '../../../src/core/steps';
import { modes } from '../../../src/modes';
import { itemStates } from '../../support/project';
import { planText } from '../../support/scripts';

export const fileOf = (item) => `docs/${item}.md`;

/**
 * Plays the loop's rules on paper. A commit is a map from each file to how often it was changed; merges and pairs
 * happen by themselves. All events also go through JSON into a second run, which must always draw the same board.
 */
export class Table {
  commits = new Map([['snapshot', {}]]);
  notices = [];
  merges = [];
  /** What the next merge reports, and how the next panel's coins fall. */
  conflicts = [];
  coins = [true, false, true];
  /** What the guards find. `statuses` has what each check does, where that is not to pass. */
  findings = [];
  checked = [];

  constructor({ start, text, commands = 'sandboxed', statuses = {}, ...plan } = {}) {
    this.statuses = statuses;
    const read = valueOrThrow(
      readPlan(text ?? planText({ ...plan, keys: { deliverable: 'docs', ...plan.keys } }), modes),
      'plan',
    );
    const facts = {
      snapshot: 'snapshot',
      planText: read.text,
      instructions: null,
      sharedReference: null,
      medium: read.presentation.medium,
      commands: commandsOf(read.keys, 'checks' in (plan.keys ?? {}) ? commands : 'off'),
      ...start,
    };
    this.rules = read.mode.open(read.plan, facts);
    this.restored = read.mode.open(JSON.parse(JSON.stringify(read.plan)), facts);
    this.conclude(() => undefined);
  }

  get board() {
    return this.rules.board();
  }
  get due() {
    return this.rules.due().map(stepId);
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
  judgedItems(lane) {
    return this.lane(lane)
      .items.map(({ id }) => id)
      .filter((id) => !id.includes(':'));
  }
  step(lane, role) {
    const step = this.rules.due().find((due) => due.lane === lane && due.role === role);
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
    return parsed.success ? form.problems(parsed.data, textOf) : ['schema'];
  }

  conclude(input) {
    const { events, notices } = this.rules.conclude(input);
    for (const event of JSON.parse(JSON.stringify(events))) this.restored.restore(event);
    this.notices.push(...notices);
    assert.deepEqual(this.restored.board(), this.board);
    assert.deepEqual(this.restored.due().map(stepId), this.due);
    const mechanical = this.rules.due().find(({ kind }) => kind !== 'agent');
    if (mechanical) this.conclude(() => mechanical.conclude(this[mechanical.kind](mechanical.task())));
    return this;
  }
  commit(files) {
    this.commits.set(`c${this.commits.size}`, files);
    return `c${this.commits.size - 1}`;
  }
  merge(task) {
    this.merges.push(task);
    const versions = task.parts.flatMap(({ commit }) => Object.entries(this.commits.get(commit)));
    const files = Object.fromEntries(versions.sort(([, a], [, b]) => a - b));
    return { commit: this.commit(files), conflicts: this.conflicts.splice(0) };
  }
  checks(task) {
    this.checked.push(task);
    const results = task.checks.map(({ name }) => {
      const status = this.statuses[name] ?? 'pass';
      return {
        name,
        status,
        exitCode: 0,
        log: `@run/logs/${name}.log`,
        excerpt: status === 'pass' ? '' : 'expected 1\ngot 2',
      };
    });
    const capture = task.capture
      ? { files: ['@run/shots/a-part01.jpg'], problem: this.statuses.capture ?? null }
      : null;
    return { results, capture, findings: this.findings.filter(({ guard }) => task.guards.includes(guard)) };
  }
  /** Sets what the checks and guards say from now on. */
  given(statuses, findings = []) {
    return Object.assign(this, { statuses, findings });
  }
  pair({ commit }) {
    const judged = Object.entries(this.commits.get(commit)).filter(([path]) => path.startsWith('docs/'));
    const origins = [{ shown: 'document.md', firstLine: 1, path: 'docs/guide.md', line: 1 }];
    return { digest: JSON.stringify(judged.sort()), origins, coins: [...this.coins] };
  }

  submit(lane, role, answer, changed = []) {
    const step = this.step(lane, role);
    const { root, tools, compareWith = [] } = step.task();
    assert.deepEqual(this.problems(lane, role, answer), []);
    const files = { ...this.commits.get(root.commit) };
    for (const path of changed) files[path] = (files[path] ?? 0) + 1;
    const since = (base) => Object.keys(files).filter((path) => files[path] !== this.commits.get(base)[path]);
    const hunks = [
      { first: 10, last: 12 },
      { first: 30, last: 30 },
    ];
    const changes = new Map(
      compareWith.map((base) => [base, new Map(since(base).map((path) => [path, hunks]))]),
    );
    const commit = tools.includes('write') ? this.commit(files) : undefined;
    return this.conclude(() => step.conclude({ answer, commit, changes }));
  }
  /** By default the builder changes each of its items' files and says so. */
  build(lane, { claims = this.judgedItems(lane), changes = claims, blocked = null, ...rest } = {}) {
    const evidence = claims.map((item) => ({ item, path: rest.path ?? fileOf(item), line: rest.line ?? 1 }));
    const changed = rest.path ? [rest.path] : changes.map(fileOf);
    return this.submit(lane, 'builder', { summary: rest.summary ?? 'Built.', evidence, blocked }, changed);
  }
  critique(lane, names = [], problem = 'It falls short.') {
    const defects = names.map((item) => ({ item, path: fileOf(item), line: 2, problem }));
    return this.submit(lane, 'critic', { defects });
  }
  /** One round for each list of items that its critic names. */
  rounds(lane, ...lists) {
    for (const names of lists) this.build(lane).critique(lane, names);
    return this;
  }
  /** Takes every aspect that can work through a clean round. */
  finishAspects(build) {
    for (let step; (step = this.rules.due().find(({ role }) => role === 'builder'));) {
      this.build(step.lane, build);
      if (this.due.includes(`${step.lane}/${step.round}/critic`)) this.critique(step.lane);
    }
    return this;
  }
  integrate(lost = {}) {
    const conflicts = Object.entries(lost).map(([loser, item]) => ({
      loser,
      item,
      path: fileOf(item),
      problem: 'It lost.',
    }));
    return this.submit('integration', 'integrator', { summary: 'Merged.', conflicts });
  }
  /** Gets as far as the panel, unless the merge's critic names something. */
  toPanel(names = [], build = undefined) {
    return this.finishAspects(build).integrate().critique('integration', names, 'The merge shows a flaw.');
  }
  buildSide(slice) {
    return this.task(`panel-${slice}`, 'panelist').root.arrangement === 'reference-first' ? 'B' : 'A';
  }
  /** One word a slice: `clear`, `lean`, `toss`, `lose`, `rout`, or a choice as the panelist gives it. */
  vote(...words) {
    for (const [index, word] of words.entries()) if (word) this.cast(index + 1, word);
    return this;
  }
  cast(slice, word, item = `R${slice}`) {
    const build = this.buildSide(slice);
    const other = build === 'A' ? 'B' : 'A';
    const choices = {
      clear: `clearly_${build}`,
      lean: build,
      toss: 'toss_up',
      lose: other,
      rout: `clearly_${other}`,
    };
    const sides = word.includes('meet') ? ['A'] : ['A', 'B'];
    const gap = (side) => ({
      side,
      item,
      path: 'document.md',
      line: 3,
      problem: side === build ? 'Ours is thin.' : 'Theirs is thin.',
    });
    const ballot = {
      reasoning: 'Because.',
      gaps: sides.map(gap),
      choice: choices[word] ?? word,
      recognised: null,
    };
    return this.submit(`panel-${slice}`, 'panelist', ballot);
  }
  answer(subject, choice, note = null) {
    const decision = this.board.decisions[this.asked.indexOf(subject)];
    assert.ok(
      decision?.choices.includes(choice),
      `${subject} does not offer ${choice}; asked: ${this.asked}`,
    );
    return this.conclude(() => this.rules.answer({ decision: decision.id, choice, note }));
  }
  remark(title) {
    return this.board.remarks.find((remark) => title.test(remark.title)).entries;
  }
}
