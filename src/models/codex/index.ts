import { existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { messageOf, UserError } from '../../core/errors';
import { dataUrl } from '../blocks';
import { agentsOwnModel, defineCodingAgent } from '../coding-agents';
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
    const ownHome = join(given.GAUNTLET_HOME ?? join(homedir(), '.gauntlet'), 'codex');
    const variables = existsSync(ownHome) ? { ...given, CODEX_HOME: ownHome } : given;
    let catalogue: string | undefined;
    return async (session) => {
      const { model, effort, tools } = session.request;
      const file = join(session.folder, 'models.json');
      writeFileSync(file, (catalogue ??= await plainCatalogue(path, variables, session.folder)));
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
        throw new UserError(
          `Codex would add ${instructionSources.join(', ')} to every prompt, a judge's too, and has no switch for that. Give it a second home: make the folder ${ownHome}, and run \`codex login\` with CODEX_HOME set to it.`,
        );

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
