import assert from 'node:assert/strict';
import { valueOrThrow } from '../../src/core/plan/problems';
import { readPlan } from '../../src/core/plan/read';
import { joinList, splitList } from '../../src/core/text/format';
import { statementsIn } from '../../src/modes/shared/plan';
import { modes } from '../../src/registry';
import { planOf } from '../support/modes';
import { planText } from '../support/scripts';

const read = (text, exists) => valueOrThrow(readPlan(text, modes, {}, exists), 'plan');
const three = ['It pages', 'It sorts', 'It is fast'];

describe('criteria that someone typed on separate lines', () => {
  const markers = [
    ['', '', ''],
    ['- ', '- ', '- '],
    ['-', '-', '-'],
    ['', '- ', '- '],
    ['- ', '', ''],
    ['1. ', '2) ', '3: '],
    ['1.', '2.', '3.'],
    ['(1) ', '(2) ', '(3) '],
    ['1 - ', '2 - ', '3 - '],
    ['#1 ', '#2 ', '#3 '],
    ['a) ', 'b. ', '(c) '],
    ['i. ', 'ii. ', 'iii. '],
    ['• ', '– ', '◦\t'],
    ['- [ ] ', '[x] ', '* [X] '],
    ['  ', '  ', '  '],
    ['- ', '  - ', '+ '],
  ];
  for (const marks of markers) {
    it(`are one each after ${JSON.stringify(marks)}`, () => {
      for (const lineEnd of ['\n', '\r\n', '\n\n'])
        assert.deepEqual(statementsIn(three.map((text, index) => marks[index] + text).join(lineEnd)), three);
    });
  }

  it('keep what only looks like a marker', () => {
    const lines = [
      '-1 is refused',
      '--force works',
      '1.5 seconds is the limit',
      '*.md files are read',
      '404 pages link home',
      '10:30 is shown',
      '404: shows a page',
      'It prints the prompt Name:',
      '# of items is shown',
    ];
    assert.deepEqual(statementsIn(lines.join('\n')), lines);
  });

  it('have no heading or lead-in among them, and may be wrapped with an indent', () => {
    assert.deepEqual(
      statementsIn('# Bar\nIt must hold that:\n- It\n  pages\n- It sorts\n\nIt is fast'),
      three,
    );
  });

  it('are one each in a plan file too', () => {
    for (const written of [
      '• It pages\n• It sorts\n• It is fast',
      'C1 It pages\nC2 It sorts\nC3 It is\nfast',
      'It pages.\nIt sorts.\nIt is fast.',
    ]) {
      const { criteria } = read(planOf('review', {}, `## Criteria\n\n${written}\n`)).plan;
      assert.deepEqual(
        criteria.map(({ text }) => text.replace('.', '')),
        three,
      );
    }
  });
});

describe('a list with commas and no brackets', () => {
  it('is a list', () => {
    const keys = {
      deliverable: 'docs/a.md, docs/{b,c}.md',
      mask: 'Acme, Zebra',
      carry: 'a,b',
      hosts: 'a.test, b.test',
    };
    const { deliverable, presentation, keys: all } = read(planText({ keys }));
    assert.deepEqual(
      [deliverable, presentation.mask, all.carry, all.hosts],
      [
        ['docs/a.md', 'docs/{b,c}.md'],
        ['Acme', 'Zebra'],
        ['a', 'b'],
        ['a.test', 'b.test'],
      ],
    );
    assert.deepEqual(read(planOf('review', { forbid: 'a, b' })).plan.forbid, ['a', 'b']);
    const { shots } = read(
      planOf('review', { reference: 'a.png', routes: '/find?tags=a,b, /c' }),
    ).presentation;
    assert.deepEqual(
      shots.map(({ route }) => route),
      ['/find?tags=a,b', '/c'],
    );
    assert.deepEqual(read(planOf('polish', { scope: 'a, b' })).plan.scope, ['a', 'b']);
    assert.deepEqual(read(planOf('self', { deliverable: 'a, b' })).deliverable, ['a', 'b']);
  });

  it('is one path if a file has that very name', () => {
    const text = planText({ keys: { deliverable: 'Doe, Jane.md' } });
    assert.deepEqual(read(text, (path) => path === 'Doe, Jane.md').deliverable, ['Doe, Jane.md']);
    assert.deepEqual(splitList(joinList(['Doe, Jane.md', 'a.{b,c}'])), ['Doe, Jane.md', 'a.{b,c}']);
  });
});
