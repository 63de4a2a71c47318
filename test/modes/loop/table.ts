import { planText } from '../../support/scripts';
import { Paper } from '../paper';

const fileOf = (item) => `docs/${item}.md`;

export class Table extends Paper {
  constructor({ text, commands = 'sandboxed', start, statuses, twin, ...plan } = {}) {
    super(text ?? planText({ ...plan, keys: { deliverable: 'docs', ...plan.keys } }), {
      start,
      statuses,
      twin,
      commands: 'checks' in (plan.keys ?? {}) ? commands : 'off',
    });
  }

  judgedItems(lane) {
    return this.lane(lane)
      .items.map(({ id }) => id)
      .filter((id) => !id.includes(':'));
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
    for (let step; (step = this.steps.find(({ role }) => role === 'builder'));) {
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
  remark(title) {
    return this.board.remarks.find((remark) => title.test(remark.title)).entries;
  }
}
