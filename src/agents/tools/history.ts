import * as z from 'zod';
import { expect } from '../../core/errors';
import { word } from '../../core/plan/keys';
import { innerPath } from '../root';
import { defineTool } from './tool';

const maxCharacters = 30_000;

export const changes = defineTool(
  { name: 'changes', group: 'write' },
  'See your changes as a diff, since this round or the run began.',
  z.object({ since: word(['round', 'start']), path: z.string().nullish() }),
  async ({ since, path }, { toolset }) =>
    shortened(await expect(toolset.changes, 'a copy')(since, inner(path))) || '[Nothing has changed.]',
);

export const history = defineTool(
  { name: 'history', group: 'history' },
  "List the project's latest commits, or show one.",
  z.object({ path: z.string().nullish(), commit: z.string().nullish() }),
  async ({ path, commit }, { toolset }) =>
    shortened(await expect(toolset.history, 'a history')(inner(path), commit?.trim() || undefined)) ||
    '[There is nothing to show.]',
);

const inner = (path: string | null | undefined) => (path ? innerPath(path) || undefined : undefined);

function shortened(text: string): string {
  return text.length > maxCharacters
    ? `${text.slice(0, maxCharacters)}\n[There is more. Give a path.]`
    : text;
}
