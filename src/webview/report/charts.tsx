import { formatSpending } from '../../core/run/cost';
import { count } from '../../core/text/format';
import type { Board } from '../../core/view/board';

const barHeight = 36;

export function DefectsByRound({ board }: { board: Board }) {
  const counted = board.lanes.filter(
    ({ kind, items }) => kind === 'merge' || (kind === 'work' && items.length > 0),
  );
  if (counted.length === 0) return null;
  const lanes = counted.filter(({ history }) => history.length > 0);
  const most = Math.max(1, ...lanes.flatMap(({ history }) => history.map(({ defects }) => defects.length)));
  return (
    <section>
      <h2>Defects by round</h2>
      {lanes.length === 0 && <p class="quiet">No round has ended yet.</p>}
      {lanes.map(({ id, title, history }) => (
        <div key={id} class="chart-row">
          <span>{title}</span>
          <div
            class="bars"
            role="img"
            aria-label={history.map(({ number, verdict }) => `round ${number}: ${verdict}`).join(', ')}
          >
            {history.map(({ number, verdict, passed, defects }) => (
              <div key={number} class="bar" title={`Round ${number}: ${verdict}`}>
                {defects.length}
                <div
                  class={passed ? 'passed' : 'failed'}
                  style={{ height: `${Math.max(2, (barHeight * defects.length) / most)}px` }}
                />
              </div>
            ))}
          </div>
        </div>
      ))}
    </section>
  );
}

/** Where dollars say nothing, because a price is unknown or nothing costs money, the bars count requests. */
export function CostByRole({ board: { cost } }: { board: Board }) {
  const roles = Object.entries(cost.byRole).map(([role, spent]) => ({
    role,
    amount: cost.usd ? (spent.usd ?? 0) : spent.requests,
    label: cost.usd ? formatSpending(spent) : count(spent.requests, 'request'),
  }));
  const most = Math.max(...roles.map(({ amount }) => amount));
  return (
    <section>
      <h2>Cost by role</h2>
      {roles.length === 0 && <p class="quiet">Nothing has been spent yet.</p>}
      {roles.map(({ role, amount, label }) => (
        <div key={role} class="chart-row cost">
          <span>{role}</span>
          <div class="track">
            <div style={{ width: `${(100 * amount) / most}%` }} />
          </div>
          <span class="amount">{label}</span>
        </div>
      ))}
    </section>
  );
}
