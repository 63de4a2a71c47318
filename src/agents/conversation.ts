import { expect } from '../core/errors';
import type { Charge, Usage } from '../core/run/cost';
import { modelFor, type RunSettings } from '../core/run/settings';
import { stepId, type StepName } from '../core/run/steps';
import { oneLine, truncate } from '../core/text/format';
import { factsOf } from '../models/catalogue';
import type { Failure, Message, Reply } from '../models/model';
import { costOf } from '../models/prices';
import { continueAgent, startAgent } from './opening';
import { assessReply } from './replies';
import type { Requester } from './requester';
import { answerToolCalls, type CallContext, describeWork } from './tool-calls';
import { withSlipsCorrected } from './tools/lenient';
import type { Call, Transcript } from './transcript';

export interface Assignment extends CallContext {
  name: StepName;
  conversation: string;
  settings: RunSettings;
  requester: Requester;
  /** Called once a charge is in the transcript. */
  onCharge: (charge: Charge) => void;
}

export type CallOutcome =
  | { kind: 'answered'; answer: unknown }
  /** The run is halting. Calling again goes on from the last stored reply. */
  | { kind: 'halted' }
  /** `unanswered` is set if the agents gave no valid answer, as opposed to a failure of the provider. */
  | { kind: 'failed'; reason: string; unanswered?: true };

const faultsPerAgent = 3;
const agentsPerLaunch = 2;
const restartsPerAgent = 3;
/** Beyond this, a conversation costs more and works worse than a new one that starts from a summary. */
const crowdedTokens = 600_000;
/** A request can have 600 images and 32 MB. These leave room for one more turn. */
const crowdedLoad = { pictures: 400, bytes: 24_000_000 };

function isCrowded({ tokens, load }: Transcript): boolean {
  return tokens >= crowdedTokens || load.pictures >= crowdedLoad.pictures || load.bytes >= crowdedLoad.bytes;
}

/** Whether a conversation has the room for another round. A small model's fills long before it is crowded. */
function hasRoom({ transcript, settings, name }: Assignment): boolean {
  const context = factsOf(modelFor(settings, name.role).model)?.context ?? Infinity;
  return !isCrowded(transcript) && transcript.tokens < context * 0.6;
}

/**
 * Has an agent work until it submits a valid answer. All progress is in the transcript, so this one loop both starts
 * a call and resumes it.
 */
export async function callAgent(assignment: Assignment): Promise<CallOutcome> {
  const sent = new Set<readonly Message[]>();
  try {
    return await converse(assignment, sent);
  } finally {
    for (const messages of sent) assignment.requester.release(messages);
  }
}

async function converse(assignment: Assignment, sent: Set<readonly Message[]>): Promise<CallOutcome> {
  const { transcript, brief } = assignment;
  const step = stepId(assignment.name);
  if (!transcript.isAt(step, assignment.subject)) {
    const goesOn = transcript.call?.step !== step && transcript.unanswered().length === 0;
    if (transcript.setup && goesOn && hasRoom(assignment)) continueAgent(assignment, step);
    else startAgent(assignment, step, 1);
  }

  let historyRefused: string | undefined;
  for (;;) {
    await answerToolCalls(assignment);
    if (transcript.unanswered().length > 0) return { kind: 'halted' };
    const call = expect(transcript.call, 'a call');
    if (call.answer)
      return { kind: 'answered', answer: withSlipsCorrected(brief.form.schema, call.answer.input) };

    const crowded = historyRefused !== undefined || call.outOfContext || isCrowded(transcript);
    if (call.gaveUp) {
      startAgent(assignment, step, call.attempt + 1);
    } else if (call.faults.length >= faultsPerAgent || (crowded && call.restarts >= restartsPerAgent)) {
      transcript.append({ type: 'gave-up' });
      if (call.attempt % agentsPerLaunch === 0) return noVerdict(step, call, historyRefused);
    } else if (crowded) {
      startAgent(assignment, step, call.attempt);
    } else {
      assignment.onActivity(describeWork(call.done.at(-1)));
      sent.add(transcript.messages);
      const outcome = await ask(assignment, call);
      if (outcome === undefined) return { kind: 'halted' };
      if (outcome.kind === 'failure' && outcome.cause === 'fatal')
        return { kind: 'failed', reason: outcome.message };
      historyRefused = outcome.kind === 'failure' ? outcome.message : undefined;
      continue;
    }
    historyRefused = undefined;
  }
}

function noVerdict(step: string, call: Call, historyRefused: string | undefined): CallOutcome {
  const last =
    call.faults[faultsPerAgent - 1] ?? historyRefused ?? 'The job does not fit in the context window.';
  const reason = `Two agents in a row gave no valid answer for ${step}. The last fault: ${truncate(oneLine(last), 400)}`;
  return { kind: 'failed', reason, unanswered: true };
}

/** Requests the model's next reply, and stores it in the transcript before anything acts on it. */
function ask(assignment: Assignment, call: Call): Promise<Reply | Failure | undefined> {
  const { name, conversation, brief, transcript, settings, requester, onCharge } = assignment;
  const choice = modelFor(settings, name.role);
  const chargeFor = (usage: Usage): Charge => ({
    lane: name.lane,
    round: name.round,
    role: name.role,
    conversation,
    attempt: call.attempt,
    model: choice.model,
    usage,
    usd: costOf(choice.model, usage, settings.prices),
  });
  const request = {
    ...choice,
    ...expect(transcript.setup, 'a system prompt'),
    step: call.step,
    messages: transcript.messages,
    longLived: brief.conversation !== undefined,
    roomy: call.cutOff,
    needsPictures:
      brief.tools.includes('look') ||
      (transcript.messages[0]?.content.some(({ type }) => type === 'image') ?? false),
  };
  return requester.send(request, (outcome) => {
    if (outcome.usage === null) return;
    const charge = chargeFor(outcome.usage);
    if (outcome.kind === 'failure') {
      transcript.append({ type: 'broken', message: outcome.message, charge });
    } else {
      const assessment = assessReply(outcome, transcript.messages, brief.form.name);
      transcript.append({
        type: 'reply',
        content: outcome.content,
        stop: outcome.stop,
        charge,
        ...assessment,
      });
    }
    onCharge(charge);
  });
}
