import assert from 'node:assert/strict';
import fc from 'fast-check';
import { valueOrThrow } from '../../../src/core/plan/problems';
import { readPlan } from '../../../src/core/plan/read';
import { printLoopPlan } from '../../../src/modes/loop/plan/print';
import { modes } from '../../../src/registry';
import { decodeText } from '../../../src/storage/encoding';
import { longPlan } from '../../support/long-run';
import { planText } from '../../support/scripts';
import { refusals } from '../paper';

const planIn = (text) => valueOrThrow(readPlan(text, modes), 'plan').plan;
const clean = planText({ method: '- **guide** (R1, R2): The guide.\n- **faq** (R3; after guide): The FAQ.' });

describe('a loop plan', () => {
  it('is read with its slices, aspects and defaults', () => {
    const { title, task, cap, panel, shareReference, aspects, slices } = planIn(clean);
    assert.deepEqual(
      [title, task, cap, panel, shareReference],
      ['User guide', 'Rewrite the guide and the FAQ of the wombat tool.', null, 'blind', false],
    );
    assert.deepEqual(aspects[1], { id: 'faq', brief: 'The FAQ.', items: ['R3'], after: ['guide'] });
    assert.deepEqual(slices[1], {
      headings: ['Examples'],
      items: [{ id: 'R2', text: 'Every option is shown in an example with its output.' }],
    });
  });

  it('takes nested headings as slices', () => {
    const nested = clean
      .replace('### Examples', '### Use\n\n#### Examples')
      .replace('### Troubleshooting', '#### Troubleshooting');
    assert.deepEqual(
      planIn(nested).slices.map(({ headings }) => headings.join('/')),
      ['Getting started', 'Use/Examples', 'Use/Troubleshooting'],
    );
  });

  it("passes the user's own sections on as part of the task", () => {
    assert.match(
      planIn(`${clean}\n## Facts\n\nIt costs $5.\n`).task,
      /wombat tool\.\n\n### Facts\n\nIt costs \$5\.$/,
    );
  });

  const sameAsClean = {
    'a byte order mark': `\ufeff${clean}`,
    CRLF: clean.replaceAll('\n', '\r\n'),
    'UTF-16': decodeText(Buffer.from(`\ufeff${clean}`, 'utf16le')).text,
    'blank lines on top': `\n\n${clean}`,
    'no-break spaces': clean.replaceAll(' ', '\u00a0'),
    'star bullets': clean.replace(/^- /gm, '* '),
    'numbered bullets': clean.replace(/^- /gm, '1. '),
    'no bold': clean.replaceAll('**', ''),
    'colons after ids': clean.replace(/\*\*(R\d)\*\*/g, '**$1:**'),
    'other letter case': clean
      .replace('mode: loop', 'Mode: LOOP')
      .replace('unbounded', 'Unbounded')
      .replace('## Rubric', '## RUBRIC')
      .replace('(R3; after guide)', '(r3; After Guide)'),
    'a wrapped item': clean.replace('ends with', 'ends\n  with'),
    'a comment': clean.replace('### Examples', '### Examples\n\n<!-- keep short -->'),
    'no bar section': clean.replace(/## Bar to Hit\n\n.*\n/, ''),
  };
  for (const [name, text] of Object.entries(sameAsClean)) {
    it(`reads the same with ${name}`, () => assert.deepEqual(planIn(text), planIn(clean)));
  }

  it('can have 100 aspects and 1,000 items, and no more', () => {
    assert.equal(planIn(longPlan(100, 10)).aspects.length, 100);
    assert.match(refusals(longPlan(101, 1)), /^\d+: There are 101 aspects.*100\.$/);
    assert.match(refusals(longPlan(1, 1001)), /^\d+: There are 1001 items.*1000\.$/);
  });

  /** What to replace, with what, a passage on the line that must be named, and what the message must say. */
  const mistakes = [
    [
      'rounds: unbounded',
      'rounds: 0',
      'rounds:',
      /cannot be 0\. Write `rounds: unbounded`, or a whole number/,
    ],
    ['rounds: unbounded', 'rounds: -1', 'rounds:', /cannot be -1/],
    ['rounds: unbounded', 'rounds: 3x', 'rounds:', /cannot be "3x"/],
    ['rounds: unbounded', 'rounds: 2.5', 'rounds:', /cannot be 2\.5/],
    ['rounds: unbounded', 'rounds:', 'rounds:', /cannot be null/],
    ['rounds: unbounded\n', '', 'gauntlet:', /`rounds` is missing/],
    ['rounds: unbounded', 'rounds: 3\nbudget-usd: 5', 'budget-usd', /Did you mean `budget_usd`\?/],
    [
      'rounds: unbounded',
      'rounds: 3\nbase_url: http://x',
      'base_url',
      /not a key of this plan\. The keys are/,
    ],
    ['rounds: unbounded', 'rounds: 3\nrounds: 4', 'rounds: 4', /Write each key once/],
    ['rounds: unbounded', 'rounds: 3\nmask: *.md', 'mask:', /Quote a value that starts with `\*`/],
    ['rounds: unbounded', 'rounds: 3\nunattended: true', 'unattended', /needs a budget/],
    ['rounds: unbounded', 'rounds: 3\nbudget_usd: 0', 'budget_usd', /an amount of dollars above 0/],
    ['rounds: unbounded', 'rounds: unbounded\npanel: rubric', 'rounds:', /needs a cap/],
    ['gauntlet: 1', 'gauntlet: 2', 'gauntlet:', /Update Gauntlet/],
    ['mode: loop', 'mode: lop', 'mode:', /Write `mode: loop`/],
    ['medium: text', 'medium: song', 'medium:', /one of: text, code, page, image, program/],
    ['[docs/guide.md,', '[../guide.md,', 'deliverable:', /inside the folder/],
    ['---\ngauntlet', 'gauntlet', 'gauntlet:', /between two lines of `---`/],
    ['Rewrite the guide and the FAQ of the wombat tool.', '', '## Task', /The task is empty/],
    ['### Examples\n\n', '', '## Rubric', /has 2 slices, and the panel needs at least 3/],
    ['**R2** Every', '**R1** Every', 'Every option', /R1 is already used on line/],
    ['**R2** Every', 'Every', 'Every option', /needs an id and a text/],
    ['### Examples', '### Examples\n\nBe strict.', 'Be strict', /No agent would see this text/],
    ['(R1, R2)', '(R1)', '**R2**', /No aspect owns R2/],
    ['(R1, R2)', '(R1, R2, R9)', '**guide**', /has no item R9/],
    ['(R3;', '(R2, R3;', '**faq**', /R2 already belongs to guide/],
    ['(R1, R2)', '(R1, R2; after faq)', '**guide**', /wait for each other: guide after faq after guide/],
    ['after guide', 'after intro', '**faq**', /no such aspect/],
    ['**faq**', '**panel-1**', '**panel-1**', /reserved/],
    ['rounds: unbounded', 'rounds: 3\nchecks: {capture: make}', 'checks:', /"capture" is reserved/],
    ['**faq**', '**my faq**', '**my faq**', /lower-case letters, digits and hyphens/],
    [' (R3; after guide)', '', '**faq**', /its items in brackets/],
  ];
  for (const [old, replacement, place, says] of mistakes) {
    it(`is refused with the line for ${JSON.stringify(old)} written as ${JSON.stringify(replacement)}`, () => {
      const text = clean.replace(old, replacement);
      const { problems } = readPlan(text, modes);
      assert.equal(problems.length, 1, JSON.stringify(problems));
      assert.match(problems[0].message, says);
      assert.equal(problems[0].line, text.split('\n').findIndex((line) => line.includes(place)) + 1);
    });
  }

  it('reads back as it was printed, whatever its texts hold', () => {
    const pieces = [
      '## Rubric',
      '```',
      '<!--',
      '---',
      '- x',
      '**',
      ': ',
      '#',
      '"',
      '(R9)',
      'é',
      '1.',
      'word',
      '\n',
      ' ',
    ];
    const awkward = fc.array(fc.constantFrom(...pieces)).map((parts) => `a ${parts.join('')} z`);
    const flat = (text) => text.replace(/\s+/g, ' ');
    const property = fc.property(awkward, awkward, (task, text) => {
      const plan = planIn(clean);
      Object.assign(plan, { task, audience: text, cap: 4, shareReference: true, mask: ['no', '1'] });
      plan.slices[0].items[0].text = plan.aspects[0].brief = plan.title = flat(text);
      plan.slices[1].headings = ['Use', flat(text)];
      plan.slices[2].headings = ['Use', 'Errors'];
      const read = planIn(printLoopPlan(plan));
      assert.deepEqual(
        { ...read, task: flat(read.task.replace(/^> ?/gm, '')) },
        { ...plan, task: flat(task) },
      );
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
