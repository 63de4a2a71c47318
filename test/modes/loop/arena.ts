import { contestPlan } from '../../support/scripts';
import { Table } from './table';

/** Plays a contest on paper. */
export class Arena extends Table {
  constructor(options = {}) {
    super(contestPlan(options));
  }

  /** Each draft writes a file of its own, so that no two look alike. */
  draft(id, { blocked = null, path = `docs/${id}.md` } = {}) {
    const evidence = [{ item: 'R1', path, line: 11 }];
    return this.submit(id, 'builder', { summary: `Drafted ${id}.`, evidence, blocked }, [path]);
  }
  drafts() {
    for (const { lane } of this.steps.filter(({ lane }) => lane.startsWith('draft-'))) this.draft(lane);
    return this;
  }
  get match() {
    return this.steps.find(({ lane }) => lane.startsWith('match-'))?.lane;
  }
  /**
   * One order of a match. The word is `holder`, `challenger` or `toss`, or a choice as the judge gives it. A side with no
   * gap in `gaps` gets one on R1 only where the form demands it.
   */
  judge(lane, word, gaps = {}) {
    const holder = this.task(lane, 'panelist').root.arrangement === 'build-first' ? 'A' : 'B';
    const letters = { holder, challenger: holder === 'A' ? 'B' : 'A' };
    const choice = word === 'toss' ? 'toss_up' : letters[word] ? `clearly_${letters[word]}` : word;
    const listed = Object.entries(letters).flatMap(([name, side]) =>
      (gaps[name] ?? (choice === `clearly_${side}` ? [] : ['R1'])).map((item) => ({
        side,
        item,
        path: 'document.md',
        line: 2,
        problem: `The ${name} is weak on ${item}.`,
      })),
    );
    return this.submit(lane, 'panelist', {
      reasoning: 'On balance.',
      gaps: listed,
      choice,
      recognised: null,
    });
  }
  play(first, second = first, gaps = {}) {
    const lane = this.match;
    return this.judge(lane, first, gaps).judge(lane, second, gaps);
  }
  /** Draft 2 wins the knockout, and the scout votes so. */
  toAspects(...scout) {
    return this.drafts()
      .play('challenger')
      .play('holder')
      .vote(...scout);
  }
  critique(lane, names = [], problem = 'It falls short.') {
    const defects = names.map((name) => {
      const [item, severity = 'blocking'] = name.split(' ');
      return { item, path: `docs/${item}.md`, line: 2, problem, severity };
    });
    return this.submit(lane, 'critic', { defects });
  }
  /** Takes the aspects through clean rounds, and their merge through integration. */
  toMatch() {
    this.finishAspects();
    if (this.due.some((step) => step.endsWith('integrator'))) this.integrate();
    return this.due.some((step) => /^integration.*critic/.test(step)) ? this.critique('integration') : this;
  }
  /** Two clear votes, and a judge who prefers the build to its padded copy. */
  winPanel() {
    return this.vote('clear', 'clear', 'clear').vote('clear', 'clear', 'clear').play('holder');
  }
  get best() {
    return this.rules.bestBuild()?.description;
  }
  rows(title) {
    return this.board.account.find((chapter) => title.test(chapter.title)).table.rows;
  }
}
