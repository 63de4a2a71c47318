import { Arena } from '../test/modes/loop/arena';
import { Table } from '../test/modes/loop/table';
import { random } from '../test/support/random';

/** How often judges who cannot tell good from bad would give a run its win, by the loop's own rules. */

/** The user answers every decision with "keep going" until this many panels have been held, and then finishes. */
const patience = 10;
const choices = ['clearly_A', 'A', 'toss_up', 'B', 'clearly_B'];

export function falseWins() {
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
  let answers = 0;
  while (!table.rules.ended()) {
    table.coins = table.coins.map(() => next() < 0.5);
    const [step] = table.rules.due();
    const [decision] = table.rules.decisions();
    if (decision) {
      const choice = judged.size < patience && ++answers <= patience ? 'keep-going' : 'finish';
      table.conclude(() => table.rules.answer({ decision: decision.id, choice, note: null }));
    } else if (step.role === 'builder') {
      if (step.lane.startsWith('draft-')) table.draft(step.lane);
      else table.build(step.lane, { claims: ['R1', 'R2', 'R3'] });
    } else if (step.role === 'critic') {
      table.critique(step.lane);
    } else {
      const { digest, arrangement } = step.task().root;
      const { commit, rival } = table.pairs.get(digest);
      const own = table.sizeOf(commit);
      const other = rival === 'padded' ? 2 * own : rival ? table.sizeOf(rival.commit) : reference;
      const choice = arrangement === 'build-first' ? judge(own, other) : judge(other, own);
      if (step.lane.startsWith('match-')) table.judge(step.lane, choice);
      else table.cast(Number(step.lane.at(-1)), choice);
      if (step.lane === 'panel-1') judged.add(digest);
    }
  }
  return table.board.outcome === 'met';
}
