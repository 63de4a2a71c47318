import assert from 'node:assert/strict';
import { refusalOf, sign } from './rules';

const headers = { 'anthropic-version': '2026-10-21' };
const marked = (text, ttl) => ({ type: 'text', text, cache_control: { type: 'ephemeral', ttl } });

function validRequest() {
  const schema = {
    type: 'object',
    properties: { line: { type: 'integer' } },
    required: ['line'],
    additionalProperties: false,
  };
  const body = {
    model: 'claude-opus-5-5',
    max_tokens: 1000,
    stream: true,
    system: [marked('Be brief.', '1h')],
    tools: [{ name: 'read', strict: true, input_schema: schema }],
    messages: [{ role: 'user', content: [{ type: 'text', text: 'Go.' }] }],
  };
  const thinking = { type: 'thinking', thinking: 'Hm.', signature: sign(body, 'Hm.') };
  body.messages.push(
    { role: 'assistant', content: [thinking, { type: 'tool_use', id: 'a', name: 'read', input: {} }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: 'Done.' }] },
  );
  return body;
}

describe('the stand-in', () => {
  it('takes a valid request, wherever its cache markers move', () => {
    const body = validRequest();
    body.messages[0].content[0] = marked('Go.', '5m');
    assert.equal(refusalOf(body, headers), undefined);
  });

  const faults = {
    temperature: [(body) => (body.temperature = 0), /temperature/],
    'a thinking budget': [(body) => (body.thinking = { type: 'enabled', budget_tokens: 1024 }), /thinking/],
    'a forced tool': [(body) => (body.tool_choice = { type: 'any' }), /tool_choice/],
    'too many tokens': [(body) => (body.max_tokens = 200_000), /max_tokens/],
    prefill: [(body) => body.messages.push({ role: 'assistant', content: 'So' }), /prefill/],
    'a changed system prompt': [(body) => (body.system[0].text = 'Be kind.'), /different conversation/],
    'a changed tool': [(body) => (body.tools[0].description = 'Reads.'), /different conversation/],
    'a changed earlier message': [
      (body) => (body.messages[0].content[0].text = 'Go!'),
      /different conversation/,
    ],
    'altered thinking': [(body) => (body.messages[1].content[0].thinking = ''), /different conversation/],
    'misplaced thinking': [(body) => body.messages[1].content.reverse(), /thinking must come first/],
    'an unanswered tool call': [(body) => (body.messages[2].content = 'Well?'), /must be answered/],
    'a doubled result': [
      (body) => body.messages[2].content.push(body.messages[2].content[0]),
      /must be answered/,
    ],
    'text before a result': [(body) => body.messages[2].content.unshift(marked('Hi.')), /must come first/],
    'an empty error result': [
      (body) => Object.assign(body.messages[2].content[0], { is_error: true, content: '' }),
      /needs content/,
    ],
    'blank text': [(body) => body.messages[2].content.push({ type: 'text', text: ' ' }), /blank/],
    'a lone surrogate': [(body) => (body.messages[2].content[0].content = '\ud800'), /lone surrogate/],
    'a bad tool name': [(body) => (body.tools[0].name = 'read file'), /name/],
    'bounds in a strict schema': [
      (body) => (body.tools[0].input_schema.properties.line.minimum = 1),
      /cannot have minimum/,
    ],
    'an open strict object': [
      (body) => delete body.tools[0].input_schema.additionalProperties,
      /additionalProperties/,
    ],
    'five breakpoints': [(body) => body.messages[2].content.push(...Array(4).fill(marked('a'))), /at most 4/],
    'a long cache after a short one': [
      (body) => body.messages[2].content.push(marked('a'), marked('b', '1h')),
      /1h/,
    ],
  };
  for (const [name, [spoil, says]] of Object.entries(faults)) {
    it(`refuses ${name}`, () => {
      const body = validRequest();
      spoil(body);
      assert.match(refusalOf(body, headers), says);
    });
  }
});
