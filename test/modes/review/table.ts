import { finding, planOf, reviewOf } from '../../support/modes';
import { Paper } from '../paper';

export const checks = { test: 'npm test' };
export const important = (more) => finding({ severity: 'important', ...more });
export const another = (number, more) =>
  finding({ line: 1, trigger: `input number ${number}0${number}`, ...more });

export class Table extends Paper {
  constructor(keys = {}, { files = { 'src/pager.js': 10 }, body, range, start, ...options } = {}) {
    const listed = Object.entries(files).map(([path, lines]) => ({ path, lines, withheld: false }));
    const whole = {
      branch: 'paging',
      baseName: 'main',
      base: 'base',
      files: listed,
      messages: ['Add paging'],
      pullRequest: null,
      ...range,
    };
    super(planOf('review', keys, body), { ...options, start: { range: whole, ...start } });
  }

  get ending() {
    return this.board.ending;
  }
  get headline() {
    return this.board.headline;
  }
  /** Each finding as "severity standing". */
  get standings() {
    const all = this.board.lanes.flatMap(({ items }) => items).filter((item) => item.finding);
    return Object.fromEntries(all.map(({ id, detail, finding: { word } }) => [id, `${detail} ${word}`]));
  }
  /** The critic who gives the verdict has these findings, and the others have those in `others`, by lane. */
  review(findings = [], { others = {}, ...more } = {}) {
    const criteria = this.lane('bar').items.map(({ id }) => id);
    for (const { lane } of this.rules.due().filter(({ role }) => role === 'critic')) {
      const judges = this.task(lane, 'critic').form.name === 'submit_review';
      this.submit(
        lane,
        'critic',
        judges ? reviewOf(criteria, findings, more) : { summary: 'Read.', findings: others[lane] ?? [] },
      );
    }
    return this;
  }
  /** By id: `proven`, `untested`, `unreproduced`, or what its test does before and after. The default is `proven`. */
  fix(outcomes = {}, changed = ['src/pager.js']) {
    const ids = this.task('fix', 'fixer').request.match(/(?<=^- )F\d+-\d+/gm);
    const fixes = ids.map((id) => {
      const outcome = outcomes[id] ?? 'proven';
      const results = Array.isArray(outcome) ? [...outcome] : ['fail', 'pass'];
      this.statuses[id] = () => results.shift();
      const test = ['untested', 'unreproduced'].includes(outcome)
        ? null
        : { paths: ['test/new.js'], command: 'node test/new.js' };
      return {
        finding: id,
        outcome: outcome === 'unreproduced' ? outcome : 'fixed',
        explanation: 'What the fixer thought.',
        test,
      };
    });
    return this.submit('fix', 'fixer', { subject: 'Fix it', summary: 'Done.', fixes }, [
      ...changed,
      'test/new.js',
    ]);
  }
  challenge(outcomes) {
    const answers = Object.entries(outcomes).map(([id, outcome]) => ({
      finding: id,
      outcome,
      reason: 'A guard stops it.',
      path: 'src/pager.js',
      line: 1,
    }));
    return this.submit('challenge', 'challenger', { answers });
  }
  get ourSide() {
    return this.task('visual', 'scorer').root.arrangement === 'build-first' ? 'A' : 'B';
  }
  score(ours, theirs) {
    const [own, other] = this.ourSide === 'A' ? 'AB' : 'BA';
    const scores = ours.map((value, index) => ({
      criterion: `V${index + 1}`,
      evidence: 'Seen.',
      [own]: value,
      [other]: theirs[index],
    }));
    const gaps = [own, other].map((side) => ({
      side,
      criterion: 'V1',
      path: 'document.md',
      problem: side === own ? 'Ours is cramped.' : 'Theirs is.',
    }));
    return this.submit('visual', 'scorer', { scores, gaps });
  }
}
