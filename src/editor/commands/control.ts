import * as vscode from 'vscode';
import { UserError } from '../../core/errors';
import { parseBudget } from '../../core/plan/spellings';
import type { Budget } from '../../core/run/cost';
import { type Board, comparisonOffer, type Decision } from '../../core/view/board';
import { describeCost } from '../../core/view/report';
import { scriptedProvider } from '../../demo/provider';
import {
  allowHost as storeHost,
  decide as storeAnswer,
  leaveNote,
  setBudget as storeBudget,
  type Watcher,
} from '../../engine';
import { requireGit } from '../../workspace/git';
import { askByQuickPick } from '../decisions';
import { requireTrust } from '../launch';
import { offer, offerResume } from '../messages';
import type { Services } from '../services';
import { readSettings } from '../settings';
import { subjectOf } from '../subject';
import { inert, titleOf } from '../text';
import { chooseDecision, chooseLane, type Command, onRun, unfinished } from './choose';

/** The commands that control a run that has not ended. */

export const stop = onRun(
  { fits: ({ board }) => board.state === 'running' || board.state === 'waiting', wanted: 'that is running' },
  ({ runs }, { paths }) => runs.stop(paths),
);

const resumePaused = onRun(
  { fits: ({ board }) => board.state === 'paused', wanted: 'that is paused' },
  async ({ runs, models }, run) => {
    const { paths, board } = run;
    await requireGit(paths.directory);
    if (!board.scripted) requireTrust();
    const options = board.scripted
      ? { provider: scriptedProvider() }
      : { settings: readSettings(), provider: await models.provider() };
    // A second click may have got here first.
    runs.refresh();
    if (run.board.state === 'paused') runs.drive(paths, options);
  },
);

/** A notification's Resume button can be clicked after the run has resumed or ended, so that is not an error. */
export const resume: Command = (services, argument) => {
  services.runs.refresh();
  const given = subjectOf(argument)?.run;
  const boards = services.runs.all.map(({ board }) => board).filter(({ run }) => (given ?? run) === run);
  const goneOn = boards.find(({ state }) => given !== undefined || state !== 'ended');
  if (!goneOn || boards.some(({ state }) => state === 'paused')) return resumePaused(services, argument);
  vscode.window.setStatusBarMessage(
    `Gauntlet: that run ${goneOn.state === 'ended' ? 'has ended' : 'is not paused'}.`,
    5000,
  );
};

export const decide = onRun(
  { fits: ({ board }) => board.decisions.length > 0, wanted: 'that waits for a decision' },
  async (services, run, given) => {
    const decision = await chooseDecision(run.board.decisions, given, 'Which decision?');
    if (decision) await askByQuickPick(services, run, decision);
  },
);

const refuted = ({ offers }: Board) => offers.filter(({ item }) => item !== null);

export const sendToFixer = onRun(
  { fits: ({ board }) => refuted(board).length > 0, wanted: 'with a refuted finding' },
  async (services, run, given) =>
    takeUp(services, run, await chooseDecision(refuted(run.board), given, 'Which finding?')),
);

export const compareWithPlainPass = onRun(
  {
    fits: ({ board }) => comparisonOffer(board) !== undefined,
    wanted: 'whose best build has yet to play the plain pass',
  },
  (services, run) => takeUp(services, run, comparisonOffer(run.board)),
);

/** Accepts one of a run's offers, and resumes the run if it is not running. */
async function takeUp(services: Services, run: Watcher, chosen: Decision | undefined): Promise<void> {
  if (!chosen) return;
  const { board, paths } = run;
  if (!board.scripted) requireTrust();
  await storeAnswer(services.store, paths, {
    decision: chosen.id,
    choice: chosen.choices[0] ?? '',
    note: null,
  });
  services.runs.refresh();
  if (run.board.state === 'paused') await resume(services, { run: paths.id });
}

export const addNote = onRun(unfinished, async (_services, { board, paths }, given) => {
  const lane = await chooseLane(
    board.lanes.filter(({ kind }) => kind === 'work'),
    given,
    'A note for which builder?',
  );
  if (!lane) return;
  const title = inert(`Note to the builder of ${lane.title}`);
  const text = await vscode.window.showInputBox({
    title,
    prompt: 'It reads this in its next round.',
    ignoreFocusOut: true,
  });
  if (!text?.trim()) return;
  leaveNote(paths, lane.id, text.trim());
  const when = lane.state === 'done' ? 'if its work is sent back' : 'in its next round';
  offer('info', `The builder of ${lane.title} will read your note ${when}.`);
});

export const allowHost = onRun(
  {
    fits: ({ board }) => board.state !== 'ended' && board.commands.mode === 'sandboxed',
    wanted: 'that runs sandboxed commands',
  },
  async ({ store, runs }, { board, paths }, given) => {
    requireTrust();
    const host =
      given?.host ??
      (await vscode.window.showInputBox({
        title: 'Allow a host for the rest of the run',
        prompt: 'Commands can then read from it.',
        value: board.denials.findLast((denial) => denial.host !== null)?.host ?? '',
      }));
    if (host === undefined) return;
    storeHost(store, paths, host);
    runs.refresh();
    const buttons = board.state === 'paused' ? { Resume: 'gauntlet.resume' } : undefined;
    offer('info', `Commands may read from ${host} for the rest of the run.`, buttons, { run: paths.id });
  },
);

export const setBudget = onRun(unfinished, async ({ store, runs }, run) => {
  const { budget, cost } = run.board;
  const units = (['usd', 'requests'] as const).filter((unit) => budget[unit] !== null);
  const raised: Budget = { ...budget };
  for (const unit of units.length > 0
    ? units
    : [cost.usd === null ? ('requests' as const) : ('usd' as const)]) {
    const amount = await askForAmount(unit, run);
    if (amount === undefined) return;
    raised[unit] = amount;
  }
  if (run.board.state === 'ended') throw new UserError('The run has ended in the meantime.');
  storeBudget(store, run.paths, raised);
  runs.refresh();
  if (run.board.state === 'paused')
    offerResume(run.paths.id, `${titleOf(run.board)} has its new budget, and is still paused.`);
});

async function askForAmount(unit: keyof Budget, run: Watcher): Promise<number | undefined> {
  const current = run.board.budget[unit];
  const text = await vscode.window.showInputBox({
    title: `Budget for the whole run, in ${unit === 'usd' ? 'dollars' : 'requests'}`,
    prompt: `So far: ${describeCost(run.board)}.`,
    value: current === null ? '' : String(current),
    validateInput(given) {
      const amount = parseBudget(given, unit);
      return amount === undefined ? 'Give a number above 0.' : run.history.ledger.whyTooLow(unit, amount);
    },
  });
  return text === undefined ? undefined : parseBudget(text, unit);
}
