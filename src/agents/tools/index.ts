import type { ToolName } from '../../core/run/steps';
import { remove } from './delete';
import { edit } from './edit';
import { list } from './list';
import { look } from './look';
import { read } from './read';
import { run } from './run';
import { search } from './search';
import type { Tool } from './tool';
import { write } from './write';

export const tools: Readonly<Record<ToolName, Tool>> = {
  read,
  list,
  search,
  write,
  edit,
  delete: remove,
  run,
  look,
};
