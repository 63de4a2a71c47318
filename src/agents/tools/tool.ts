import * as z from 'zod';
import type { ToolDefinition } from '../../models/model';
import { type Root, ToolError } from '../root';

/** Runs an agent's commands in its root. */
export interface Terminal {
  /** Gives what the agent is told. */
  run(command: string): Promise<string>;
}

export interface ToolContext {
  root: Root;
  /** A path outside the root, on its file system, that is this agent's to overwrite. */
  temporaryFile: string;
  /** What an interrupted run of this same call declared, if there was one. */
  intent: string | undefined;
  /** Records on disk what the call is about to do, so that after a crash it can tell whether it did. */
  declare: (intent: string) => void;
  /** Set for an agent who may run commands. */
  terminal: Terminal | undefined;
}

export interface Tool {
  description: string;
  schema: z.ZodType;
  /** Throws a `ToolError` for whatever the agent should hear about. */
  run(input: unknown, context: ToolContext): string | Promise<string>;
}

export function defineTool<Input>(
  description: string,
  schema: z.ZodType<Input>,
  run: (input: Input, context: ToolContext) => string | Promise<string>,
): Tool {
  return { description, schema, run: (input, context) => run(parseInput(schema, input), context) };
}

export function parseInput<Input>(schema: z.ZodType<Input>, input: unknown): Input {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  throw new ToolError(`The input does not fit the tool's schema.\n${z.prettifyError(parsed.error)}`);
}

export function toDefinition(name: string, tool: Omit<Tool, 'run'>, strict: boolean): ToolDefinition {
  const schema = z.toJSONSchema(tool.schema, {
    // Zod gives every integer the bounds of a double, which tell a model nothing.
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  delete schema.$schema;
  return { name, description: tool.description, schema: { ...schema }, strict };
}
