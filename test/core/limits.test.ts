import assert from 'node:assert/strict';
import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { readPlan } from '../../src/core/plan/read';
import { blocksOf } from '../../src/core/text/markdown';
import { maskWords } from '../../src/core/text/mask';
import { modes } from '../../src/registry';
import { planText } from '../support/scripts';

/** The editor checks a plan with `readPlan` at each keystroke, so that is where the limits must hold. */
const problemOf = (text) => readPlan(text, modes).problems?.[0].message;
const withKeys = (keys) => planText().replace('mode: loop\n', `mode: loop\n${keys}\n`);
const withTask = (task) => planText().replace('## Task\n', () => `## Task\n\n${task}\n`);
const lines = (amount, line) => Array.from({ length: amount }, (_, index) => line(index)).join('\n');

describe('a plan past a limit', () => {
  const aliases = lines(12, (n) => `a${n}: &a${n} [${Array(9).fill(n ? `*a${n - 1}` : 'x')}]`);
  const refused = {
    'a megabyte': [withTask('word '.repeat(200_000)), /over 500 KB/],
    'a hundred thousand lines': [withTask('- a\n'.repeat(100_000)), /more than 20000 lines/],
    'deep lists': [withTask(`${'- '.repeat(20_000)}a`), /nested more than 32 deep/],
    'deep indents': [withTask(lines(100, (n) => `${'  '.repeat(n)}- a`)), /nested more than 32 deep/],
    'deep quotes': [withTask(`${'>'.repeat(20_000)} a`), /nested more than 32 deep/],
    'deep brackets in its keys': [withKeys(`mask: ${'['.repeat(20_000)}`), /nested more than 32 deep/],
    'deep lists in its keys': [withKeys(`mask:\n  ${'- '.repeat(20_000)}a`), /nested more than 32 deep/],
    'thousands of keys': [withKeys(lines(15_000, (n) => `k${n}: 1`)), /too many keys/],
    'aliases that multiply': [withKeys(aliases), /aliases .* repeat too much/],
    'aliases of a long value': [
      withKeys(`a: &a ${'x'.repeat(200_000)}\nb: [${Array(50).fill('*a')}]`),
      /aliases/,
    ],
    'an alias of itself': [withKeys('mask: &a [*a]'), /aliases .* refer to themselves/],
    'a very long masked word': [withKeys(`mask: a${' '.repeat(400_000)}b`), /up to 200 characters each/],
  };
  for (const [name, [text, message]] of Object.entries(refused))
    it(`is refused for ${name}`, () => assert.match(problemOf(text), message));

  it('is not one whose masked words fill their room', () => {
    const words = Array.from({ length: 25 }, (_, n) => `${n}${'abcdefghi '.repeat(20)}`.slice(0, 200));
    assert.equal(problemOf(withKeys(`mask: [${words}]`)), undefined);
    assert.equal(maskWords(`See ${words[3]}.`, words), 'See [NAME].');
  });

  it('is not one that only looks deep', () => {
    const tasks = [
      `${'*a '.repeat(20_000)}b${' a*'.repeat(20_000)}`,
      `${'!['.repeat(20_000)}a${'](b)'.repeat(20_000)}`,
      `\`\`\`\n${'>'.repeat(300)}\n\`\`\``,
      '- '.repeat(200),
      lines(32, (n) => `${'  '.repeat(n)}- a`),
    ];
    for (const task of tasks) assert.equal(problemOf(withTask(task)), undefined);
  });
});

describe('Markdown that is parsed a stretch at a time', () => {
  const outline = (nodes) =>
    nodes.flatMap(({ type, position: { start, end }, children = [] }) => [
      ...(type === 'list' ? [] : [`${type} ${start.line}:${start.column} ${start.offset} to ${end.line}`]),
      ...(type === 'paragraph' || type === 'heading' ? [] : outline(children)),
    ]);

  it('has the blocks that it has when it is parsed whole', () => {
    const long = fc.constantFrom(1, 3, 497, 498, 499, 500, 1100);
    const block = fc.oneof(
      fc.constantFrom(
        '# Title',
        'Title\n=====',
        'One *two*\nthree',
        '> a\nb',
        '1. a\n   - b\n\n     c\n2. d',
      ),
      long.map((amount) => `\`\`\`\n${'# code\n'.repeat(amount)}\`\`\``),
      long.map((amount) => `<!--\n${'- note\n'.repeat(amount)}-->`),
      long.map((amount) => `${'| a | b |\n'.repeat(amount)}| c | d |`),
      long.map((amount) => `${'* entry\n'.repeat(amount)}* last`),
    );
    fc.assert(
      fc.property(fc.array(block, { minLength: 4, maxLength: 6 }), (blocks) => {
        const text = blocks.join('\n\n');
        assert.deepEqual(outline([...blocksOf(text)]), outline(fromMarkdown(text).children));
      }),
      { numRuns: 12, seed: 1 },
    );
  });
});
