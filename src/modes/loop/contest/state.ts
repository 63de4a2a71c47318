import { expect } from '../../../core/errors';
import type { Captured, Origin, Size } from '../../../core/run/steps';
import type { Location } from '../../../core/view/board';
import { arrangementOf, sidesIn } from '../../shared/blind-vote';
import type { Defect, Ending, Evidence } from '../events';
import type { Angle, LoopPlan } from '../plan/schema';
import type { Entrant, MatchNote, MatchResult, MatchSide, MatchVote, Purpose } from './events';

/** What a contest keeps, beside the state that both strategies share. */
export interface Contest {
  /** The plan's, and then those that the planner has added. */
  angles: Angle[];
  drafts: Draft[];
  matches: Match[];
  /** Each build that has been the best, oldest first. It is empty until all drafts are in. */
  line: Holder[];
  isKnockoutOver: boolean;
  /** Each merge that passed integration, and so challenged the best build. */
  challenges: Challenge[];
  /** How many of those there were when the user last said to go on. */
  challengesForgiven: number;
  /** By aspect, what the judges of matches have said that its builder has yet to hear. */
  feedback: Map<string, Feedback>;
  minor: MinorDefect[];
  /** By commit. */
  sizes: Map<string, Size>;
  /** Whether the user has asked for a match against the plain pass that has yet to be set. */
  isComparisonAsked: boolean;
  /** How the run will end, once the best build has played the plain pass. */
  closing: Ending | null;
}

export interface Draft {
  id: string;
  /** Its first try, and one more if that had faults. */
  rounds: DraftRound[];
}

export interface DraftRound {
  /** What its builder was sent back to fix. */
  toFix: Defect[];
  build: { commit: string; summary: string; evidence: Evidence[]; blocked: string | null } | null;
  /** What checks and guards raised. Null until they have run. */
  faults: Defect[] | null;
  capture: Captured | null;
}

export interface Match extends Record<MatchSide, Entrant> {
  purpose: Purpose;
  /** How many merges and panels there had been when it was set. */
  merges: number;
  panels: number;
  /** Null until it goes to judges. */
  hearing: Hearing | null;
  result: MatchResult | null;
}

export interface Hearing {
  lane: string;
  digest: string;
  /** Whether the first of the two orders shows the holder as side A. */
  holderFirst: boolean;
  origins: Record<MatchSide, Origin[]>;
  /** One for each order. Null while its judge is at work. */
  votes: (MatchVote | null)[];
}

export interface Holder extends Entrant {
  /** Why it became the best build. */
  why: string;
  /** The number of the latest merge that is this build and passed integration. */
  merge: number | null;
  /** Its own commit, and those of the builds before it that look the same to judges. */
  alike: string[];
  minor: MinorDefect[];
  /** By item, where the work for it is. */
  changedAt: Map<string, Location[]>;
}

export interface Challenge {
  merge: number;
  /** The best build afterwards, which is the merge unless that was set aside or changed nothing. */
  commit: string;
  isSetAside: boolean;
}

export interface Feedback {
  notes: MatchNote[];
  /** The match that the aspect's last work lost. */
  lost: Match | null;
}

export type MinorDefect = Defect & { commit: string };

/** The first draft has no angle. It is what one agent would have delivered, and so the measure of what a run earns. */
export const plainPass = 'draft-1';

export function newContest({ drafts, angles }: NonNullable<LoopPlan['contest']>): Contest {
  return {
    angles: [...angles],
    drafts: Array.from({ length: drafts }, (_, index) => ({
      id: `draft-${index + 1}`,
      rounds: [newDraftRound([])],
    })),
    matches: [],
    line: [],
    isKnockoutOver: false,
    challenges: [],
    challengesForgiven: 0,
    feedback: new Map(),
    minor: [],
    sizes: new Map(),
    isComparisonAsked: false,
    closing: null,
  };
}

export function newDraftRound(toFix: Defect[]): DraftRound {
  return { toFix, build: null, faults: null, capture: null };
}

export const draftOf = ({ drafts }: Contest, id: string) => drafts.find((draft) => draft.id === id);
export const lastRound = ({ id, rounds }: Draft) => expect(rounds.at(-1), `a round of ${id}`);
export const holderOf = ({ line }: Contest) => expect(line.at(-1), 'a best build');
export const matchesFor = ({ matches }: Contest, purpose: Purpose) =>
  matches.filter((match) => match.purpose === purpose);
export const missingAngles = ({ drafts, angles }: Contest) => Math.max(0, drafts.length - 1 - angles.length);

export function angleOf({ drafts, angles }: Contest, draft: Draft): Angle | undefined {
  return angles[drafts.indexOf(draft) - 1];
}

export function asEntrant(draft: Draft): Entrant {
  return { id: draft.id, commit: expect(lastRound(draft).build, `a build of ${draft.id}`).commit };
}

/** An entrant as the user and agents hear of it: "draft 2", "merge 1", "the plain pass". */
export function nameOfBuild({ id }: Pick<Entrant, 'id'>): string {
  return id === plainPass ? 'the plain pass' : id === 'padded' ? 'a padded copy' : id.replace('-', ' ');
}

/** Whether the builder has been given something to do, and not only something to keep. */
export function callsForWork(feedback: Feedback | undefined): boolean {
  return (
    feedback !== undefined && (feedback.lost !== null || feedback.notes.some(({ kind }) => kind === 'take'))
  );
}

/** The letters under which the judge of one order knows the two sides. */
export function lettersIn({ holderFirst }: Hearing, order: number) {
  const { own, other } = sidesIn(arrangementOf(holderFirst, order > 0));
  return { holder: own, challenger: other };
}

/** Whether a match against the plain pass may yet change which build is the best, so that no merge should play it. */
export function awaitsComparison(contest: Contest): boolean {
  return contest.isComparisonAsked || matchesFor(contest, 'plain-pass').some(({ result }) => result === null);
}
