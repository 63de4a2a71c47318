import { Arena } from '../test/modes/loop/arena';
import { Table } from '../test/modes/loop/table';
import { random } from '../test/support/random';

/** How often judges who cannot tell good from bad would give a run its win, by the loop's own rules. */

/** The user answers every decision with "keep going" until this many panels have been held, and then finishes. */
const patience = 10;
const choices = ['clearly_A', 'A', 'toss_up', 'B', 'clearly_B'];

export async function falseWins() {
  const next = random(1);
  const pick = (list) => list[Math.floor(next() * list.length)];
  /** Each gets the lengths of A and B. Only a rate that is small and not zero needs many runs. */
  const judges = [
    ['Always A', 100, () => 'clearly_A'],
    ['Always B', 100, () => 'clearly_B'],
    ['The longer side', 200, (a, b) => (a > b ? 'clearly_A' : 'clearly_B')],
    ['Any choice at random', 500, () => pick(choices)],
    ['A coin, and always "clearly"', 2000, () => pick(['clearly_A', 'clearly_B'])],
  ];
  const rate = (Strategy, runs, judge) => {
    const wins = Array.from({ length: runs }, () => isWon(Strategy, judge, next)).filter(Boolean).length;
    return `${((100 * wins) / runs).toFixed(2)}%`;
  };
  return {
    title: `Runs that are won falsely, with three slices and up to ${patience} panels`,
    head: ['Judge', 'Runs', 'Classic', 'Contest'],
    rows: judges.map(([name, runs, judge]) => [
      name,
      runs,
      rate(Table, runs, judge),
      rate(Arena, runs, judge),
    ]),
  };
}

/** Builders and critics give no trouble. In half of the runs the builds are longer than the reference. */
function isWon(Strategy, judge, next) {
  const table = new Strategy({ method: '- **all** (R1, R2, R3)', twin: false });
  const reference = next() < 0.5 ? 0 : Infinity;
  const judged = new Set();
  /** A form is slow to build, so all votes that are due are cast at once, and none is checked against its form. */
  const vote = (step) => {
    const { digest, arrangement } = step.task().root;
    const { commit, rival } = table.pairs.get(digest);
    const own = table.sizeOf(commit);
    const other = rival === 'padded' ? 2 * own : rival ? table.sizeOf(rival.commit) : reference;
    const choice = arrangement === 'build-first' ? judge(own, other) : judge(other, own);
    const item = rival ? 'R1' : `R${step.lane.at(-1)}`;
    const gaps = ['A', 'B'].map((side) => ({ side, item, path: '', line: null, problem: 'Thin.' }));
    step.conclude({ answer: { reasoning: 'Because.', gaps, choice, recognised: null } });
    if (!rival) judged.add(digest);
  };

  for (let answers = 0; !table.rules.ended();) {
    table.coins = table.coins.map(() => next() < 0.5);
    const [decision] = table.rules.decisions();
    const due = decision ? [] : table.steps;
    if (decision) {
      const choice = judged.size < patience && ++answers <= patience ? 'keep-going' : 'finish';
      table.conclude(() => table.rules.answer({ decision: decision.id, choice, note: null }));
    } else if (due[0].role === 'panelist') table.conclude(() => due.forEach(vote));
    else if (due[0].role === 'critic') table.conclude(() => due[0].conclude({ answer: { defects: [] } }));
    else if (due[0].lane.startsWith('draft-')) table.draft(due[0].lane);
    else table.build(due[0].lane, { claims: ['R1', 'R2', 'R3'] });
  }
  return table.board.outcome === 'met';
}
