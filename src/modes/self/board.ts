import { count } from '../../core/text/format';
import { type Chapter, type ItemState, locate, type ModeBoard } from '../../core/view/board';
import { checkHistories } from '../../core/view/check-history';
import { chapters, claim, item, lane, round, toPlace, toTranscript } from '../shared/board';
import { withCheckCaveats } from '../shared/check-rule';
import { checksIn } from '../shared/checks';
import type { Score } from './events';
import { checksOf } from './plan';
import { checkRecord } from './rules/checks';
import { bestIteration, lowestOf } from './rules/judge';
import { tightener, workLane } from './rules/steps';
import { type Iteration, passMark, type State } from './state';

const stateOf = (score: Score | undefined): ItemState =>
  !score ? 'pending' : (score.value ?? 0) >= passMark ? 'closed' : 'open';
const valueOf = (score: Score | undefined) => (score?.value == null ? 'unscored' : `${score.value}/10`);
const scoreFor = (iteration: Iteration | undefined, id: string) =>
  iteration?.scores.find(({ criterion }) => criterion === id);

export function board(state: State): ModeBoard {
  const { plan, ending, iterations, criteria, phase } = state;
  const judged = iterations.filter((each) => each.judged);
  const shown = ending ? bestIteration(state) : judged.at(-1);
  const defectsIn = ({ scores, commit }: Iteration) =>
    scores.flatMap(({ criterion, path, ticket }) =>
      ticket
        ? [
            locate(
              {
                item: criterion,
                path: path ?? plan.deliverable[0] ?? '',
                line: null,
                problem: `${ticket.kind}: ${ticket.evidence}`,
              },
              commit,
            ),
          ]
        : [],
    );
  const items = criteria.map(({ id, text }) => {
    const score = scoreFor(shown, id);
    const locations = shown && score?.path ? [locate({ path: score.path, line: null }, shown.commit)] : [];
    const defects = shown ? defectsIn(shown).filter((defect) => defect.item === id) : [];
    return item({
      id,
      text,
      state: stateOf(score),
      detail: shown ? valueOf(score) : null,
      locations,
      defects,
    });
  });
  const history = judged.map((each) =>
    round({
      number: each.number,
      verdict: each.scores.length < criteria.length ? 'not scored' : `lowest ${lowestOf(each)}`,
      passed:
        each.scores.length === criteria.length && lowestOf(each) >= passMark && each.faults.length === 0,
      words: each.summary,
      defects: defectsIn(each),
      items: Object.fromEntries(criteria.map(({ id }) => [id, stateOf(scoreFor(each, id))])),
    }),
  );
  const isWorking = !ending && (phase === 'build' || phase === 'check');
  const closed = items.filter((each) => each.state === 'closed').length;
  return {
    title: plan.title,
    outcome: ending && (ending.word === 'DONE' ? 'met' : 'not-met'),
    ending: ending?.word ?? null,
    headline: ending
      ? withCheckCaveats(
          `${ending.cause} It took ${count(judged.length, 'iteration')}${shown === judged.at(-1) ? '' : `, and delivers iteration ${shown?.number ?? 0}`}.`,
          checkRecord(state),
          shown?.results ?? [],
        )
      : `${closed} of ${criteria.length} criteria score ${passMark} or more.`,
    lanes: [
      lane({
        id: workLane,
        title: 'Work',
        kind: 'work',
        state: ending ? 'done' : 'running',
        rounds: judged.length + (ending ? 0 : 1),
        items,
        history,
        commit: (ending ? shown : iterations.at(-1))?.commit ?? null,
        ...(ending &&
          shown && {
            shown: shown.number,
            detail: history.find(({ number }) => number === shown.number)?.verdict ?? null,
          }),
      }),
      lane({
        id: 'grading',
        title: 'Grader',
        kind: 'review',
        state: !ending && !isWorking ? 'running' : state.gradings > 0 ? 'done' : 'pending',
        rounds: state.gradings,
      }),
    ],
    checks: checkHistories(state.start.commands.checks, [
      { on: 'the folder as it was', results: state.baseline ?? [] },
      ...iterations.map(({ number, results }) => ({
        on: `iteration ${number}`,
        results,
        delivered: ending !== null && number === shown?.number,
      })),
    ]),
    decisions: [],
    account: account(state, shown),
    remarks: [],
    builds: [],
  };
}

function account(state: State, shown: Iteration | undefined): Chapter[] {
  const { plan, criteria, ending, iterations } = state;
  const fellShort = ending !== null && ending.word !== 'DONE';
  const rows = criteria.map((criterion) => {
    const { id, text, check } = criterion;
    const score = scoreFor(shown, id);
    return [
      `${id} ${text}`,
      valueOf(score),
      check === null ? 'a grader' : `the check ${checksOf(criterion).join(' and ')}`,
      score?.evidence ?? '',
      score?.weakness ?? '',
    ];
  });
  const sources = shown?.scores.map(({ criterion, path, by }) =>
    claim(
      `The evidence for ${criterion}:`,
      path !== null && toPlace({ path, line: null }, shown.commit),
      by && toTranscript(by),
    ),
  );
  const ways = [
    ...checksIn(state.start).map(({ run }) => `Run \`${run}\``),
    ...plan.deliverable.map((path) => `Read ${path}`),
  ];
  const reworded = plan.criteria.flatMap(({ id, text }, index) =>
    criteria[index]?.text === text
      ? []
      : [claim(`${id} was "${text}", and became "${criteria[index]?.text ?? ''}"`, toTranscript(tightener))],
  );
  return chapters(
    { title: 'For you to decide', urgent: true, claims: fellShort ? [claim(ending.next)] : [] },
    {
      title: shown ? `Scores of iteration ${shown.number}` : 'Scores',
      claims: sources ?? [],
      table: { head: ['Criterion', 'Score', 'Judged by', 'Evidence', 'Remaining risk'], rows },
    },
    { title: 'Tightened, because all scored 9 or 10 at once', claims: reworded },
    {
      title: 'What was tried',
      claims: iterations.map(({ number, aim, summary }) =>
        claim(
          `Iteration ${number}: ${aim} ${summary}`,
          toTranscript({ lane: workLane, round: number, role: 'builder' }),
        ),
      ),
    },
    { title: 'To verify it, after Apply', claims: ways.slice(0, 3).map((way) => claim(way)) },
  );
}
