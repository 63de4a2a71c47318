import { type CostSummary, formatSpending } from '../../../core/run/cost';
import { describeSize } from '../../../core/run/steps';
import { capitalized } from '../../../core/text/format';
import type { Chapter, ModeBoard, Remark } from '../../../core/view/board';
import { chapters, claim, toPlace } from '../../shared/board';
import { describeMatch } from '../contest/matches';
import { plainPassMatch } from '../contest/plain-pass';
import {
  angleOf,
  asEntrant,
  type Contest,
  holderOf,
  lastRound,
  matchesFor,
  nameOfBuild,
  plainPass,
} from '../contest/state';
import { bestPanel } from '../rules/best-build';
import { lanesAtWorkSince, referenceSize, type Round, type State } from '../state';
import { angleNameOf, fateOf } from './contest-lanes';
import { baseline } from './earned';
import { describeSlices } from './panel';

/** The chapters that a contest's report opens with. */
export function contestAccount(state: State, cost: CostSummary): Chapter[] {
  const { contest } = state;
  if (!contest) return [];
  const reference = referenceSize(state);
  const size = (commit = '') => {
    const known = contest.sizes.get(commit);
    return known ? describeSize(known) : '';
  };
  const besideReference = reference ? [claim(`The reference has ${describeSize(reference)}.`)] : [];
  const setAside = matchesFor(contest, 'ratchet').filter(({ result }) => result?.winner === 'holder');
  return chapters(
    earned(state, contest, cost),
    {
      title: 'The line of best builds',
      table: {
        head: ['Build', 'Why it took over', 'Size'],
        rows: contest.line.map((holder) => [
          capitalized(nameOfBuild(holder)),
          holder.why,
          size(holder.alike.find((commit) => contest.sizes.has(commit))),
        ]),
      },
      claims: [...besideReference, ...setAside.map((match) => claim(`Set aside: ${describeMatch(match)}.`))],
    },
    {
      title: 'The drafts',
      table: {
        head: ['Draft', 'Angle', 'Result', 'Size', 'Cost'],
        rows: contest.drafts.map((draft) => [
          draft.id,
          draft.id === plainPass
            ? 'None: the plain pass'
            : `${angleNameOf(contest, draft) ?? ''}: ${angleOf(contest, draft)?.text ?? 'to be proposed'}`,
          fateOf(contest, draft) ?? '',
          size(lastRound(draft).build?.commit),
          formatSpending(cost.byLane[draft.id]),
        ]),
      },
      claims: [],
    },
    {
      title: 'Minor defects that are left',
      ofBestBuild: true,
      claims: (contest.line.at(-1)?.minor ?? []).map((defect) =>
        claim(`${defect.item}: ${defect.problem}`, toPlace(defect, defect.commit)),
      ),
    },
  );
}

function earned(state: State, contest: Contest, cost: CostSummary): Chapter {
  const title = 'What the run earned';
  if (!contest.isKnockoutOver) return { title, claims: [] };
  const [panel, match] = [bestPanel(state), plainPassMatch(contest)];
  const againstPlainPass = match
    ? describeMatch(match)
    : baseline(state, cost)
      ? 'it is the plain pass'
      : 'not played yet';
  const rows = [
    [
      state.plan.panel === 'blind' ? 'The reference' : 'The rubric',
      panel ? describeSlices(panel) : 'no panel has judged it',
      `${formatSpending(cost)} for the whole run`,
    ],
    ['A single pass', againstPlainPass, `${formatSpending(cost.byLane[plainPass])} for that pass`],
  ];
  return {
    title,
    claims: [],
    table: { head: [`${capitalized(nameOfBuild(holderOf(contest)))} against`, 'Result', 'Cost'], rows },
  };
}

/** Every draft, every merge that has played the best build, and each aspect's critiqued work since the last of those. */
export function contestBuilds(state: State, contest: Contest): ModeBoard['builds'] {
  const drafts = contest.drafts
    .filter((draft) => lastRound(draft).faults !== null)
    .map((draft) => ({
      ...asEntrant(draft),
      description: `${draft.id.replace('-', ' ')} (${angleNameOf(contest, draft) ?? ''}; ${fateOf(contest, draft) ?? ''})`,
    }));
  const merges = matchesFor(contest, 'ratchet')
    .filter(({ result }) => result)
    .map((match) => ({
      ...match.challenger,
      description: `${nameOfBuild(match.challenger)} (${describeMatch(match)})`,
    }));
  const lastMerge = contest.challenges.at(-1)?.merge ?? null;
  const unmerged = lanesAtWorkSince(state, lastMerge).flatMap(({ id, rounds }) => {
    const isNew = ({ number, defects }: Round) =>
      defects !== null && number > (state.merges[(lastMerge ?? 0) - 1]?.rounds.get(id) ?? 0);
    const { number, build } = rounds.findLast(isNew) ?? {};
    return build
      ? [{ id, commit: build.commit, description: `round ${number ?? 0} of ${id} (it has played no match)` }]
      : [];
  });
  return [...drafts, ...merges, ...unmerged];
}

export function contestRemarks({ contest }: State): Remark[] {
  if (!contest) return [];
  return [
    {
      title: 'Drafts whose builder was blocked',
      entries: contest.drafts.flatMap((draft) => {
        const reason = lastRound(draft).build?.blocked;
        return reason ? [`${draft.id}: ${reason}`] : [];
      }),
    },
    {
      title: `Angles that were not used, because the plan has ${contest.drafts.length} drafts`,
      entries: contest.angles.slice(contest.drafts.length - 1).map(({ id }) => id),
    },
  ];
}
