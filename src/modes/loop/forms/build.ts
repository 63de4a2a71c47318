import * as z from 'zod';
import type { Form } from '../../../core/run/steps';
import { idAmong, line, path, textOrNull, unknownItem } from '../../shared/fields';
import type { Evidence } from '../events';

export interface BuildReport {
  summary: string;
  evidence: Evidence[];
  blocked: string | null;
}

export function buildForm(items: readonly string[]): Form<BuildReport> {
  return {
    name: 'submit_build',
    description: 'End your round and hand the files, as they are now, to a critic.',
    schema: z.object({
      summary: z.string().describe('What you changed and why, for the user.'),
      evidence: z
        .array(z.object({ item: idAmong(items), path, line }))
        .describe('For each item that you addressed, where you changed the work for it.'),
      blocked: textOrNull.describe(
        'What only the user can supply or decide, if that stops you. Otherwise null.',
      ),
    }),
    problems: ({ evidence }) => evidence.map(({ item }) => unknownItem(item, items)),
  };
}
