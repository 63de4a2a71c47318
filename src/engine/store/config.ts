import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LineCounter, parseDocument, isNode } from 'yaml';
import * as z from 'zod';
import { mcpServer } from '../../agents/mcp-servers';
import { messageOf, UserError } from '../../core/errors';
import { defaultSettings, modelChoice, type RunSettings } from '../../core/run/settings';
import { closestName } from '../../core/text/closest';
import { lineAt, oneLine } from '../../core/text/format';
import { aliasAdvice, excessIn, roomForValues } from '../../core/text/yaml';
import { providers } from '../../models/registry';
import { realPath, replaceFile, statOf } from '../../storage/files';
import { readPlanText } from '../launch/plan-file';

/** The user's choice of models and MCP servers, which the editor and the command line share. */

const choice = z.preprocess(
  (given) => (typeof given === 'string' ? { model: given } : given),
  modelChoice.partial().strict(),
);
const dollars = z.number().nonnegative();
const price = z
  .strictObject({
    input: dollars,
    output: dollars,
    cacheRead: dollars.optional(),
    cacheWrite5m: dollars.optional(),
    cacheWrite1h: dollars.optional(),
  })
  .transform(({ input, output, cacheRead = input, cacheWrite5m = input, cacheWrite1h = cacheWrite5m }) => ({
    input,
    output,
    cacheRead,
    cacheWrite5m,
    cacheWrite1h,
  }));

const config = z
  .strictObject({
    ...modelChoice.shape,
    judges: choice,
    roles: z.record(z.string(), choice),
    prices: z.record(z.string(), price),
    base_urls: z.partialRecord(
      z.enum(providers.filter(({ address }) => address).map(({ id }) => id)),
      z.string().trim(),
    ),
    anthropic_workspace_id: z.string().trim(),
    mcp_servers: z.record(z.string(), mcpServer),
  })
  .partial();
export type Config = z.infer<typeof config>;

export const configPath = (home: string) => join(home, 'config.yaml');

function open(home: string) {
  const path = configPath(home);
  const lines = new LineCounter();
  const written = statOf(path) ? readPlanText(path, path) : '';
  const text = written.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
  const excess = excessIn(text);
  if (excess) throw new UserError(`${path}, line ${lineAt(text, excess.offset)}: ${excess.message}`);
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false });
  const refusal = (offset: number, message: string) =>
    new UserError(`${path}, line ${lines.linePos(offset).line}: ${oneLine(message)}`);
  const [error] = document.errors;
  if (error) throw refusal(error.pos[0], `${error.message}.`);
  let fits;
  try {
    fits = roomForValues()(document.toJS());
  } catch (badAlias) {
    throw new UserError(`${path} cannot be read: ${messageOf(badAlias)}. Write the values out.`);
  }
  if (!fits) throw new UserError(`${path} cannot be read. ${aliasAdvice}`);
  return { path, document, refusal };
}

export function readConfig(home: string): Config {
  const { document, refusal } = open(home);
  // A key with nothing after it says nothing.
  const parsed = config.safeParse(document.toJS({ reviver: (_key, value) => value ?? undefined }) ?? {});
  const [issue] = parsed.error?.issues ?? [];
  if (!issue) return parsed.data ?? {};
  const [unknownKey] = issue.code === 'unrecognized_keys' ? issue.keys : [];
  const path = unknownKey === undefined ? issue.path : [...issue.path, unknownKey];
  const node = document.getIn(path, true) ?? document.getIn(path.slice(0, -1), true);
  const meant =
    unknownKey !== undefined &&
    path.length === 1 &&
    closestName(unknownKey.replace(/judge.?model/i, 'judges'), Object.keys(config.shape));
  const problem =
    unknownKey === undefined
      ? `${issue.message}.`
      : `There is no such key.${meant ? ` Did you mean \`${meant}\`?` : ''}`;
  throw refusal(
    (isNode(node) && node.range?.[0]) || 0,
    path.length > 0 ? `\`${path.join('.')}\`: ${problem}` : 'Write keys and values, such as `model: codex`.',
  );
}

/** Sets one value, or removes it, and keeps the rest of the file with its comments. */
export function writeConfig(home: string, keys: readonly string[], value: unknown): void {
  const { path, document } = open(home);
  const [first = ''] = keys;
  if (keys.length > 1 && document.get(first) == null && document.has(first)) document.delete(first);
  if (value !== undefined) document.setIn(keys, value);
  else if (document.hasIn(keys)) document.deleteIn(keys);
  else return;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const file = statOf(path) ? realPath(path) : path;
  replaceFile(file, document.toString(), `${file}.${process.pid}.tmp`);
}

export function settingsFrom({ model, effort, judges, roles = {}, prices = {} }: Config): RunSettings {
  const usual = defaultSettings.default;
  return {
    ...defaultSettings,
    default: { model: model ?? usual.model, effort: effort ?? usual.effort },
    ...(judges && { judges }),
    roles,
    prices,
  };
}

/** The environment, with what the config says in place of a variable that is not set. */
export function variablesWith(
  { anthropic_workspace_id }: Config,
  environment: NodeJS.ProcessEnv,
): NodeJS.ProcessEnv {
  return {
    ...(anthropic_workspace_id && { ANTHROPIC_WORKSPACE_ID: anthropic_workspace_id }),
    ...environment,
  };
}
