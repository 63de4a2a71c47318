import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf, UserError } from '../core/errors';
import { formatSpending } from '../core/run/cost';
import { oneLine, truncate } from '../core/text/format';
import { stateOf } from '../core/view/wording';
import { markdownReport, toHtml, Watcher } from '../engine';
import type { Invocation } from './arguments';
import { exitCodes } from './drive';
import { columns, print, printBoard, printJson, tell } from './output';
import { reviewOutput } from './review/output';

/** The commands that say where runs stand. */

export function status({ store, folder, flags }: Invocation): number {
  printBoard(new Watcher(store.find(folder, flags.run), store.modes).board, flags.json);
  return exitCodes.ok;
}

/** A run that cannot be read hides no other. */
export function list({ store, folder, flags }: Invocation): number {
  const boards = store.list(folder).flatMap((paths) => {
    try {
      return new Watcher(paths, store.modes).board;
    } catch (error) {
      tell(`The run ${paths.id} cannot be read. ${messageOf(error)}`);
      return [];
    }
  });
  if (flags.json) printJson(boards);
  else if (boards.length === 0) tell('This folder has no run. `gauntlet plan` makes a plan for one.');
  else
    print(
      columns([
        ['RUN', 'MODE', 'STATE', 'COST', 'TITLE'],
        ...boards.map((board) => [
          board.run,
          board.mode,
          stateOf(board) + (board.applied ? ', applied' : ''),
          formatSpending(board.cost),
          truncate(oneLine(board.title), 60),
        ]),
      ]),
    );
  return exitCodes.ok;
}

export async function report(invocation: Invocation): Promise<number> {
  const { store, folder, flags } = invocation;
  const run = new Watcher(store.find(folder, flags.run), store.modes);
  const output = reviewOutput(invocation);
  if (output) {
    output.check(run.board);
    await output.print(run.board);
    return exitCodes.ok;
  }
  if (flags.html === undefined) {
    print(await markdownReport(run));
    return exitCodes.ok;
  }
  const file = resolve(folder, flags.html);
  if (!/\.html?$/i.test(file))
    throw new UserError(`Give --html a name that ends in .html, not "${flags.html}".`);
  const html = await toHtml(run);
  try {
    writeFileSync(file, html);
  } catch (error) {
    throw new UserError(`The report cannot be written. ${messageOf(error)}`);
  }
  print(file);
  return exitCodes.ok;
}
