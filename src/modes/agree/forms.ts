import * as z from 'zod';
import { word } from '../../core/plan/keys';
import {
  assessments,
  defineForm,
  line,
  missingPlace,
  notEachOnce,
  path,
  statement,
  textOrNull,
} from '../shared/fields';
import { rulings, severities } from './events';

export const incrementForm = defineForm({
  name: 'submit_increment',
  description: 'Hand over the files as they are now. They become one commit, which is then audited.',
  schema: z.object({
    subject: statement.describe("The commit's first line."),
    fixes: z.array(
      z.object({
        change: statement,
        protects: statement.describe('The criterion or the user that it protects.'),
      }),
    ),
    cuts: z.array(statement).describe('What you removed or chose not to add.'),
    question: textOrNull.describe(
      'One question about scope that only the user can answer, if that stops you. Otherwise null.',
    ),
  }),
});

export function auditForm(criteria: readonly string[]) {
  const finding = z.object({
    path,
    line,
    behaviour: statement.describe(
      'What goes wrong, in at most ten plain words: the input, and then the result.',
    ),
    evidence: statement.describe('How to see it, and what should happen.'),
    severity: word(severities),
  });
  return defineForm({
    name: 'submit_audit',
    description: 'Give each criterion, then your findings, then whether the goal is met.',
    schema: z.object({
      criteria: assessments(criteria),
      findings: z.array(finding),
      reason: statement,
      met: z.boolean(),
    }),
    problems: (audit, textOf) => [
      ...notEachOnce(audit.criteria, 'criterion', criteria),
      ...audit.findings.map((given) => missingPlace(given.path, given.line, textOf)),
      audit.met &&
        audit.criteria.some(({ met }) => !met) &&
        'The goal cannot be met while a criterion is not.',
    ],
  });
}

export const verificationForm = defineForm({
  name: 'submit_verification',
  description: 'Say what you did and saw, and then what the finding is.',
  schema: z.object({
    reason: statement,
    ruling: word(rulings),
    question: textOrNull.describe(
      'If it is real, but mending it needs a choice that the contract does not make: the question for the user. Otherwise null.',
    ),
  }),
});

export const contractForm = defineForm({
  name: 'submit_contract',
  description: 'Propose the criteria and the scope to the user.',
  schema: z.object({
    title: statement.describe('A few words that name the work.'),
    criteria: z.array(statement).min(1),
    scope: statement.describe('What is in, and what is left out on purpose.'),
    checks: z.array(z.object({ name: statement, run: statement })).describe('The harness.'),
  }),
});
