import type { StepName } from '../../core/run/steps';
import { count, paragraphs } from '../../core/text/format';
import {
  type Chapter,
  type Claim,
  type Item,
  type ItemState,
  type Lane,
  locate,
  type ModeBoard,
} from '../../core/view/board';
import { checkHistories } from '../../core/view/check-history';
import {
  chapters,
  claim,
  item,
  lane,
  laneState,
  present,
  round,
  toLog,
  toPlace,
  toTranscript,
} from '../shared/board';
import { withCheckCaveats } from '../shared/check-rule';
import { auditorsOf } from './prompts';
import { decisions } from './rules/answers';
import { votesFor } from './rules/next';
import {
  checkRecord,
  dissentIn,
  earlierReports,
  type Finding,
  isConfirmed,
  isSameBehaviour,
  type Round,
  type State,
} from './state';

export function board(state: State, due: readonly StepName[]): ModeBoard {
  const { plan, rounds, ending } = state;
  const last = rounds.findLast(({ judged }) => judged !== null);
  const standing = last
    ? `In round ${last.number}, ${votesFor(last)} of ${count(plan.auditors, 'auditor')} found the goal met: ${last.judged?.why ?? ''}.`
    : 'Nothing has been audited yet.';
  return {
    title: plan.title,
    outcome: ending && (ending.word === 'AGREED' ? 'met' : 'not-met'),
    ending: ending?.word ?? null,
    headline: ending
      ? withCheckCaveats(`${standing} ${ending.why}`.trim(), checkRecord(state), last?.harness?.results ?? [])
      : standing,
    lanes: lanes(state, due),
    checks: checkHistories(state.start.commands.checks, [
      { on: 'HEAD', results: state.baseline ?? [] },
      ...rounds.map(({ number, harness }) => ({ on: `round ${number}`, results: harness?.results ?? [] })),
    ]),
    decisions: decisions(state),
    account: account(state),
    remarks: [],
    builds: [],
  };
}

/** A criterion is met when more than half of the auditors say so. */
function criterionState({ plan }: State, { audits }: Round, id: string): ItemState {
  const votes = audits.filter(({ report }) =>
    report?.criteria.some(({ criterion, met }) => criterion === id && met),
  ).length;
  return votes > plan.auditors / 2 ? 'closed' : 'open';
}

function hasComeBack({ findings }: State, finding: Finding): boolean {
  return (
    finding.fate === 'fixed' &&
    findings.some(
      (later) => later.round > finding.round && isConfirmed(later) && isSameBehaviour(later, finding),
    )
  );
}

function wordFor(state: State, finding: Finding): string {
  const { blocks, verification, fate } = finding;
  if (hasComeBack(state, finding)) return 'came back';
  if (!blocks) return 'not blocking';
  if (fate !== null) return fate === 'waived' ? 'accepted' : 'fixed';
  return verification
    ? { CONFIRMED: 'confirmed', REFUTED: 'refuted', DECISION: 'trade-off' }[verification.ruling]
    : 'unverified';
}

function toItem(state: State, finding: Finding): Item {
  const { id, behaviour, severity, path, line, evidence, verification } = finding;
  const word = wordFor(state, finding);
  const states: Partial<Record<string, ItemState>> = {
    confirmed: 'open',
    fixed: 'closed',
    unverified: 'pending',
  };
  const facts = [
    ...evidence.map((value) => ({ label: 'Evidence', value })),
    ...(verification ? [{ label: 'The verifier', value: verification.reason }] : []),
  ];
  const locations = [locate({ path, line }, state.rounds[finding.round - 1]?.commit ?? null)];
  return item({
    id,
    text: behaviour,
    state: states[word] ?? 'accepted',
    regressed: earlierReports(state, finding).some((earlier) => hasComeBack(state, earlier)),
    detail: severity,
    locations,
    finding: { word, level: null, facts },
  });
}

function lanes(state: State, due: readonly StepName[]): Lane[] {
  const { plan, rounds, tries, commits } = state;
  const findings = state.findings.filter((finding) => !hasComeBack(state, finding));
  const judged = rounds.filter((each) => each.judged !== null);
  const last = judged.at(-1);
  const history = judged.map((each) =>
    round({
      number: each.number,
      verdict: each.judged?.why ?? '',
      passed: each.judged?.agreed ?? false,
      words: each.build?.fixes.map(({ change }) => change).join(' ') ?? '',
      defects: state.findings
        .filter((finding) => finding.round === each.number && isConfirmed(finding))
        .map(({ id, path, line, behaviour }) =>
          locate({ item: id, path, line, problem: behaviour }, each.commit),
        ),
      items: Object.fromEntries(plan.criteria.map(({ id }) => [id, criterionState(state, each, id)])),
    }),
  );
  const items = plan.criteria.map(({ id, text }) =>
    item({ id, text, state: last ? criterionState(state, last, id) : 'pending' }),
  );
  const auditors = auditorsOf(plan).map(({ lane: id }) => {
    const votes = rounds.flatMap(({ number, audits }) =>
      audits
        .filter(({ by }) => by.lane === id)
        .map(({ report }) =>
          round({
            number,
            verdict: report ? (report.met ? 'met' : 'not met') : 'no valid report',
            passed: report?.met ?? false,
            words: report?.reason ?? '',
          }),
        ),
    );
    return lane({
      id,
      title: `Auditor: ${id}`,
      kind: 'review',
      state: laneState(due, id, votes.length > 0),
      history: votes,
    });
  });
  const scores = tries.flatMap(({ score, url }, index) =>
    score === null
      ? []
      : [
          round({
            number: index + 1,
            verdict: `${score}/5`,
            passed: score >= (plan.bot?.target ?? 5),
            words: url,
          }),
        ],
  );
  const working = state.ending ? 'done' : state.phase === 'ask' ? 'stalled' : 'running';
  const detail = `${findings.filter(isConfirmed).length} of ${findings.length} confirmed`;
  return present(
    lane({
      id: 'build',
      title: 'Builder',
      kind: 'work',
      state: working,
      items,
      history,
      commit: commits.at(-1)?.commit ?? null,
    }),
    ...auditors,
    findings.length > 0 &&
      lane({
        id: 'verification',
        title: 'Findings',
        kind: 'list',
        state: laneState(due, 'verification', true),
        detail,
        items: findings.map((finding) => toItem(state, finding)),
      }),
    plan.bot &&
      lane({
        id: 'bot',
        title: `Review bot: ${plan.bot.name}`,
        kind: 'review',
        state: laneState(due, 'bot', scores.length > 0),
        history: scores,
      }),
  );
}

function account(state: State): Chapter[] {
  const { plan, ending, rounds, decided, tries } = state;
  const meaning = [
    ...(ending?.word === 'NOT AGREED'
      ? []
      : ['Auditors on one model make the same mistakes, so agreed means checked, and not proven.']),
    `The contract is on the branch, as ${plan.path}. Agreement belongs to one commit: any later one needs a new audit.`,
    paragraphs(
      'Nothing has been merged. That is yours to do.',
      tries.at(-1) && `The pull request is ${tries.at(-1)?.url ?? ''}`,
    ),
  ];
  return chapters(
    { title: 'What this means', urgent: true, claims: ending ? meaning.map((text) => claim(text)) : [] },
    { title: 'Decided during the run', claims: decided.map((text) => claim(text)) },
    ...rounds.map((each) => ({ title: `Round ${each.number}`, claims: block(state, each) })),
  );
}

function block(state: State, each: Round): Claim[] {
  const { plan, commits, findings } = state;
  const { number, commit, build, harness, judged } = each;
  const own = findings.filter((finding) => finding.round === number);
  const subject = commits.find((made) => made.commit === commit)?.message.split('\n')[0] ?? '';
  const verdict =
    harness?.results.length === 0 && harness.faults.length === 0
      ? 'There is no harness.'
      : `The harness ${harness?.faults.length === 0 ? 'passes' : 'fails'}.`;
  return present(
    claim(`Commit: ${subject}`, build && toTranscript(build.by)),
    ...(build?.fixes ?? []).map(({ change, protects }) => claim(`Fix: ${change} It protects: ${protects}`)),
    ...(build?.cuts ?? []).map((cut) => claim(`Cut: ${cut}`)),
    harness && claim(verdict, ...harness.results.map((result) => toLog(result))),
    judged && claim(`Votes: ${votesFor(each)} of ${plan.auditors} say met.`),
    ...dissentIn(each).map(({ by, reason }) => claim(`Against, ${by.lane}: ${reason}`, toTranscript(by))),
    judged && claim(`Findings: ${own.length} raised, ${own.filter(isConfirmed).length} confirmed.`),
    ...own.map((finding) => {
      const { id, severity, behaviour, fromBot, verification } = finding;
      return claim(
        `${id}, ${fromBot ? 'from the bot' : severity}, ${wordFor(state, finding)}: ${behaviour}`,
        toPlace(finding, commit),
        verification && toTranscript(verification.by),
      );
    }),
    judged && claim(judged.agreed ? 'Agreed.' : `Not agreed: ${judged.why}.`),
  );
}
