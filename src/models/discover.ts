import { findAgent } from './coding-agents/find';
import { accessFromVariables, connectProvider } from './connect';
import type { Access, Provider } from './provider';
import { nameModel, providers } from './registry';

/** Finds the models that a user already has. It looks only at PATH and at which variables are set, and reads no login. */

export interface Found {
  model: string;
  vendor: string;
  /** Why it is there, such as "Claude Code is installed". */
  source: string;
}

export function findModels(
  variables: Access['variables'],
  hasStoredKey: (provider: Provider) => boolean = () => false,
): Found[] {
  return providers.flatMap((provider) => {
    const { name, program, key, usualModel, vendor = name } = provider;
    const variable = key?.variables.find((each) => variables[each]?.trim());
    const source = program
      ? findAgent(program) && `${name} is installed`
      : hasStoredKey(provider)
        ? `a key for ${name} is stored`
        : variable && `${variable} is set`;
    return source && usualModel ? { model: nameModel(provider, usualModel), vendor, source } : [];
  });
}

/** The models of servers on this machine, at their usual ports. Another program may listen there, so the user must ask for this. */
export async function findLocalModels(
  variables: Access['variables'],
  baseUrls: Readonly<Partial<Record<string, string>>> = {},
): Promise<Found[]> {
  const on = async (provider: Provider) => {
    const client = await connectProvider(
      provider,
      accessFromVariables(provider, variables, baseUrls[provider.id]),
    );
    return (await client.list()).map(({ id }) => ({
      model: nameModel(provider, id),
      vendor: id.replace(/[^a-z].*/i, ''),
      source: `${provider.name} has it`,
    }));
  };
  const lists = await Promise.all(
    providers.filter(({ address }) => address?.local).map((provider) => on(provider).catch(() => [])),
  );
  return lists.flat();
}

/** The first model builds, and the first of another vendor judges, if there is one. */
export function proposeModels(found: readonly Found[]): { builder: Found; judge: Found } | undefined {
  const [builder] = found;
  return builder && { builder, judge: found.find(({ vendor }) => vendor !== builder.vendor) ?? builder };
}
