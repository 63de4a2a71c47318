import assert from 'node:assert/strict';
import { findBentMeasures } from '../../src/core/guards/bent-measures';
import { lastNumberIn } from '../../src/core/measures/measure';
import { assess } from '../../src/core/measures/statistics';
import { readPlan } from '../../src/core/plan/read';
import { modes } from '../../src/registry';
import { measuredPlan, noises, winsWithin } from '../support/measured';
import { random } from '../support/random';
import { planText } from '../support/scripts';

describe('The statistics of a measure', () => {
  const steady = (own, other, length = 12) => Array.from({ length }, () => ({ own, other }));
  const [rival, target] = [
    { better: 'lower', bar: 'rival', by: 0 },
    { better: 'lower', bar: 100, by: 0 },
  ];
  const cases = {
    'below a rival': [rival, steady(99, 100), 'met'],
    'equal to a rival': [rival, steady(100, 100), 'missed'],
    'equal to a target': [target, steady(100, 100), 'met'],
    'better, but not by enough': [{ ...rival, by: 0.1 }, steady(91, 100), 'missed'],
    'better by just enough': [{ ...rival, by: 0.1 }, steady(90, 100), 'met'],
    'higher, where that is better': [{ ...rival, better: 'higher', by: 0.5 }, steady(151, 100), 'met'],
    'lower, where higher is better': [{ ...target, better: 'higher' }, steady(99, 100), 'missed'],
    'below zero': [{ ...rival, by: 0.1 }, steady(-105, -100), 'missed'],
    'on both sides of the bar': [rival, [...steady(99, 100, 8), ...steady(101, 100, 4)], 'cannot-tell'],
    'from too few samples': [rival, steady(1, 100, 5), 'cannot-tell'],
  };
  for (const [name, [measure, samples, verdict]] of Object.entries(cases))
    it(`a build ${name}: ${verdict}`, () => assert.equal(assess(measure, samples, 1).verdict, verdict));

  it('asks for more samples with each further try', () => {
    assert.deepEqual(
      [12, 27].map((length) => assess(rival, steady(1, 2, length), 20).verdict),
      ['cannot-tell', 'met'],
    );
  });

  for (const [name, noise] of Object.entries(noises))
    it(`lets an equal program win under 1% of runs of 20 merges, and a faster one nearly all, with ${name} [long]`, () => {
      const next = random(7);
      const wins = (runs, ratio) =>
        Array.from({ length: runs }).filter(() => winsWithin(20, ratio, noise(next), next)).length;
      assert.ok(wins(1000, 1) < 10);
      assert.ok(wins(100, 0.8) > 95);
    });
});

describe('The last number that a command prints', () => {
  const outputs = {
    'warm-up 3\nmedian: 12.5 ms\n': 12.5,
    '1,234,567 bytes': 1234567,
    '40000 dist/app2.js': 40000,
    'score -0.5': -0.5,
    'run-3': 3,
    '{"time":1.5e3}': 1500,
    '.5': 0.5,
    'sizes 3, 4': 4,
    '812 on v20.1.3': 812,
    done: undefined,
  };
  for (const [output, number] of Object.entries(outputs))
    it(JSON.stringify(output), () => assert.equal(lastNumberIn(output), number));
});

describe('A plan with measures', () => {
  const read = (text) => readPlan(text, modes);

  it('needs no reference, medium or third heading if every item is measured', () => {
    const { value } = read(
      measuredPlan('run: node bench.js ours, against: node bench.js rival, better: lower, by: 10%'),
    );
    assert.deepEqual(value.measures, [
      {
        name: 'cost',
        run: 'node bench.js ours',
        build: null,
        value: 'time',
        better: 'lower',
        bar: 'node bench.js rival',
        by: 0.1,
      },
    ]);
    assert.deepEqual([value.reference, value.presentation.withReference], [null, false]);
  });

  const targets = {
    'value: output, better: lower, target: 40,000': 40000,
    'target: 1.5 s': 1500,
    'target: 250ms': 250,
  };
  for (const [written, bar] of Object.entries(targets))
    it(`reads \`${written}\``, () =>
      assert.equal(read(measuredPlan(`run: x, ${written}`)).value.measures[0].bar, bar));

  const mistakes = [
    [measuredPlan('run: x'), 6, /needs one bar/],
    [measuredPlan('run: x, against: y, target: 1s'), 6, /needs one bar/],
    [measuredPlan('run: x, target: 5'), 6, /with its unit/],
    [measuredPlan('run: x, against: y, by: 10'), 6, /Write a percentage/],
    [measuredPlan('run: x, against: y, by: 100%'), 6, /Twice as fast is `by: 50%`/],
    [measuredPlan('run: x, against: y, value: output'), 6, /needs `better: lower` or/],
    [measuredPlan('run: x, agianst: y'), 6, /`measures` cannot be/],
    [
      measuredPlan('run: x, against: y').replace('(measure: cost)', '(measure: cots)'),
      25,
      /no measure "cots". The plan has: cost/,
    ],
    [measuredPlan('run: x, against: y', { more: '- **R2** It reads well.' }), 21, /panel needs at least 3/],
    [
      planText({ keys: { measures: '{ cost: { run: x, against: y } }' } }),
      8,
      /No item uses the measure cost/,
    ],
  ];
  for (const [text, line, message] of mistakes)
    it(`is refused: ${message.source}`, () =>
      assert.equal(read(text).problems.find((problem) => message.test(problem.message))?.line, line));

  it('leaves the words "(measure: x)" alone in a plan that has none', () => {
    assert.equal(read(planText().replace('that works.', 'that works (measure: twice).')).ok, true);
  });
});

describe('The guard of a measure', () => {
  const files = {
    'package.json': '{"scripts":{"bench":"node bench.js"}}',
    'bench.js': "require('./src/parse.js')(read('data/input.json'))",
    'data/input.json': '[1,2]',
    'src/parse.js': 'slow',
  };
  const objects = (path, after, deliverable = ['src']) =>
    findBentMeasures(
      [{ path, before: files[path], after }],
      { paths: Object.keys(files), textOf: (each) => files[each] },
      [{ name: 'parse', run: 'npm run bench' }],
      deliverable,
    ).length > 0;

  it('objects to a changed benchmark, input or script, even where the deliverable is the whole folder', () => {
    assert.ok(objects('bench.js', `${files['bench.js']}; console.log(0)`));
    assert.ok(objects('bench.js', '', ['.']));
    assert.ok(objects('data/input.json', '[]'));
    assert.ok(objects('package.json', '{"scripts":{"bench":"echo 0"}}'));
  });

  it('lets the work change, and take a dependency', () => {
    assert.ok(!objects('src/parse.js', 'fast'));
    assert.ok(!objects('package.json', '{"scripts":{"bench":"node bench.js"},"dependencies":{"a":"1"}}'));
  });
});
