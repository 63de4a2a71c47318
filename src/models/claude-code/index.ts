import { agentsOwnModel, defineCodingAgent } from '../coding-agents';
import { startProgram } from '../coding-agents/program';
import { serveTools } from '../coding-agents/tool-server';
import { followEvents } from './events';

/** Claude Code, through the JSON streams that its own SDK uses, with Gauntlet's tools served over MCP. */

const flags = [
  ...[
    '--print',
    '--verbose',
    '--input-format',
    'stream-json',
    '--output-format',
    'stream-json',
    '--include-partial-messages',
  ],
  // No tool of its own, and no hook, plugin, skill or MCP server from any settings file.
  ...['--tools', '', '--setting-sources', '', '--strict-mcp-config', '--disable-slash-commands'],
  ...['--allowedTools', 'mcp__gauntlet', '--permission-mode', 'dontAsk', '--no-session-persistence'],
];

const dayMs = '86400000';
const switches = {
  // It would read a file that a prompt names as @path, even with no tools.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  CLAUDE_CODE_DISABLE_FILE_MENTIONS: '1',
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  ENABLE_CLAUDEAI_MCP_SERVERS: 'false',
  ENABLE_TOOL_SEARCH: 'false',
  // Nothing that an agent was shown may be cut or summarised.
  DISABLE_COMPACT: '1',
  MAX_MCP_OUTPUT_TOKENS: '1000000',
  // A command may take long, and Gauntlet ends it in time.
  MCP_TOOL_TIMEOUT: dayMs,
  CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT: dayMs,
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
  // Gauntlet does the waiting, for all agents together.
  CLAUDE_CODE_MAX_RETRIES: '2',
};

export const claudeCode = defineCodingAgent({
  id: 'claude-code',
  name: 'Claude Code',
  vendor: 'Anthropic',
  program: 'claude',
  countsLate: true,
  driver: (path, variables) => async (session) => {
    const { model, effort } = session.request;
    const servers = { mcpServers: { gauntlet: { type: 'http', ...(await serveTools(session)) } } };
    const command = [
      ...[path, ...flags, '--effort', effort],
      ...(model === agentsOwnModel ? [] : [`--model=${model}`]),
      ...['--system-prompt-file', session.writeFile('system.txt', session.system)],
      ...['--mcp-config', session.writeFile('tools.json', JSON.stringify(servers))],
    ];
    const write = startProgram(session, command, { ...variables, ...switches }, followEvents(session));
    // Only a message's last text is searched for commands and mentions, so that is always one of ours.
    return (parts) =>
      write({
        type: 'user',
        message: { role: 'user', content: [...parts, { type: 'text', text: 'Go ahead.' }] },
      });
  },
});
