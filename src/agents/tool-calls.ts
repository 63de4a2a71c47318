import { codeOf } from '../core/errors';
import { type Brief, problemsWith } from '../core/run/steps';
import { bullets, oneLine, truncate } from '../core/text/format';
import type { ToolCall } from '../models/model';
import { type Root, textIn, ToolError } from './root';
import { toolsIn } from './tools';
import { parseInput, type Toolset } from './tools/tool';
import type { Transcript } from './transcript';

export interface CallContext {
  /** The commit, or the pair of works, that the call is about. A stored answer about another is never reused. */
  subject?: string;
  brief: Brief;
  root: Root;
  transcript: Transcript;
  temporaryFile: string;
  toolset: Toolset;
  /** Undoes what a judge's commands did to its files, so that its verdict is checked against the unchanged work. */
  restore?: () => Promise<void>;
  /** No tool starts after this. */
  stopped: AbortSignal;
  /** Completes the sentence "The agent …". */
  onActivity: (text: string) => void;
}

/** Errors that are caused by the path that an agent gave. Any other, such as a full disk, is not the agent's to fix. */
const pathFaults: Partial<Record<string, string>> = {
  EEXIST: 'A file is in the way where this path needs a folder.',
  ENOTDIR: 'A file is in the way where this path needs a folder.',
  EISDIR: 'This path is a folder.',
  ENOENT: 'This path cannot be used.',
  EINVAL: 'This path cannot be used.',
  ENAMETOOLONG: 'This path is too long.',
  ELOOP: 'This path is a loop of links.',
  EACCES: 'This path may not be accessed.',
};

/** Answers every open tool call. A submitted answer comes last, since it is checked against the files as they end up. */
export async function answerToolCalls(context: CallContext): Promise<void> {
  const { brief, transcript, stopped } = context;
  const submits = ({ call }: { call: ToolCall }) => Number(call.name === brief.form.name);
  for (const open of transcript.unanswered().sort((a, b) => submits(a) - submits(b))) {
    if (stopped.aborted) return;
    if (submits(open) && transcript.call?.done.some(({ name }) => name === 'run')) await context.restore?.();
    context.onActivity(describeWork(open.call));
    const answer = submits(open)
      ? reviewSubmission(context, open.call)
      : await runTool(context, open.call, open.intent);
    transcript.append({
      type: 'result',
      call: open.call.id,
      outcome: answer.outcome,
      text: answer.text.toWellFormed(),
      ...transcript.store('pictures' in answer ? answer.pictures : []),
    });
  }
}

async function runTool(
  { brief, root, transcript, temporaryFile, toolset }: CallContext,
  call: ToolCall,
  intent: string | undefined,
) {
  const tools = toolsIn(brief.tools);
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) {
    const offered = [...tools, brief.form].map(({ name }) => name).join(', ');
    return { outcome: 'failed', text: `You have no tool "${call.name}". Yours are: ${offered}.` } as const;
  }
  const declare = (fingerprint: string) => {
    transcript.append({ type: 'intent', call: call.id, fingerprint });
    // After a power cut, an edit must not be on the disk without the reply that asked for it.
    transcript.flush();
  };
  try {
    const output = await tool.run(call.input, { root, temporaryFile, intent, declare, toolset });
    const { text, ...rest } = typeof output === 'string' ? { text: output } : output;
    const instructions =
      toolset.instructionsFor?.(fieldOf(call, 'path') ?? '').filter((each) => !transcript.hasTold(each)) ??
      [];
    return { outcome: 'done', text: [text, ...instructions].join('\n\n'), ...rest } as const;
  } catch (error) {
    // The system's own message would show where the root lies on disk.
    const text = error instanceof ToolError ? error.message : pathFaults[codeOf(error) ?? ''];
    if (text === undefined) throw error;
    return { outcome: 'failed', text } as const;
  }
}

function reviewSubmission({ brief: { form }, root, transcript }: CallContext, call: ToolCall) {
  if (transcript.call?.answer) return { outcome: 'failed', text: 'Your first submission stands.' } as const;
  const rejection = (why: string) =>
    ({
      outcome: 'rejected',
      text: `Not accepted. Fix this, and call ${form.name} again in full.\n${why}`,
    }) as const;
  try {
    const problems = problemsWith(form, parseInput(form.schema, call.input), (path) => textIn(root, path));
    return problems.length > 0
      ? rejection(bullets(problems))
      : ({ outcome: 'accepted', text: 'Accepted.' } as const);
  } catch (error) {
    if (error instanceof ToolError) return rejection(error.message);
    throw error;
  }
}

/** The files that these calls wrote, edited or deleted. */
export function changedBy(calls: readonly ToolCall[]): string[] {
  const changing = calls.filter(({ name }) => name === 'write' || name === 'edit' || name === 'delete');
  return [...new Set(changing.flatMap((call) => fieldOf(call, 'path') ?? []))];
}

/** Most tools are over in an instant, so what an agent did last is the best sign of what it is doing. */
export function describeWork(lastCall: ToolCall | undefined): string {
  if (!lastCall) return 'is thinking';
  if (lastCall.name === 'measure') return 'is measuring';
  if (lastCall.name === 'look')
    return `is looking at ${truncate(oneLine(fieldOf(lastCall, 'route') ?? fieldOf(lastCall, 'side') ?? ''), 80)}`;
  const subject = fieldOf(lastCall, lastCall.name === 'run' ? 'command' : 'path');
  if (subject === undefined) return 'is looking around';
  const verb = lastCall.name === 'run' ? 'running' : lastCall.name === 'read' ? 'reading' : 'changing';
  return `is ${verb} ${truncate(oneLine(subject), 80)}`;
}

function fieldOf({ input }: ToolCall, name: string): string | undefined {
  const value: unknown = typeof input === 'object' && input !== null ? Reflect.get(input, name) : undefined;
  return typeof value === 'string' ? value : undefined;
}
