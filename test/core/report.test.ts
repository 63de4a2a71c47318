import assert from 'node:assert/strict';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { followLine } from '../../src/core/text/follow-line';
import { escapeMarkdown } from '../../src/core/view/report';

describe('the Markdown report', () => {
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
