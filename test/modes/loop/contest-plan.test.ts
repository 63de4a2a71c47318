import assert from 'node:assert/strict';
import { valueOrThrow } from '../../../src/core/plan/problems';
import { readPlan } from '../../../src/core/plan/read';
import { withAngles } from '../../../src/modes/loop/plan/angles';
import { printLoopPlan } from '../../../src/modes/loop/plan/print';
import { modes } from '../../../src/registry';
import { contestPlan, planText, twoAngles } from '../../support/scripts';
import { refusals } from '../paper';

const planIn = (text) => valueOrThrow(readPlan(text, modes), 'plan').plan;
const contest = (options) => planText(contestPlan(options));
const angles = (body) => contest({ more: `\n## Angles\n${body}` });

describe("a contest's plan", () => {
  it('has three drafts unless it says otherwise, keeps its angles out of the task, and reads back as it was printed', () => {
    const plan = planIn(contest({ keys: { strategy: 'Contest' } }));
    assert.deepEqual([plan.contest.drafts, plan.contest.angles.map(({ id }) => id)], [3, ['lean', 'story']]);
    assert.doesNotMatch(plan.task, /Angles/);
    assert.deepEqual(planIn(printLoopPlan(plan)), plan);
  });

  it('leaves a plan without the key as it was, with any such section in its task and any such id for an aspect', () => {
    const plan = planIn(
      planText({ more: twoAngles, method: '- **draft-mode** (R1, R2)\n- **match-1** (R3)' }),
    );
    assert.deepEqual(['contest' in plan, /### Angles/.test(plan.task)], [false, true]);
  });

  for (const entry of [
    '- **lean**: Be brief.',
    '* **lean:** Be brief.',
    '1. lean: Be brief.',
    '- `lean` – Be\n  brief.',
    'Try:\n\n- __lean__ Be brief.',
  ]) {
    it(`reads the angle ${JSON.stringify(entry)}`, () => {
      assert.deepEqual(planIn(angles(`\n${entry}\n`)).contest.angles, [{ id: 'lean', text: 'Be brief.' }]);
    });
  }

  for (const [name, text, refusal] of [
    [
      'an unknown strategy',
      contest({ keys: { strategy: 'duel' } }),
      /^8: .*`strategy: classic` or `strategy: contest`/,
    ],
    ['one draft', contest({ keys: { drafts: 1 } }), /^9: .*from 2 to 6/],
    ['seven drafts', contest({ keys: { drafts: 7 } }), /^9: .*from 2 to 6/],
    ['drafts in a classic run', planText({ keys: { drafts: 3 } }), /^8: Only a contest has drafts/],
    [
      'an aspect named like a draft',
      contest({ method: '- **draft-1** (R1, R2, R3)' }),
      /draft-1 is reserved/,
    ],
    [
      'an aspect named like a match',
      contest({ method: '- **match-ui** (R1, R2, R3)' }),
      /match-ui is reserved/,
    ],
    ['an angle with no id', angles('\n- Be brief, and be bold.\n'), /^44: An angle is a list entry/],
    ['an angle with no text', angles('\n- **lean**\n'), /^44: An angle is a list entry/],
    ['angles in prose', angles('\nOne short, and one long.\n'), /^44: An angle is a list entry/],
    [
      'two angles of one name',
      angles('\n- **a**: One.\n- **A**: Two.\n'),
      /^45: There are two angles called A/,
    ],
  ]) {
    it(`refuses ${name}`, () => assert.match(refusals(text), refusal));
  }

  it("takes the planner's angles wherever its own section stands, and whatever that holds", () => {
    const added = { id: 'new', text: 'Be new.' };
    for (const section of ['', '## Angles\n\n', '## Angles\n\n1. **old**: Be\n   old.\n\nThat is all.\n\n']) {
      const before = contest({ more: '' }).replace('## Build Method', `${section}$&`);
      const [was, is] = [planIn(before), planIn(withAngles(before, [added]))];
      assert.deepEqual(is, { ...was, contest: { drafts: 3, angles: [...was.contest.angles, added] } });
    }
  });
});
