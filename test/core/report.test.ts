import assert from 'node:assert/strict';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { followLine } from '../../src/core/text/follow-line';
import { escapeMarkdown } from '../../src/core/view/report';
import { project } from '../support/project';
import { defect, prefersReference, submitCritique } from '../support/scripts';

describe('the Markdown report', () => {
  it('has the outcome, the grid, the verdicts with their reasons, and the cost', async () => {
    const names = { 'guide/1/critic': 'R1', 'guide/2/critic': 'R2' };
    const script = {
      critic: ({ step }) => names[step] && submitCritique(defect(names[step], 'docs/guide.md')),
      panelist: (request) => request.step === 'panel-3/1/panelist' && prefersReference(request),
    };
    const { run, cli } = await project({ script });
    await run();
    const { code, stdout } = await cli('report');
    assert.equal(code, 0);
    assert.match(stdout, /^# User guide\n\n\*\*WON\.\*\* A blind panel/);
    assert.match(
      stdout,
      /\| R2 Every option.* \| closed \| regressed \| closed \| closed \|\n\| Defects \| 1 \| 1 \| 0 \|/,
    );
    assert.match(
      stdout,
      /\*\*Vote 1: prefers the reference\.\*\* \(The build was side [AB]\.\) Scripted reasoning\.\n\n- R3 at docs\/guide\.md:1/,
    );
    assert.match(stdout, /\| panelist \| 9 \| \\\$0\.\d\d \|/);
  });

  for (const text of [
    '<img src=x onerror=y>',
    '[a](command:x) ![b](http://c)',
    '# h `c` *e* &amp; a\\',
    '- x',
    '1. x',
    '> q',
    '===',
  ]) {
    it(`keeps ${text} as text`, () => {
      const [{ type, children }] = fromMarkdown(escapeMarkdown(text)).children;
      assert.deepEqual([type, children.map(({ value }) => value)], ['paragraph', [text]]);
    });
  }
});

describe('following a line into a later version', () => {
  const cases = [
    ['a b c', 'a b c', 2, 2],
    ['a b c', 'x y a b c', 2, 4],
    ['a b c', 'c', 3, 1],
    ['a b c', 'x a B c', 2, 3],
    ['a b c', 'a', 3, 1],
    ['a', '', 1, 1],
  ];
  for (const [before, after, line, expected] of cases) {
    it(`line ${line} of "${before}" is line ${expected} of "${after}"`, () => {
      assert.equal(followLine(before.replaceAll(' ', '\n'), after.replaceAll(' ', '\n'), line), expected);
    });
  }
});
