import { isAboutForm, type Refusal } from './failures';

/** What a request can do without. Gateways, local servers and older models each lack some. */
export interface Features {
  thinking: boolean;
  effort: boolean;
  caching: boolean;
  strictTools: boolean;
  pictures: boolean;
  maxTokens: number;
}

export const allFeatures: Features = {
  thinking: true,
  effort: true,
  caching: true,
  strictTools: true,
  pictures: true,
  maxTokens: 128_000,
};

const minTokens = 1024;

const optional = [
  { key: 'effort', name: 'an effort', named: /output_config|effort\b|thinking.?level/i },
  { key: 'caching', name: 'prompt caching', named: /cache_control|\bttl\b|prompt_cache/i },
  { key: 'strictTools', name: 'strict tools', named: /\bstrict\b|structured output/i },
  {
    key: 'thinking',
    name: 'adaptive thinking',
    named: /\bthinking\b|\badaptive\b|reasoning(?![._]effort)|thoughts/i,
  },
  {
    key: 'pictures',
    name: 'images',
    named:
      /\b(image|vision|multimodal)\b.*\b(not|un)[ -]?support|\b(not|un)[ -]?support.*\b(images?|vision|multimodal)\b|not a multi-?modal|no endpoints.*image|image_url/i,
  },
] as const;

/**
 * What to try after a server has refused a request, and what that gives up. `undefined` if nothing is
 * left to drop. With `blindly`, a refusal that names no feature drops all that a plain server might not know.
 */
export function lessAfter(
  refusal: Refusal,
  features: Features,
  asked: number,
  blindly: boolean,
): { features: Features; dropped: string } | undefined {
  const { message, status } = refusal;
  const maxTokens = status === 400 || status === 422 ? roomFor(message, asked) : undefined;
  if (maxTokens !== undefined)
    return { features: { ...features, maxTokens }, dropped: `replies over ${maxTokens} tokens` };
  if (!isAboutForm(refusal)) return undefined;
  // Any other status is about the request only where it names pictures.
  const isPlain = status === 400 || status === 422;
  const held = optional.filter(({ key }) => features[key] && (isPlain || key === 'pictures'));
  const named = held.filter((feature) => feature.named.test(message));
  const lost = named.length > 0 || !blindly ? named : held.filter(({ key }) => key !== 'pictures');
  if (lost.length === 0) return undefined;
  return {
    features: { ...features, ...Object.fromEntries(lost.map(({ key }) => [key, false])) },
    dropped: lost.map(({ name }) => name).join(', '),
  };
}

/** How long a reply may be, going by a message that refuses the length that was asked for. */
function roomFor(message: string, asked: number): number | undefined {
  const numbers = (message.match(/\d[\d,]{2,}\d/g) ?? []).map((digits) => Number(digits.replaceAll(',', '')));
  const isAboutReply =
    /max_?(output_?|completion_?)?tokens/i.test(message) ||
    (/output tokens|completion/i.test(message) && numbers.includes(asked));
  if (!isAboutReply || asked <= minTokens) return undefined;
  // vLLM names the whole context, which prompt and reply share. A quarter of it leaves the conversation room to grow.
  const context = Number(
    /(?:context length (?:is|of)(?: only)?|max_model_len=(?:\w+=)?) ?(\d+)/i.exec(message)?.[1],
  );
  const limits = numbers.filter((limit) => limit < asked);
  const room = context ? context / 4 : limits.length > 0 ? Math.max(...limits) : asked / 4;
  return room < asked ? Math.max(minTokens, Math.floor(room)) : undefined;
}
