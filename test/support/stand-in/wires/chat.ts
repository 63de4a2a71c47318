import {
  argumentsOf,
  bearer,
  dataLine,
  demand,
  inputOf,
  newId,
  openAiError,
  picture,
  text,
  toMessages,
  toolResult,
} from './shared';

const blocksIn = (content) =>
  Array.isArray(content)
    ? content.map((part) => (part.type === 'image_url' ? picture(part.image_url.url) : text(part.text)))
    : content
      ? [text(content)]
      : [];

/** Chat Completions, as local servers speak it. */
export const chat = {
  name: 'chat',
  serves: (route) => / \/chat\/v1\//.test(route),
  keyOf: bearer,
  lookUp: (route) => (route === 'GET /chat/v1/models' ? { data: [{ id: 'local-1' }] } : undefined),
  errorBody: openAiError,

  read({ model, messages: [system, ...rest], tools }) {
    demand(system.role === 'system', 'the system prompt must come first');
    const entries = rest.map(({ role, content, tool_call_id, tool_calls = [], reasoning_content }) => {
      const blocks = blocksIn(content);
      if (role === 'tool') {
        demand(
          blocks.every(({ type }) => type === 'text'),
          'a tool message holds only text',
        );
        return ['user', toolResult(tool_call_id, blocks)];
      }
      const calls = tool_calls.map(({ id, function: call }) => ({
        type: 'tool_use',
        id,
        name: call.name,
        input: JSON.parse(call.arguments),
      }));
      return [
        role,
        ...(reasoning_content ? [{ type: 'thinking', thinking: reasoning_content }] : []),
        ...blocks,
        ...calls,
      ];
    });
    return {
      model,
      system: blocksIn(system.content),
      tools: tools.map((tool) => tool.function),
      messages: toMessages(entries),
    };
  },

  write({ thinking, text: words, calls, stop }, usage) {
    const chunk = (choices, more) =>
      dataLine({
        id: 'chatcmpl-1',
        object: 'chat.completion.chunk',
        created: 1,
        model: 'local-1',
        choices,
        ...more,
      });
    const pieces = calls.flatMap((call, index) => [
      {
        index,
        id: newId('call'),
        type: 'function',
        function: { name: call.name, arguments: argumentsOf(call).slice(0, 5) },
      },
      { index, function: { arguments: argumentsOf(call).slice(5) } },
    ]);
    const deltas = [
      { role: 'assistant', reasoning_content: thinking },
      ...(words ? [{ content: words }] : []),
      ...pieces.map((piece) => ({ tool_calls: [piece] })),
    ];
    const finish_reason =
      { max_tokens: 'length', refusal: 'content_filter' }[stop] ?? (calls.length > 0 ? 'tool_calls' : 'stop');
    const counted = {
      prompt_tokens: inputOf(usage),
      completion_tokens: usage.output_tokens,
      total_tokens: inputOf(usage) + usage.output_tokens,
      prompt_tokens_details: { cached_tokens: usage.cache_read_input_tokens ?? 0 },
    };
    return [
      ...deltas.map((delta) => chunk([{ index: 0, delta }])),
      `${chunk([{ index: 0, delta: {}, finish_reason }])}${chunk([], { usage: counted })}data: [DONE]\n\n`,
    ];
  },
};
