import { stepId, type StepName } from '../../../core/run/steps';
import { capitalized, count } from '../../../core/text/format';
import { type FindingView, type Item, type ItemState, type Lane, locate } from '../../../core/view/board';
import { item, lane, laneState, present, round } from '../../shared/board';
import type { Criterion } from '../../shared/plan';
import { mean } from '../../shared/plateau';
import { severities, type Standing } from '../events';
import { challenger, type Finding, findingsThatAre, type State } from '../state';

const itemStates: Record<Standing, ItemState> = {
  open: 'open',
  fixed: 'closed',
  refuted: 'accepted',
  unreproduced: 'stalled',
  deferred: 'pending',
};

export function lanes(state: State, due: readonly StepName[]): Lane[] {
  const all = [...state.findings.values()];
  const lists = severities.flatMap((severity) => {
    const own = all.filter((finding) => finding.severity === severity);
    const open = own.filter(({ standing }) => standing === 'open').length;
    const detail = severity === 'minor' ? `${own.length} deferred` : `${open} of ${own.length} open`;
    const listed = lane({
      id: severity,
      title: capitalized(severity),
      kind: 'list',
      state: open > 0 ? 'pending' : 'done',
      detail,
      items: own.map(toItem),
    });
    return own.length > 0 ? [listed] : [];
  });
  const agents = agentLanes(state, due).filter(
    ({ kind, id, history }) =>
      history.length > 0 ||
      due.some((step) => step.lane === id) ||
      (kind === 'work' && state.plan.fix && !state.ending),
  );
  return present(...lists, state.scope && criteriaLane(state, state.scope.criteria), ...agents);
}

function toItem(finding: Finding): Item {
  const { id, title, severity, standing, path, line, commit, trigger, expected, actual, latest, lowered } =
    finding;
  const levels: Record<Standing, FindingView['level']> = {
    open: severity === 'critical' ? 'error' : 'warning',
    unreproduced: 'warning',
    deferred: 'info',
    fixed: 'info',
    refuted: 'hint',
  };
  const why = latest?.why ?? lowered;
  const facts = Object.entries({
    Trigger: trigger,
    Expected: expected,
    Actual: actual,
    ...(why !== null && { [capitalized(standing)]: why }),
  });
  return item({
    id,
    text: title,
    state: itemStates[standing],
    regressed: finding.reopened,
    detail: capitalized(severity),
    locations: [locate({ path, line }, commit)],
    finding: {
      word: standing,
      level: levels[standing],
      facts: facts.map(([label, value]) => ({ label, value })),
    },
  });
}

function criteriaLane({ rounds, plan }: State, criteria: readonly Criterion[]): Lane {
  const judged = rounds.flatMap(({ reviews }) => reviews.flatMap(({ judgement }) => judgement ?? [])).at(-1);
  const items = criteria.map(({ id, text }) => {
    const given = judged?.criteria.find(({ criterion }) => criterion === id);
    return item({
      id,
      text,
      state: given ? (given.met ? 'closed' : 'open') : 'pending',
      detail: given?.evidence ?? null,
    });
  });
  const detail = `${items.filter(({ state }) => state === 'closed').length} of ${items.length} met`;
  return lane({
    id: 'bar',
    title: plan.inferred ? 'Bar (inferred)' : 'Bar',
    kind: 'list',
    state: judged ? 'done' : 'pending',
    detail,
    items,
  });
}

function agentLanes(state: State, due: readonly StepName[]): Lane[] {
  const { rounds, findings, challenge } = state;
  const make = (
    id: string,
    title: string,
    kind: Lane['kind'],
    history: Lane['history'],
    commit: string | null = null,
  ) => lane({ id, title, kind, state: laneState(due, id, history.length > 0), history, commit });
  const reviewsIn = (id: string) =>
    rounds
      .flatMap(({ reviews }) => reviews.filter(({ by }) => by.lane === id))
      .map(({ by, summary, judgement }) => {
        const own = [...findings.values()].filter(({ reporters }) =>
          reporters.some((each) => stepId(each) === stepId(by)),
        );
        const verdict = [judgement?.verdict, count(own.length, 'finding')].filter(Boolean).join(', ');
        const passed = judgement
          ? judgement.verdict === 'PASS'
          : own.every(({ severity }) => severity === 'minor');
        return round({ number: by.round, verdict, passed, words: summary });
      });
  const refuted = findingsThatAre(state, 'refuted').length;
  const fixes = rounds.flatMap(({ number, fix, capture }) =>
    fix
      ? [
          round({
            number: number - 1,
            verdict: fix.touchesFiles ? fix.subject : 'no change',
            passed: true,
            words: fix.summary,
            captured: capture?.files ?? [],
          }),
        ]
      : [],
  );
  const scorings = rounds.flatMap(({ scores, capture }) =>
    scores.map(({ by, ours, theirs, passed }) =>
      round({
        number: by.round,
        verdict: `${mean(ours).toFixed(1)} against ${mean(theirs).toFixed(1)}`,
        passed,
        words: `Ours: ${ours.join(', ')}. The reference: ${theirs.join(', ')}.`,
        captured: capture?.files ?? [],
      }),
    ),
  );
  const tries = rounds
    .flatMap(({ tries: own }) => own)
    .map(({ status }, index) =>
      round({ number: index + 1, verdict: status, passed: status === 'pass', words: '' }),
    );
  const challenged = challenge
    ? [
        round({
          number: 1,
          verdict: challenge.answered ? `${refuted} refuted` : 'no answer',
          passed: challenge.answered,
          words: '',
        }),
      ]
    : [];
  return [
    make('checks', 'Checks', 'review', []),
    ...(state.scope?.critics ?? []).map(({ lane: id }) => make(id, `Critic: ${id}`, 'review', reviewsIn(id))),
    make(challenger.lane, 'Challenger', 'review', challenged),
    make('fix', 'Fixer', 'work', fixes, fixes.length > 0 ? (rounds.at(-1)?.commit ?? null) : null),
    make('recheck', 'Critic of the fixes', 'review', reviewsIn('recheck')),
    make('visual', 'Scorer', 'review', scorings),
    make('proof', 'Proof', 'review', tries),
  ];
}
