import { isSection, parseDocument } from '../../core/plan/document';
import { bullets, count, oneLine } from '../../core/text/format';
import { entriesOf, printCriteria, printSections } from '../shared/plan';
import type { AgreePlan } from './plan';
import type { State } from './state';

export function printProblem({ who, how, whyNow }: AgreePlan['problem']): string {
  const fields = Object.entries({ Who: who, How: how, 'Why now': whyNow }).filter(([, text]) => text !== '');
  return bullets(fields.map(([label, text]) => `**${label}:** ${oneLine(text)}`));
}

/** The contract: the plan and the user's later decisions, as Markdown. It is committed, and every agent reads it. */
export function contractOf({ plan, start, decided }: State): string {
  const blocking =
    plan.bar === 'poc'
      ? 'Proof of concept: only HIGH findings block.'
      : 'Production: HIGH and MEDIUM findings block.';
  const bot = plan.bot
    ? `The review bot ${plan.bot.name} must then give ${plan.bot.target}/5.`
    : 'There is no review bot.';
  return printSections(plan.title, {
    Problem: printProblem(plan.problem),
    Goal: plan.goal,
    Criteria: printCriteria(plan.criteria),
    Harness: bullets(start.commands.checks.map(({ name, run }) => `${name}: \`${run}\``)) || 'None.',
    Scope: plan.scope,
    Decisions: bullets([...plan.decisions, ...decided]),
    Bar: `${blocking} More than half of ${count(plan.auditors, 'auditor')} must find the goal met, within ${count(plan.cap, 'round')}. ${bot}`,
  });
}

/** Adds a decision to a plan file, and leaves the rest in its author's words and layout. */
export function addDecision(planText: string, decision: string): string {
  const document = parseDocument(planText);
  if (!document.ok) return planText;
  const { source, sections } = document.value;
  const section = sections.find((candidate) => isSection(candidate, 'Decisions'));
  if (!section) return `${source.trimEnd()}\n\n## Decisions\n\n- ${decision}\n`;
  const end = entriesOf(section).at(-1)?.end ?? source.split('\n', section.line).join('\n').length;
  return `${source.slice(0, end)}\n- ${decision}${source.slice(end)}`;
}
