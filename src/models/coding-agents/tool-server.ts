import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Session } from './session';

/** Asks Claude Code to hand a long result to the model whole, and not to put it in a file. */
const wholeResults = { 'anthropic/maxResultSizeChars': 500_000 };

/** Serves a session's tools over MCP, on loopback and only to whoever has the returned headers. */
export async function serveTools(
  session: Session,
): Promise<{ url: string; headers: Record<string, string> }> {
  const [{ createMcpHandler, McpServer }, { toNodeHandler }] = await Promise.all([
    import('@modelcontextprotocol/server'),
    import('@modelcontextprotocol/node'),
  ]);
  const tools = session.request.tools.map(({ name, description, schema }) => ({
    name,
    description,
    inputSchema: { ...schema, type: 'object' as const },
    _meta: wholeResults,
  }));
  const handle = toNodeHandler(
    createMcpHandler(() => {
      // The plain handlers leave it to Gauntlet's own loop to check a tool's input.
      const mcp = new McpServer({ name: 'gauntlet', version: '1' });
      mcp.server.registerCapabilities({ tools: {} });
      mcp.server.setRequestHandler('tools/list', () => ({ tools }));
      mcp.server.setRequestHandler('tools/call', async ({ params }) => ({
        content: (await session.call(params.name, params.arguments)).map((part) =>
          part.type === 'text'
            ? part
            : { type: 'image' as const, data: part.source.data, mimeType: part.source.media_type },
        ),
      }));
      return mcp;
    }),
  );
  const authorization = `Bearer ${randomUUID()}`;
  const server = createServer((request, response) => {
    if (request.headers.authorization === authorization) void handle(request, response);
    else response.writeHead(403).end();
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  session.ended.addEventListener('abort', () => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`,
    headers: { authorization },
  };
}
