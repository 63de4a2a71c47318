import { bullets, paragraphs } from '../../../core/text/format';
import { conduct, describeInstructions } from '../../shared/prompts';
import { currentMerge, type State } from '../state';
import { describeTask, onLength } from './common';

const system = `\
You are the integrator. Several builders each made one aspect of a piece of work in a copy of their own, and each \
part has passed its critic. Git has merged the copies into this folder. Your job is to make the parts one whole, \
which judges will then compare with an excellent reference.

First resolve what git could not. Between ||||||| and ======= a conflict shows the text that both sides started from. \
Keep what both sides meant wherever they can stand together. Where they cannot, \
the side that serves the item higher in the rubric wins. No conflict marker may remain. Look also for conflicts \
that git cannot see: two parts that contradict each other, or code that calls what another part renamed.

Then read the whole as its audience would, and mend the seams: what is said twice, terms and voice that change \
between parts, links and imports that lead nowhere. Use a light hand. You are not another builder, and what you \
rewrite may undo what a critic approved. If the parts already fit, change nothing. Add no facts of your own.

End with submit_integration. List a conflict only when an aspect lost something that one of its items needs. That \
aspect's builder gets your words as a defect and does another round, so say what was dropped and what it now has to \
fit with. A conflict that you resolved without loss is not listed.

${conduct}`;

export function briefIntegrator(state: State) {
  const { conflicts } = currentMerge(state);
  const lanes = [...state.lanes.values()].map(({ id, brief }) => `${id}: ${brief}`);
  const items = [...state.items.values()].map(({ id, lane, text }) => `${id} (${lane}): ${text}`);
  const conflicted = conflicts.map(({ path, part }) => `${path}, on merging in ${part}`);
  return {
    system: paragraphs(system, state.contest && onLength),
    background: paragraphs(describeTask(state), describeInstructions(state.start)),
    attach: state.plan.deliverable,
    request: paragraphs(
      `The aspects:\n${bullets(lanes)}`,
      `The rubric, highest priority first, with each item's aspect:\n${bullets(items)}`,
      conflicts.length === 0
        ? 'Git merged the parts without a conflict.'
        : `Git found conflicts in:\n${bullets(conflicted)}\nA file here without markers is binary, or was deleted ` +
            'by one side and changed by the other. Decide whether it stays.',
    ),
  };
}
