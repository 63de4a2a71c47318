import * as z from 'zod';
import { messageOf } from '../../core/errors';
import { dataUrl } from '../blocks';
import { agentsOwnModel, defineCodingAgent } from '../coding-agents';
import { homeFor, notesRefusal } from '../coding-agents/home';
import { connectToCodex } from './connection';
import { plainCatalogue, settingsArguments } from './settings';

/** Codex, through its app server, which lets its client bring the tools. */

const configuration = z.object({
  config: z.object({ mcp_servers: z.record(z.string(), z.unknown()).nullish() }),
});
const started = z.object({ thread: z.object({ id: z.string() }), instructionSources: z.array(z.string()) });

export const codex = defineCodingAgent({
  id: 'codex',
  name: 'Codex',
  vendor: 'OpenAI',
  program: 'codex',
  driver(path, given) {
    const { folder, variables } = homeFor('codex', 'CODEX_HOME', given);
    let catalogue: string | undefined;
    return async (session) => {
      const { model, effort, tools } = session.request;
      catalogue ??= await plainCatalogue(path, variables, session.folder);
      const file = session.writeFile('models.json', catalogue);
      const ask = connectToCodex(session, [path, 'app-server', ...settingsArguments(file)], variables);
      await ask('initialize', {
        clientInfo: { name: 'gauntlet', version: '1' },
        capabilities: { experimentalApi: true },
      });

      const servers = Object.keys(configuration.parse(await ask('config/read', {})).config.mcp_servers ?? {});
      const { thread, instructionSources } = started.parse(
        await ask('thread/start', {
          model: model === agentsOwnModel ? null : model,
          cwd: session.folder,
          ephemeral: true,
          approvalPolicy: 'never',
          sandbox: 'read-only',
          environments: [],
          baseInstructions: session.system,
          developerInstructions: '',
          config: { mcp_servers: Object.fromEntries(servers.map((name) => [name, { enabled: false }])) },
          dynamicTools: tools.map(({ name, description, schema }) => ({
            type: 'function',
            name,
            description,
            inputSchema: schema,
          })),
        }),
      );
      if (instructionSources.length > 0)
        throw notesRefusal('Codex', instructionSources.join(', '), folder, '`codex login` with CODEX_HOME');

      return (parts) => {
        const content = parts.map((part) =>
          part.type === 'text'
            ? { type: 'input_text', text: part.text }
            : { type: 'input_image', image_url: dataUrl(part) },
        );
        // A turn's own input is searched for the names of skills, so the words go into the history directly.
        ask('thread/inject_items', {
          threadId: thread.id,
          items: [{ type: 'message', role: 'user', content }],
        })
          .then(() =>
            ask('turn/start', { threadId: thread.id, effort, input: [{ type: 'text', text: 'Go ahead.' }] }),
          )
          .catch((error: unknown) => session.fail('fatal', `Codex refused: ${messageOf(error)}`));
      };
    };
  },
});
