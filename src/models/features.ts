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

const minTokens = 4096;

const optional = [
  { key: 'effort', name: 'an effort', named: /output_config|\beffort\b/i },
  { key: 'caching', name: 'prompt caching', named: /cache_control|\bttl\b/i },
  { key: 'strictTools', name: 'strict tools', named: /\bstrict\b|structured output/i },
  { key: 'thinking', name: 'adaptive thinking', named: /\bthinking\b|\badaptive\b/i },
  {
    key: 'pictures',
    name: 'images',
    named:
      /\b(image|vision|multimodal)\b.*\b(not|un)[ -]?support|\b(not|un)[ -]?support.*\b(images?|vision|multimodal)\b/i,
  },
] as const;

/**
 * What to try after a server has refused a request with this message, and what that gives up. `undefined` if nothing is
 * left to drop. With `blindly`, a refusal that names no feature drops all that a plain server might not know.
 */
export function lessAfter(
  message: string,
  features: Features,
  asked: number,
  blindly: boolean,
): { features: Features; dropped: string } | undefined {
  if (/max_(output_|completion_)?tokens/i.test(message) && asked > minTokens) {
    const limits = (message.match(/\d{4,}/g) ?? []).map(Number).filter((limit) => limit < asked);
    const maxTokens = limits.length > 0 ? Math.max(...limits) : Math.max(minTokens, asked / 4);
    return { features: { ...features, maxTokens }, dropped: `replies over ${maxTokens} tokens` };
  }
  const held = optional.filter(({ key }) => features[key]);
  const named = held.filter((feature) => feature.named.test(message));
  const lost = named.length > 0 || !blindly ? named : held.filter(({ key }) => key !== 'pictures');
  if (lost.length === 0) return undefined;
  return {
    features: { ...features, ...Object.fromEntries(lost.map(({ key }) => [key, false])) },
    dropped: lost.map(({ name }) => name).join(', '),
  };
}
