import { messageOf, UserError } from '../../core/errors';
import { efforts } from '../../core/run/settings';
import { failure, type Message, type ModelProvider } from '../model';
import type { Access, Provider } from '../provider';
import { findAgent } from './find';
import { type Driver, Session } from './session';

/** Stands for the model that the agent itself would choose. */
export const agentsOwnModel = 'default';

interface CodingAgent extends Pick<Provider, 'id' | 'name' | 'vendor'>, Pick<ModelProvider, 'countsLate'> {
  program: string;
  /** `path` is the installed program. */
  driver: (path: string, variables: Access['variables']) => Driver;
}

/** The user's own coding agent as a provider. It runs under their login, which only the agent itself reads. */
export function defineCodingAgent({ driver, countsLate, ...agent }: CodingAgent): Provider {
  return {
    ...agent,
    usualModel: agentsOwnModel,
    connect({ variables }) {
      const path = findAgent(agent.program);
      if (!path)
        throw new UserError(`${agent.name} is not installed: there is no \`${agent.program}\` on PATH.`);
      return Promise.resolve({ ...providerOf(agent.name, driver(path, variables)), countsLate });
    },
  };
}

function providerOf(name: string, driver: Driver): ModelProvider {
  const sessions = new Map<readonly Message[], Session>();
  const release = (messages: readonly Message[]) => {
    sessions.get(messages)?.close();
    sessions.delete(messages);
  };
  return {
    list: () => Promise.resolve([{ id: agentsOwnModel, name, efforts: [...efforts] }]),
    check: () => Promise.resolve(undefined),
    release,
    async send(request, signal) {
      const { messages } = request;
      if (signal.aborted) return failure('aborted', 'The request was stopped.');
      const session = sessions.get(messages) ?? new Session(request, driver);
      sessions.set(messages, session);
      const stop = () => session.fail('aborted', 'The request was stopped.');
      signal.addEventListener('abort', stop);
      const outcome = await session
        .next(messages)
        .catch((error: unknown) =>
          failure(
            signal.aborted ? 'aborted' : 'fatal',
            error instanceof UserError ? error.message : `${name} does not start: ${messageOf(error)}`,
          ),
        );
      signal.removeEventListener('abort', stop);
      if (outcome.kind === 'failure') release(messages);
      return outcome;
    },
  };
}
