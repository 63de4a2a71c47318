import { crc32 } from 'node:zlib';
import { blocksOf, refusalOf } from '../rules';
import { errorBody, eventsOf, serialize } from '../stream';
import { bearer, demand } from './shared';

/** The Messages API as the clouds wrap it, and as coding agents speak it. */

function unwrap({ anthropic_version, ...body }, model) {
  demand(
    anthropic_version !== undefined && body.model === undefined,
    'the version belongs in the body, and the model in the address',
  );
  const whole = { stream: true, ...body, model: decodeURIComponent(model) };
  const refusal = refusalOf(whole, { 'anthropic-version': '2026-10-21' });
  demand(!refusal, refusal);
  return whole;
}

export const vertex = {
  name: 'vertex',
  serves: (route) => route.startsWith('POST /vertex/'),
  keyOf: bearer,
  errorBody,
  read: (body, route) => unwrap(body, /models\/(.*):streamRawPredict/.exec(route)[1]),
  write: (reply, usage, body) => eventsOf(body, reply, usage).map(serialize),
};

/** One message of AWS's binary event stream. */
function frame(event) {
  const int = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const header = ([name, value]) =>
    Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]);
  const headers = Buffer.concat(
    Object.entries({
      ':event-type': 'chunk',
      ':content-type': 'application/json',
      ':message-type': 'event',
    }).map(header),
  );
  const payload = Buffer.from(
    JSON.stringify({ bytes: Buffer.from(JSON.stringify(event)).toString('base64') }),
  );
  const withSum = (...parts) => Buffer.concat([...parts, int(crc32(Buffer.concat(parts)))]);
  return withSum(withSum(int(16 + headers.length + payload.length), int(headers.length)), headers, payload);
}

export const bedrock = {
  name: 'bedrock',
  serves: (route) => route.startsWith('POST /bedrock/'),
  keyOf: bearer,
  contentType: 'application/vnd.amazon.eventstream',
  errorBody: ({ message = 'scripted' }) => ({ message }),
  read: (body, route) => unwrap(body, /model\/(.*)\/invoke-with-response-stream/.exec(route)[1]),
  write: (reply, usage, body) => eventsOf(body, reply, usage).map(frame),
};

export const claudeCode = {
  name: 'claude-code',
  serves: (route) => / \/claude-code(\/|$)/.test(route),
  keyOf: (headers) => headers['x-api-key'] ?? bearer(headers),
  lookUp: (route) => (route.startsWith('POST') ? undefined : {}),
  errorBody,
  read: (body) => ({
    ...body,
    tools: body.tools ?? [],
    messages: body.messages
      .filter(({ role }) => role !== 'system')
      .map((message) => ({ ...message, content: blocksOf(message) })),
  }),
  write: (reply, usage, body) => eventsOf(body, reply, usage).map(serialize),
};
