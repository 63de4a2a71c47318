import type { Chapter } from '../../core/view/board';
import { Place } from './place';

export function Account({ chapters }: { chapters: Chapter[] }) {
  return (
    <>
      {chapters.map(({ title, claims, table, chart }) => (
        <section key={title}>
          <h2>{title}</h2>
          {chart && <Lines {...chart} />}
          {table && <Table title={title} {...table} />}
          <ul class="claims">
            {claims.map(({ text, links }, index) => (
              <li key={index}>
                {text}
                {links.map((link, place) => (
                  <Place key={place} at={link} label={link.label} />
                ))}
              </li>
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}

function Table({ title, head, rows }: NonNullable<Chapter['table']> & { title: string }) {
  return (
    <div class="scroller" tabIndex={0} role="group" aria-label={title}>
      <table class="plain">
        <thead>
          <tr>
            {head.map((cell) => (
              <th key={cell} scope="col">
                {cell}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {row.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

const frame = { width: 460, height: 140, left: 28, right: 150, top: 10, bottom: 22 };

/** A line chart of scores by round. The table under it has the same figures, for screen readers. */
function Lines({ lines, target }: NonNullable<Chapter['chart']>) {
  const all = [target, ...lines.flatMap(({ values }) => values)];
  const [low, high] = [Math.min(...all) - 1, Math.max(...all)];
  const rounds = lines[0]?.values ?? [];
  const end = frame.width - frame.right;
  const x = (index: number) =>
    frame.left + 8 + ((end - frame.left - 8) * index) / Math.max(1, rounds.length - 1);
  const y = (value: number) =>
    frame.top + ((frame.height - frame.top - frame.bottom) * (high - value)) / (high - low);
  return (
    <svg class="lines" viewBox={`0 0 ${frame.width} ${frame.height}`} role="img" aria-label="Scores by round">
      <line class="target" x1={frame.left} x2={end} y1={y(target)} y2={y(target)} />
      {[...new Set([target, low + 1])].map((value) => (
        <text key={value} x={0} y={y(value) + 4}>
          {value}
        </text>
      ))}
      {rounds.map((_, index) => (
        <text key={index} x={x(index)} y={frame.height - 4} text-anchor="middle">
          {index + 1}
        </text>
      ))}
      {lines.map(({ name, values }, row) => (
        <g key={name} class={`series-${row}`}>
          <polyline points={values.map((value, index) => `${x(index)},${y(value)}`).join(' ')} />
          {values.map((value, index) => (
            <circle key={index} cx={x(index)} cy={y(value)} r={2.5} />
          ))}
          <polyline points={`${end + 14},${30 + 20 * row} ${end + 32},${30 + 20 * row}`} />
          <text x={end + 38} y={34 + 20 * row}>
            {name}
          </text>
        </g>
      ))}
    </svg>
  );
}
