import * as z from 'zod';
import { measuresKey, readMeasures } from '../../../core/measures/keys';
import { word } from '../../../core/plan/keys';
import type { Form } from '../../../core/run/steps';
import { statement, textOrNull } from '../../shared/fields';
import { withoutBlanks } from './proposals';

const schema = z.object({
  title: statement,
  deliverable: z
    .array(statement)
    .min(1)
    .describe('The paths that builders are to change. Never the benchmark.'),
  measures: z.array(
    z.object({
      name: statement.describe('One short word.'),
      run: statement,
      against: textOrNull.describe("The rival's command. Null if there is a target."),
      target: textOrNull.describe('A number. A time needs its unit, as in 250ms.'),
      better: word(['lower', 'higher']),
      by: textOrNull.describe('Such as 10%.'),
      value: word(['time', 'output']),
      build: textOrNull.describe('Runs first, and is not timed.'),
    }),
  ),
  needs_panel: z.boolean().describe('Whether the request also asks for something that no number shows.'),
});
type Proposal = z.infer<typeof schema>;

/** The proposed measures as a plan's key `measures` holds them. */
export function asMeasuresKey({ measures }: Proposal): Record<string, unknown> {
  return Object.fromEntries(measures.map(({ name, ...rest }) => [name, withoutBlanks(rest)]));
}

export const measuresForm: Form<Proposal> = {
  name: 'submit_measures',
  description: 'Propose the measures to the user.',
  schema,
  problems(proposal) {
    const parsed = measuresKey.safeParse(asMeasuresKey(proposal));
    return parsed.success ? readMeasures(parsed.data).faults : [z.prettifyError(parsed.error)];
  },
};
