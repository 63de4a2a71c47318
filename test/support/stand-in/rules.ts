import { createHash } from 'node:crypto';
import * as z from 'zod';
import { imageFault } from './images';

/** What the Messages API refuses with a 400, written apart from the product so that they share no mistake. */

const cacheControl = z.strictObject({ type: z.literal('ephemeral'), ttl: z.enum(['5m', '1h']).optional() });
const cacheable = { cache_control: cacheControl.nullish() };
const callId = z.string().regex(/^[a-zA-Z0-9_-]+$/);
const words = z.string().refine((text) => text.trim() !== '', 'text must not be blank');
const text = z.strictObject({ type: z.literal('text'), text: words, ...cacheable });
const image = z.strictObject({
  type: z.literal('image'),
  source: z.strictObject({
    type: z.literal('base64'),
    media_type: z.enum(['image/jpeg', 'image/png', 'image/gif', 'image/webp']),
    data: z.base64().max(10_000_000),
  }),
  ...cacheable,
});
const toolResult = z
  .strictObject({
    type: z.literal('tool_result'),
    tool_use_id: callId,
    content: z.union([z.string(), z.array(z.union([text, image]))]).optional(),
    is_error: z.boolean().optional(),
    status: z.string().optional(),
    ...cacheable,
  })
  .refine((block) => block.status === undefined || block.is_error === undefined, 'status excludes is_error')
  .refine((block) => !block.is_error || block.content?.length, 'an error result needs content');
const assistantBlock = z.discriminatedUnion('type', [
  text.extend({ citations: z.null().optional() }),
  z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() }),
  z.strictObject({ type: z.literal('redacted_thinking'), data: z.string() }),
  z.strictObject({
    type: z.literal('tool_use'),
    id: callId,
    name: z.string(),
    input: z.record(z.string(), z.unknown()),
    caller: z.strictObject({ type: z.literal('direct') }).optional(),
    ...cacheable,
  }),
]);
const contentOf = (block) => z.union([words, z.array(block).min(1)]);

const request = z.strictObject({
  model: z.string().min(1),
  max_tokens: z.int().min(0).max(128_000),
  stream: z.literal(true),
  system: z.union([z.string(), z.array(text)]).optional(),
  thinking: z
    .strictObject({ type: z.literal('adaptive'), display: z.enum(['summarized', 'omitted']).optional() })
    .optional(),
  output_config: z.strictObject({ effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']) }).optional(),
  tool_choice: z.strictObject({ type: z.enum(['auto', 'none']) }).optional(),
  tools: z
    .array(
      z.strictObject({
        name: z.string().regex(/^[a-zA-Z0-9_-]{1,128}$/),
        description: z.string().optional(),
        input_schema: z.looseObject({ type: z.literal('object') }),
        strict: z.boolean().optional(),
        ...cacheable,
      }),
    )
    .optional(),
  messages: z
    .array(
      z.discriminatedUnion('role', [
        z.strictObject({ role: z.literal('user'), content: contentOf(z.union([text, image, toolResult])) }),
        z.strictObject({ role: z.literal('assistant'), content: contentOf(assistantBlock) }),
      ]),
    )
    .min(1)
    .max(100_000),
  ...cacheable,
});

/** Why the API would refuse this request, or `undefined`. */
export function refusalOf(body, headers) {
  if (headers['x-api-key']) return 'x-api-key is no longer read';
  if (headers['anthropic-version'] !== '2026-10-21') return 'unknown anthropic-version';
  const parsed = request.safeParse(body);
  if (!parsed.success) return z.prettifyError(parsed.error);
  if (hasLoneSurrogate(body)) return 'the request holds a lone surrogate';
  if (JSON.stringify(body).length > 32_000_000) return 'the request is over 32 MB';
  return (
    imageFault(promptBlocks(body)) ??
    toolFault(body.tools ?? []) ??
    cacheFault(body) ??
    turnFault(body.messages) ??
    signatureFault(body)
  );
}

export function blocksOf({ content }) {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

/** Tools, system and messages as one sequence, in the order in which the API reads them. */
export function promptBlocks(body) {
  const system = blocksOf({ content: body.system ?? [] });
  return [...(body.tools ?? []), ...system, ...body.messages.flatMap(blocksOf)];
}

/** Ignores key order and cache markers, as the API does. */
export function canonical(value) {
  return JSON.stringify(value, (_, inner) => {
    if (!inner || typeof inner !== 'object' || Array.isArray(inner)) return inner;
    const entries = Object.entries(inner).filter(([key]) => key !== 'cache_control');
    return Object.fromEntries(entries.sort(([a], [b]) => a.localeCompare(b)));
  });
}

/** Signs thinking for the reply that follows all of `body.messages`. */
export function sign(body, thinking) {
  const hash = prefixHash(body);
  for (const message of body.messages) hash.update(canonical([message.role, blocksOf(message)]));
  return hash.update(thinking).digest('base64');
}

function prefixHash(body) {
  return createHash('sha256').update(canonical([body.tools ?? [], blocksOf({ content: body.system ?? [] })]));
}

function signatureFault(body) {
  const hash = prefixHash(body);
  for (const [index, message] of body.messages.entries()) {
    for (const [position, block] of blocksOf(message).entries()) {
      if (block.type !== 'thinking') continue;
      if (position > 0) return `messages.${index}: thinking must come first`;
      if (hash.copy().update(block.thinking).digest('base64') !== block.signature) {
        return `messages.${index}.content.0: The block is bound to a different conversation`;
      }
    }
    hash.update(canonical([message.role, blocksOf(message)]));
  }
  return undefined;
}

export function turnFault(messages) {
  if (messages[0].role !== 'user') return 'the first message must be from the user';
  if (messages.at(-1).role !== 'user') return 'prefill is not supported';
  const seen = new Set();
  let open = [];
  for (const [index, message] of messages.entries()) {
    const blocks = blocksOf(message);
    const answered = blocks.filter(({ type }) => type === 'tool_result').map((block) => block.tool_use_id);
    if (answered.toSorted().join() !== open.toSorted().join()) {
      return `messages.${index}: tool_use ids [${open}] must be answered exactly, got [${answered}]`;
    }
    if (blocks.slice(0, answered.length).some(({ type }) => type !== 'tool_result')) {
      return `messages.${index}: tool_result blocks must come first`;
    }
    open = blocks.filter(({ type }) => type === 'tool_use').map(({ id }) => id);
    for (const id of open) {
      if (seen.has(id)) return `tool_use id ${id} is used twice`;
      seen.add(id);
    }
  }
  return undefined;
}

function cacheFault(body) {
  const lives = [...promptBlocks(body), body].flatMap((block) =>
    block.cache_control ? [block.cache_control.ttl ?? '5m'] : [],
  );
  if (lives.length > 4) return 'at most 4 cache breakpoints';
  return /5m.*1h/.test(lives.join()) ? 'a 1h breakpoint must not follow a 5m one' : undefined;
}

const strictKeywords = new Set(
  'type description title enum const anyOf allOf properties required additionalProperties items minItems format default'.split(
    ' ',
  ),
);

function toolFault(tools) {
  if (new Set(tools.map(({ name }) => name)).size < tools.length) return 'tool names must be unique';
  const strict = tools.filter((tool) => tool.strict);
  if (strict.length > 20) return 'at most 20 strict tools';

  const schemas = strict.flatMap((tool) => subschemas(tool.input_schema));
  for (const schema of schemas) {
    const unsupported = Object.keys(schema).find((keyword) => !strictKeywords.has(keyword));
    if (unsupported) return `a strict schema cannot have ${unsupported}`;
    if (schema.minItems > 1) return 'minItems must be 0 or 1';
    if (schema.type === 'object' && schema.additionalProperties !== false) {
      return 'a strict object needs additionalProperties: false';
    }
  }
  const optional = schemas.flatMap((s) =>
    Object.keys(s.properties ?? {}).filter((key) => !s.required?.includes(key)),
  );
  if (optional.length > 24) return 'at most 24 optional parameters';
  const unions = schemas.filter((schema) => schema.anyOf || Array.isArray(schema.type));
  return unions.length > 16 ? 'at most 16 union parameters' : undefined;
}

function subschemas(schema) {
  const inner = [...Object.values(schema.properties ?? {}), schema.items, schema.anyOf, schema.allOf];
  return [schema, ...inner.flat().filter(Boolean).flatMap(subschemas)];
}

function hasLoneSurrogate(value) {
  if (typeof value === 'string') return !value.isWellFormed();
  return typeof value === 'object' && value !== null && Object.values(value).some(hasLoneSurrogate);
}
