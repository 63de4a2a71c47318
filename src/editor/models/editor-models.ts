import * as vscode from 'vscode';
import * as z from 'zod';
import { messageOf } from '../../core/errors';
import { type Usage, zeroTokens } from '../../core/run/cost';
import { editorModelPrefix } from '../../core/run/settings';
import { oneLine, truncate } from '../../core/text/format';
import { estimateInput, estimateTokens, parseArguments, picturesIn, replyOf } from '../../models/blocks';
import type { Found } from '../../models/discover';
import {
  cannotSee,
  failure,
  type Failure,
  type ModelProvider,
  type ModelRequest,
  type Reply,
  type ReplyBlock,
  withoutPictures,
} from '../../models/model';
import type { Provider } from '../../models/provider';
import { toChatMessages } from './chat-messages';

const silenceMs = 300_000;

/** Matches a model that cannot see images. VS Code sets this property, although its published types omit it. */
const blind = z.object({ capabilities: z.object({ supportsImageToText: z.literal(false) }) });

/** These stand for whole agents in the chat's picker, and answer no request. */
const agentVendors = ['copilotcli', 'claude-code'];

/** Copilot silently drops the pictures of a conversation that has more. */
const maxPictures = [
  { family: /claude/i, limit: 20 },
  { family: /gemini|^auto/i, limit: 10 },
];

const reportedUsage = z.object({
  prompt_tokens: z.number().positive(),
  completion_tokens: z.number(),
  prompt_tokens_details: z.object({ cached_tokens: z.number().default(0) }).nullish(),
});

const idOf = ({ vendor, id }: vscode.LanguageModelChat) => `${vendor}/${id}`;

async function usableModels(
  selector?: vscode.LanguageModelChatSelector,
): Promise<vscode.LanguageModelChat[]> {
  return (await vscode.lm.selectChatModels(selector)).filter(({ vendor }) => !agentVendors.includes(vendor));
}

export async function listEditorModels(): Promise<(Found & { name: string })[]> {
  const makers = Object.entries({ Anthropic: /claude/i, OpenAI: /gpt|^o\d/i, Google: /gemini/i });
  const found = (await usableModels()).map((model) => ({
    model: editorModelPrefix + idOf(model),
    name: model.name,
    vendor: makers.find(([, family]) => family.test(model.family))?.[0] ?? 'unknown',
    source: 'through VS Code, with no key',
  }));
  return found.sort((a, b) => Number(a.vendor === 'unknown') - Number(b.vendor === 'unknown'));
}

/** VS Code's Language Model API. It reports no stop reason, and usage only for some providers. */
export function editorProvider(access: vscode.LanguageModelAccessInformation): Provider {
  const find = async (id: string) =>
    (await usableModels({ vendor: id.split('/')[0] })).find((model) => idOf(model) === id);
  const missing = (id: string) =>
    `VS Code has no model ${editorModelPrefix}${id} that answers requests. Sign in to its provider, or run "Gauntlet: Choose Models".`;
  const client: ModelProvider = {
    list: async () =>
      (await usableModels()).map((model) => ({ id: idOf(model), name: model.name, efforts: [] })),
    async check(id) {
      const model = await find(id);
      if (!model) return missing(id);
      return access.canSendRequest(model) === false ? notAllowed : undefined;
    },
    async send(request, signal) {
      const model = await find(request.model).catch(() => undefined);
      if (!model) return failure('fatal', missing(request.model));
      if (!blind.safeParse(model).success)
        return tooManyPictures(model, request) ?? ask(model, request, signal);
      return request.needsPictures
        ? cannotSee(request.model)
        : ask(model, { ...request, messages: withoutPictures(request.messages) }, signal);
    },
  };
  return { id: 'vscode', name: 'VS Code', connect: () => Promise.resolve(client) };
}

function tooManyPictures(
  { vendor, family, id }: vscode.LanguageModelChat,
  { model, messages }: ModelRequest,
): Failure | undefined {
  const limit =
    maxPictures.find((each) => vendor === 'copilot' && each.family.test(`${id} ${family}`))?.limit ??
    Infinity;
  const pictures = picturesIn(messages);
  if (pictures <= limit) return undefined;
  const message = `The job has ${pictures} pictures, and ${model} would silently drop all but ${limit}.`;
  return picturesIn(messages.slice(0, 1)) > limit
    ? failure('fatal', `${message} Choose another model for it.`)
    : failure('history', message);
}

const notAllowed = 'Gauntlet may not use this model. Allow it under Accounts, Manage Language Model Access.';

async function ask(
  model: vscode.LanguageModelChat,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<Reply | Failure> {
  const input = estimateInput(request);
  if (input > model.maxInputTokens)
    return failure(
      'history',
      `It needs about ${input} tokens, and ${request.model} takes ${model.maxInputTokens}.`,
      null,
    );

  const received: Received = { content: [] };
  const { content } = received;
  const usage = (): Usage => received.usage ?? { ...zeroTokens, input, output: estimateTokens(content) };
  const reply = (stop: Reply['stop'], explanation: string | null = null) =>
    replyOf(content, { stop, explanation, usage: usage() });
  try {
    await stream(model, request, signal, received);
    return reply('finished');
  } catch (error) {
    const said = truncate(oneLine(messageOf(error)), 300);
    const [code, spent] = [
      error instanceof vscode.LanguageModelError ? error.code : '',
      content.length > 0 ? usage() : null,
    ];
    if (signal.aborted) return failure('aborted', 'The request was stopped.', spent);
    if (code === 'NoPermissions') return failure('fatal', notAllowed, spent);
    if (error instanceof Error && error.name === 'ChatQuotaExceeded')
      return failure(
        'fatal',
        `Your plan's allowance for ${request.model} is used up (${said}). Resume once it has more.`,
        spent,
      );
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

interface Received {
  content: ReplyBlock[];
  usage?: Usage;
}

/** Fills `received` as parts arrive. On a stop or a timeout it rejects at once, since a provider may ignore the cancellation. */
async function stream(
  model: vscode.LanguageModelChat,
  request: ModelRequest,
  signal: AbortSignal,
  received: Received,
): Promise<void> {
  const { content } = received;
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
      else if (part instanceof vscode.LanguageModelDataPart && part.mimeType === 'usage')
        received.usage = usageIn(part);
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

function usageIn({ data }: vscode.LanguageModelDataPart): Usage | undefined {
  const usage = reportedUsage.safeParse(parseArguments(Buffer.from(data).toString())).data;
  const cacheRead = usage?.prompt_tokens_details?.cached_tokens ?? 0;
  return (
    usage && {
      ...zeroTokens,
      input: usage.prompt_tokens - cacheRead,
      output: usage.completion_tokens,
      cacheRead,
    }
  );
}
