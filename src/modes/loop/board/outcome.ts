import { statusWords } from '../../../core/run/commands';
import type { CostSummary } from '../../../core/run/cost';
import { count, sentences } from '../../../core/text/format';
import { formatPlace, type ModeBoard, type Remark } from '../../../core/view/board';
import { withCheckCaveats } from '../../shared/check-rule';
import { lastRound } from '../contest/state';
import type { Defect } from '../events';
import { bestBuild, mergeJudgedBy } from '../rules/best-build';
import { checkRecord } from '../rules/checks';
import { ratingWords } from '../rules/verdicts';
import { allItems, isGuard, type State } from '../state';
import { resultsOfBestBuild } from './delivered';
import { describeEarned } from './earned';
import { describeSlices, verdictsOnBest } from './panel';

type Outcome = Pick<ModeBoard, 'outcome' | 'ending' | 'headline'>;

export function outcome(state: State, cost: CostSummary): Outcome {
  const plain = plainOutcome(state);
  const headline = sentences(plain.headline, describeEarned(state, cost));
  return {
    ...plain,
    headline:
      state.ending === null
        ? headline
        : withCheckCaveats(headline, checkRecord(state), resultsOfBestBuild(state)),
  };
}

function plainOutcome(state: State): Outcome {
  const blind = state.plan.panel === 'blind';
  const panels = state.panels.filter(({ won, kind }) => won !== null && kind !== 'scout').length;
  const held = state.slices.length > 0 ? `after ${count(panels, 'panel')}` : 'the measures alone decide';
  const best = bestBuild(state)?.description;
  const result =
    best === undefined ? 'No round has been critiqued, so there is no build.' : `It delivers ${best}.`;
  const lost = blind ? 'No win' : 'The rubric is not met';

  switch (state.ending) {
    case null:
      return { outcome: null, ending: null, headline: describeProgress(state) };
    case 'won': {
      const measured =
        state.start.commands.measures && 'The merged build met every measured bar, beyond its noise.';
      if (state.slices.length === 0)
        return { outcome: 'met', ending: 'WON', headline: sentences(measured, 'No panel was needed.') };
      const headline = blind
        ? `A blind panel clearly preferred the build on every slice, and again with the sides swapped (${held}).`
        : `A panel found the rubric met on every slice, twice (${held}). It did not see the reference.`;
      const voided = state.panels.filter(({ kind }) => kind === 'void').length;
      const caveat =
        voided > 0 &&
        `Before that, ${count(voided, 'panel was', 'panels were')} void for rewarding length: the win says little unless you changed the judge.`;
      return {
        outcome: 'met',
        ending: blind ? 'WON' : 'RUBRIC MET',
        headline: sentences(headline, measured, caveat),
      };
    }
    case 'only-accepted-gaps': {
      const headline = `${lost}: the gaps that remain are on accepted items (${held}). ${result}`;
      return { outcome: 'not-met', ending: 'ACCEPTED GAPS', headline };
    }
    case 'finished': {
      const why = state.panels.at(-1)?.kind === 'void' ? 'the judge rewards length, and you' : 'you';
      return {
        outcome: 'not-met',
        ending: 'FINISHED',
        headline: `${lost}: ${why} ended the run (${held}). ${result}`,
      };
    }
    case 'plain-pass-better': {
      const headline = `${lost}: a build passed the panel, but then lost to the plain pass, which no panel has confirmed (${held}). ${result}`;
      return { outcome: 'not-met', ending: 'PLAIN PASS BETTER', headline };
    }
  }
}

function describeProgress({ contest, items, slices, phase, panels: held }: State): string {
  if (phase === 'pairing' && held.at(-1)?.kind === 'void')
    return 'The last panel is void, because its judge rewards length.';
  const panels = held.filter(({ won, kind }) => won === false && kind === 'full').length;
  if (contest?.closing) return 'The run ends once its best build has played the plain pass.';
  if (contest && !contest.isKnockoutOver) {
    const done = contest.drafts.filter((draft) => lastRound(draft).faults !== null).length;
    return `${done} of ${contest.drafts.length} drafts are in${phase === 'drafting' && contest.line.length > 0 ? ', and meet in a knockout' : ''}.`;
  }
  const closed = [...items.values()].filter((item) => item.state === 'closed').length;
  if (slices.length === 0) return `${closed} of ${items.size} items are closed.`;
  const judged =
    panels === 0 ? 'no panel has judged the build yet' : `${count(panels, 'panel')} sent the build back`;
  return `${closed} of ${items.size} items are closed, and ${judged}.`;
}

export function remarks(state: State): Remark[] {
  const items = allItems(state);
  const verdicts = verdictsOnBest(state);
  return [
    {
      title: 'Verdicts on the best build',
      entries: verdicts.map(({ slice, rating }) => `${slice}: ${ratingWords[rating]}`),
    },
    {
      title: 'Accepted as they were',
      entries: items
        .filter((item) => item.state === 'accepted')
        .flatMap(({ id, text, defects }) => (isGuard(id) ? defects.map(describeDefect) : [`${id}: ${text}`])),
    },
    {
      title: 'Checks that did not pass before the run',
      entries: (state.checked[0]?.results ?? [])
        .filter(({ status }) => status !== 'pass')
        .map(({ name, status }) => `${name} ${statusWords[status]}`),
    },
    { title: 'Rewritten during the run', entries: state.rewrites.map(({ id, text }) => `${id}: ${text}`) },
    {
      title: 'Answered by rule, because the run was unattended',
      entries: state.answersByRule.map(({ item, choice }) => `${item ?? 'The whole run'}: ${choice}`),
    },
    {
      title: 'Panelists who recognised a side',
      entries: verdicts.flatMap(({ slice, recognised }) =>
        recognised === null ? [] : [`${slice}: ${recognised}`],
      ),
    },
  ];
}

export function judgedBuilds(state: State): ModeBoard['builds'] {
  return state.panels.flatMap((panel) => {
    if (panel.won === null) return [];
    const merge = mergeJudgedBy(state, panel);
    return [
      {
        id: `merge-${merge}`,
        commit: panel.commit,
        description: `merge ${merge} (${describeSlices(panel)})`,
      },
    ];
  });
}

export function describeDefect(defect: Defect): string {
  return `${defect.item} at ${formatPlace(defect)}: ${defect.problem}`;
}
