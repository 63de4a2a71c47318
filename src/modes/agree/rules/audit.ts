import { agentStep, judgeRoot, readingTools, type Step, toolsFor } from '../../../core/run/steps';
import { groupDuplicates } from '../../shared/duplicates';
import { type Raised, type Report, severities } from '../events';
import { auditForm, verificationForm } from '../forms';
import { auditorsOf, briefAuditor, briefVerifier } from '../prompts';
import { type Agree, currentRound, isSameBehaviour, type State, toFix } from '../state';
import { afterVerifying } from './next';

/** If the plan lets only Gauntlet run the checks, auditors and verifiers get no command tool at all. */
function access(state: State, copy: string) {
  const { plan, start } = state;
  const { commit } = currentRound(state);
  return {
    tools: plan.harnessByEngine ? readingTools : toolsFor(start, 'read'),
    root: judgeRoot(start, copy, commit),
  };
}

export function auditorSteps(agree: Agree): Step[] {
  const { state, emit } = agree;
  const { number, commit, audits } = currentRound(state);
  return auditorsOf(state.plan)
    .filter(({ lane }) => !audits.some(({ by }) => by.lane === lane))
    .map(({ lane, lens }) => {
      const by = { lane, round: number, role: 'auditor' };
      const take = (report: Report) => {
        emit({ type: 'audited', by, report });
        // In a fixed order, so that ids do not depend on who answered first.
        const all = audits
          .toSorted((a, b) => (a.by.lane < b.by.lane ? -1 : 1))
          .flatMap((audit) => audit.report?.findings ?? []);
        if (audits.length === state.plan.auditors) mergeFindings(agree, all, false);
      };
      const task = () => ({
        ...briefAuditor(state, lens),
        ...access(state, lane),
        diff: { from: state.start.snapshot, to: commit },
      });
      return {
        ...agentStep(by, auditForm(state.plan.criteria.map(({ id }) => id)), task, take),
        unanswered: () => take(null),
      };
    });
}

export function mergeFindings(agree: Agree, raised: readonly Raised[], fromBot: boolean): void {
  const { state, emit } = agree;
  const { number } = currentRound(state);
  const earlier = state.findings.filter(({ round }) => round === number).length;
  const isNew = (finding: Raised) => !toFix(state).some((known) => isSameBehaviour(known, finding));
  const worstFirst = raised
    .filter(isNew)
    .sort((a, b) => severities.indexOf(a.severity) - severities.indexOf(b.severity));
  const findings = groupDuplicates(worstFirst, isSameBehaviour).map((group, index) => {
    const { path, line, severity, behaviour } = group[0];
    const blocks = severity === 'HIGH' || (severity === 'MEDIUM' && state.plan.bar === 'production');
    return {
      id: `F${number}-${earlier + index + 1}`,
      path,
      line,
      severity,
      behaviour,
      evidence: [...new Set(group.map(({ evidence }) => evidence))],
      blocks,
    };
  });
  emit({ type: 'findings-merged', findings, fromBot });
  if (!findings.some(({ blocks }) => blocks)) afterVerifying(agree);
}

export function verifierSteps(agree: Agree): Step[] {
  const { state, emit } = agree;
  const blocking = state.findings.filter(({ blocks }) => blocks);
  const ofThisRound = blocking.filter(({ round }) => round === state.rounds.length);
  return ofThisRound
    .filter(({ verification }) => verification === null)
    .map((finding) => {
      const by = { lane: 'verification', round: blocking.indexOf(finding) + 1, role: 'verifier' };
      const task = () => ({
        ...briefVerifier(state, finding),
        ...access(state, `verifier-${ofThisRound.indexOf(finding) + 1}`),
      });
      return agentStep(by, verificationForm, task, (answer) => {
        emit({ type: 'verified', finding: finding.id, verification: { ...answer, by } });
        if (blocking.every(({ verification }) => verification !== null)) afterVerifying(agree);
      });
    });
}
