import { bearer, demand, inputOf, picture, text, toMessages, toolResult } from './shared';

/** Ollama's own API. The model `blind` cannot see pictures. */
export const ollama = {
  name: 'ollama',
  serves: (route) => / \/ollama\/api\//.test(route),
  keyOf: bearer,
  contentType: 'application/x-ndjson',
  errorBody: ({ message = 'scripted' }) => ({ error: message }),
  lookUp: (route, body) =>
    ({
      'GET /ollama/api/version': { version: '0.24.0' },
      'GET /ollama/api/tags': { models: [{ name: 'local-1' }] },
      'POST /ollama/api/show': {
        capabilities: ['tools', 'thinking', ...(body?.model === 'blind' ? [] : ['vision'])],
        model_info: { 'llama.context_length': 32_768 },
      },
    })[route],

  read({ model, truncate, shift, messages: [system, ...rest], tools }) {
    demand(truncate === false && shift === false, 'a long prompt would be cut silently');
    let [called, answered] = [0, 0];
    const entries = rest.map(({ role, content, images = [], thinking, tool_calls = [] }) =>
      role === 'tool'
        ? ['user', toolResult(`call-${answered++}`, [text(content)])]
        : [
            role,
            ...(thinking ? [{ type: 'thinking', thinking }] : []),
            ...images.map(picture),
            ...(content ? [text(content)] : []),
            ...tool_calls.map(({ function: call }) => ({
              type: 'tool_use',
              id: `call-${called++}`,
              name: call.name,
              input: call.arguments,
            })),
          ],
    );
    return {
      model,
      system: [text(system.content)],
      tools: tools.map((tool) => tool.function),
      messages: toMessages(entries),
    };
  },

  write({ thinking, text: content = '', calls, stop }, usage) {
    const tool_calls = calls.map(({ name, input }) => ({ function: { name, arguments: input } }));
    return [
      { message: { role: 'assistant', content: '', thinking }, done: false },
      { message: { role: 'assistant', content, tool_calls }, done: false },
      {
        message: { role: 'assistant', content: '' },
        done: true,
        done_reason: stop === 'max_tokens' ? 'length' : 'stop',
        prompt_eval_count: inputOf(usage),
        eval_count: usage.output_tokens,
      },
    ].map((line) => `${JSON.stringify(line)}\n`);
  },
};
