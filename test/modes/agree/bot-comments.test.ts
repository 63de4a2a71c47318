import assert from 'node:assert/strict';
import { isAbout, scoreIn, titleOf } from '../../../src/modes/agree/rules/bot-comments';

const [pushed, older] = ['a1'.repeat(20), 'b2'.repeat(20)];
const badge =
  '<a href="https://example.com/again?id=5"><picture><img alt="P1" src="https://example.com/p1.svg?v=9"></picture></a>';
const footer = (commit, subject = 'Page the list') =>
  `<sub>Reviews (2): Last reviewed commit: ["${subject}"](${commit && `https://example.com/o/r/commit/${commit}`}) | [Again](https://example.com/again)</sub>`;
const summary = (score, end) =>
  `<!-- greptile_summary -->\n<h2>${badge}Confidence Score: ${score}/5</h2>\n\nIt looks safe.\n\n${end}`;
const comment = (body, more) => ({ version: '1', body, commit: null, path: null, line: null, ...more });

describe("a review bot's score for the pushed commit", () => {
  const cases = {
    'a summary that names it': [summary(4, footer(pushed)), [4]],
    'a summary that names it by a short hash': [
      summary(4, `<sub>Last reviewed commit: ${pushed.slice(0, 7)}</sub>`),
      [4],
    ],
    'a description that names it': [summary(5, footer(pushed)), [5], { isDescription: true }],
    'a review of it, with no footer': ['**Confidence score: 3/5**', [3], { commit: pushed }],
    'a summary beside a subject with a score': [summary(2, footer(pushed, 'Raise the score to 5/5')), [2]],
    'a summary that quotes another': [
      summary(2, `\`\`\`\n${summary(5, footer(older))}\n\`\`\`\n${footer(pushed)}`),
      [2],
    ],
    'an edited summary of an older commit': [summary(5, footer(older)), []],
    'a summary whose subject names it': [summary(5, footer(older, `Undo (/commit/${pushed})`)), []],
    'a summary whose link is empty': [summary(5, footer('')), []],
    'a description that names no commit': [summary(5, ''), [], { isDescription: true }],
    'two scores': [summary(5, `Risk score: 2/5\n${footer(pushed)}`), []],
    'a score out of ten': [`Score: 5/10\n${footer(pushed)}`, []],
  };
  for (const [name, [body, expected, more]] of Object.entries(cases))
    it(`is ${expected[0] ?? 'none'} in ${name}`, () => {
      const said = comment(body, more);
      assert.deepEqual(isAbout(said, pushed) ? scoreIn(said) : [], expected);
    });
});

describe("a review bot's finding", () => {
  it('has its own words as its title, and not its badge', () => {
    const bodies = [
      `${badge} **The last page is empty.** With 40 items…\n\nMore.`,
      `${badge} A List<Item> is lost.`,
      '**logic:** Off by one',
    ];
    assert.deepEqual(
      bodies.map((body) => titleOf(comment(body))),
      ['The last page is empty.', 'A List<Item> is lost.', '**logic:** Off by one'],
    );
  });
});
