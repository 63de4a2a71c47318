import type { Draft } from './draft';
import type { InterviewStep } from './step';

/** A step is stale for as long as an answer that it depends on differs from what it was when the step was answered. */

export function changesUnder(step: InterviewStep, draft: Draft): string[] {
  const basis = draft.basis[step.id] ?? {};
  return Object.entries(step.dependsOn?.(draft) ?? {}).flatMap(([name, value]) =>
    name in basis && basis[name] !== value ? name : [],
  );
}

export function isStale(step: InterviewStep, draft: Draft): boolean {
  return changesUnder(step, draft).length > 0;
}

export function canRedo(step: InterviewStep, draft: Draft): boolean {
  return step.proposal !== undefined && !step.proposal.isUnused?.(draft) && isStale(step, draft);
}

/** Notes that the step's answer is meant for the other answers as they are now. */
export function rebase(step: InterviewStep, draft: Draft): void {
  draft.basis[step.id] = step.dependsOn?.(draft) ?? {};
}

export function describeStaleness(step: InterviewStep, draft: Draft): string[] {
  const changes = new Intl.ListFormat('en').format(changesUnder(step, draft));
  const advice = canRedo(step, draft)
    ? 'The planner can redo it, and keeps what you wrote by hand.'
    : 'Check that it still holds.';
  return changes === '' ? [] : [`You have changed ${changes} since this step was answered. ${advice}`];
}
