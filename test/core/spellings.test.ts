import assert from 'node:assert/strict';
import { valueOrThrow } from '../../src/core/plan/problems';
import { readPlan } from '../../src/core/plan/read';
import { parseBudget, straightened } from '../../src/core/plan/spellings';
import { modes } from '../../src/registry';
import { refusals } from '../modes/paper';
import { planOf } from '../support/modes';
import { planText } from '../support/scripts';

function meaningOf(text) {
  const { plan, keys, presentation } = valueOrThrow(readPlan(text, modes), 'plan');
  return { plan, keys, presentation };
}

const keys = `budget_usd: 25
budget_requests: 1000
setup: npm ci
checks:
  test: node -e "run('a')"
  lint:
    run: npm run lint
    timeout: 1200
  types: {run: "tsc -p a,b", required: true}
hosts:
  - example.com
---`;
const withKeys = (text) => text.replace(/\n---/, () => `\n${keys}`);
const plans = {
  loop: withKeys(planText({ method: '- **guide** (R1, R2, R3): The guide.' })),
  ...Object.fromEntries(['review', 'agree', 'self', 'polish'].map((mode) => [mode, withKeys(planOf(mode))])),
};

const titleOnTop = (write) => (text) => {
  const [line, title] = /^# (.*)\n/m.exec(text);
  return write(title) + text.replace(line, '');
};
const inBody = (change) => (text) => text.replace(/\n## [^]*/, change);
const spellings = {
  'a title above the keys': titleOnTop((title) => `# ${title}\n\n`),
  'a plain title right above the keys': titleOnTop((title) => `${title}\n`),
  'the title both above and below the keys': (text) => /^# .*\n/m.exec(text)[0] + text,
  'a comment above the keys': (text) => `<!-- markdownlint-disable -->\n${text}`,
  'round bullets': (text) => text.replace(/^( *)- /gm, '$1• '),
  'bullets as Word copies them': (text) => text.replace(/^( *)- /gm, '$1\uf0b7\t'),
  checkboxes: inBody((body) => body.replace(/^- /gm, '- [ ] ').replace('[ ]', '[x]')),
  'tabs in the keys': (text) =>
    text.replace(/^( {2})+(?=\w|- ex)/gm, (spaces) => '\t'.repeat(spaces.length / 2)),
  'one tab among spaces': (text) => text.replace('  test:', '\ttest:'),
  'lists after a tab': inBody((body) => body.replace(/^- /gm, '\t- ')),
  'spaces at line ends': (text) => text.replace(/(?<=.)$/gm, ' '),
  'colours from a terminal': (text) => text.replace(/^# .*/m, '\u001b[1;32m$&\u001b[0m'),
  'a dollar sign': (text) => text.replace(': 25', () => ': $25'),
  'a unit': (text) => text.replace(': 25', ': 25.00 USD').replace(': 1200', ': 1200s'),
  'thousands apart': (text) => text.replace(': 1000', ': 1,000').replace(': 1200', ': 1 200'),
  'a command in curly quotes': (text) => text.replace('npm ci', '“npm ci”').replace('npm run lint', '‘$&’'),
  'a command in backticks': (text) => text.replace('npm ci', '`npm ci`'),
  'every quote curled': (text) =>
    text.replace(`"run('a')"`, '“run(‘a’)”').replace('"tsc -p a,b"', '“tsc -p a,b”'),
};

describe('a plan as people type it', () => {
  for (const [name, respell] of Object.entries(spellings)) {
    it(`means the same with ${name}, in every mode`, () => {
      assert.notEqual(respell(plans.loop), plans.loop);
      for (const clean of Object.values(plans)) assert.deepEqual(meaningOf(respell(clean)), meaningOf(clean));
    });
  }

  it('can give an aspect a range of items', () => {
    for (const range of [
      'R1-R3',
      'R1–R3',
      'r1 - r3',
      'R1-3',
      'R1..R3',
      'R1 to R3',
      'R1, R2-R3',
      '**R1**-**R3**',
    ])
      assert.deepEqual(meaningOf(plans.loop.replace('R1, R2, R3', range)), meaningOf(plans.loop), range);
    assert.match(refusals(plans.loop.replace('R1, R2, R3', 'R1-R4')), /The rubric has no item R4/);
  });

  it('keeps the lines of its mistakes under a title', () => {
    const text = `# Title\n\n${plans.loop.replace(': 25', ': 2,50')}`;
    const line = text.split('\n').indexOf('budget_usd: 2,50') + 1;
    assert.match(refusals(text), new RegExp(`^${line}: .*cannot be "2,50".*\`budget_usd: 2\\.50\``));
  });

  it('keeps what only looks like another spelling', () => {
    const [audience, sample] = ['“Power” users, who say “no”', '```\n• one\n\t- two\n```'];
    const { plan } = meaningOf(planText({ keys: { audience } }).replace('wombat tool.', `$&\n\n${sample}`));
    assert.deepEqual([plan.audience, plan.task.endsWith(sample)], [audience, true]);
    for (const command of [`grep -c '“a”' f`, 'echo it’s', 'echo `date` `date`'])
      assert.equal(straightened(command), command);
  });

  it('has budgets that are read or refused, and never guessed', () => {
    const read = (unit, texts) => texts.map((text) => parseBudget(text, unit));
    assert.deepEqual(read('usd', ['$1,000.50', ' 25 $', 'US$ 7', '.5']), [1000.5, 25, 7, 0.5]);
    const unclear = ['2,50', '1,00,000', '0,500', '€25', '25k', '-5', '0', '', '1.000,50', '1e3'];
    assert.deepEqual(read('usd', unclear), Array(unclear.length).fill(undefined));
    assert.deepEqual(read('requests', ['1,000', '2.5', '$5']), [1000, undefined, undefined]);
  });
});
