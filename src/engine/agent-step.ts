import { join } from 'node:path';
import { callAgent, type CallOutcome } from '../agents/conversation';
import type { Requester } from '../agents/requester';
import { folderRoot } from '../agents/root';
import { changedBy } from '../agents/tool-calls';
import { Transcript } from '../agents/transcript';
import type { Charge } from '../core/cost';
import { normalizePath } from '../core/paths';
import { type AgentResult, type AgentTask, stepId, type StepName } from '../core/steps';
import { pairFolder } from '../evidence/pair';
import { statOf } from '../storage/files';
import type { HeldRun } from './held-run';

/** What a step works with. */
export interface Workshop {
  run: HeldRun;
  requester: Requester;
  onActivity: (text: string) => void;
}

export type AgentStepOutcome =
  Exclude<CallOutcome, { kind: 'answered' }> | { kind: 'done'; result: AgentResult };

/** Runs or resumes one agent call in its root, and commits what it wrote. */
export async function runAgentStep(
  { run, requester, onActivity }: Workshop,
  name: StepName,
  task: AgentTask,
): Promise<AgentStepOutcome> {
  const { ledger, settings, started } = run.history;
  const conversation = task.conversation ?? `${name.lane}/${name.round}-${name.role}`;
  const transcriptPath = join(run.paths.transcripts, `${conversation}.jsonl`);
  const transcript = new Transcript(transcriptPath);
  const onCharge = (charge: Charge) => run.record({ type: 'charged', at: Date.now(), charge });
  // A crash between a reply and its line in the journal leaves a charge that only the transcript knows.
  transcript.charges.slice(ledger.requestsOf(conversation)).forEach(onCharge);

  const { root } = task;
  const folder =
    root.kind === 'pair'
      ? pairFolder(run.paths.pairs, root.digest, root.arrangement)
      : run.copy(root.name).folder;
  const resuming = transcript.call?.step === stepId(name) && statOf(folder) !== undefined;
  if (root.kind === 'copy' && !resuming) await run.copy(root.name).reset(root.commit);

  const writes = task.tools.includes('write');
  const outcome = await callAgent({
    name,
    conversation,
    brief: task,
    root: folderRoot(folder, writes ? started.scope : undefined),
    transcript,
    temporaryFile: `${transcriptPath}.tmp`,
    settings,
    requester,
    onCharge,
    onActivity: (text) => onActivity(`${name.role} ${text}`),
  });
  if (outcome.kind !== 'answered') return outcome;
  const { answer } = outcome;
  if (root.kind !== 'copy' || !writes)
    return { kind: 'done', result: { answer, commit: undefined, changes: new Map() } };

  const written = changedBy(transcript.call?.done ?? []).flatMap((path) => normalizePath(path) ?? []);
  const commit = await run.copy(root.name).commit([root.commit], stepId(name), written);
  const changes = await Promise.all(
    (task.compareWith ?? []).map(
      async (base) => [base, await run.repository.changedLines(base, commit)] as const,
    ),
  );
  return { kind: 'done', result: { answer, commit, changes: new Map(changes) } };
}
