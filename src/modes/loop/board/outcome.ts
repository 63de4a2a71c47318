import { statusWords } from '../../../core/run/commands';
import { count } from '../../../core/text/format';
import { formatPlace, type ModeBoard, type Remark } from '../../../core/view/board';
import { withCheckCaveats } from '../../shared/check-rule';
import type { Defect } from '../events';
import { sliceTitle } from '../plan/schema';
import { bestBuild, bestPanel } from '../rules/best-build';
import { checkRecord } from '../rules/checks';
import { isClear, ratingWords, sliceVerdicts } from '../rules/verdicts';
import { allItems, isGuard, type State } from '../state';
import { resultsOfBestBuild } from './delivered';

type Outcome = Pick<ModeBoard, 'outcome' | 'ending' | 'headline'>;

export function outcome(state: State): Outcome {
  const plain = plainOutcome(state);
  return state.ending === null
    ? plain
    : { ...plain, headline: withCheckCaveats(plain.headline, checkRecord(state), resultsOfBestBuild(state)) };
}

function plainOutcome(state: State): Outcome {
  const blind = state.plan.panel === 'blind';
  const panels = state.panels.filter(({ won }) => won !== null).length;
  const held = `${count(panels, 'panel')} held`;
  const best = bestBuild(state)?.description;
  const result =
    best === undefined ? 'No round has been critiqued, so there is no build.' : `It delivers ${best}.`;
  const lost = blind ? 'No win' : 'The rubric is not met';

  switch (state.ending) {
    case null: {
      const closed = [...state.items.values()].filter((item) => item.state === 'closed').length;
      const judged =
        panels === 0 ? 'no panel has judged the build yet' : `${count(panels, 'panel')} sent the build back`;
      return {
        outcome: null,
        ending: null,
        headline: `${closed} of ${state.items.size} items are closed, and ${judged}.`,
      };
    }
    case 'won': {
      const headline = blind
        ? `A blind panel clearly preferred the build on every slice, and again with the sides swapped (${held}).`
        : `A panel found the rubric met on every slice, twice (${held}). It did not see the reference.`;
      return { outcome: 'met', ending: blind ? 'WON' : 'RUBRIC MET', headline };
    }
    case 'only-accepted-gaps': {
      const headline = `${lost}: the gaps that remain are on accepted items (${held}). ${result}`;
      return { outcome: 'not-met', ending: 'ACCEPTED GAPS', headline };
    }
    case 'finished':
      return {
        outcome: 'not-met',
        ending: 'FINISHED',
        headline: `${lost}: you ended the run (${held}). ${result}`,
      };
  }
}

export function remarks(state: State): Remark[] {
  const items = allItems(state);
  const best = bestPanel(state);
  const verdicts = (best ? sliceVerdicts(best) : []).flatMap((verdict, index) => {
    const slice = state.plan.slices[index];
    return verdict && slice ? [{ ...verdict, slice: sliceTitle(slice) }] : [];
  });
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

export function judgedBuilds({ panels }: State): ModeBoard['builds'] {
  return panels.flatMap((panel, index) => {
    if (panel.won === null) return [];
    const clear = `${sliceVerdicts(panel).filter(isClear).length} of ${panel.buildFirst.length} slices clear`;
    return [{ commit: panel.commit, description: `the build that panel ${index + 1} judged (${clear})` }];
  });
}

export function describeDefect(defect: Defect): string {
  return `${defect.item} at ${formatPlace(defect)}: ${defect.problem}`;
}
