import * as z from 'zod';
import { expect } from '../../core/errors';
import { interruptedNotice } from '../../core/run/commands';
import { ToolError } from '../root';
import { defineTool } from './tool';

/** One tool stands for all of the user's servers, so that their definitions cost nothing until they are asked for. */
export const mcp = defineTool(
  { name: 'mcp', group: 'mcp' },
  "Call a tool of one of the user's MCP servers. With no tool, list its tools.",
  z.object({ server: z.string(), tool: z.string().nullish(), input: z.looseObject({}).nullish() }),
  ({ server, tool, input }, { toolset, intent, declare }) => {
    if (intent !== undefined) throw new ToolError(interruptedNotice);
    declare('started');
    return expect(toolset.mcp, 'MCP servers')(server, tool || undefined, input ?? {});
  },
);
