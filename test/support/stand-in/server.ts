import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { PromptCache } from './cache';
import { blocksOf, refusalOf } from './rules';
import { errorBody, eventsOf, serialize } from './stream';
import { wires } from './wires';

export const dummyKey = 'dummy-key-for-the-stand-in';

/**
 * A coding agent puts a prefix before the names of Gauntlet's tools, which its address here states. Scripts use the plain
 * names, and mark a call to one of the agent's own tools with `own`.
 */
const toolPrefix = /\/prefix=(\w+)/;

const pingMs = 30_000;
/** Gauntlet's own limit, which every request of every test is held to. */
const maxFixedBytes = 8000;

/**
 * A stand-in for the Messages API on loopback, and for the other APIs in `wires/`.
 *
 * `script` has a function for each role. It gets a `Request` and returns, or promises, one of:
 * - tool calls: `{ name, input }` or a list of them
 * - a whole reply: `{ calls, text, thinking, stop, usage, breakOff }`, where `breakOff` ends the stream early
 *   with `error`, `drop`, `eof` or `silence`
 * - an HTTP error: `{ status, type, message, code, headers }`
 */
export async function startStandIn(script, port = 0) {
  const cache = new PromptCache();
  const standIn = {
    script,
    url: '',
    /** Every valid request, in order of arrival. */
    requests: [],
    /** Why requests were refused or scripts failed. Anything here is a bug. */
    faults: [],
    now: () => Date.now(),
    steps: () => [...new Set(standIn.requests.map(({ step }) => step))],
    of: (step) => standIn.requests.filter((request) => request.step === step),
    async close() {
      server.closeAllConnections();
      if (server.listening) await once(server.close(), 'close');
    },
  };

  async function serve(incoming, response) {
    const arrivedAt = performance.now();
    const body = incoming.method !== 'POST' ? null : await json(incoming).catch(() => undefined);
    if (body === undefined) return response.destroy();
    const route = `${incoming.method} ${incoming.url.replace(toolPrefix, '')}`;
    const wire = wires.find(({ serves }) => serves(route));
    if (wire) return serveOther(wire, route, incoming, body, response);
    if (route === 'GET /api/version') return sendError(response, { status: 404 });
    if (incoming.headers.authorization !== `Bearer ${dummyKey}`) {
      return sendError(response, { status: 401, type: 'authentication_error', message: 'invalid key' });
    }
    if (/^GET \/v1\/models(\?|$)/.test(route)) return listModels(response);
    if (route.startsWith('GET /v1/models/')) return describeModel(response, route.split('/').at(-1));
    const refusal =
      route === 'POST /v1/messages' ? refusalOf(body, incoming.headers) : `unknown route ${route}`;
    if (refusal) throw new Error(refusal);

    const request = new Request(body, incoming.headers['x-gauntlet-step']);
    standIn.requests.push(Object.assign(request, { arrivedAt, wire: 'messages', headers: incoming.headers }));
    if (request.fixedBytes > maxFixedBytes)
      standIn.faults.push(`${request.step}: its instructions and tools have ${request.fixedBytes} bytes`);
    const { usage, commit } = cache.charge(body, standIn.now());
    // A person takes longer to answer than a client waits in silence.
    const pings = setInterval(() => beginStream(response).write(serialize({ type: 'ping' })), pingMs).unref();
    response.on('close', () => clearInterval(pings));
    const scripted = await standIn.script[request.role](request);
    clearInterval(pings);
    if (scripted.status) return sendError(response, scripted);

    commit();
    const reply = toReply(scripted);
    const events = eventsOf(body, reply, { ...usage, ...reply.usage });
    request.usage = { ...events[0].message.usage, ...(!reply.breakOff && events.at(-2).usage) };
    request.calls = events.flatMap(({ content_block }) => content_block?.id ?? []);
    sendStream(response, events, reply.breakOff);
    request.answeredAt = performance.now();
  }

  async function serveOther(wire, route, { headers, url }, sent, response) {
    const answer = (status, value, more) =>
      response.writeHead(status, { 'content-type': 'application/json', ...more }).end(JSON.stringify(value));
    const refuse = (error) => answer(error.status, wire.errorBody(error), error.headers);
    const key = wire.keyOf(headers);
    if (key !== dummyKey) return refuse({ status: 401, message: `Incorrect API key provided: ${key}` });
    const found = wire.lookUp?.(route, sent);
    if (found) return answer(200, found);

    const prefix = toolPrefix.exec(url)?.[1] ?? '';
    const body = wire.read(sent, route);
    body.tools = body.tools.map((tool) => ({ ...tool, name: tool.name.replace(prefix, '') }));
    // A coding agent cannot send the header, so its system prompt names the step.
    const step =
      headers['x-gauntlet-step'] ??
      /\(Gauntlet step (\S+)\)/.exec(JSON.stringify([body.system, body.messages]))[1];
    const request = Object.assign(new Request(body, step), { wire: wire.name, sent, headers });
    standIn.requests.push(request);
    const scripted = await standIn.script[request.role](request);
    if (scripted.status) return refuse(scripted);
    const reply = { thinking: 'Considering the request.', calls: [], ...toReply(scripted) };
    reply.calls = reply.calls.map((call) => (call.own ? call : { ...call, name: prefix + call.name }));
    const chunks = wire.write(reply, { input_tokens: 1000, output_tokens: 100, ...reply.usage }, body);
    response.writeHead(200, { 'content-type': wire.contentType ?? 'text/event-stream' });
    for (const chunk of reply.breakOff ? chunks.slice(0, -1) : chunks) response.write(chunk);
    response.end();
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error) => {
      standIn.faults.push(`${incoming.headers['x-gauntlet-step']}: ${error.message}`);
      sendError(response, { status: 400, type: 'invalid_request_error', message: error.message });
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  standIn.url = `http://127.0.0.1:${server.address().port}`;
  return standIn;
}

function toReply(scripted) {
  return Array.isArray(scripted) || scripted.name ? { calls: [scripted].flat() } : scripted;
}

/** A request as a script sees it. */
export class Request {
  constructor(body, step) {
    const [lane, round, role] = step.split('/');
    Object.assign(this, { body, step, lane, round: Number(round), role, at: Date.now() });
  }

  /** How many replies the agent has given since it was last told something in words. */
  get turn() {
    const told = this.body.messages.findLastIndex(
      (message) => message.role === 'user' && textOf(message) !== '',
    );
    return this.body.messages.slice(told).filter(({ role }) => role === 'assistant').length;
  }

  /** All that the agent was told in words. */
  get text() {
    return this.body.messages
      .flatMap((message) => (message.role === 'user' && textOf(message)) || [])
      .join('\n\n');
  }

  /** What it was told last. */
  get latest() {
    return textOf(
      this.body.messages.findLast((message) => message.role === 'user' && textOf(message) !== ''),
    );
  }

  /** The results of its last tool calls. */
  get results() {
    return blocksOf(this.body.messages.at(-1)).filter(({ type }) => type === 'tool_result');
  }

  /** Every picture that it has been shown, in base64 by its path. */
  get pictures() {
    const blocks = this.body.messages
      .flatMap(blocksOf)
      .flatMap((block) => (Array.isArray(block.content) ? block.content : [block]));
    return Object.fromEntries(
      blocks.flatMap((block, index) =>
        block.type === 'image' ? [[blocks[index - 1].text.slice(0, -1), block.source.data]] : [],
      ),
    );
  }

  /** The size of what is the same in every call of this role. */
  get fixedBytes() {
    return Buffer.byteLength(JSON.stringify([this.body.system, this.body.tools]));
  }

  get tools() {
    return this.body.tools.map(({ name }) => name);
  }

  /** The files that came with the first message, without their line numbers. */
  get files() {
    const attached = [...this.text.matchAll(/^<file path="(.*)">\n([^]*?)\n<\/file>$/gm)];
    return Object.fromEntries(attached.map(([, path, lines]) => [path, lines.replace(/^\d+\t/gm, '')]));
  }
}

function textOf(message) {
  return blocksOf(message)
    .flatMap((block) => (block.type === 'text' ? [block.text] : []))
    .join('\n\n');
}

function sendError(response, error) {
  if (response.headersSent) return response.end(serialize(errorBody(error)));
  response.writeHead(error.status, { 'content-type': 'application/json', ...error.headers });
  response.end(JSON.stringify(errorBody(error)));
}

function listModels(response) {
  const effort = (...levels) =>
    Object.fromEntries(
      ['low', 'medium', 'high', 'xhigh', 'max'].map((level) => [
        level,
        { supported: levels.includes(level) },
      ]),
    );
  const data = [
    {
      id: 'claude-opus-5-5',
      display_name: 'Claude Opus 5.5',
      lifecycle: 'active',
      capabilities: { effort: effort('low', 'high', 'max') },
    },
    { id: 'claude-opus-4-1', display_name: 'Claude Opus 4.1', lifecycle: 'retired', capabilities: null },
  ];
  response
    .writeHead(200, { 'content-type': 'application/json' })
    .end(JSON.stringify({ data, has_more: false }));
}

function describeModel(response, id) {
  if (!id.startsWith('claude-'))
    return sendError(response, { status: 404, type: 'not_found_error', message: `model: ${id}` });
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ type: 'model', id }));
}

function beginStream(response) {
  return response.headersSent ? response : response.writeHead(200, { 'content-type': 'text/event-stream' });
}

function sendStream(response, events, breakOff) {
  beginStream(response);
  if (!breakOff) return response.end(events.map(serialize).join(''));
  response.write(events.slice(0, -3).map(serialize).join(''));
  if (breakOff === 'error') response.end(serialize(errorBody({ type: 'overloaded_error' })));
  if (breakOff === 'eof') response.end();
  if (breakOff === 'drop') setTimeout(() => response.destroy(), 30);
}
