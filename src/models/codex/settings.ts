import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as z from 'zod';
import { environmentFor } from '../coding-agents/program';
import type { Access } from '../provider';

/** What it takes to leave Codex with no tool, hook or memory of its own. */

const features = [
  ...[
    'shell_tool',
    'unified_exec',
    'view_image',
    'image_generation',
    'browser_use',
    'computer_use',
    'sleep_tool',
    'goals',
  ],
  ...[
    'apps',
    'plugins',
    'tool_suggest',
    'hooks',
    'memories',
    'multi_agent',
    'multi_agent_v2',
    'code_mode',
    'code_mode_only',
  ],
  ...['model_catalog_lookup', 'defer_async_user_messaging', 'unbounded_connection_retries'],
];

const wholeResults = 1_000_000;

const overrides = {
  ...Object.fromEntries(features.map((name) => [`features.${name}`, false])),
  'agents.enabled': false,
  'skills.include_instructions': false,
  'tools.experimental_request_user_input.enabled': false,
  'tools.update_plan.enabled': false,
  web_search: 'disabled',
  notify: [],
  project_doc_max_bytes: 0,
  include_permissions_instructions: false,
  include_environment_context: false,
  tool_output_token_limit: wholeResults,
};

/** The arguments that set all of it. `catalogue` is the path of a file that holds `plainCatalogue`. */
export function settingsArguments(catalogue: string): string[] {
  return Object.entries({ ...overrides, model_catalog_json: catalogue }).flatMap(([key, value]) => [
    '-c',
    `${key}=${JSON.stringify(value)}`,
  ]);
}

/** Codex's own list of models, less the tools that each entry brings with it whatever the settings say. */
export async function plainCatalogue(
  path: string,
  variables: Access['variables'],
  cwd: string,
): Promise<string> {
  const options = { cwd, env: environmentFor(variables), maxBuffer: 2 ** 26, timeout: 60_000 };
  const { stdout } = await promisify(execFile)(path, ['debug', 'models'], options);
  const { models } = z.object({ models: z.array(z.looseObject({})) }).parse(JSON.parse(stdout));
  const plain = {
    tool_mode: 'direct',
    multi_agent_version: null,
    experimental_supported_tools: [],
    apply_patch_tool_type: null,
    shell_type: 'disabled',
    supports_search_tool: false,
    truncation_policy: { mode: 'tokens', limit: wholeResults },
  };
  return JSON.stringify({ models: models.map((model) => ({ ...model, ...plain })) });
}
