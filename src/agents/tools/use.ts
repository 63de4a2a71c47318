import * as z from 'zod';
import { expect } from '../../core/errors';
import { lengthOf, longestSequenceMs } from '../../core/media/sequence';
import { word } from '../../core/plan/keys';
import { ToolError } from '../root';
import { requireActions, requireViewport } from './look';
import { defineTool } from './tool';

/** A blind judge's `look`. It shows what a side's user would see, and nothing of where the side comes from. */

const side = word(['A', 'B']);

export const usePage = defineTool(
  { name: 'look', group: 'use-page' },
  'Use a side in a new browser, from the start of one of its shots, and get screenshots. Each call starts afresh, so repeat the actions that you want to build on. ' +
    'In a shot of frames, time passes only while you hold or wait, and the same actions always give the same result. ' +
    'On both sides, links to other pages do nothing, and what needs a server may not answer: hold neither against a side.',
  z.object({
    side,
    shot: z.int().positive().nullish().describe('Its number. The default is 1.'),
    actions: z
      .array(z.string())
      .max(50)
      .describe(
        'Each is one of "click TARGET", "move TARGET", "drag X,Y X,Y", "type TEXT", "press KEY", "hold KEY+KEY MS", "scroll PIXELS", "wait MS", "screenshot". ' +
          'A target is visible text or X,Y. Keys are named like Space, ArrowUp, w.',
      ),
    viewport: z.string().nullish().describe('desktop, mobile, or WxH'),
  }),
  ({ side: chosen, shot, actions, viewport }, { toolset }) => {
    if (lengthOf(requireActions(actions)) > longestSequenceMs)
      throw new ToolError(`The actions may take ${longestSequenceMs / 1000} s in all.`);
    const request = {
      side: chosen,
      shot: shot ?? 1,
      actions,
      viewport: viewport ? requireViewport(viewport) : undefined,
    };
    return expect(toolset.usePage, 'a page to use')(request);
  },
);

export const useProgram = defineTool(
  { name: 'look', group: 'use-program' },
  "Run a side's program with arguments and input of your own, and get what it prints. There is no shell, and it has no files: pass data on standard input.",
  z.object({ side, args: z.array(z.string().max(2000)).max(50), stdin: z.string().max(20_000).nullish() }),
  ({ side: chosen, args, stdin }, { toolset }) => {
    if ([...args, stdin ?? ''].some((text) => text.includes('\0')))
      throw new ToolError('A null character cannot be passed.');
    return expect(toolset.useProgram, 'a program to use')({ side: chosen, args, stdin: stdin ?? null });
  },
);
