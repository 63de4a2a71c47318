import * as vscode from 'vscode';
import { showFailure } from '../messages';
import type { Services } from '../services';
import * as afterwards from './afterwards';
import * as apply from './apply';
import type { Command } from './choose';
import * as control from './control';
import * as inspect from './inspect';
import * as models from './models';
import * as start from './start';

/** Each name here is the command `gauntlet.<name>`. Users bind keys to them, so none is ever renamed. */
const commands: Record<string, Command> = {
  ...start,
  ...control,
  ...inspect,
  ...apply,
  ...afterwards,
  ...models,
  showLog: ({ log }) => log.show(true),
};

export function registerCommands(services: Services): vscode.Disposable {
  const registered = Object.entries(commands).map(([name, command]) =>
    vscode.commands.registerCommand(`gauntlet.${name}`, async (argument: unknown) => {
      try {
        await command(services, argument);
      } catch (error) {
        showFailure(services.log, error);
      }
    }),
  );
  return vscode.Disposable.from(...registered);
}
