import { callAgent, type CallOutcome } from '../../agents/conversation';
import { findQuotations } from '../../agents/quotations';
import { folderRoot, withRunFiles } from '../../agents/root';
import { type CallContext, changedBy } from '../../agents/tool-calls';
import { type Call, Transcript } from '../../agents/transcript';
import { expect } from '../../core/errors';
import { normalizePath } from '../../core/paths';
import type { Charge } from '../../core/run/cost';
import { ownConversation } from '../../core/run/files';
import { type AgentResult, type AgentTask, stepId, type StepName } from '../../core/run/steps';
import { paragraphs } from '../../core/text/format';
import { pairFolder } from '../../evidence/blind/pair';
import { isPicture } from '../../evidence/exhibit';
import { statOf } from '../../storage/files';
import { transcriptPathOf } from '../store/paths';
import { attachmentsFor } from './attachments';
import { BlindUse } from './blind-use';
import { laneCopyFor, type StepContext } from './context';
import { toolsetFor } from './toolset';

export type AgentStepOutcome =
  Exclude<CallOutcome, { kind: 'answered' }> | { kind: 'done'; result: AgentResult };

/** Runs or resumes one agent call in its root, and commits what it wrote. */
export async function runAgentStep(
  context: StepContext,
  name: StepName,
  task: AgentTask,
): Promise<AgentStepOutcome> {
  const { run, requester, stopped, onActivity } = context;
  const { ledger, settings } = run.history;
  const conversation = task.conversation ?? ownConversation(name);
  const transcriptPath = transcriptPathOf(run.paths, conversation);
  const transcript = new Transcript(transcriptPath);
  const onCharge = (charge: Charge) => run.record({ type: 'charged', at: Date.now(), charge });
  // A crash between a reply and its line in the journal leaves a charge that only the transcript knows.
  transcript.charges.slice(ledger.requestsOf(conversation)).forEach(onCharge);

  const { root } = task;
  const { folder, reset, ...place } = placeOf(context, name, task);
  const subject = root.kind === 'pair' ? `${root.digest}/${root.arrangement}` : root.commit;
  const resuming = transcript.isAt(stepId(name), subject) && statOf(folder) !== undefined;
  if (!resuming) await reset?.();

  const copy = root.kind === 'copy' && task.tools.includes('write') ? run.copy(root.name) : undefined;
  const writtenIn = ({ done }: Call) => changedBy(done).flatMap((path) => normalizePath(path) ?? []);
  if (copy && resuming && (run.afterRestart || !run.repository.hasIndex(copy.name)))
    await copy.repair(subject, writtenIn(expect(transcript.call, 'a call')));
  if (copy) copy.holds = undefined;
  const brief = withMcpServers(
    { ...task, attach: await attachmentsFor(run, task) },
    context.mcpServers.names,
  );
  const outcome = await callAgent({
    name,
    conversation,
    subject,
    brief,
    ...place,
    stopped,
    transcript,
    temporaryFile: `${transcriptPath}.tmp`,
    settings,
    requester,
    onCharge,
    onActivity: (text) => onActivity(`${name.role} ${text}`),
  }).finally(() => place.toolset.close?.());
  if (outcome.kind !== 'answered') return outcome;
  transcript.flush();
  const { answer } = outcome;
  const call = expect(transcript.call, 'a call');
  const found = findQuotations(task, answer, place.root, call);
  if (!copy || root.kind === 'pair')
    return { kind: 'done', result: { answer, commit: undefined, changes: new Map(), found } };

  const commit = await copy.commit([root.commit], stepId(name), writtenIn(call));
  // Only a command can leave something that the commit lacks.
  if (!context.commandRunner) copy.holds = commit;
  const changes = await Promise.all(
    (task.compareWith ?? []).map(
      async (base) => [base, await run.repository.changedLines(base, commit)] as const,
    ),
  );
  return { kind: 'done', result: { answer, commit, changes: new Map(changes), found } };
}

function withMcpServers(task: AgentTask, names: readonly string[]): AgentTask {
  if (names.length === 0 || !task.tools.includes('write')) return task;
  const told = `The user has given you these MCP servers, for looking things up: ${names.join(', ')}.`;
  return { ...task, tools: [...task.tools, 'mcp'], background: paragraphs(task.background, told) };
}

interface Place extends Pick<CallContext, 'root' | 'toolset' | 'restore'> {
  folder: string;
  reset?: () => Promise<void>;
}

function placeOf(context: StepContext, name: StepName, { root, tools }: AgentTask): Place {
  const { run, camera } = context;
  const { directory } = run.paths;
  if (root.kind === 'pair') {
    const folder = pairFolder(directory, root.digest, root.arrangement);
    const toolset = root.builds
      ? new BlindUse(context, name, root.arrangement, root.builds).toolset
      : { camera };
    return { folder, root: { ...folderRoot(folder), isOwnPicture: isPicture }, toolset };
  }
  const laneCopy = laneCopyFor(context, name, root.kind, root.name);
  const { folder } = laneCopy;
  const files = folderRoot(folder, tools.includes('write') ? run.history.started.scope : undefined);
  const place = {
    folder,
    root: withRunFiles(files, directory),
    toolset: toolsetFor(context, name, laneCopy, root),
  };
  const wipe = () => laneCopy.wipe(root.commit);
  return root.kind === 'scratch'
    ? { ...place, reset: wipe, restore: wipe }
    : { ...place, reset: () => run.copy(root.name).reset(root.commit) };
}
