import assert from 'node:assert/strict';
import fc from 'fast-check';
import { valueOrThrow } from '../../src/core/plan/problems';
import { readPlan } from '../../src/core/plan/read';
import { nextItemId } from '../../src/core/view/wizard';
import { modes } from '../../src/registry';
import { interviewing } from '../support/interview';
import { branchWithBug, commit, projectIn } from '../support/modes';
import { echoingPlanner, wordsIn } from '../support/echoing-planner';

/**
 * A user edits, goes back, jumps and reloads at random, and then launches. Each answer that others rest on has a word of
 * its own, such as `ref1`, and the scripted planner copies the words of its request into all that it proposes.
 */

const variants = [0, 1, 2];

const set =
  (id, value) =>
  ({ values }, number) =>
    void (values[id] = value(number));
/** An edit that writes words of the user's own gives them back, with a key if a later edit replaces them. */
const addLine =
  (id, most = 2) =>
  ({ values }, _, own) =>
    (values[id]?.match(/mine/g)?.length ?? 0) < most && (values[id] = `${values[id] ?? ''}\n- ${own}`) && own;
const replace =
  (id) =>
  ({ values }, _, own) =>
    (values[id] = own) && id;
const goal = set('request', (number) => `Reach goal${number}`);
const onPlayback = [replace('title'), set('budget_usd', (number) => `$${number + 7}`)];

const wizards = {
  loop: {
    first: { request: 'Reach goal0 as good as ref0.js' },
    deliverable: [goal, set('request', (number) => `Reach goal${number} as good as ref${number}.js`)],
    reference: [
      ({ values }, number) =>
        void Object.assign(values, { reference: 'typed', 'reference.typed': `ref${number}.js` }),
    ],
    cap: [set('cap', (number) => ['unbounded', '5', '3'][number])],
    rubric: [
      (answers, number, own) =>
        answers.slices
          .at(-number % answers.slices.length)
          .items.push({ id: nextItemId(answers), text: own }) && own,
      ({ values }, _, own) => (values.mask += `, ${own}`) && own,
      set('rubric.wish', () => 'Stricter.'),
    ],
    aspects: [
      ({ aspects }, _, own) =>
        aspects[0] && !aspects.some(({ brief }) => brief.startsWith('mine')) && (aspects[0].brief = own),
    ],
    strategy: [set('strategy', () => 'contest')],
    commands: [({ values }, _, own) => (values.setup = own) && 'setup'],
    playback: [...onPlayback, replace('audience')],
  },
  agree: {
    first: { who: 'Support', how: 'Badly', request: 'Reach goal0' },
    problem: [goal],
    contract: [addLine('criteria'), replace('scope')],
    audit: [set('rounds', (number) => String(number + 1))],
    playback: onPlayback,
  },
  self: {
    first: { request: 'Reach goal0' },
    target: [goal, addLine('criteria')],
    criteria: [addLine('criteria'), addLine('preserve')],
    playback: onPlayback,
  },
  polish: {
    first: { request: 'Reach goal0', paths: 'src' },
    work: [goal, set('paths', (number) => ['src', 'test', 'src/pager.js'][number])],
    project: [replace('audience')],
    playback: onPlayback,
  },
  review: {
    playback: [
      ...onPlayback,
      set('base', (number) => ['main', 'HEAD~1', 'HEAD~2'][number]),
      addLine('criteria'),
    ],
  },
};

const move = fc.record({
  kind: fc.constantFrom(
    'edit',
    'edit',
    'edit',
    'next',
    'next',
    'back',
    'open',
    'open',
    'proceed',
    'propose',
    'reload',
  ),
  pick: fc.nat(20),
  variant: fc.constantFrom(...variants),
});

const settled = (planText) => {
  const { plan, keys } = valueOrThrow(readPlan(planText, modes), 'plan');
  return {
    reference: plan.reference,
    deliverable: keys.deliverable,
    base: keys.base,
    criteria: keys.base ? null : plan.criteria,
    slices: plan.slices,
  };
};

describe('a wizard, after any edits, steps back and reloads,', () => {
  for (const [mode, wizard] of Object.entries(wizards)) {
    for (const [numRuns, mark] of [
      [8, ''],
      [80, ' [long]'],
    ]) {
      it(`launches what it shows, for the last answers, with all that the user wrote: ${mode}${mark}`, async () => {
        const folder = branchWithBug();
        commit(
          folder,
          Object.fromEntries(variants.map((number) => [`ref${number}.js`, 'theirs'])),
          'Add the rivals',
        );
        const work = await projectIn(mode, { folder, script: { planner: echoingPlanner } });
        let previewed;
        const preview = async (planText) => {
          previewed = planText;
          const budget = { key: 'budget_usd', amount: 5 };
          return {
            facts: [],
            sides: [],
            warnings: [],
            noSandbox: false,
            mayRunCommands: false,
            proof: [],
            budget,
          };
        };
        const user = interviewing(mode, work, { host: { preview } });

        // The project remembers answers from one wizard to the next, so no words are used twice.
        let typed = 0;
        const property = fc.asyncProperty(fc.array(move, { minLength: 10, maxLength: 40 }), async (moves) => {
          user.drafts.discard();
          user.finished.length = 0;
          user.reload();
          await (wizard.first ? user.answer(wizard.first, 'proceed') : user.open('playback'));
          const written = new Map();
          for (const { kind, pick, variant } of moves) {
            const { step, steps } = user.view();
            const edit = wizard[step]?.[pick % wizard[step].length];
            const own = `mine${(typed += 1)}x`;
            if (kind === 'edit' && edit)
              user.edit((answers) => written.set(edit(answers, variant, own) || '', own));
            else if (kind === 'open') await user.open(steps[pick % steps.length].id);
            else if (kind === 'reload') user.reload();
            else if (kind !== 'edit' && !(kind === 'next' && step === 'playback')) await user.act(kind);
          }
          written.delete('');

          let onScreen;
          for (let tries = 0; user.finished.length === 0; tries++) {
            const { step, error, answers } = user.view();
            assert.ok(tries < 12, `${step}: ${error}`);
            onScreen = step === 'playback' && user.planText();
            const isShort =
              step === 'criteria' && answers.values.criteria.split('\n- ').length < 4 && tries % 2 === 1;
            await user.act(step === 'playback' ? 'next' : isShort ? 'propose' : 'proceed');
          }
          const [{ planText }] = user.finished;
          const { request = '', 'reference.typed': reference = '' } = user.view().answers.values;
          assert.equal(planText, onScreen);
          assert.deepEqual(settled(planText), settled(previewed));
          // An item of the user's own keeps the heading that they put it under.
          const proposed = planText.replace(/^### .*\n(?=\n- \*\*R\d+\*\* mine)/gm, '');
          assert.deepEqual(wordsIn(proposed), wordsIn(`${request} ${reference}`), planText);
          for (const own of written.values())
            assert.ok(planText.includes(own), `${own} is lost:\n${planText}`);
        });
        await fc.assert(property, { seed: numRuns, numRuns, endOnFailure: true });
      }).timeout(900_000);
    }
  }
});
