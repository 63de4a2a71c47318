import { homedir } from 'node:os';
import { join } from 'node:path';
import { statOf } from '../../storage/files';
import { agentsOwnModel, defineCodingAgent } from '../coding-agents';
import { driveOverAcp } from '../coding-agents/acp';
import { homeFor, notesRefusal } from '../coding-agents/home';

/** Gemini CLI, over the Agent Client Protocol. The settings of the folder that it starts in overrule the user's. */

const never = 1_000_000_000;
const settings = {
  tools: { core: ['mcp_gauntlet_*'], sandbox: false, truncateToolOutputThreshold: never },
  hooksConfig: { enabled: false },
  skills: { enabled: false },
  ide: { enabled: false },
  experimental: { enableAgents: false, autoMemory: false, contextManagement: false },
  context: { fileName: 'GEMINI.md', includeDirectoryTree: false, loadMemoryFromIncludeDirectories: false },
  general: { enableAutoUpdate: false, maxAttempts: 2, plan: { enabled: false } },
  // Nothing that an agent was shown may be cut or summarised.
  model: { compressionThreshold: 1, disableLoopDetection: true, skipNextSpeakerCheck: true },
  contextManagement: { tools: { outputMasking: { protectionThresholdTokens: never } } },
};

export const geminiCli = defineCodingAgent({
  id: 'gemini-cli',
  name: 'Gemini CLI',
  vendor: 'Google',
  program: 'gemini',
  driver: (path, given) => (session) => {
    const { folder, variables } = homeFor('gemini-cli', 'GEMINI_CLI_HOME', given);
    const notes = join(variables.GEMINI_CLI_HOME ?? homedir(), '.gemini', 'GEMINI.md');
    if (statOf(notes)?.size) throw notesRefusal('Gemini CLI', notes, folder, '`gemini` with GEMINI_CLI_HOME');

    const { model } = session.request;
    session.writeFile('.gemini/settings.json', JSON.stringify(settings));
    return driveOverAcp(session, {
      name: 'Gemini CLI',
      login: 'gemini',
      command: [
        ...[path, '--acp', '--extensions', 'none', '--allowed-mcp-server-names', 'gauntlet'],
        ...(model === agentsOwnModel ? [] : [`--model=${model}`]),
      ],
      variables: {
        ...variables,
        GEMINI_SYSTEM_MD: session.writeFile('system.txt', session.system),
        GEMINI_CLI_TRUST_WORKSPACE: 'true',
        GEMINI_CLI_NO_RELAUNCH: 'true',
      },
    });
  },
});
