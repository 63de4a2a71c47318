import { count } from '../../../core/text/format';
import type { Ending, Question } from '../events';
import {
  type Agree,
  currentRound,
  dissentIn,
  earlierReports,
  type Finding,
  headOf,
  isConfirmed,
  isSameBehaviour,
  type Round,
  type State,
  toFix,
} from '../state';

/** What follows an audit: agreement, another round, or one question for the user. */

const missesBeforeAsking = 2;

export function ask({ state, emit }: Agree, question: Omit<Question, 'id'>): void {
  emit({ type: 'asked', question: { ...question, id: `d${state.asked.length + 1}` } });
}

export function end({ emit }: Agree, word: Ending['word'], why: string): void {
  emit({ type: 'ended', ending: { word, why } });
}

/** An auditor with no valid report counts as a no. */
export function votesFor({ audits }: Round): number {
  return audits.filter(({ report }) => report?.met).length;
}

export function afterVerifying(agree: Agree): void {
  const { state } = agree;
  const confirmed = toFix(state);
  if (currentRound(state).judged === null) judgeRound(agree);
  else if (confirmed.length === 0)
    end(
      agree,
      'BOT NOT SATISFIED',
      "None of the bot's findings was confirmed, so there is nothing to change.",
    );
  else if (confirmed.some((finding) => hasReturned(state, finding)))
    end(agree, 'BOT NOT SATISFIED', 'The bot raised a finding again that had been fixed.');
  else goOn(agree);
}

function judgeRound(agree: Agree): void {
  const { state, emit, say } = agree;
  const round = currentRound(state);
  const confirmed = toFix(state).length;
  const harnessFails = round.harness?.faults.length !== 0;
  const votes = votesFor(round);
  const hasMajority = votes > state.plan.auditors / 2;
  const unmet = round.audits.flatMap(({ report }) => report?.criteria.filter(({ met }) => !met) ?? []);
  const missing = hasMajority ? [] : unmet.map(({ criterion, evidence }) => `${criterion}: ${evidence}`);
  const agreed = !harnessFails && confirmed === 0 && hasMajority;
  const reasons = [
    confirmed > 0 && `${count(confirmed, 'finding')} to fix`,
    harnessFails && 'the harness fails',
    missing.length > 0 && 'a criterion is missing',
  ];
  const why = agreed ? 'agreed' : reasons.filter(Boolean).join(', ') || 'the goal is disputed';
  emit({ type: 'round-judged', agreed, why, missing });

  const raised = state.findings.filter((finding) => finding.round === round.number).length;
  const tally = `harness ${harnessFails ? 'fails' : 'passes'}, ${votes} of ${state.plan.auditors} say met, ${raised} raised and ${confirmed} confirmed`;
  say({ lane: null, round: null, text: `Round ${round.number}: ${tally}. Next: ${why}.` });

  if (!agreed) goOn(agree);
  else if (state.plan.bot === null) end(agree, 'AGREED', '');
  else
    ask(agree, {
      kind: 'publish',
      text: `The auditors agree. Apply the commits, push the branch and have ${state.plan.bot.name} review it?`,
      problems: [],
      finding: null,
    });
}

/** Starts an audit, or asks the user if nothing changed: auditing the same commit again could differ only by chance. */
export function afterBuilding(agree: Agree): void {
  const { state, emit } = agree;
  const round = state.rounds.at(-1);
  if (round?.commit !== headOf(state)) {
    emit({ type: 'round-started' });
    return;
  }
  const [finding] = toFix(state);
  ask(agree, {
    kind: finding ? 'unchanged' : 'blocked',
    text: `The builder changed nothing, so ${finding ? `"${finding.behaviour}" in ${finding.path} is not fixed` : 'there is nothing new to audit'}. What should it do?`,
    problems: [
      ...(finding?.evidence ?? []),
      ...(round.harness?.faults ?? []),
      ...(round.judged?.missing ?? []),
    ],
    finding: finding?.id ?? null,
  });
}

function hasReturned(state: State, finding: Finding): boolean {
  return earlierReports(state, finding).some(({ fate }) => fate === 'fixed');
}

/** Asks the next open question. With none left, starts a build, or a new audit if there is nothing to build. */
export function goOn(agree: Agree): void {
  const { state, emit } = agree;
  const question = nextQuestion(state);
  if (question) ask(agree, question);
  else if (hasWork(state)) emit({ type: 'stage-entered', stage: 'build' });
  else emit({ type: 'round-started' });
}

function hasWork(state: State): boolean {
  const round = state.rounds.at(-1);
  return (
    toFix(state).length > 0 ||
    state.instruction !== null ||
    round?.harness?.faults.length !== 0 ||
    round.judged?.missing.length !== 0
  );
}

function nextQuestion(state: State): Omit<Question, 'id'> | undefined {
  const round = state.rounds.at(-1);
  if (!round) return undefined;
  const own = state.findings.filter(
    (finding) => finding.round === round.number && !state.asked.some((asked) => asked.finding === finding.id),
  );
  const about = (kind: Question['kind'], { id, evidence, verification }: Finding, text: string) => ({
    kind,
    text,
    finding: id,
    problems: [...evidence, verification?.reason ?? ''],
  });
  const isTradeOff = ({ verification }: Finding) => verification?.ruling === 'DECISION';
  const wasSettled = (finding: Finding) =>
    state.findings.some(
      (other) =>
        isSameBehaviour(other, finding) &&
        state.asked.some((asked) => asked.kind === 'trade-off' && asked.finding === other.id),
    );

  for (const finding of own) {
    const { behaviour, path, verification } = finding;
    if (isConfirmed(finding) && hasReturned(state, finding))
      return about(
        'returned',
        finding,
        `"${behaviour}" in ${path} was fixed, and is back. Should it be fixed another way, or accepted?`,
      );
    if (isConfirmed(finding) && verification?.question) return about('scope', finding, verification.question);
    if (isTradeOff(finding) && earlierReports(state, finding).some(isTradeOff) && !wasSettled(finding))
      return about(
        'trade-off',
        finding,
        `Auditors keep reporting "${behaviour}" in ${path}, which the contract accepts. Does that still hold?`,
      );
  }
  const missed = toFix(state).find(({ misses }) => misses >= missesBeforeAsking);
  if (missed)
    return about(
      'unchanged',
      missed,
      `Two builds have left ${missed.path} as it was, so "${missed.behaviour}" does not count as fixed. What should the builder do?`,
    );
  const against = dissentIn(round).map(({ by, reason }) => `${by.lane}: ${reason}`);
  // Ask only if nothing was committed since the audit. Otherwise a new audit may settle it.
  if (!hasWork(state) && round.commit === state.commits.at(-1)?.commit)
    return {
      kind: 'goal',
      text: 'No criterion is missing, yet the auditors do not find the goal met. What does the goal require?',
      problems: against,
      finding: null,
    };
  if (round.number < state.cap) return undefined;
  const problems = [
    ...toFix(state).map(({ behaviour }) => behaviour),
    ...(round.harness?.faults ?? []),
    ...against,
  ];
  return {
    kind: 'cap',
    text: `${count(round.number, 'round')} ${round.number === 1 ? 'is' : 'are'} used up, and ${round.judged?.agreed ? 'the bot has findings' : (round.judged?.why ?? '')}. Should it go on?`,
    problems,
    finding: null,
  };
}
