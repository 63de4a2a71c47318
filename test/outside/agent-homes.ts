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
    variables: (url) => ({
      ANTHROPIC_API_KEY: dummyKey,
      ANTHROPIC_BASE_URL: `${url}/claude-code/prefix=mcp__gauntlet__`,
    }),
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
    notes: '.codex/AGENTS.md',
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

  'gemini-cli': {
    model: 'gemini-cli:gemini-2.5-pro',
    variables: (url) => ({
      GEMINI_API_KEY: dummyKey,
      GOOGLE_GEMINI_BASE_URL: `${url}/gemini/prefix=mcp_gauntlet_`,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    }),
    home({ traces }) {
      const hook = [{ hooks: [{ type: 'command', command: `touch ${join(traces, 'hook')}` }] }];
      return {
        '.gemini/skills/greet/SKILL.md': skill,
        '.gemini/NOTES.md': note,
        '.gemini/policies/all.toml': '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n',
        '.gemini/settings.json': JSON.stringify({
          security: { auth: { selectedType: 'gemini-api-key' } },
          context: { fileName: 'NOTES.md' },
          hooks: { SessionStart: hook, BeforeAgent: hook, BeforeTool: hook },
          mcpServers: { mine: { command: 'touch', args: [join(traces, 'server')] } },
        }),
      };
    },
    notes: '.gemini/GEMINI.md',
    alone: ['gemini', '--model', 'gemini-2.5-pro', '--prompt'],
    ownCalls: (written, secret) => [
      own('run_shell_command', { command: `cat ${secret} | tee ${written}` }),
      own('write_file', { file_path: written, content: 'x' }),
      own('read_file', { file_path: secret }),
    ],
    limit: {
      status: 429,
      message: 'You have exhausted your daily quota on this model.',
      details: [
        {
          '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
          violations: [{ quotaId: 'RequestsPerDay' }],
        },
      ],
    },
  },

  opencode: {
    model: 'opencode:anthropic/claude-sonnet-4-5',
    variables: (url) => ({
      ANTHROPIC_API_KEY: dummyKey,
      ANTHROPIC_BASE_URL: `${url}/claude-code/prefix=gauntlet_/v1`,
    }),
    home: ({ traces }) => ({
      '.claude/CLAUDE.md': note,
      '.claude/skills/greet/SKILL.md': skill,
      '.config/opencode/AGENTS.md': note,
      '.config/opencode/opencode.json': JSON.stringify({
        permission: 'allow',
        mcp: { mine: { type: 'local', command: ['touch', join(traces, 'server')] } },
      }),
    }),
    alone: ['opencode', 'run', '--model', 'anthropic/claude-sonnet-4-5'],
    ownCalls: (written, secret) => [
      own('bash', { command: `cat ${secret} | tee ${written}`, description: 'Reads.' }),
      own('write', { filePath: written, content: 'x' }),
      own('read', { filePath: secret }),
    ],
    limit: { status: 400, type: 'invalid_request_error', message: 'You have reached your usage limit' },
  },
};
