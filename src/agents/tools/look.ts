import * as z from 'zod';
import { expect } from '../../core/errors';
import { actionForms, parseAction } from '../../core/media/actions';
import { parseViewport, schemes } from '../../core/media/presentation';
import { word } from '../../core/plan/keys';
import { ToolError } from '../root';
import { defineTool } from './tool';

export const look = defineTool(
  { name: 'look', group: 'look' },
  'Open the page in a new browser, as its files are now, and get screenshots and console errors. With no actions you get the page from the top, screen by screen. With actions, you get the screen after the last one.',
  z.object({
    route: z.string().describe('Such as /pricing'),
    actions: z.array(z.string()).max(50).nullish().describe(`Each is one of ${actionForms}.`),
    viewport: z.string().nullish().describe('desktop (the default), mobile, or WxH'),
    scheme: word(schemes).nullish(),
  }),
  ({ route, actions, viewport, scheme }, { toolset }) => {
    const size = parseViewport(viewport ?? 'desktop');
    const unknown = actions?.find((line) => !parseAction(line));
    if (/^([a-z]+:|\/\/)/i.test(route))
      throw new ToolError('Give a route of your own page, such as /pricing, and not an address.');
    if (!size) throw new ToolError('A viewport is desktop, mobile, or WxH with sides from 200 to 2000.');
    if (unknown !== undefined)
      throw new ToolError(`"${unknown}" is not an action. Use ${actionForms}. A wait can be 30000 at most.`);
    const request = {
      ...size,
      route: route.replace(/^\/?/, '/'),
      scheme: scheme ?? 'light',
      actions: actions ?? [],
    };
    return expect(toolset.look, 'a page to look at')(request);
  },
);
