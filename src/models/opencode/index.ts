import { homedir } from 'node:os';
import { join } from 'node:path';
import { agentsOwnModel, defineCodingAgent } from '../coding-agents';
import { driveOverAcp } from '../coding-agents/acp';

/** OpenCode, over the Agent Client Protocol. It keeps its logins apart from its settings, so it can be given an empty home. */

const switchedOff = [
  'PROJECT_CONFIG',
  'CLAUDE_CODE',
  'EXTERNAL_SKILLS',
  'AUTOCOMPACT',
  'PRUNE',
  'AUTOUPDATE',
  'LSP_DOWNLOAD',
];
const pluginsInstalled = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };
const never = 1_000_000_000;

export const opencode = defineCodingAgent({
  id: 'opencode',
  name: 'OpenCode',
  program: 'opencode',
  driver: (path, given) => (session) => {
    const { model } = session.request;
    const permission = { '*': 'deny', 'gauntlet_*': 'allow' };
    // A prompt in the settings' own text would have {file:…} and {env:…} filled in.
    const prompt = `{file:${session.writeFile('system.txt', session.system).replaceAll('\\', '/')}}`;
    const settings = {
      ...(model !== agentsOwnModel && { model }),
      default_agent: 'gauntlet',
      agent: { gauntlet: { mode: 'primary', prompt, permission }, title: { disable: true } },
      permission,
      share: 'disabled',
      snapshot: false,
      tool_output: { max_lines: never, max_bytes: never },
      experimental: { mcp_timeout: 86_400_000 },
    };
    // Without these, it would download its library for plugins into each new folder of settings.
    session.writeFile('opencode/node_modules/.keep', '');
    session.writeFile('opencode/package-lock.json', JSON.stringify(pluginsInstalled));
    return driveOverAcp(session, {
      name: 'OpenCode',
      login: 'opencode auth login',
      command: [path, 'acp', '--pure'],
      variables: {
        ...given,
        XDG_DATA_HOME: given.XDG_DATA_HOME ?? join(homedir(), '.local', 'share'),
        XDG_CACHE_HOME: given.XDG_CACHE_HOME ?? join(homedir(), '.cache'),
        XDG_CONFIG_HOME: session.folder,
        HOME: session.folder,
        USERPROFILE: session.folder,
        OPENCODE_CONFIG: undefined,
        OPENCODE_CONFIG_DIR: undefined,
        ...Object.fromEntries(switchedOff.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
        OPENCODE_CONFIG_CONTENT: JSON.stringify(settings),
        OPENCODE_DB: ':memory:',
      },
    });
  },
});
