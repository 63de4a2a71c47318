import type { Arrangement } from '../../../core/run/steps';
import { type JudgedPair, type Lane, locate, type Round } from '../../../core/view/board';
import { sliceTitle } from '../plan/schema';
import { bestPanel } from '../rules/best-build';
import { arrange, panelLane } from '../rules/panel';
import { isClear, ratingWords, sliceVerdicts } from '../rules/verdicts';
import type { Panel, State } from '../state';

/** The last panel that gave its verdict or, once the run has ended, the one that judged the delivered build. */
function shownPanel(state: State): Panel | undefined {
  return state.ending === null ? state.panels.findLast(({ won }) => won !== null) : bestPanel(state);
}

export function describePanel(state: State): string {
  const panel = shownPanel(state);
  if (!panel) return state.ending === null ? 'no verdict yet' : 'not held';
  return `vote ${panel.votes.at(-1)?.round ?? 0} · ${describeSlices(panel)}`;
}

const caveats: Record<Panel['kind'], string> = {
  full: '',
  scout: ', by the scout, which gives no win',
  void: ', by a judge that rewards length',
};

export function describeSlices(panel: Panel): string {
  return `${sliceVerdicts(panel).filter(isClear).length} of ${panel.buildFirst.length} slices clear${caveats[panel.kind]}`;
}

/** What the panel said of the best build, slice by slice. */
export function verdictsOnBest(state: State) {
  const best = bestPanel(state);
  return (best ? sliceVerdicts(best) : []).flatMap((verdict, index) => {
    const slice = state.slices[index];
    return verdict && slice ? [{ ...verdict, slice: sliceTitle(slice) }] : [];
  });
}

export function judgedPair(state: State): JudgedPair | undefined {
  const panel = state.plan.panel === 'blind' ? bestPanel(state) : undefined;
  const verdicts = verdictsOnBest(state).map(({ slice, rating }) => `${slice}: ${ratingWords[rating]}`);
  return panel && { digest: panel.digest, verdicts };
}

export function panelLanes(state: State): Lane[] {
  const vote =
    state.phase === 'voting' && state.ending === null ? state.panels.at(-1)?.votes.at(-1) : undefined;
  const panel = vote ? state.panels.at(-1) : shownPanel(state);
  const verdicts = panel ? sliceVerdicts(panel) : [];
  return state.slices.map((slice, index) => {
    const [verdict, history] = [verdicts[index], sliceHistory(state, index)];
    const isVoting = vote !== undefined && !vote.verdicts[index];
    const isDone = verdict && (vote !== undefined || state.ending !== null);
    return {
      id: panelLane(index),
      title: sliceTitle(slice),
      kind: 'judge',
      state: isVoting ? 'running' : isDone ? 'done' : state.ending === null ? 'pending' : 'stopped',
      rounds: vote?.round ?? history.at(-1)?.number ?? 0,
      detail: verdict ? ratingWords[verdict.rating] : null,
      items: [],
      commit: null,
      history,
      shown: verdict ? panel?.votes.find((each) => each.verdicts[index] === verdict)?.round : undefined,
    };
  });
}

/** A panelist speaks of A and B, which mean nothing to the user without this. */
const sideKeys: Record<Arrangement, string> = {
  'build-first': '(The build was side A.) ',
  'reference-first': '(The build was side B.) ',
  'build-only': '',
};

function sliceHistory(state: State, slice: number): Round[] {
  return state.panels.flatMap((panel) =>
    panel.votes.flatMap(({ round: number, verdicts }, vote) => {
      const given = verdicts[slice];
      if (!given) return [];
      const [verdict, passed] = [ratingWords[given.rating], isClear(given)];
      const words = sideKeys[arrange(state, panel, vote, slice)] + given.reasoning;
      return [
        {
          number,
          verdict,
          passed,
          words,
          defects: given.gaps.map((gap) => locate(gap, panel.commit)),
          captured: [],
          items: {},
        },
      ];
    }),
  );
}
