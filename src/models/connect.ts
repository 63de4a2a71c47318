import { messageOf, UserError } from '../core/errors';
import { inputTokens, zeroTokens } from '../core/run/cost';
import { closestName } from '../core/text/closest';
import { estimateInput, estimateTokens } from './blocks';
import { factsOf } from './catalogue';
import { failure, type ModelProvider } from './model';
import { isOllama, ollama } from './ollama';
import type { Access, Provider } from './provider';
import { parseModel, providers as usualProviders } from './registry';

/** How a host gets at a provider. It throws a `UserError` that says how to give a key that is required and missing. */
export type AccessTo = (provider: Provider) => Access | Promise<Access>;

export function whyMalformedKey(apiKey: string): string | undefined {
  if (apiKey === '') return 'Enter an API key.';
  return /^[!-~]+$/.test(apiKey)
    ? undefined
    : 'The API key has spaces or other characters that no key has. Copy it again.';
}

/** A provider's key and address as its usual variables give them. `baseUrl` is the one in the user's config. */
export function accessFromVariables(
  { key, address }: Provider,
  variables: Access['variables'],
  baseUrl?: string,
): Access {
  const read = (name: string) => variables[name]?.trim() || undefined;
  return {
    key: key?.variables.map(read).find(Boolean),
    baseUrl: (address && read(address.variable)) ?? baseUrl,
    variables,
  };
}

/** Checks the key and the address, and only then loads the provider's SDK. */
export async function connectProvider(provider: Provider, access: Access): Promise<ModelProvider> {
  const malformed = access.key === undefined ? undefined : whyMalformedKey(access.key);
  if (malformed) throw new UserError(malformed);
  // Ollama's own variable is a host, with or without a port.
  const isHost = provider === ollama && access.baseUrl !== undefined && !access.baseUrl.includes('://');
  const baseUrl = isHost ? `http://${access.baseUrl?.replace(/^[^:/]+$/, '$&:11434') ?? ''}` : access.baseUrl;
  if (baseUrl === undefined && provider.address?.isRequired)
    throw new UserError(
      `"${provider.id}:" needs an address. Set ${provider.address.variable}, or name one under \`base_urls\` in the config file.`,
    );
  if (baseUrl !== undefined && !(/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl)))
    throw new UserError(
      `The base URL "${baseUrl}" is not an http or https address. Correct it, or leave it empty.`,
    );
  return provider.connect({ ...access, baseUrl });
}

interface Route {
  client: ModelProvider;
  id: string;
  key: string | undefined;
}

/**
 * One provider for all of these models, each under its full name. It throws a `UserError` if one cannot be reached for
 * want of a key, an address or a program.
 */
export async function connectModels(
  names: readonly string[],
  accessTo: AccessTo,
  providers = usualProviders,
): Promise<ModelProvider> {
  const connected = new Map<Provider, { access: Access; client: ModelProvider }>();
  const routes = new Map<string, Route>();
  const routeTo = async (name: string): Promise<Route> => {
    const known = routes.get(name);
    if (known) return known;
    const { provider, id } = parseModel(name, providers);
    const access = connected.get(provider)?.access ?? (await accessFor(name, provider, accessTo, providers));
    const own = connected.get(provider)?.client ?? (await connectProvider(provider, access));
    connected.set(provider, { access, client: own });
    const { baseUrl, key } = access;
    const mayBeOllama = baseUrl !== undefined && provider !== ollama && !/claude|gpt-\d|gemini/i.test(id);
    const client =
      mayBeOllama && (await isOllama(baseUrl))
        ? await connectProvider(ollama, { ...access, baseUrl: new URL(baseUrl).origin })
        : own;
    routes.set(name, { client, id, key });
    return { client, id, key };
  };
  for (const name of names) await routeTo(name);

  const uncounted = new Set<string>();
  return {
    list: () => Promise.resolve([]),
    async check(name) {
      const { client, id, key } = await routeTo(name);
      const problem = await client.check(id);
      return problem && withoutKey(problem, key);
    },
    release(messages) {
      for (const { client } of connected.values()) client.release?.(messages);
    },
    async send(request, signal, onNotice) {
      const route = await routeTo(request.model).catch(messageOf);
      if (typeof route === 'string') return failure('fatal', route);
      const { client, id, key } = route;
      const outcome = await client.send(
        { ...request, model: id, maxOutput: factsOf(request.model)?.maxOutput },
        signal,
        onNotice,
      );
      if (outcome.kind === 'failure') return { ...outcome, message: withoutKey(outcome.message, key) };
      if (inputTokens(outcome.usage) > 0 || client.countsLate) return outcome;
      // No request is free, and a budget must not be told so.
      if (!uncounted.has(request.model))
        onNotice?.(`${request.model} does not say how many tokens it uses, so they are estimated.`);
      uncounted.add(request.model);
      return {
        ...outcome,
        usage: { ...zeroTokens, input: estimateInput(request), output: estimateTokens(outcome.content) },
      };
    },
  };
}

/** A mistyped provider reads as the start of an Anthropic model's name, and a missing key would be the wrong complaint. */
async function accessFor(
  name: string,
  provider: Provider,
  accessTo: AccessTo,
  providers: readonly Provider[],
): Promise<Access> {
  const prefix = /^[a-z-]+(?=[:/])/i.exec(name)?.[0];
  const meant =
    prefix && provider.id === 'anthropic'
      ? closestName(
          prefix,
          providers.map(({ id }) => id),
        )
      : undefined;
  const advice =
    meant && !name.startsWith('anthropic:') && `${meant}:${name.slice((prefix?.length ?? 0) + 1)}`;
  const access = await Promise.resolve(provider)
    .then(accessTo)
    .catch((error: unknown) => {
      throw advice ? new UserError(`"${name}" names no provider. Did you mean ${advice}?`) : error;
    });
  // A gateway may have a model of just that name.
  if (advice && access.baseUrl === undefined)
    throw new UserError(`"${name}" names no provider. Did you mean ${advice}?`);
  return access;
}

/** Some servers quote the key that they refuse, whole or by its ends. */
function withoutKey(message: string, key: string | undefined): string {
  return key && key.length >= 8
    ? message
        .replaceAll(key, '[the key]')
        .replace(/[\w-]{4,}…/g, (cut) => (key.startsWith(cut.slice(0, -1)) ? '[the key]' : cut))
    : message;
}
