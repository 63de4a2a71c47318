import { stringify } from 'yaml';
import { measuresKey, readMeasures } from '../../core/measures/keys';
import { describeMeasure, type Measure } from '../../core/measures/measure';
import { typedId } from '../../core/view/wizard';
import { openSource } from '../../evidence/reference/source';
import { asMeasuresKey, measuresForm } from '../../modes/loop/forms/measures';
import type { LoopPlan } from '../../modes/loop/plan/schema';
import { briefMeasurePlanner } from '../../modes/loop/prompts/planner';
import { tellOfKept } from '../commands';
import type { Draft } from '../draft';
import { field, parseYamlOr, plannerButton } from '../fields';
import { givenFiles, proposeFiles } from '../files';
import { propose } from '../proposals';
import { FieldError, type InterviewStep, reopen, type Session, valueOf } from '../step';
import { barOptions, hasMeasures, hasPanel, mayBeMeasured } from './bar';
import { checkReference, referenceOf } from './reference';
import { deliverableOf, requestOf, theWork } from './request';

export const measuresStep: InterviewStep = {
  id: 'measures',
  title: 'Measures',
  applies: mayBeMeasured,
  dependsOn: theWork,
  summary: (draft) =>
    hasMeasures(draft)
      ? measuresOf(draft)
          .map(({ name }) => name)
          .join(', ')
      : 'None',

  page: ({ draft }) => ({
    heading: 'What number should it beat?',
    intro: 'Code decides a measure, from repeated runs of its command. Builders cannot change the benchmark.',
    parts: [
      { kind: 'choices', id: 'bar', label: 'What decides the run', options: barOptions(draft) },
      field('measures', 'Measures', {
        help: "Each has a command to run, and as its bar a target or a rival's command.",
        example: 'parse: {run: node bench.js ours, against: node bench.js rival, better: lower, by: 10%}',
        rows: 7,
      }),
      ...(hasPanel(draft)
        ? []
        : [
            field(typedId('reference'), 'Reference (optional)', {
              help: "A rival's folder, in which `against` then runs, or a file of figures for the planner.",
              example: 'None',
            }),
          ]),
      plannerButton,
    ],
  }),

  proposal: { isMissing: ({ answers }) => answers.values.measures === undefined, make: proposeMeasures },

  assumption: (draft) =>
    hasMeasures(draft) ? "The planner's measures, as it proposed them." : 'Nothing is measured.',

  async confirm(session) {
    const { draft } = session;
    if (hasMeasures(draft)) measuresOf(draft);
    if (hasPanel(draft)) return undefined;
    if (referenceOf(draft) !== '') await checkReference(session);
    if (deliverableOf(draft).length === 0) reopen(draft, 'deliverable');
    return undefined;
  },
};

/** The plan's key. */
export function measuresKeyOf(draft: Draft): unknown {
  return hasMeasures(draft) ? parseYamlOr(valueOf(draft, 'measures'), null) : undefined;
}

/** Throws a `FieldError` if the field is not valid. */
function measuresOf(draft: Draft): Measure[] {
  const { measures, faults } = readMeasures(measuresKey.safeParse(measuresKeyOf(draft)).data ?? {});
  if (faults.length > 0) throw new FieldError('measures', faults.join('\n'));
  if (measures.length > 0) return measures;
  const advice = measuresKey.description?.replace(' indented line below it', ' line') ?? '';
  throw new FieldError('measures', `Write ${advice}. Or let a panel alone decide.`);
}

/** Adds an item for each measure, and an aspect that owns them. It works last, on what the others have made. */
export function withMeasuredItems(draft: Draft, judged: Pick<LoopPlan, 'slices' | 'aspects'>): typeof judged {
  if (!hasMeasures(draft)) return judged;
  const { slices, aspects } = hasPanel(draft) ? judged : { slices: [], aspects: [] };
  const items = measuresOf(draft).map((each, index) => ({
    id: `M${index + 1}`,
    // A rival's command could name the reference to builders, who read every item.
    text: `${describeMeasure(each, false)} (measure: ${each.name})`,
    measure: each.name,
  }));
  const after = aspects.map(({ id }) => id);
  const id = after.includes('measures') ? 'measured-bars' : 'measures';
  const brief = 'Reach the measured bars, and keep all else as good as it is.';
  return {
    slices: [...slices, { headings: ['Measured'], items }],
    aspects: [...aspects, { id, brief, items: items.map((item) => item.id), after }],
  };
}

async function proposeMeasures(session: Session): Promise<void> {
  const { draft, host, planner } = session;
  const location = referenceOf(draft);
  const proposal = await planner.consult({
    ...briefMeasurePlanner(requestOf(draft), location),
    activity: 'The planner is looking for what to measure',
    form: measuresForm,
    // A reference that cannot be opened is reported when the step is confirmed.
    async reference(_camera, stopped) {
      const source =
        location === '' ? undefined : await openSource(host.folder, location, stopped).catch(() => undefined);
      return { texts: source?.texts ?? [], pictures: [] };
    },
  });
  const isEmpty = proposal.measures.length === 0;
  const text = isEmpty ? '' : stringify(asMeasuresKey(proposal), { lineWidth: 0 }).trim();
  tellOfKept(session, propose(draft, 'measures', text) ? [] : ['measures']);
  draft.found.bar = isEmpty ? 'panel' : proposal.needs_panel ? 'both' : 'numbers';
  if (isEmpty) return;
  if (givenFiles(draft).length === 0) proposeFiles(draft, proposal.deliverable);
  propose(draft, 'title', proposal.title);
}
