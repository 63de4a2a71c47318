import type { ToolGroup } from '../../core/run/steps';
import { remove } from './delete';
import { edit } from './edit';
import { changes, history } from './history';
import { list } from './list';
import { look } from './look';
import { mcp } from './mcp';
import { measure } from './measure';
import { read } from './read';
import { run } from './run';
import { search } from './search';
import type { Tool } from './tool';
import { usePage, useProgram } from './use';
import { write } from './write';

const tools: readonly Tool[] = [
  read,
  list,
  search,
  write,
  edit,
  remove,
  changes,
  history,
  run,
  look,
  measure,
  mcp,
  usePage,
  useProgram,
];

export function toolsIn(groups: readonly ToolGroup[]): Tool[] {
  return tools.filter(({ group }) => groups.includes(group));
}
