import { isDataPath } from '../../core/media/presentation';
import { type Choice, chosenValue, typedId } from '../../core/view/wizard';
import type { Draft } from '../draft';
import { recommending } from '../fields';
import { valueOf } from '../step';

/** Whether numbers decide the run, a panel, or both. Most steps of the wizard depend on that. */

const asksForANumber = /\b(faster|quicker|smaller|cheaper|speed(ing)?( \w+){0,3} up|less (memory|time))\b/i;

export function mayBeMeasured(draft: Draft): boolean {
  return asksForANumber.test(valueOf(draft, 'request')) || isDataPath(valueOf(draft, typedId('reference')));
}

const options: Choice[] = [
  { value: 'numbers', label: 'The numbers alone', detail: 'No panel is held, and no reference is needed.' },
  {
    value: 'both',
    label: 'The numbers and a panel',
    detail: 'The work must also beat a reference on a rubric.',
  },
  { value: 'panel', label: 'A panel alone', detail: 'Nothing is measured.' },
];

export function barOptions(draft: Draft): Choice[] {
  return recommending(draft.found.bar, options);
}

function barOf(draft: Draft): string | undefined {
  return mayBeMeasured(draft) ? chosenValue(draft.answers, 'bar', barOptions(draft)) : 'panel';
}

export const hasMeasures = (draft: Draft) => barOf(draft) !== 'panel';
export const hasPanel = (draft: Draft) => barOf(draft) !== 'numbers';
