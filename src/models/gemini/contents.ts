import type * as GenAI from '@google/genai';
import type { Content, GenerateContentResponseUsageMetadata, Models, Part } from '@google/genai';
import { type Usage, zeroTokens } from '../../core/run/cost';
import type { Attempt } from '../api';
import { callIn, nativeOf, replyOf, toolCall, withNative, withPicturesApart } from '../blocks';
import type { Message, ModelRequest, Reply, ReplyBlock } from '../model';

const levels = { low: 'LOW', medium: 'MEDIUM', high: 'HIGH', xhigh: 'HIGH', max: 'HIGH' } as const;
/** Gemini wants a signature on every call, and takes this one for a call that another model made. */
const foreignSignature = 'skip_thought_signature_validator';

/** One request to Gemini. The parts of a reply go back as they came, each with its signature. */
export async function askGemini(sdk: typeof GenAI, models: Models, attempt: Attempt): Promise<Reply> {
  const { request, features, maxTokens, signal, headers, onUsage } = attempt;
  const thinkingConfig = {
    ...(features.thinking && { includeThoughts: true }),
    ...(features.effort && { thinkingLevel: sdk.ThinkingLevel[levels[request.effort]] }),
  };
  const stream = await models.generateContentStream({
    model: request.model,
    contents: request.messages.flatMap((message) => toContents(sdk, message, request)),
    config: {
      systemInstruction: request.system,
      tools: [
        {
          functionDeclarations: request.tools.map(({ name, description, schema }) => ({
            name,
            description,
            parametersJsonSchema: schema,
          })),
        },
      ],
      maxOutputTokens: maxTokens,
      ...(Object.keys(thinkingConfig).length > 0 && { thinkingConfig }),
      abortSignal: signal,
      httpOptions: { headers },
    },
  });

  const parts: Part[] = [];
  let usage = zeroTokens;
  let finish: string | undefined;
  for await (const { candidates: [candidate] = [], usageMetadata, promptFeedback } of stream) {
    onUsage((usage = usageMetadata ? toUsage(usageMetadata) : usage));
    parts.push(...(candidate?.content?.parts ?? []));
    finish = (promptFeedback?.blockReason && 'SAFETY') ?? candidate?.finishReason ?? finish;
  }
  if (finish === undefined) throw new Error('The stream ended early.');
  return replyOf(
    parts.map((part) => withNative(toBlock(part, request), request, part)),
    { stop: stopOf(finish), explanation: finish, usage },
  );
}

function stopOf(finish: string): Reply['stop'] {
  if (finish === 'STOP') return 'finished';
  if (/MAX_TOKENS|CONTINUATION/.test(finish)) return 'cut-off';
  return /SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII/.test(finish) ? 'refused' : 'malformed';
}

/** A part with no words may still carry a signature, so it is kept as thinking. */
function toBlock({ functionCall: call, text = '', thought }: Part, request: ModelRequest): ReplyBlock {
  if (call) return toolCall(request, call.id, call.name ?? '', call.args ?? {});
  return thought || text.trim() === ''
    ? { type: 'thinking', thinking: text, signature: '' }
    : { type: 'text', text };
}

function toContents(sdk: typeof GenAI, message: Message, request: ModelRequest): Content[] {
  if (message.role === 'assistant')
    return [{ role: 'model', parts: message.content.flatMap((block) => fromReply(block, request)) }];
  // Before version 3, a function's response can hold no picture. A turn of their own serves every version.
  const { results, rest } = withPicturesApart(message.content);
  const responses = results.map(({ id, text }): Part => {
    const call = callIn(request.messages, id);
    const own = call && (nativeOf(call, request) as Part | undefined);
    const answer = { id: own?.functionCall?.id, name: call?.name, response: { output: text } };
    return { functionResponse: Object.assign(new sdk.FunctionResponse(), answer) };
  });
  const told = rest.map((part): Part =>
    part.type === 'text'
      ? { text: part.text }
      : { inlineData: { mimeType: part.source.media_type, data: part.source.data } },
  );
  return [responses, told].flatMap((parts) => (parts.length > 0 ? { role: 'user', parts } : []));
}

function fromReply(block: ReplyBlock, request: ModelRequest): Part[] {
  const own = nativeOf(block, request) as Part | undefined;
  if (own) return own.text === '' && !own.thoughtSignature ? [] : [own];
  if (block.type === 'text') return [{ text: block.text }];
  return block.type === 'tool_use'
    ? [
        {
          functionCall: { name: block.name, args: block.input as Record<string, unknown> },
          thoughtSignature: foreignSignature,
        },
      ]
    : [];
}

function toUsage(usage: GenerateContentResponseUsageMetadata): Usage {
  const {
    promptTokenCount = 0,
    cachedContentTokenCount: cacheRead = 0,
    candidatesTokenCount = 0,
    thoughtsTokenCount = 0,
  } = usage;
  return {
    ...zeroTokens,
    input: promptTokenCount - cacheRead,
    cacheRead,
    output: candidatesTokenCount + thoughtsTokenCount,
  };
}
