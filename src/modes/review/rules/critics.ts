import type * as z from 'zod';
import { agentStep, judgeRoot, type Step, type StepName, toolsFor } from '../../../core/run/steps';
import { oneLine, truncate } from '../../../core/text/format';
import { findingsForm, type Raised, reviewForm } from '../forms';
import { briefCritic, briefFixCritic } from '../prompts/critic';
import {
  callsLeft,
  currentRound,
  findingOf,
  isDisputable,
  openFindings,
  type Review,
  scopeOf,
} from '../state';
import { critical, hasEvidence, move, raise, recordRuling, toReport } from './findings';
import { awaitingConfirmation, hasChanged, touchedFindings } from './fix';
import { startGrading } from './graded';

type Judgement = z.output<ReturnType<typeof reviewForm>['schema']>;

/** In the first round, all critics review the branch. In later rounds, one critic reviews only the latest fix. */
export function criticSteps(review: Review): Step[] {
  const { state } = review;
  const { number, commit, fix, reviews } = currentRound(state);
  const access = (lane: string) => ({
    tools: toolsFor(state.start, 'read'),
    root: judgeRoot(state.start, lane, commit),
    diff: { from: fix?.parent ?? state.range.base, to: commit },
  });
  if (fix) {
    const name = { lane: 'recheck', round: number - 1, role: 'critic' };
    const task = () => ({ ...briefFixCritic(state), ...access(name.lane) });
    return [
      agentStep(name, reviewForm(state, touchedFindings(state)), task, (given) =>
        takeJudgement(review, name, given),
      ),
    ];
  }
  return scopeOf(state)
    .critics.filter(({ lane }) => !reviews.some(({ by }) => by.lane === lane))
    .map(({ lane, lenses }) => {
      const name = { lane, round: 1, role: 'critic' };
      const task = () => ({ ...briefCritic(state, lenses), ...access(lane) });
      if (lenses.includes('requirements'))
        return agentStep(name, reviewForm(state, []), task, (given) => takeJudgement(review, name, given));
      return agentStep(name, findingsForm(state), task, ({ summary, findings }) => {
        const { dropped } = takeFindings(review, name, findings);
        review.emit({ type: 'reviewed', by: name, summary, dropped, judgement: null });
        afterCritic(review);
      });
    });
}

function takeFindings(review: Review, by: StepName, findings: readonly Raised[]) {
  const kept = findings
    .filter(hasEvidence)
    .map((raised) => ({ ...raised, id: raise(review, toReport(raised, by), raised.reopens) }));
  return { kept, dropped: findings.length - kept.length };
}

function takeJudgement(
  review: Review,
  by: StepName,
  { summary, findings, confirmed, criteria, verdict }: Judgement,
): void {
  const { state, emit } = review;
  for (const finding of awaitingConfirmation(state).filter(({ id }) => confirmed.includes(id)))
    move(review, finding, 'fixed', 'A new critic confirmed the fix. No test shows it.', by);

  // An unmet criterion is a Critical, whatever the critic called it, and even if it gave no finding for it.
  const unmet = criteria.filter(({ met }) => !met);
  const ranked = findings.map((raised) =>
    unmet.some(({ criterion }) => criterion === raised.criterion)
      ? { ...raised, severity: 'critical' as const }
      : raised,
  );
  const { kept, dropped } = takeFindings(review, by, ranked);
  const unexplained = unmet.filter(
    ({ criterion }) => !kept.some((finding) => finding.criterion === criterion),
  );
  const added = unexplained.map(({ criterion, evidence }) => {
    const expected = scopeOf(state).criteria.find(({ id }) => id === criterion)?.text ?? '';
    return raiseForVerdict(review, by, criterion, {
      title: `${criterion} is not met`,
      expected,
      actual: evidence,
    });
  });
  for (const finding of openFindings(state)) {
    const isAnswered =
      finding.source === 'verdict' &&
      !added.includes(finding.id) &&
      hasChanged(state, finding) &&
      (verdict === 'PASS' || finding.fingerprint !== 'verdict:FAIL');
    if (isAnswered) move(review, finding, 'fixed', 'A new critic found it met.', by);
  }

  const restsOn = [...kept.filter(({ severity }) => severity !== 'minor').map(({ id }) => id), ...added];
  emit({ type: 'reviewed', by, summary, dropped, judgement: { verdict, criteria, restsOn } });
  afterCritic(review);
}

function raiseForVerdict(
  review: Review,
  by: StepName,
  key: string,
  told: { title: string; expected: string; actual: string },
): string {
  const path = review.state.range.files[0]?.path ?? '.';
  const trigger = 'Hold the branch against its bar.';
  return raise(
    review,
    critical({ ...told, source: 'verdict', fingerprint: `verdict:${key}`, path, line: null, trigger, by }),
  );
}

function afterCritic(review: Review): void {
  const { state, emit } = review;
  const { depth, critics } = scopeOf(state);
  const { fix, reviews } = currentRound(state);
  if (!fix && reviews.length < critics.length) return;
  if (!fix && depth === 'full' && callsLeft(state) > 0 && openFindings(state).some(isDisputable))
    emit({ type: 'stage-entered', stage: 'challenge' });
  else settleVerdict(review);
}

/** A FAIL becomes a PASS if all findings behind it were refuted. A FAIL with no open finding gets one, for the fixer. */
export function settleVerdict(review: Review): void {
  const { state, emit } = review;
  const round = currentRound(state);
  const given = round.reviews.find(({ judgement }) => judgement !== null);
  const restsOn = given?.judgement?.restsOn ?? [];
  if (
    round.verdict === 'FAIL' &&
    restsOn.length > 0 &&
    restsOn.every((id) => findingOf(state, id).standing === 'refuted')
  ) {
    emit({ type: 'verdict-overturned' });
    recordRuling(review, {
      decision: 'The FAIL became a PASS.',
      why: `All that it rested on was refuted: ${[...new Set(restsOn)].join(', ')}.`,
      costIfWrong: 'A branch that should fail is called ready.',
      finding: restsOn[0],
    });
  }
  if (given && round.verdict === 'FAIL' && openFindings(state).length === 0) {
    const title = `The verdict is FAIL: ${truncate(oneLine(given.summary), 100)}`;
    raiseForVerdict(review, given.by, 'FAIL', {
      title,
      expected: 'A critic passes it.',
      actual: given.summary,
    });
  }
  startGrading(review);
}
