import { Table } from '../test/modes/loop/table';
import { random } from '../test/support/random';

/** How often judges who cannot tell good from bad would give a win, by the loop's own rules. */

const panels = 1000;
const choices = ['clearly_A', 'A', 'toss_up', 'B', 'clearly_B'];

export function falseWins() {
  const next = random(1);
  const judges = {
    'Always A': () => 'clearly_A',
    'Always B': () => 'clearly_B',
    Random: () => choices[Math.floor(next() * choices.length)],
    'Longer wins': (buildIsLonger) => (buildIsLonger ? 'clear' : 'rout'),
  };
  const rows = Object.entries(judges).map(([name, judge]) => {
    let [once, confirmed] = [0, 0];
    for (let panel = 0; panel < panels; panel++) {
      const table = new Table({ method: '- **all** (R1, R2, R3)' });
      table.coins = table.coins.map(() => next() < 0.5);
      const buildIsLonger = next() < 0.5;
      const vote = () => table.vote(...table.coins.map(() => judge(buildIsLonger)));
      table.finishAspects();
      if (!vote().due.includes('panel-1/2/panelist')) continue;
      once += 1;
      confirmed += Number(vote().board.outcome === 'met');
    }
    return [name, ...[once, confirmed].map((wins) => `${((100 * wins) / panels).toFixed(2)}%`)];
  });
  return {
    title: `False wins in ${panels} panels of three slices`,
    head: ['Judge', 'One vote', 'With the swapped vote'],
    rows,
  };
}
