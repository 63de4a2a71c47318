import * as z from 'zod';
import { stuckCheck } from '../checks/stuck';
import { presentation } from '../media/presentation';
import { denial } from './commands';
import { budget, charge } from './cost';
import { runSettings } from './settings';
import { start } from './start';

/** The lines of a run's journal. Stored runs depend on these shapes: add to them, and change nothing. */

export const journalFormat = 1;

const at = z.number();
const conclusions = {
  events: z.array(z.unknown()),
  notices: z.array(
    z.object({
      lane: z.string().nullable(),
      round: z.int().nullable(),
      text: z.string(),
      unit: z.string().optional(),
    }),
  ),
};

const scope = z.object({
  deliverable: z.array(z.string()),
  /** Paths that never enter the private repository. */
  hidden: z.array(z.string()),
  /** Paths that agents may read but not change. */
  readOnly: z.array(z.string()),
  /** Paths that each copy gets from the user's folder, and that are never committed. */
  carried: z.array(z.string()),
});
export type Scope = z.infer<typeof scope>;

const checkout = z.object({
  /** Null for a detached HEAD. */
  branch: z.string().nullable(),
  head: z.string(),
  newBranch: z.object({ name: z.string(), ask: z.boolean() }),
});

export const started = z.object({
  type: z.literal('started'),
  at,
  format: z.literal(journalFormat),
  mode: z.string(),
  planPath: z.string(),
  plan: z.unknown(),
  start,
  /** The commit of the folder as it was. Agents start from `start.snapshot`, which may add an earlier result. */
  folderCommit: z.string(),
  /** Set if the run started from the user's HEAD, and so delivers commits. */
  checkout: checkout.optional(),
  scope,
  /** Places on this machine that commands may not read, wherever they lie. The first is the user's folder. */
  forbidden: z.array(z.string()),
  presentation,
  /** The reference's path or address, as the plan gives it. */
  reference: z.string().nullable(),
  /** What the user should know from the start, such as files that the run does not use. */
  remarks: z.array(z.object({ title: z.string(), entries: z.array(z.string()) })),
  /** What is missing from the reference as judges get it, or looks wrong in it. */
  warnings: z.array(z.string()).optional(),
  settings: runSettings,
  budget,
});
export type Started = z.infer<typeof started>;

/** Where the user's folder lay when the run began. */
export function originalFolder({ forbidden }: Pick<Started, 'forbidden'>): string | undefined {
  return forbidden[0];
}

const commit = z.object({ commit: z.string(), message: z.string() });
export type Commit = z.infer<typeof commit>;

/** Where an Apply put commits in the user's repository. */
const landing = z.object({ branch: z.string(), tip: z.string(), checkedOut: z.boolean().optional() });

const build = z.object({
  commit: z.string(),
  description: z.string(),
  /** The parts of the work that were left out because they conflicted with more important ones. */
  leftOut: z.array(z.string()),
  /** Where the build marks a fact that only the user can supply. */
  placeholders: z.array(z.string()),
  commits: z.array(commit).optional(),
  /** The commits that it was merged from. */
  parts: z.array(z.string()).optional(),
});
export type Build = z.infer<typeof build>;

/** The user's own blind vote on the pair with this digest. */
export const ownVote = z.object({
  digest: z.string(),
  prefers: z.enum(['build', 'reference', 'neither']).nullable(),
  buildSide: z.enum(['A', 'B']),
});

export const entry = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('launched'),
    at,
    settings: runSettings,
    budget,
    mcpServers: z.array(z.string()).optional(),
    ...conclusions,
  }),
  z.object({ type: z.literal('step-finished'), at, step: z.string(), ...conclusions }),
  z.object({ type: z.literal('answered'), at, decision: z.string(), choice: z.string(), ...conclusions }),
  z.object({ type: z.literal('noted'), at, id: z.string(), ...conclusions }),
  z.object({ type: z.literal('charged'), at, charge }),
  z.object({ type: z.literal('paused'), at, reason: z.string(), checks: z.array(stuckCheck).optional() }),
  z.object({ type: z.literal('delivered'), at, build }),
  z.object({
    type: z.literal('applied'),
    at,
    id: z.string(),
    commit: z.string(),
    /** The commits that the build was merged from. */
    parts: z.array(z.string()).optional(),
    /** The files in which the user's side of a conflict stayed, and those that got conflict markers. */
    overruled: z.array(z.string()).optional(),
    marked: z.array(z.string()).optional(),
    landing: landing.optional(),
  }),
  z.object({ type: z.literal('unapplied'), at, id: z.string() }),
  z.object({ type: z.literal('budget-set'), at, id: z.string(), budget }),
  z.object({ type: z.literal('denied'), at, step: z.string(), denial }),
  z.object({ type: z.literal('warned'), at, commit: z.string(), warnings: z.array(z.string()) }),
  z.object({ type: z.literal('voted'), at, ...ownVote.shape }),
  z.object({ type: z.literal('host-allowed'), at, id: z.string(), host: z.string() }),
]);
export type Entry = z.infer<typeof entry>;
