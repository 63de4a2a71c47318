import { codeOf } from '../core/errors';
import type { Brief } from '../core/steps';
import { bullets, oneLine, truncate } from '../core/text';
import type { ToolCall } from '../models/model';
import { type Root, textIn, ToolError } from './root';
import { tools } from './tools';
import { parseInput } from './tools/tool';
import type { Transcript } from './transcript';

export interface Desk {
  brief: Brief;
  root: Root;
  transcript: Transcript;
  temporaryFile: string;
}

/** Faults of the path that an agent gave. Any other, such as a full disk, is not the agent's to mend. */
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

/** Answers every open tool call. A submission comes last, since it speaks of the files as they end up. */
export function answerToolCalls(desk: Desk): void {
  const { brief, transcript } = desk;
  const submits = ({ call }: { call: ToolCall }) => Number(call.name === brief.form.name);
  for (const open of transcript.unanswered().sort((a, b) => submits(a) - submits(b))) {
    const answer = submits(open) ? reviewSubmission(desk, open.call) : runTool(desk, open.call, open.intent);
    transcript.append({
      type: 'result',
      call: open.call.id,
      outcome: answer.outcome,
      text: answer.text.toWellFormed(),
    });
  }
}

function runTool(
  { brief, root, transcript, temporaryFile }: Desk,
  call: ToolCall,
  intent: string | undefined,
) {
  const name = brief.tools.find((offered) => offered === call.name);
  if (name === undefined) {
    const offered = [...brief.tools, brief.form.name].join(', ');
    return { outcome: 'failed', text: `You have no tool "${call.name}". Yours are: ${offered}.` } as const;
  }
  const declare = (fingerprint: string) => transcript.append({ type: 'intent', call: call.id, fingerprint });
  try {
    return {
      outcome: 'done',
      text: tools[name].run(call.input, { root, temporaryFile, intent, declare }),
    } as const;
  } catch (error) {
    // The system's own message would show where the root lies on disk.
    const text = error instanceof ToolError ? error.message : pathFaults[codeOf(error) ?? ''];
    if (text === undefined) throw error;
    return { outcome: 'failed', text } as const;
  }
}

function reviewSubmission({ brief: { form }, root, transcript }: Desk, call: ToolCall) {
  if (transcript.call?.answer) return { outcome: 'failed', text: 'Your first submission stands.' } as const;
  const rejection = (why: string) =>
    ({
      outcome: 'rejected',
      text: `Not accepted. Mend this, and call ${form.name} again in full.\n${why}`,
    }) as const;
  try {
    const problems = form.problems(parseInput(form.schema, call.input), (path) => textIn(root, path));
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
  return [...new Set(changing.flatMap((call) => pathIn(call) ?? []))];
}

/** Tools are over in an instant, so what an agent did last is the best sign of what it is doing. */
export function describeWork(lastCall: ToolCall | undefined): string {
  if (!lastCall) return 'is thinking';
  const path = pathIn(lastCall);
  if (path === undefined) return 'is looking around';
  return `is ${lastCall.name === 'read' ? 'reading' : 'changing'} ${truncate(oneLine(path), 80)}`;
}

function pathIn({ input }: ToolCall): string | undefined {
  return typeof input === 'object' && input !== null && 'path' in input ? String(input.path) : undefined;
}
