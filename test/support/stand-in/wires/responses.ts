import {
  argumentsOf,
  bearer,
  demand,
  inputOf,
  newId,
  openAiError,
  openAiModels,
  picture,
  text,
  toMessages,
  toolResult,
} from './shared';

const toBlock = (part) => (part.type === 'input_image' ? picture(part.image_url) : text(part.text));
const blocksIn = (content) => (typeof content === 'string' ? [text(content)] : content.map(toBlock));
const isInstruction = ({ role }) => role === 'developer' || role === 'system';

/** OpenAI's Responses API, as Gauntlet and Codex speak it. */
export const responses = {
  name: 'responses',
  serves: (route) => /^(POST \/openai\/v1\/responses|GET \/openai\/)/.test(route),
  keyOf: bearer,
  lookUp: openAiModels,
  errorBody: openAiError,

  read({ model, store, instructions, input, tools = [] }) {
    demand(store === false, 'the conversation would be stored');
    const items = input.filter((item) => !isInstruction(item) && item.type !== 'additional_tools');
    const entries = items.map((item, index) => {
      if (item.type === 'reasoning') {
        demand(
          item.encrypted_content === `sealed ${item.summary[0].text}`,
          `Item with id '${item.id}' not found.`,
        );
        return ['assistant', { type: 'thinking', thinking: item.summary[0].text }];
      }
      if (item.type === 'function_call') {
        const before = items
          .slice(0, index)
          .findLast(({ type, role }) => type !== 'function_call' && role !== 'assistant');
        demand(
          !item.id || before?.type === 'reasoning',
          `Item '${item.id}' was provided without its required 'reasoning' item.`,
        );
        return [
          'assistant',
          { type: 'tool_use', id: item.call_id, name: item.name, input: JSON.parse(item.arguments) },
        ];
      }
      if (item.type === 'function_call_output')
        return ['user', toolResult(item.call_id, blocksIn(item.output))];
      demand(item.content, `an unknown item: ${JSON.stringify(item)}`);
      return [item.role, ...blocksIn(item.content)];
    });
    const system = [
      instructions ?? [],
      ...input
        .filter(isInstruction)
        .flatMap(({ content = [] }) => blocksIn(content).map((block) => block.text)),
    ];
    const added = input.flatMap((item) => (item.type === 'additional_tools' ? item.tools : []));
    const offered = [...tools, ...added].flatMap((tool) => tool.tools ?? tool);
    return {
      model,
      system: system.flat().map(text),
      tools: offered.map((tool) => ({ name: tool.name ?? tool.type })),
      messages: toMessages(entries),
    };
  },

  write({ thinking, text: words, calls, stop }, usage) {
    const message = (part) => ({ type: 'message', id: newId('msg'), role: 'assistant', content: [part] });
    const items = [
      {
        type: 'reasoning',
        id: newId('rs'),
        summary: [{ type: 'summary_text', text: thinking }],
        encrypted_content: `sealed ${thinking}`,
      },
      ...(words === undefined ? [] : [message({ type: 'output_text', text: words })]),
      ...(stop === 'refusal' ? [message({ type: 'refusal', refusal: 'scripted' })] : []),
      ...calls.map((call) => ({
        type: 'function_call',
        id: newId('fc'),
        call_id: newId('call'),
        name: call.name,
        arguments: argumentsOf(call),
      })),
    ];
    const isCut = stop === 'max_tokens';
    const response = {
      id: newId('resp'),
      status: isCut ? 'incomplete' : 'completed',
      incomplete_details: isCut ? { reason: 'max_output_tokens' } : null,
      usage: {
        input_tokens: inputOf(usage),
        input_tokens_details: { cached_tokens: usage.cache_read_input_tokens ?? 0 },
        output_tokens: usage.output_tokens,
        total_tokens: inputOf(usage) + usage.output_tokens,
      },
    };
    return [
      { type: 'response.created', response: { id: response.id } },
      ...items.flatMap((item) => [
        { type: 'response.output_item.added', item: { ...item, encrypted_content: undefined } },
        { type: 'response.output_item.done', item },
      ]),
      { type: `response.${response.status}`, response },
    ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  },
};
