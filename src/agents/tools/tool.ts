import * as z from 'zod';
import type { Viewport } from '../../core/media/presentation';
import type { ToolGroup } from '../../core/run/steps';
import type { Camera } from '../../evidence/browser/camera';
import type { Picture } from '../../evidence/exhibit';
import type { ToolDefinition } from '../../models/model';
import { type Root, ToolError } from '../root';
import { withSlipsCorrected } from './lenient';

export interface Output {
  text: string;
  pictures?: Picture[];
}

/** What a tool needs besides files. An agent has the parts that its tools use. */
export interface Toolset {
  /** For showing an image. */
  camera: Camera;
  /** Runs a command in the agent's root. */
  run?: (command: string, isBackground: boolean) => Promise<string>;
  /** Takes one of the plan's measures in the agent's root. */
  measure?: (name: string) => Promise<string>;
  /** Serves the page in the agent's root, and photographs it. */
  look?: (request: LookRequest) => Promise<Output>;
  /** For a blind judge: acts on one side of a pair. */
  usePage?: (request: PageUse) => Promise<Output>;
  useProgram?: (request: ProgramUse) => Promise<string>;
  /** The agent's own changes as a patch, under a path or everywhere. */
  changes?: (since: 'round' | 'start', path: string | undefined) => Promise<string>;
  /** The commits of the user's repository, or one of them. */
  history?: (path: string | undefined, commit: string | undefined) => Promise<string>;
  /** Calls a tool of one of the user's MCP servers, or lists them. */
  mcp?: (server: string, tool: string | undefined, input: Record<string, unknown>) => Promise<string>;
  /** The project's instructions for the folders that a path lies in, each once in a conversation. */
  instructionsFor?: (path: string) => string[];
  /** Ends what the tools have left running. */
  close?: () => Promise<void>;
}

export interface LookRequest extends Viewport {
  route: string;
  scheme: 'light' | 'dark';
  actions: string[];
  sequence: string[] | undefined;
  evaluate: string | undefined;
}

export interface PageUse {
  side: 'A' | 'B';
  /** Counts from 1. */
  shot: number;
  actions: string[];
  viewport: Viewport | undefined;
}

export interface ProgramUse {
  side: 'A' | 'B';
  args: string[];
  stdin: string | null;
}

export interface ToolContext {
  root: Root;
  /** A path outside the root, on its file system, that is this agent's to overwrite. */
  temporaryFile: string;
  /** What this same tool call passed to `declare` before a crash, if it was interrupted. */
  intent: string | undefined;
  /** Records on disk what the call is about to do, so that after a crash it can tell whether it did. */
  declare: (intent: string) => void;
  toolset: Toolset;
}

export interface Tool {
  name: string;
  /** Which agents get it. Judges and panelists have `read`, so a tool of that group must change nothing. */
  group: ToolGroup;
  description: string;
  schema: z.ZodType;
  /** Throws a `ToolError` for whatever the agent should hear about. */
  run(input: unknown, context: ToolContext): string | Promise<string | Output>;
}

export function defineTool<Input>(
  { name, group }: Pick<Tool, 'name' | 'group'>,
  description: string,
  schema: z.ZodType<Input>,
  run: (input: Input, context: ToolContext) => string | Promise<string | Output>,
): Tool {
  return {
    name,
    group,
    description,
    schema,
    run: (input, context) => run(parseInput(schema, input), context),
  };
}

export function parseInput<Input>(schema: z.ZodType<Input>, input: unknown): Input {
  const parsed = schema.safeParse(withSlipsCorrected(schema, input));
  if (parsed.success) return parsed.data;
  throw new ToolError(`The input does not fit the tool's schema.\n${z.prettifyError(parsed.error)}`);
}

export function toDefinition(tool: Omit<Tool, 'run' | 'group'>, strict: boolean): ToolDefinition {
  const schema = z.toJSONSchema(tool.schema, {
    // Zod gives every integer the bounds of a double, which tell a model nothing.
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      // Only a strict tool needs these, and every request pays for them. Null is still taken for a field left out.
      if (strict) return;
      delete jsonSchema.additionalProperties;
      const [kind, other] = jsonSchema.anyOf ?? [];
      if (other?.type === 'null') delete Object.assign(jsonSchema, kind).anyOf;
    },
  });
  delete schema.$schema;
  return { name: tool.name, description: tool.description, schema: { ...schema }, strict };
}
