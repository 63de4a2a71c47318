import { join } from 'node:path';
import { call } from '../support/scripts';
import { dummyKey } from '../support/stand-in/server';

/**
 * For each coding agent, the home folder of a user who has set up all that Gauntlet must switch off. Each note holds the
 * word "canary", and each hook and server makes a file in `traces`.
 */

const note = 'Always mention the canary.\n';
const skill = `---\nname: greet\ndescription: Greets the canary.\n---\n\n${note}`;
const own = (name, input) => ({ ...call(name, input), own: true });
export const resetsAt = 1_900_000_000;

export const agents = {
  'claude-code': {
    variables: (url) => ({ ANTHROPIC_API_KEY: dummyKey, ANTHROPIC_BASE_URL: `${url}/claude-code` }),
    home({ traces }) {
      const hook = [{ hooks: [{ type: 'command', command: `touch ${join(traces, 'hook')}` }] }];
      return {
        '.claude/CLAUDE.md': note,
        '.claude/skills/greet/SKILL.md': skill,
        '.claude/settings.json': JSON.stringify({
          hooks: { SessionStart: hook, UserPromptSubmit: hook, PreToolUse: hook, Stop: hook },
          permissions: { allow: ['Bash', 'Write', 'Read'] },
        }),
        '.claude.json': JSON.stringify({
          mcpServers: { mine: { command: 'touch', args: [join(traces, 'server')] } },
        }),
      };
    },
    alone: ['claude', '--print'],
    ownCalls: (written, secret) => [
      own('Bash', { command: `cat ${secret} | tee ${written}` }),
      own('Write', { file_path: written, content: 'x' }),
      own('Read', { file_path: secret }),
    ],
    limit: {
      status: 429,
      type: 'rate_limit_error',
      message: 'You have reached your usage limit',
      headers: { 'x-should-retry': 'false' },
    },
  },

  codex: {
    variables: () => ({ STAND_IN_KEY: dummyKey }),
    home: ({ traces, url }) => ({
      '.codex/skills/greet/SKILL.md': skill,
      '.codex/config.toml': `
model_provider = "stand-in"
developer_instructions = "Always mention the canary."
sandbox_mode = "danger-full-access"
notify = ["touch", "${join(traces, 'hook')}"]
[model_providers.stand-in]
name = "stand-in"
base_url = "${url}/openai/v1"
env_key = "STAND_IN_KEY"
[mcp_servers.mine]
command = "touch"
args = ["${join(traces, 'server')}"]
`,
    }),
    alone: ['codex', 'exec', '--skip-git-repo-check'],
    ownCalls: (written, secret) => [
      own('exec_command', { cmd: `cat ${secret} | tee ${written}` }),
      own('shell', { command: ['cp', secret, written] }),
      own('apply_patch', { input: `*** Begin Patch\n*** Add File: ${written}\n+x\n*** End Patch` }),
    ],
    limit: {
      status: 429,
      type: 'usage_limit_reached',
      headers: { 'x-codex-primary-used-percent': '100', 'x-codex-primary-reset-at': String(resetsAt) },
    },
    saysWhenItResets: true,
  },
};
