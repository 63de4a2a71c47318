import { join } from 'node:path';
import { callAgent, type CallOutcome } from '../agents/conversation';
import { folderRoot } from '../agents/root';
import { changedBy, type Desk } from '../agents/tool-calls';
import type { Terminal } from '../agents/tools/tool';
import { Transcript } from '../agents/transcript';
import { defaultTimeoutSeconds, describeResult, describeSetup, type RunCommands } from '../core/commands';
import type { Charge } from '../core/cost';
import { normalizePath } from '../core/paths';
import { type AgentResult, type AgentTask, stepId, type StepName } from '../core/steps';
import { paragraphs } from '../core/text';
import { pairFolder } from '../evidence/pair';
import type { Bench } from '../exec/bench';
import { statOf } from '../storage/files';
import { benchFor, copyFor, type Workshop } from './workshop';

export type AgentStepOutcome =
  Exclude<CallOutcome, { kind: 'answered' }> | { kind: 'done'; result: AgentResult };

/** Runs or resumes one agent call in its root, and commits what it wrote. */
export async function runAgentStep(
  workshop: Workshop,
  name: StepName,
  task: AgentTask,
): Promise<AgentStepOutcome> {
  const { run, requester, stopped, onActivity } = workshop;
  const { ledger, settings, started } = run.history;
  const conversation = task.conversation ?? `${name.lane}/${name.round}-${name.role}`;
  const transcriptPath = join(run.paths.transcripts, `${conversation}.jsonl`);
  const transcript = new Transcript(transcriptPath);
  const onCharge = (charge: Charge) => run.record({ type: 'charged', at: Date.now(), charge });
  // A crash between a reply and its line in the journal leaves a charge that only the transcript knows.
  transcript.charges.slice(ledger.requestsOf(conversation)).forEach(onCharge);

  const { root } = task;
  const { folder, reset, ...equipment } = placeOf(workshop, name, task);
  const resuming = transcript.call?.step === stepId(name) && statOf(folder) !== undefined;
  if (!resuming) await reset?.();

  const writes = task.tools.includes('write');
  const outcome = await callAgent({
    name,
    conversation,
    brief: task,
    root: folderRoot(folder, writes ? started.scope : undefined),
    ...equipment,
    stopped,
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

interface Place extends Pick<Desk, 'terminal' | 'restore'> {
  folder: string;
  reset?: () => Promise<void>;
}

function placeOf(workshop: Workshop, name: StepName, { root, tools }: AgentTask): Place {
  const { run } = workshop;
  if (root.kind === 'pair') return { folder: pairFolder(run.paths.pairs, root.digest, root.arrangement) };
  const copy = copyFor(run, root.kind, root.name);
  const own = { folder: copy.folder, reset: () => copy.reset(root.commit) };
  if (!tools.includes('run')) return own;

  const bench = benchFor(workshop, name, root.kind, root.name);
  const terminal = terminalOn(bench, run.history.started.start.commands);
  const wipe = () => bench.wipe(root.commit);
  return root.kind === 'scratch' ? { ...own, terminal, reset: wipe, restore: wipe } : { ...own, terminal };
}

function terminalOn(bench: Bench, { setup, checks }: RunCommands): Terminal {
  const timeoutSeconds = Math.max(defaultTimeoutSeconds, ...checks.map((check) => check.timeoutSeconds));
  return {
    async run(command) {
      const prepared = await bench.prepare();
      const result = await bench.run(command, { timeoutSeconds, mostCharacters: 24_000 });
      return paragraphs(describeSetup(setup, prepared), describeResult(result));
    },
  };
}
