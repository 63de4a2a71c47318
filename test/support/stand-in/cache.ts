import { createHash } from 'node:crypto';
import { imagesIn, imageTokens } from './images';
import { canonical, promptBlocks } from './rules';

const lifetimes = { '5m': 300_000, '1h': 3_600_000 };
const smallestEntry = 512;
const lookBack = 20;

export const tokensIn = (text) => Math.ceil(text.length / 4);

/** The prompt cache by its documented rules, at four characters to a token. */
export class PromptCache {
  entries = new Map();

  /** Gives a request's input usage, and the function that makes its writes visible once its reply begins. */
  charge(body, now) {
    const positions = toPositions(body);
    const marks = positions.flatMap((position, index) => (position.ttl ? [{ ...position, index }] : []));
    const reachable = marks.flatMap(({ index }) =>
      positions.slice(Math.max(0, index - lookBack + 1), index + 1),
    );
    const hit = reachable
      .filter(({ key }) => this.entries.get(key)?.expires > now)
      .sort((a, b) => b.end - a.end)[0];

    const read = hit?.end ?? 0;
    const written = { '5m': 0, '1h': 0 };
    let cached = read;
    const writes = marks.filter(({ end }) => end >= smallestEntry);
    for (const { end, ttl } of writes) {
      written[ttl] += Math.max(0, end - cached);
      cached = Math.max(cached, end);
    }
    const usage = {
      input_tokens: positions.at(-1).end - cached,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: written['5m'] + written['1h'],
      cache_creation: { ephemeral_5m_input_tokens: written['5m'], ephemeral_1h_input_tokens: written['1h'] },
    };
    const refreshed = hit ? [{ key: hit.key, ttl: this.entries.get(hit.key).ttl }] : [];
    const commit = () => {
      for (const { key, ttl } of [...refreshed, ...writes])
        this.entries.set(key, { ttl, expires: now + lifetimes[ttl] });
    };
    return { usage, commit };
  }
}

/** A run of tool calls, or of tool results, is one position. */
function toPositions(body) {
  const hash = createHash('sha256').update(canonical([body.model, body.thinking, body.output_config]));
  const blocks = promptBlocks(body);
  const positions = [];
  let end = 0;
  for (const [index, block] of blocks.entries()) {
    const text = canonical(block);
    hash.update(text);
    const images = imagesIn([block]);
    end += images.reduce(
      (sum, image) => sum + imageTokens(image) - tokensIn(image.source.data),
      tokensIn(text),
    );
    const marker = block.cache_control ?? (index === blocks.length - 1 ? body.cache_control : undefined);
    if (!marker && block.type?.startsWith('tool_') && blocks[index + 1]?.type === block.type) continue;
    positions.push({ key: hash.copy().digest('hex'), end, ttl: marker && (marker.ttl ?? '5m') });
  }
  return positions;
}
