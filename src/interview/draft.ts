import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { charge } from '../core/run/cost';
import { answers, preview } from '../core/view/wizard';
import { frozen, type Frozen } from '../evidence/exhibit';
import { readJson, replaceFile, sha256, statOf } from '../storage/files';

/** What the wizard detected or the planner proposed. The user does not edit these. */
const found = z
  .object({
    title: z.string(),
    audience: z.string(),
    /** The medium, the kind of work, the depth of review and the bar that are recommended. */
    medium: z.string(),
    kind: z.string(),
    depth: z.string(),
    bar: z.string(),
    branch: z.string(),
    /** Comma-separated medium ids: those that the reference allows, and those that the deliverable allowed at that time. */
    media: z.string(),
    wanted: z.string(),
    /** Why the reference cannot be opened, and why it cannot be compared with the deliverable. */
    referenceProblem: z.string(),
    mismatch: z.string(),
    /** Not empty while the user has yet to confirm the automatic split of a rubric that had too few slices. */
    split: z.string(),
    /** By an item's text, how the planner found that the reference does on it. */
    standings: z.record(z.string(), z.enum(['strong', 'weak'])),
    /** The planner's questions for facts that the folder lacks. */
    questions: z.array(z.string()),
    /** About how many characters an agent has to read of the reference, and so of the work. */
    characters: z.number(),
    /** A fingerprint of the answers that Playback's preview was made from. */
    previewed: z.string(),
  })
  .partial();

const draft = z.object({
  step: z.string().nullable(),
  confirmed: z.array(z.string()),
  /** Steps on which the user has answered for themselves. "Just Proceed" keeps those answers. */
  touched: z.array(z.string()),
  answers,
  found,
  suggestions: z.array(z.object({ value: z.string(), detail: z.string() })),
  /** By step, what "Just Proceed" chose for the user. */
  assumptions: z.record(z.string(), z.string()),
  /** The planner's latest call. `unfinished` is a hash of its request, until it is answered. */
  consultation: z.object({ number: z.int(), unfinished: z.string().nullable() }),
  charges: z.array(charge),
  preview: preview.nullable(),
});
export type Draft = z.infer<typeof draft>;

export function emptyDraft(): Draft {
  return {
    step: null,
    confirmed: [],
    touched: [],
    answers: { values: {}, slices: [], aspects: [] },
    found: {},
    suggestions: [],
    assumptions: {},
    consultation: { number: 0, unfinished: null },
    charges: [],
    preview: null,
  };
}

/** Where a folder's unfinished interview for a mode is kept, with the planner's transcripts. */
export class DraftStore {
  readonly transcripts: string;
  private readonly directory: string;

  constructor(draftsFolder: string, folder: string, mode: string) {
    this.directory = join(draftsFolder, `${sha256(folder).slice(0, 16)}-${mode}`);
    this.transcripts = join(this.directory, 'transcripts');
  }

  load(): Draft | undefined {
    return draft.safeParse(readJson(join(this.directory, 'draft.json'))).data;
  }

  save(value: Draft): void {
    this.write('draft.json', value);
  }

  /** The copy of the reference that the confirmation page last showed. It is large, so it has a file of its own. */
  get frozen(): Frozen | null {
    return frozen.safeParse(readJson(join(this.directory, 'reference.json'))).data ?? null;
  }

  set frozen(value: Frozen | null) {
    this.write('reference.json', value);
  }

  copyTranscriptsTo(folder: string): void {
    if (statOf(this.transcripts)) cpSync(this.transcripts, folder, { recursive: true });
  }

  discard(): void {
    rmSync(this.directory, { recursive: true, force: true });
  }

  private write(name: string, value: unknown): void {
    const file = join(this.directory, name);
    mkdirSync(this.directory, { recursive: true, mode: 0o700 });
    replaceFile(file, JSON.stringify(value), `${file}.${process.pid}`, 0o600);
  }
}
