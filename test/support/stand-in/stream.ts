import { randomBytes } from 'node:crypto';
import { tokensIn } from './cache';
import { sign } from './rules';

/** The server-sent events of a scripted reply. */
export function eventsOf(body, reply, usage) {
  const thinking = reply.thinking ?? 'Considering the request.';
  const blocks = [
    [
      { type: 'thinking', thinking: '', signature: '' },
      ...(thinking ? [{ type: 'thinking_delta', thinking }] : []),
      { type: 'signature_delta', signature: sign(body, thinking) },
    ],
    ...(reply.text === undefined
      ? []
      : [
          [
            { type: 'text', text: '' },
            { type: 'text_delta', text: reply.text },
          ],
        ]),
    ...(reply.calls ?? []).map(toolBlock),
  ];
  const message = {
    id: `msg_${randomBytes(8).toString('hex')}`,
    type: 'message',
    role: 'assistant',
    model: body.model,
    content: [],
    stop_reason: null,
    stop_sequence: null,
    usage: { ...usage, output_tokens: 1 },
  };
  const stop_reason = reply.stop ?? (reply.calls?.length ? 'tool_use' : 'end_turn');
  const stop_details =
    stop_reason === 'refusal' ? { type: 'refusal', category: null, explanation: 'scripted' } : null;
  return [
    { type: 'message_start', message },
    { type: 'ping' },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason, stop_sequence: null, stop_details },
      usage: { output_tokens: usage.output_tokens ?? tokensIn(JSON.stringify(blocks)) },
    },
    { type: 'message_stop' },
  ];
}

/** `json` stands in for `input` when the script wants to send it cut or malformed. */
function toolBlock({ name, input, json = JSON.stringify(input) }) {
  const id = `toolu_${randomBytes(8).toString('hex')}`;
  const middle = Math.floor(json.length / 2);
  return [
    { type: 'tool_use', id, name, input: {}, caller: { type: 'direct' } },
    ...[json.slice(0, middle), json.slice(middle)].map((partial_json) => ({
      type: 'input_json_delta',
      partial_json,
    })),
  ];
}

export function serialize(event) {
  return `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
}

export function errorBody({ type = 'api_error', message = 'scripted', code }) {
  return {
    type: 'error',
    error: { type, message, details: code && { error_code: code } },
    request_id: 'req_1',
  };
}
