import { join } from 'node:path';
import { callAgent } from '../agents/conversation';
import { Requester } from '../agents/requester';
import { listedRoot } from '../agents/root';
import { Transcript } from '../agents/transcript';
import { UserError } from '../core/errors';
import { type Brief, type Form, readingTools } from '../core/run/steps';
import { bullets, paragraphs } from '../core/text/format';
import { Camera } from '../evidence/browser/camera';
import { type Exhibit, isPicture, writeExhibit } from '../evidence/exhibit';
import { sharedReferenceFolder } from '../evidence/reference/source';
import { removeTree, sha256, statOf } from '../storage/files';
import { walk } from '../workspace/listing';
import { projectPlanFolder } from '../workspace/plan-location';
import { surveyFolder } from '../workspace/snapshot';
import type { Draft } from './draft';
import type { InterviewHost } from './host';

export interface Consultation<Answer> extends Pick<Brief, 'system' | 'background' | 'request'> {
  /** What the user is told while they wait. */
  activity: string;
  form: Form<Answer>;
  /** Captures the reference, which is then attached to the planner's first message. */
  reference?: (camera: Camera, stopped: AbortSignal) => Promise<Exhibit>;
}

const maxListed = 150;

/** A list of files in the prompt saves the planner a request to list them. */
function describeFolder(files: readonly string[]): string {
  if (files.length === 0) return "The user's folder is empty.";
  const depthOf = (path: string) => path.split('/').length;
  const listed = files
    .toSorted((a, b) => depthOf(a) - depthOf(b))
    .slice(0, maxListed)
    .sort();
  const rest = files.length > maxListed ? [`and ${files.length - maxListed} more, deeper down`] : [];
  return `The user's folder holds:\n${bullets([...listed, ...rest])}`;
}

const maxAttachedBytes = 12_000;

function isSmall(folder: string, files: readonly string[]): boolean {
  if (files.length > maxListed) return false;
  return files.reduce((sum, path) => sum + (statOf(join(folder, path))?.size ?? 0), 0) <= maxAttachedBytes;
}

export class Cancelled extends Error {}

/** Asks a model for proposals. The model can read the workspace folder, except for secrets, and can write nothing. */
export class Planner {
  private cancellation = new AbortController();

  constructor(
    private readonly host: InterviewHost,
    private readonly draft: Draft,
    private readonly transcripts: string,
    private readonly onProgress: (text: string) => void,
  ) {}

  cancel(): void {
    this.cancellation.abort();
  }

  /** Does something slow that the user can stop. */
  async during<T>(activity: string, work: (stopped: AbortSignal) => Promise<T>): Promise<T> {
    const { signal } = (this.cancellation = new AbortController());
    this.onProgress(`${activity}…`);
    return work(signal).catch((error: unknown) => {
      throw signal.aborted ? new Cancelled() : error;
    });
  }

  consult<Answer>(consultation: Consultation<Answer>): Promise<Answer> {
    return this.during(consultation.activity, (signal) => {
      const camera = new Camera(() => this.host.settings().browser, signal);
      return this.ask(consultation, camera, signal).finally(() => camera.close());
    });
  }

  private async ask<Answer>(
    { activity, reference, ...brief }: Consultation<Answer>,
    camera: Camera,
    signal: AbortSignal,
  ): Promise<Answer> {
    const { folder } = this.host;
    const round = this.roundFor(brief);
    const shelf = join(this.transcripts, '..', 'shown');
    removeTree(shelf);
    if (reference) writeExhibit(join(shelf, sharedReferenceFolder), await reference(camera, signal));
    const extra = walk(shelf);
    const shown = extra.length > 0 ? [sharedReferenceFolder] : [];

    const { files } = await surveyFolder(folder, {
      deliverable: [],
      hidden: [projectPlanFolder],
      readOnly: [],
      carried: [],
    });
    const conversation = `plan/${round}-planner`;
    const transcript = new Transcript(join(this.transcripts, `${conversation}.jsonl`));
    const outcome = await callAgent({
      name: { lane: 'plan', round, role: 'planner' },
      conversation,
      brief: {
        ...brief,
        background: paragraphs(brief.background, describeFolder(files)),
        attach: [...shown, ...(isSmall(folder, files) ? files : [])],
        show: shown,
        tools: readingTools,
      },
      root: {
        ...listedRoot(
          new Map([
            ...files.map((path) => [path, join(folder, path)] as const),
            ...extra.map((path) => [path, join(shelf, path)] as const),
          ]),
        ),
        isOwnPicture: (path) => extra.includes(path) && isPicture(path),
      },
      toolset: { camera },
      transcript,
      temporaryFile: join(this.transcripts, 'unused'),
      stopped: signal,
      settings: this.host.settings(),
      requester: new Requester({
        provider: await this.host.provider(),
        mayStart: () => true,
        halted: signal,
        stopped: signal,
        onWait: this.onProgress,
      }),
      onCharge: (charge) => this.draft.charges.push(charge),
      onActivity: (text) => this.onProgress(`${activity}. It ${text}…`),
    });
    if (outcome.kind === 'halted') throw new Cancelled();
    if (outcome.kind === 'failed') throw new UserError(`The planner failed. ${outcome.reason}`);
    this.draft.consultation.unfinished = null;
    return brief.form.schema.parse(outcome.answer);
  }

  /** A request that was left unanswered keeps its number, so that it resumes from the replies already paid for. */
  private roundFor({ background, request }: Pick<Brief, 'background' | 'request'>): number {
    const { consultation } = this.draft;
    const fingerprint = sha256(background + request);
    if (consultation.unfinished !== fingerprint) consultation.number += 1;
    consultation.unfinished = fingerprint;
    return consultation.number;
  }
}
