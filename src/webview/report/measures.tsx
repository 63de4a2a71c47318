import { describeMeasure, describeMeasurement, formatValue } from '../../core/measures/measure';
import type { Board, MeasureHistory } from '../../core/view/board';
import { describeCurrentMeasurement } from '../../core/view/measure-history';

const maxRuns = 30;
const [rowHeight, plotWidth] = [22, 320];

export function Measures({ board: { measures = [] } }: { board: Board }) {
  return measures.map((history) => (
    <section key={history.name}>
      <h2>The measure {history.name}</h2>
      <p>
        {describeMeasure(history).replaceAll('`', '')} <strong>{describeCurrentMeasurement(history)}.</strong>
      </p>
      <Plot history={history} />
    </section>
  ));
}

/** A row for each measurement: a dot for its value, a line for its interval, and a dashed mark for its bar. */
function Plot({ history }: { history: MeasureHistory }) {
  const runs = history.runs.slice(-maxRuns);
  const all = runs.flatMap(({ interval }) => (interval ? [interval.low, interval.high, interval.bar] : []));
  const [min, max] = [Math.min(0, ...all), Math.max(0, ...all)];
  const x = (value: number) => 6 + ((plotWidth - 12) * (value - min)) / (max - min || 1);
  const middle = rowHeight / 2;
  return runs.length === 0 ? null : (
    <table class="measure">
      <thead>
        <tr>
          <th>On</th>
          <th>
            {formatValue(history, min)} to {formatValue(history, max)}, {history.better} is better
          </th>
          <th>Result</th>
        </tr>
      </thead>
      <tbody>
        {runs.map(({ on, verdict, interval }, index) => (
          <tr key={index} class={verdict}>
            <td>{on}</td>
            <td>
              {interval && (
                <svg width={plotWidth} height={rowHeight} aria-hidden="true">
                  <line class="target" x1={x(interval.bar)} x2={x(interval.bar)} y1={0} y2={rowHeight} />
                  <line x1={x(interval.low)} x2={x(interval.high)} y1={middle} y2={middle} />
                  <circle cx={x(interval.value)} cy={middle} r={3.5} />
                </svg>
              )}
            </td>
            <td>{describeMeasurement(history, { verdict, interval })}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
