import { count } from '../../core/text/format';
import { type Chapter, type Item, type Lane, locate, type ModeBoard } from '../../core/view/board';
import { checkHistories } from '../../core/view/check-history';
import { chapters, claim, item, lane, round, toPlace, toTranscript } from '../shared/board';
import { withCheckCaveats } from '../shared/check-rule';
import type { Ending } from './events';
import { type Listed, listIssues } from './issues';
import { checkRecord, criticsOf, hasFailed, hasLanded, latestResults, type Round, type State } from './state';
import { nameOf } from './trio';

const reasons: Record<Ending, string> = {
  PASSED: 'It passed three rounds in a row.',
  PLATEAU: 'It gained less than 2 points over three rounds, and no two critics agree on an issue.',
  'CAP REACHED': 'It reached its cap.',
  'FAILED ROUNDS': 'Two fixes in a row failed.',
};

export function board(state: State): ModeBoard {
  const { plan, rounds, ending, baseline } = state;
  const last = rounds.findLast(({ scored }) => scored !== null);
  const standing = last?.scored
    ? `Round ${last.number} averaged ${last.scored.average.toFixed(1)} against a target of ${plan.target}${ending ? '' : `: ${last.scored.verdict}`}.`
    : 'No round has been scored yet.';
  const unfixed = listIssues(rounds).filter((issue) => issue.standing === 'agreed').length;
  const left = unfixed > 0 ? ` Not fixed: ${count(unfixed, 'agreed issue')}.` : '';
  const unscored = ending && last && hasLanded(last) ? ' The last commit came after those scores.' : '';
  return {
    title: plan.title,
    outcome: ending && (ending === 'PASSED' ? 'met' : 'not-met'),
    ending,
    headline: ending
      ? withCheckCaveats(
          `${reasons[ending]} ${standing} It made ${count(rounds.filter(hasLanded).length, 'commit')}.${unscored}${left}`,
          checkRecord(state),
          latestResults(state),
        )
      : standing,
    lanes: lanes(state),
    checks: checkHistories(state.start.commands.checks, [
      { on: 'the work as it was', results: baseline, delivered: !rounds.some(hasLanded) },
      ...rounds.map((each) => ({
        on: `round ${each.number}`,
        results: each.fix?.results ?? [],
        delivered: each === rounds.findLast(hasLanded),
      })),
    ]),
    decisions: [],
    account: account(state, last),
    remarks: [],
    builds: [],
  };
}

function toItem({ of, group: { id, title, issues }, standing: word }: Listed): Item {
  const defects = issues.map(({ path, line, problem, critic }) =>
    locate({ path, line, problem: `${critic}: ${problem}` }, of.commit),
  );
  const states = { parked: 'accepted', fixed: 'closed', agreed: 'open' } as const;
  const detail = criticsOf({ issues }).join(', ');
  const locations = defects.map(({ path, line, commit }) => ({ path, line, commit }));
  return item({
    id,
    text: title,
    state: states[word],
    detail,
    locations,
    defects,
    finding: { word, level: null, facts: [] },
  });
}

function lanes({ plan, rounds, phase, ending, head, start }: State): Lane[] {
  const stateAt = (working: boolean, hasWorked: boolean): Lane['state'] =>
    working && !ending ? 'running' : hasWorked ? 'done' : 'pending';
  const critics = plan.critics.map(nameOf).map((id) => {
    const history = rounds.flatMap(({ number, reviews, commit }) =>
      reviews
        .filter(({ critic }) => critic === id)
        .map(({ score, reasoning, issues }) =>
          round({
            number,
            verdict: String(score),
            passed: score >= plan.target,
            words: reasoning,
            defects: issues.map((issue) => locate({ ...issue, item: '' }, commit)),
          }),
        ),
    );
    return lane({
      id,
      title: `Critic: ${id}`,
      kind: 'review',
      state: stateAt(phase === 'critics' && history.length < rounds.length, history.length > 0),
      history,
    });
  });
  const fixes = rounds.flatMap((each) =>
    each.fix?.faults
      ? [
          round({
            number: each.number,
            verdict: hasFailed(each) ? 'failed' : each.fix.subject,
            passed: hasLanded(each),
            words: [each.fix.summary, ...each.fix.faults].join(' '),
            captured: each.capture?.files ?? [],
          }),
        ]
      : [],
  );
  const listed = listIssues(rounds);
  const agreed = listed.filter(({ standing }) => standing !== 'parked').map(toItem);
  const parked = listed.filter(({ standing }) => standing === 'parked').map(toItem);
  const lists = [
    lane({
      id: 'agreed',
      title: 'Agreed issues',
      kind: 'list',
      state: stateAt(phase === 'grouping', true),
      items: agreed,
      detail: String(agreed.length),
    }),
    lane({
      id: 'parked',
      title: 'Parked issues',
      kind: 'list',
      state: 'done',
      items: parked,
      detail: String(parked.length),
    }),
  ];
  const commit = head.commit === start.snapshot ? null : head.commit;
  return [
    ...critics,
    lane({
      id: 'fix',
      title: 'Fixer',
      kind: 'work',
      state: stateAt(phase === 'fix' || phase === 'checks', fixes.length > 0),
      history: fixes,
      commit,
    }),
    ...lists.filter(({ items }) => items.length > 0),
  ];
}

function account({ plan, rounds, ending }: State, last: Round | undefined): Chapter[] {
  const names = plan.critics.map(nameOf);
  const scored = rounds.filter((each) => each.scored !== null);
  const scoreOf = ({ reviews }: Round, name: string) =>
    reviews.find(({ critic }) => critic === name)?.score ?? 0;
  const outcomeOf = (each: Round) => (hasFailed(each) ? 'failed' : hasLanded(each) ? 'committed' : '');
  const standingAs = (wanted: Listed['standing']) =>
    listIssues(rounds).filter(({ standing }) => standing === wanted);
  const told = ({ of, group: { title, issues } }: Listed) =>
    claim(
      `${title} (${criticsOf({ issues }).join(', ')}, round ${of.number})`,
      ...issues.map((issue) => toPlace(issue, of.commit)),
    );
  const fixer = ({ number }: Round) => toTranscript({ lane: 'fix', round: number, role: 'fixer' });
  return chapters(
    {
      title: 'Scores',
      claims: [],
      table: {
        head: ['Round', ...names, 'Average', 'Verdict', 'Fix'],
        rows: scored.map((each) => [
          String(each.number),
          ...names.map((name) => String(scoreOf(each, name))),
          each.scored?.average.toFixed(1) ?? '',
          each.scored?.verdict ?? '',
          outcomeOf(each),
        ]),
      },
      chart: last && {
        target: plan.target,
        lines: names.map((name) => ({ name, values: scored.map((each) => scoreOf(each, name)) })),
      },
    },
    {
      title: 'Commits',
      claims: rounds
        .filter(hasLanded)
        .map((each) => claim(`Round ${each.number}: ${each.fix?.subject ?? ''}`, fixer(each))),
    },
    {
      title: 'Failed rounds',
      claims: rounds
        .filter(hasFailed)
        .map((each) => claim(`Round ${each.number}: ${each.fix?.faults?.join(' ') ?? ''}`, fixer(each))),
    },
    {
      title: 'Agreed, and not fixed',
      claims: ending ? standingAs('agreed').map(told) : [],
    },
    {
      title: 'Parked, because only one critic raised them',
      claims: standingAs('parked').map(told),
    },
    {
      title: 'Files',
      claims: [...new Set(rounds.filter(hasLanded).flatMap(({ fix }) => fix?.changed ?? []))]
        .sort()
        .map((path) => claim(path)),
    },
  );
}
