import { looks, assess } from '../../src/core/measures/statistics';

/** A plan whose only item is measured. `measure` is the text between the braces of its definition. */
export function measuredPlan(
  measure,
  { keys = '', aspects = '- **speed** (R1): Make it cheap.', more = '' } = {},
) {
  return `---
gauntlet: 1
mode: loop
deliverable: [cost.txt]
rounds: unbounded
measures:
  cost: { ${measure} }
${keys}
---

# Cheaper

## Task

Make it cheaper.

## Build Method

${aspects}

## Rubric

### Cost

- **R1** It costs less. (measure: cost)
${more}`;
}

/** Ways in which a machine can disturb a timing. Each gives the function that draws a time. */
export const noises = {
  'even noise': (next) => () => 100 + 10 * next(),
  'a long tail': (next) => () => 100 + 1 / (next() + 0.001),
  'a load that comes and goes': (next) => {
    let load = 1;
    return () => (100 + next()) * (load = next() < 0.1 ? 1 + 3 * next() : load);
  },
  'whole milliseconds': (next) => () => 5 + Math.round(next()),
};

/** Whether a build that takes `ratio` times as long as its rival is found to beat it, in a run that measures `merges` builds. */
export function winsWithin(merges, ratio, draw, next) {
  const measure = { better: 'lower', bar: 'rival', by: 0 };
  for (let attempt = 1; attempt <= merges; attempt++) {
    const samples = [];
    for (const look of looks) {
      while (samples.length < look) {
        const times = [draw(), draw()];
        const [own, other] = next() < 0.5 ? times : times.reverse();
        samples.push({ own: own * ratio, other });
      }
      const { verdict } = assess(measure, samples, attempt);
      if (verdict === 'met') return true;
      if (verdict === 'missed') break;
    }
  }
  return false;
}
