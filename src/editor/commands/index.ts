import { expect } from '../../core/errors';
import { showFailure } from '../messages';
import type { Services } from '../services';
import * as afterwards from './afterwards';
import * as apply from './apply';
import type { Command } from './choose';
import * as control from './control';
import * as inspect from './inspect';
import * as models from './models';
import * as setup from './setup';
import * as start from './start';

/** Each name here is the command `gauntlet.<name>`. Users bind keys to them, so none is ever renamed. */
const commands: Record<string, Command> = {
  ...start,
  ...control,
  ...inspect,
  ...apply,
  ...afterwards,
  ...models,
  ...setup,
  showLog: ({ log }) => log.show(true),
};

export async function execute(services: Services, id: string, argument: unknown): Promise<void> {
  try {
    await expect(commands[id.replace('gauntlet.', '')], `the command ${id}`)(services, argument);
  } catch (error) {
    showFailure(services.log, error);
  }
}
