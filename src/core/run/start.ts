import * as z from 'zod';
import type { MediumTraits } from '../media/medium';
import type { Presentation } from '../media/presentation';
import { runCommands } from './commands';

/** The commits that a branch has beyond its base. */
export const range = z.object({
  branch: z.string(),
  /** What the user would call the base. */
  baseName: z.string(),
  /** Each with its added and removed lines. One that is `withheld`, such as a key file, is in no copy. */
  files: z.array(z.object({ path: z.string(), lines: z.int(), withheld: z.boolean() })),
  /** Oldest first. */
  messages: z.array(z.string()),
  pullRequest: z.object({ title: z.string(), body: z.string() }).nullable(),
});
export type Range = z.infer<typeof range>;

/** What the engine found out while it prepared the run. Stored runs depend on this shape. */
export const start = z.object({
  /** The commit that the work starts from. */
  snapshot: z.string(),
  planText: z.string(),
  /** The project's own instructions for agents. */
  instructions: z.string().nullable(),
  /** By folder, the instructions that hold only there. */
  folderInstructions: z.record(z.string(), z.string()).optional(),
  /** The user's commit that the run started from, if the folder is in a repository. */
  head: z.string().optional(),
  /** Where agents can read the reference, if it is shared with them. */
  sharedReference: z.string().nullable(),
  commands: runCommands,
  medium: z.string(),
  /** `base` is the commit of the run's repository that the snapshot is compared with. */
  range: range.extend({ base: z.string() }).optional(),
  /** The text of each file that the plan includes, by its path. */
  included: z.record(z.string(), z.string()).optional(),
  /** The folders that the user's repository holds as submodules. */
  submodules: z.array(z.string()).optional(),
  /** Why the work or the reference could not be shown, in a run that goes on all the same. */
  unseen: z.string().optional(),
  /** Whether the reference is kept in a form that judges can use: a recording of a page, or a program's files. */
  isReferenceUsable: z.boolean().optional(),
  /** Whether a measure's `against` runs in the reference's folder, and not in the snapshot. */
  rivalsRunInReference: z.boolean().optional(),
});
export type StoredStart = z.infer<typeof start>;

/** `StoredStart` with the medium looked up and what is captured in it, as a mode's rules get it. */
export type Start = Omit<StoredStart, 'medium'> & { medium: MediumTraits; presentation: Presentation };
