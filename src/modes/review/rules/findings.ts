import { stepId, type StepName } from '../../../core/run/steps';
import { oneLine, truncate } from '../../../core/text/format';
import { isSameFinding, isSameTrigger } from '../../shared/duplicates';
import { type Report, type Ruling, severities, type Standing } from '../events';
import type { Raised } from '../forms';
import { currentRound, type Finding, findingOf, isProven, type Review } from '../state';

/** Records new findings, and decides what happens when a known one is reported again. */

export function hasEvidence({ path, trigger, expected, actual }: Raised): boolean {
  return [path, trigger, expected, actual].every((field) => field !== '');
}

export function toReport(
  { title, path, line, trigger, expected, actual, severity, security }: Raised,
  by: StepName,
): Report {
  const fingerprint = `${path}:${Math.floor((line ?? 0) / 10) * 10}:${hashOf(trigger)}`;
  return {
    title: title || truncate(oneLine(actual), 100),
    path,
    line,
    trigger,
    expected,
    actual,
    severity,
    security,
    source: 'critic',
    fingerprint,
    by,
  };
}

/** Records a report, and returns its finding's id. `reopens` is the earlier finding that the critic says this repeats. */
export function raise(review: Review, report: Report, reopens: string | null = null): string {
  const { state, emit } = review;
  const all = [...state.findings.values()];
  const isSame = (finding: Finding) =>
    report.source === 'critic'
      ? finding.source === 'critic' && isSameFinding(finding, report)
      : finding.fingerprint === report.fingerprint;
  // A critic's second finding under the same id would overwrite its first.
  const isTaken = ({ by }: Finding) => by && report.by && stepId(by) === stepId(report.by);
  const known = all.find(isSame) ?? all.find((finding) => finding.id === reopens && !isTaken(finding));
  if (known) {
    meetAgain(review, known, report);
    return known.id;
  }
  const { number } = currentRound(state);
  const id = `F${number}-${all.filter(({ round }) => round === number).length + 1}`;
  emit({ type: 'finding-raised', id, report, standing: report.severity === 'minor' ? 'deferred' : 'open' });
  return id;
}

function meetAgain(review: Review, known: Finding, report: Report): void {
  const { emit } = review;
  const hasNewTrigger = !isSameTrigger(report.trigger, known.trigger);
  const isSettled =
    known.standing === 'refuted' ||
    known.standing === 'unreproduced' ||
    (known.standing === 'fixed' && isProven(known));
  if (isSettled && !hasNewTrigger) {
    recordRuling(review, {
      decision: `${known.id} was raised again, and stays ${known.standing}.`,
      why: 'The critic had no new trigger.',
      costIfWrong: 'A real fault is merged.',
      finding: known.id,
    });
    return;
  }
  const rank = ({ severity }: Report) => severities.indexOf(severity);
  const severity = rank(report) < rank(known) ? report.severity : known.severity;
  if (known.standing !== 'open' || hasNewTrigger || severity !== known.severity)
    emit({
      type: 'finding-restated',
      id: known.id,
      report: { ...report, severity, security: report.security || known.security },
    });
  if (known.standing !== 'open' && severity !== 'minor')
    move(review, known, 'open', 'It was raised again.', report.by);
}

export function move(
  { emit }: Review,
  { id }: Finding,
  standing: Standing,
  why: string,
  by: StepName | null = null,
): void {
  emit({ type: 'finding-moved', id, standing, why, by });
}

export function recordRuling({ emit }: Review, ruling: Ruling): void {
  emit({ type: 'ruled', ruling });
}

/** Makes the findings from these sources match `reports`: raises the new ones, and closes those no longer reported. */
export function keepInStep(
  review: Review,
  sources: readonly Report['source'][],
  reports: readonly Report[],
): void {
  for (const finding of review.state.findings.values()) {
    const isGone =
      sources.includes(finding.source) &&
      !reports.some(({ fingerprint }) => fingerprint === finding.fingerprint);
    if (isGone && finding.standing === 'open') move(review, finding, 'fixed', 'It is no longer there.');
  }
  for (const report of reports) {
    const id = raise(review, report);
    // A failed check's finding points to its log, so update it to point to the latest one.
    if (!id.startsWith(`F${currentRound(review.state).number}-`))
      review.emit({ type: 'finding-restated', id, report });
    const finding = findingOf(review.state, id);
    if (finding.severity === 'minor' && finding.standing === 'open')
      move(review, finding, 'deferred', 'It is still there, but the bar is met.');
  }
}

/** A Critical finding that Gauntlet raises itself, as for a failed check. */
export function critical(report: Omit<Report, 'severity' | 'security' | 'by'> & Partial<Report>): Report {
  return { severity: 'critical', security: false, by: null, ...report };
}

/** A short hash that ignores letter case and spacing. */
export function hashOf(text: string): string {
  let hash = 0x811c9dc5;
  for (const letter of text.toLowerCase().replace(/\s+/g, ''))
    hash = Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}
