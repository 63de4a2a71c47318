import * as z from 'zod';
import { expect } from '../../core/errors';
import { interruptedNotice } from '../../core/run/commands';
import { ToolError } from '../root';
import { defineTool } from './tool';

export const measure = defineTool(
  { name: 'measure', group: 'measure' },
  'Take one of the measures of your files, just as it is taken after your round.',
  z.object({ name: z.string() }),
  ({ name }, { toolset, intent, declare }) => {
    if (intent !== undefined) throw new ToolError(interruptedNotice);
    declare('started');
    return expect(toolset.measure, 'a way to measure')(name);
  },
);
