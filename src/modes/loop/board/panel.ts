import type { Arrangement } from '../../../core/run/steps';
import { type Lane, locate, type Round } from '../../../core/view/board';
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
  const clear = sliceVerdicts(panel).filter(isClear).length;
  return `vote ${panel.votes.at(-1)?.round ?? 0} · ${clear} of ${panel.buildFirst.length} slices clear`;
}

export function panelLanes(state: State): Lane[] {
  const vote =
    state.phase === 'voting' && state.ending === null ? state.panels.at(-1)?.votes.at(-1) : undefined;
  const panel = vote ? state.panels.at(-1) : shownPanel(state);
  const verdicts = panel ? sliceVerdicts(panel) : [];
  return state.plan.slices.map((slice, index) => {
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
