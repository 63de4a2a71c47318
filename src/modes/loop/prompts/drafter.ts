import { bullets, paragraphs } from '../../../core/text/format';
import { conduct, describeInstructions, tagged } from '../../shared/prompts';
import { angleOf, type Draft, lastRound } from '../contest/state';
import { sliceTitle } from '../plan/schema';
import { contestOf, type State } from '../state';
import { describeChecks } from './builder';
import { describeDefects, describeTask, onFacts, onLength, onVerifying } from './common';
import { describeNumbers, onMeasuresForBuilder } from './measures';

const system = `\
You are a builder, and you make the whole of a piece of work, alone and in one pass, in a private copy of the user's \
folder. Judges will put it beside an excellent reference without knowing which is which, and it succeeds only if they \
clearly prefer it. Nothing you say reaches them, so whatever matters has to be in the work. Hand over what you would be \
proud to ship: finished, and all that the task asks.

Read what is there before you change it, and follow the project's conventions. The rubric says what the judges look \
for. Serve the reader that it describes, and do not answer it item by item. Before you submit, read your result as \
that reader would.

${onLength}

${onFacts}

End with submit_build. As evidence, give each item's id with one place in the work that meets it. Set blocked only if you \
could not finish without the user.

${conduct}`;

/** Every draft's builder is told the same but for its angle, so that the plain pass is a fair measure of one agent's best. */
export function briefDrafter(state: State, draft: Draft) {
  const angle = angleOf(contestOf(state), draft);
  const { toFix } = lastRound(draft);
  const rubric = state.plan.slices.map(
    (slice) => `${sliceTitle(slice)}\n${bullets(slice.items.map(({ id, text }) => `${id}: ${text}`))}`,
  );
  const first = angle
    ? paragraphs(
        `Make the work from this angle:\n${tagged('angle', angle.text)}`,
        'Commit to it, so that a reader would notice. It is a way to meet the task and the rubric, and no excuse from either.',
      )
    : 'Make the work, as well as you can.';
  return {
    system,
    background: paragraphs(
      describeTask(state),
      onVerifying(state.start),
      onMeasuresForBuilder(state),
      describeNumbers(state, state.start.snapshot),
      describeChecks(state),
      describeInstructions(state.start),
      'The rubric, most important first:',
      ...rubric,
    ),
    attach: [],
    request:
      toFix.length === 0
        ? first
        : paragraphs(
            angle && `Your angle is still:\n${tagged('angle', angle.text)}`,
            `Your work did not get past the checks. You have one try to fix this, or it is dropped:\n${describeDefects(toFix)}`,
          ),
  };
}
