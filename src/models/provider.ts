import type { ModelProvider } from './model';

/** A source of models, as the registry lists it. It loads no SDK until `connect` is called. */
export interface Provider {
  /** What stands before the colon in a model's name. Runs store it, so it never changes. */
  id: string;
  name: string;
  /** Who trains its models, if that is one company. A judge is worth most from another than the builder's. */
  vendor?: 'Anthropic' | 'OpenAI' | 'Google';
  /** The model that first use proposes. */
  usualModel?: string;
  /** Set if it takes a key. The first variable that is set counts. */
  key?: { variables: readonly string[]; isRequired: boolean };
  /** Set if its address can be changed. `local` is where a server on this machine usually listens. */
  address?: { variable: string; local?: string; isRequired?: boolean };
  /** Set for a coding agent: the program that must be installed. */
  program?: string;
  connect: (access: Access) => Promise<ModelProvider>;
}

export interface Access {
  key: string | undefined;
  /** Undefined for the vendor's own. */
  baseUrl: string | undefined;
  /** For what else a provider needs, such as a region. */
  variables: Readonly<Record<string, string | undefined>>;
}
