import { dataLine, demand, inputOf, picture, text, toMessages, toolResult } from './shared';

const signatures = ['c2lnbmVk', 'skip_thought_signature_validator'];

/** Gemini's `streamGenerateContent`. Its calls have no ids, so they are answered in order. */
export const gemini = {
  name: 'gemini',
  serves: (route) => / \/gemini\/v1beta\/models/.test(route),
  keyOf: (headers) => headers['x-goog-api-key'],
  lookUp(route) {
    if (route.startsWith('POST')) return route.includes(':countTokens') ? { totalTokens: 1000 } : undefined;
    return /^GET .*models(\?|$)/.test(route)
      ? { models: [{ name: 'models/gemini-4-argon', supportedGenerationMethods: ['generateContent'] }] }
      : { name: route.split('/').at(-1) };
  },
  errorBody: ({ status, message = 'scripted', details }) => ({ error: { code: status, message, details } }),

  read({ systemInstruction, contents, tools }, route) {
    let [called, answered] = [0, 0];
    const toBlock = ({ functionCall, functionResponse, inlineData, thought, text: words }) => {
      if (functionCall)
        return {
          type: 'tool_use',
          id: `call-${called++}`,
          name: functionCall.name,
          input: functionCall.args,
        };
      if (functionResponse) return toolResult(`call-${answered++}`, [text(functionResponse.response.output)]);
      return inlineData
        ? picture(inlineData.data)
        : thought
          ? { type: 'thinking', thinking: words }
          : text(words);
    };
    const entries = contents.map(({ role, parts }) => {
      const first = parts.find((part) => part.functionCall);
      demand(parts.length > 0, 'contents.parts must not be empty');
      demand(
        !first || signatures.includes(first.thoughtSignature),
        'Function call is missing a thought_signature',
      );
      return [role === 'model' ? 'assistant' : role, ...parts.map(toBlock)];
    });
    return {
      model: /models\/(.*):/.exec(route)[1],
      system: systemInstruction.parts.map(toBlock),
      tools: tools[0].functionDeclarations,
      messages: toMessages(entries),
    };
  },

  write({ thinking, text: words, calls, stop }, usage) {
    const parts = [
      { thought: true, text: thinking },
      ...(words ? [{ text: words }] : []),
      ...calls.map(({ name, input }, index) => ({
        functionCall: { name, args: input },
        ...(index === 0 && { thoughtSignature: signatures[0] }),
      })),
    ];
    const usageMetadata = {
      promptTokenCount: inputOf(usage),
      cachedContentTokenCount: usage.cache_read_input_tokens,
      candidatesTokenCount: Math.floor(usage.output_tokens / 2),
      thoughtsTokenCount: Math.ceil(usage.output_tokens / 2),
    };
    const finishReason = { max_tokens: 'MAX_TOKENS', refusal: 'SAFETY' }[stop] ?? 'STOP';
    return [
      ...parts.map((part) => ({ candidates: [{ content: { role: 'model', parts: [part] } }] })),
      { candidates: [{ content: { role: 'model', parts: [{ text: '' }] }, finishReason }], usageMetadata },
    ].map(dataLine);
  },
};
