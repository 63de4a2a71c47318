import { version } from '../../package.json';
import { UserError } from '../core/errors';
import { sentences } from '../core/text/format';
import { applierOf, gauntletHome, Store } from '../engine';
import { modes } from '../registry';
import { explainFullDisk } from '../storage/disk';
import { checkSignature, misuse, parseArguments, suggestion } from './arguments';
import { type Command, commands } from './commands';
import { exitCodes } from './drive';
import { generalHelp, helpFor } from './help';
import { print, tell } from './output';
import { followProxyVariables } from './proxy';

async function main(args: string[]): Promise<number> {
  const { values: flags, positionals } = parseArguments(args);
  const [name, ...operands] = positionals;
  if (flags.version) {
    print(version);
    return exitCodes.ok;
  }
  if (flags.help || name === 'help') {
    const topic = name === 'help' ? operands[0] : name;
    print(topic === undefined ? generalHelp() : helpFor(topic, commandNamed(topic)));
    return exitCodes.ok;
  }
  if (name === undefined) throw new UserError(generalHelp());
  const command = commandNamed(name);
  checkSignature(name, command, operands, flags);

  await followProxyVariables(process.env);
  const store = new Store(gauntletHome(process.env), modes);
  const folder = process.cwd();
  for (const paths of store.list(folder)) {
    if (applierOf({ paths }).isPending() && !['apply', 'undo', 'status'].includes(name))
      tell(
        `An Apply of the run ${paths.id} was interrupted. \`gauntlet status --run ${paths.id}\` says what to do.`,
      );
  }
  return command.run({ store, folder, operands, flags });
}

function commandNamed(name: string): Command {
  const command = commands.get(name);
  if (command) return command;
  throw misuse(
    sentences(`There is no command "${name}".`, suggestion(name, [...commands.keys()], 'gauntlet ')),
  );
}

function fail(thrown: unknown): number {
  const error = explainFullDisk(thrown, gauntletHome(process.env));
  if (error instanceof UserError) {
    tell(error.message);
    return exitCodes.badInput;
  }
  tell(`Gauntlet failed. ${error instanceof Error ? (error.stack ?? error.message) : String(error)}`);
  return exitCodes.failure;
}

// A closed pipe, as after `| head`, must not end a run.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
process.on('uncaughtException', (error) => process.exit(fail(error)));

void main(process.argv.slice(2))
  .catch(fail)
  .then((code) => (process.exitCode = code));
