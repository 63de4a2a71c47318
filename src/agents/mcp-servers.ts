import { homedir } from 'node:os';
import type { Client } from '@modelcontextprotocol/client';
import * as z from 'zod';
import { messageOf } from '../core/errors';
import { bullets, oneLine, truncate } from '../core/text/format';
import { ToolError } from './root';

/** The MCP servers that the user's config gives to builders. They run outside the sandbox, with the user's rights. */

const strings = z.record(z.string(), z.string());

export const mcpServer = z.union([
  z.strictObject({
    command: z.string().min(1),
    args: z.array(z.coerce.string()).optional(),
    env: strings.optional(),
  }),
  z.strictObject({ url: z.url({ protocol: /^https?$/ }), headers: strings.optional() }),
]);
export type McpServer = z.infer<typeof mcpServer>;

const maxCharacters = 30_000;
const timeout = 300_000;

/** Starts each server when it is first called, and shares it among a run's builders. */
export class McpServers {
  private readonly clients = new Map<string, Promise<Client>>();

  constructor(
    private readonly servers: Readonly<Record<string, McpServer>>,
    private readonly stopped: AbortSignal,
  ) {}

  get names(): string[] {
    return Object.keys(this.servers);
  }

  async call(name: string, tool: string | undefined, input: Record<string, unknown>): Promise<string> {
    const server = this.names.includes(name) ? this.servers[name] : undefined;
    if (!server) throw new ToolError(`The servers are: ${this.names.join(', ')}.`);
    const options = { signal: this.stopped, timeout };
    try {
      const connecting = this.clients.get(name) ?? connect(server, () => this.clients.delete(name));
      this.clients.set(name, connecting);
      const client = await connecting;
      if (tool === undefined) {
        const { tools } = await client.listTools(undefined, options);
        const lines = tools.map(
          (each) => `${each.name}: ${oneLine(each.description ?? '')}\n${JSON.stringify(each.inputSchema)}`,
        );
        return truncate(bullets(lines), maxCharacters) || '[It has no tools.]';
      }
      const { content, isError } = await client.callTool({ name: tool, arguments: input }, options);
      const text = content
        .map((part) => (part.type === 'text' ? part.text : `[${part.type}, which is left out]`))
        .join('\n');
      if (isError) throw new Error(text);
      return truncate(text, maxCharacters) || '[It gave nothing back.]';
    } catch (error) {
      throw new ToolError(`The server ${name} failed: ${truncate(messageOf(error), 2000)}`);
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.clients.values()].map(async (client) => (await client).close()));
  }
}

async function connect(server: McpServer, onGone: () => void): Promise<Client> {
  const [{ Client, StreamableHTTPClientTransport }, { StdioClientTransport }] = await Promise.all([
    import('@modelcontextprotocol/client'),
    import('@modelcontextprotocol/client/stdio'),
  ]);
  const client = new Client({ name: 'gauntlet', version: '1' });
  client.onclose = onGone;
  // It starts away from the user's folder, which may hold the reference.
  const transport =
    'url' in server
      ? new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers: server.headers } })
      : new StdioClientTransport({ ...server, cwd: homedir(), stderr: 'ignore' });
  await client.connect(transport).catch((error: unknown) => {
    onGone();
    throw error;
  });
  return client;
}
