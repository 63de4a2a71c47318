import { join } from 'node:path';
import { callAgent } from '../agents/conversation';
import { Requester } from '../agents/requester';
import { listedRoot } from '../agents/root';
import { Transcript } from '../agents/transcript';
import { UserError } from '../core/errors';
import { type Brief, type Form, readingTools } from '../core/steps';
import { sha256 } from '../storage/files';
import { projectPlanFolder } from '../workspace/plan-location';
import { surveyFolder } from '../workspace/snapshot';
import type { Draft } from './draft';
import type { InterviewHost } from './step';

export interface Consultation<Answer> extends Pick<Brief, 'system' | 'background' | 'request' | 'attach'> {
  /** What the user is told while they wait. */
  activity: string;
  form: Form<Answer>;
  /** Files from outside the workspace folder, by the path under which the planner reads them. */
  extraFiles?: ReadonlyMap<string, string>;
}

export class Cancelled extends Error {}

/** Asks a model for proposals. It can read the workspace folder, but for its secrets, and writes nothing. */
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

  async consult<Answer>({ activity, extraFiles, ...brief }: Consultation<Answer>): Promise<Answer> {
    const { signal } = (this.cancellation = new AbortController());
    const { folder } = this.host;
    const round = this.roundFor(brief);
    this.onProgress(`${activity}…`);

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
      brief: { ...brief, tools: readingTools },
      root: listedRoot(
        new Map([...files.map((path) => [path, join(folder, path)] as const), ...(extraFiles ?? [])]),
      ),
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

  /** Asking again what was left unanswered goes on from the replies that were paid for. */
  private roundFor({ background, request }: Pick<Brief, 'background' | 'request'>): number {
    const { consultation } = this.draft;
    const fingerprint = sha256(background + request);
    if (consultation.unfinished !== fingerprint) consultation.number += 1;
    consultation.unfinished = fingerprint;
    return consultation.number;
  }
}
