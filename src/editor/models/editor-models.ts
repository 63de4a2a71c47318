import * as vscode from 'vscode';
import * as z from 'zod';
import { messageOf } from '../../core/errors';
import type { Usage } from '../../core/run/cost';
import { editorModelPrefix } from '../../core/run/settings';
import { oneLine, truncate } from '../../core/text/format';
import {
  cannotSee,
  type Failure,
  type ModelProvider,
  type ModelRequest,
  type Reply,
  type ReplyBlock,
  withoutPictures,
} from '../../models/model';
import { estimateTokens, toChatMessages } from './chat-messages';

const silenceMs = 300_000;

/** Matches a model that cannot see images. VS Code sets this property, although its published types omit it. */
const blind = z.object({ capabilities: z.object({ supportsImageToText: z.literal(false) }) });

const nameOf = ({ vendor, id }: vscode.LanguageModelChat) => `${editorModelPrefix}${vendor}/${id}`;

/** VS Code's Language Model API. It reports no usage and no stop reason, so tokens are estimated. */
export function editorModels(access: vscode.LanguageModelAccessInformation): ModelProvider {
  const find = async (name: string) => {
    const vendor = name.slice(editorModelPrefix.length, name.indexOf('/'));
    return (await vscode.lm.selectChatModels({ vendor })).find((model) => nameOf(model) === name);
  };
  const missing = (name: string) =>
    `VS Code has no model ${name}. Sign in to its provider, or run "Gauntlet: Choose Models".`;
  return {
    list: async () =>
      (await vscode.lm.selectChatModels()).map((model) => ({
        id: nameOf(model),
        name: model.name,
        efforts: [],
      })),
    async check(name) {
      const model = await find(name);
      if (!model) return missing(name);
      return access.canSendRequest(model) === false ? notAllowed : undefined;
    },
    async send(request, signal) {
      const model = await find(request.model).catch(() => undefined);
      if (!model) return failure('fatal', missing(request.model), null);
      if (!blind.safeParse(model).success) return ask(model, request, signal);
      return request.needsPictures
        ? cannotSee(request.model)
        : ask(model, { ...request, messages: withoutPictures(request.messages) }, signal);
    },
  };
}

const notAllowed = 'Gauntlet may not use this model. Allow it under Accounts, Manage Language Model Access.';

function failure(cause: Failure['cause'], message: string, usage: Usage | null): Failure {
  return { kind: 'failure', cause, message, retryAfterMs: null, usage };
}

async function ask(
  model: vscode.LanguageModelChat,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<Reply | Failure> {
  const input = estimateTokens([request.system, request.tools, request.messages]);
  if (input > model.maxInputTokens)
    return failure(
      'history',
      `It needs about ${input} tokens, and ${request.model} takes ${model.maxInputTokens}.`,
      null,
    );

  const content: ReplyBlock[] = [];
  const usage = (): Usage => ({
    input,
    output: estimateTokens(content),
    cacheRead: 0,
    cacheWrite5m: 0,
    cacheWrite1h: 0,
  });
  const reply = (stop: Reply['stop'], explanation: string | null = null): Reply => ({
    kind: 'reply',
    content: content.filter((block) => block.type !== 'text' || block.text.trim() !== ''),
    stop,
    explanation,
    usage: usage(),
  });
  try {
    await stream(model, request, signal, content);
    return reply('finished');
  } catch (error) {
    const said = truncate(oneLine(messageOf(error)), 300);
    const [code, spent] = [
      error instanceof vscode.LanguageModelError ? error.code : '',
      content.length > 0 ? usage() : null,
    ];
    if (signal.aborted) return failure('aborted', 'The request was stopped.', spent);
    if (code === 'NoPermissions') return failure('fatal', notAllowed, spent);
    if (/rate.?limit|too many requests|overloaded/i.test(said)) return failure('busy', said, spent);
    if (code === 'Blocked' || code === 'NotFound' || /quota|allowance|not support/i.test(said))
      return failure('fatal', `${request.model} refused: ${said}`, spent);
    if (/token limit|context (length|window)|prompt is too long/i.test(said))
      return failure('history', said, spent);
    if (/response too long|length limit/i.test(said)) return reply('cut-off');
    if (/filtered|content (policy|filter)/i.test(said)) return reply('refused', said);
    return failure(spent ? 'busy' : 'unreachable', `${request.model} failed: ${said}`, spent);
  }
}

/** Fills `content` as parts arrive. On a stop or a timeout it rejects at once, since a provider may ignore the cancellation. */
async function stream(
  model: vscode.LanguageModelChat,
  request: ModelRequest,
  signal: AbortSignal,
  content: ReplyBlock[],
): Promise<void> {
  const cancellation = new vscode.CancellationTokenSource();
  let giveUp: (error: Error) => void = () => undefined;
  const givenUp = new Promise<never>((_, reject) => (giveUp = reject));
  const silence = setTimeout(() => giveUp(new Error(`It was silent for ${silenceMs / 1000} s.`)), silenceMs);
  const stop = () => giveUp(new Error('Stopped.'));
  signal.addEventListener('abort', stop);

  const read = async () => {
    const tools = request.tools.map(({ name, description, schema }) => ({
      name,
      description,
      inputSchema: schema,
    }));
    const justification = "Gauntlet's agents plan, build and judge the run that you started.";
    const response = await model.sendRequest(
      toChatMessages(request),
      { tools, justification },
      cancellation.token,
    );
    for await (const part of response.stream) {
      silence.refresh();
      const last = content.at(-1);
      if (part instanceof vscode.LanguageModelToolCallPart)
        content.push({ type: 'tool_use', id: part.callId, name: part.name, input: part.input });
      else if (!(part instanceof vscode.LanguageModelTextPart)) continue;
      else if (last?.type === 'text') last.text += part.value;
      else content.push({ type: 'text', text: part.value });
    }
  };
  try {
    signal.throwIfAborted();
    await Promise.race([read(), givenUp]);
  } catch (error) {
    cancellation.cancel();
    throw error;
  } finally {
    clearTimeout(silence);
    signal.removeEventListener('abort', stop);
    cancellation.dispose();
  }
}
