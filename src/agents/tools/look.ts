import * as z from 'zod';
import { expect } from '../../core/errors';
import { actionForms, parseAction } from '../../core/media/actions';
import { parseViewport, schemes, type Viewport } from '../../core/media/presentation';
import { word } from '../../core/plan/keys';
import { ToolError } from '../root';
import { defineTool } from './tool';

export const look = defineTool(
  { name: 'look', group: 'look' },
  "Open the page in a new browser, and get screenshots, the console and the server's output: the whole page, or with actions the screen after them.",
  z.object({
    route: z.string().describe('Such as /pricing'),
    actions: z.array(z.string()).max(50).nullish().describe(`Each is one of ${actionForms}.`),
    sequence: z.array(z.string()).max(50).nullish().describe('Further actions, filmed on a stepped clock.'),
    evaluate: z.string().nullish().describe('JavaScript to evaluate at the end.'),
    viewport: z.string().nullish().describe('desktop, mobile, or WxH'),
    scheme: word(schemes).nullish(),
  }),
  ({ route, actions, sequence, evaluate, viewport, scheme }, { toolset }) => {
    if (/^([a-z]+:|\/\/)/i.test(route))
      throw new ToolError('Give a route of your own page, such as /pricing, and not an address.');
    const request = {
      ...requireViewport(viewport ?? 'desktop'),
      route: route.replace(/^\/?/, '/'),
      scheme: scheme ?? 'light',
      actions: requireActions(actions ?? []),
      sequence: sequence?.length ? requireActions(sequence) : undefined,
      evaluate: evaluate?.trim() || undefined,
    };
    return expect(toolset.look, 'a page to look at')(request);
  },
);

export function requireViewport(text: string): Viewport {
  const size = parseViewport(text);
  if (!size) throw new ToolError('A viewport is desktop, mobile, or WxH with sides from 200 to 2000.');
  return size;
}

export function requireActions(lines: string[]): string[] {
  const unknown = lines.find((line) => !parseAction(line));
  if (unknown !== undefined)
    throw new ToolError(`"${unknown}" is not an action. Use ${actionForms}. A wait can be 30000 at most.`);
  return lines;
}
