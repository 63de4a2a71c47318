import * as z from 'zod';
import { expect } from '../../core/errors';
import { interruptedNotice } from '../../core/run/commands';
import { ToolError } from '../root';
import { defineTool } from './tool';

export const run = defineTool(
  { name: 'run', group: 'run' },
  `Run a ${process.platform === 'win32' ? 'one-line cmd.exe' : 'bash'} command in your folder, and get its output and exit code. It gets no input, and at least ten minutes. ` +
    'What it leaves running is ended, unless `background` is true: later commands can then reach it, until you submit.',
  z.object({ command: z.string().min(1), background: z.boolean().nullish() }),
  ({ command, background }, { toolset, intent, declare }) => {
    if (intent !== undefined) throw new ToolError(interruptedNotice);
    if (command.includes('\0') || command.length > 30_000)
      throw new ToolError('A command can have 30,000 characters, and no null. Write a script, and run that.');
    declare('started');
    return expect(toolset.run, 'a way to run commands')(command, background ?? false);
  },
);
