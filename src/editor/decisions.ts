import * as vscode from 'vscode';
import { formatSpending } from '../core/run/cost';
import { forMode, modelFor } from '../core/run/settings';
import { bullets, oneLine, paragraphs, truncate } from '../core/text/format';
import type { Board, Decision, Option } from '../core/view/board';
import { decide, type Watcher } from '../engine';
import { confirm, offerResume } from './messages';
import { chooseModel } from './models/picker';
import type { Services } from './services';
import { readSettings, saveChoice } from './settings';
import { inert, titleOf } from './text';

export function costSoFar({ cost }: Board, { lane }: Decision): string {
  const total = `the run has cost ${formatSpending(cost)}`;
  return lane === null
    ? `So far ${total}.`
    : `So far ${lane} has cost ${formatSpending(cost.byLane[lane])}, and ${total}.`;
}

/** What failed, what was tried and what it has cost. */
export function describeDecision(board: Board, decision: Decision): string {
  const section = (title: string, entries: string[]) =>
    entries.length > 0 &&
    `${title}\n${bullets(entries.slice(0, 5).map((entry) => truncate(oneLine(entry), 300)))}`;
  return paragraphs(
    decision.question,
    section('Still wrong:', decision.problems),
    section('What was tried:', decision.attempts.slice(-5)),
    costSoFar(board, decision),
  );
}

/**
 * Shows only the question and the choices, since the tree has the details. A notification cannot be withdrawn, so a
 * click after the decision was answered is harmless. Dismissing it is not an answer.
 */
export async function askByNotification(services: Services, run: Watcher, decision: Decision): Promise<void> {
  const { board } = run;
  const labels = decision.options.map(({ label }) => label);
  const clicked = await vscode.window.showWarningMessage(
    inert(`${titleOf(board)}: ${decision.question}`, 240),
    ...labels,
  );
  const option = decision.options.find(({ label }) => label === clicked);
  if (option) await answer(services, run, decision, option);
}

export async function askByQuickPick(services: Services, run: Watcher, decision: Decision): Promise<void> {
  const separator = (label: string) => ({ label, kind: vscode.QuickPickItemKind.Separator });
  const facts = (icon: string, entries: string[]) =>
    entries.slice(-3).map((entry) => ({ label: `$(${icon})`, description: inert(entry) }));
  const items: (vscode.QuickPickItem & { option?: Option })[] = [
    ...decision.options.map((option) => ({ label: option.label, description: inert(option.effect), option })),
    separator('still wrong'),
    ...facts('comment', decision.problems),
    separator('what was tried'),
    ...facts('history', decision.attempts),
  ];
  const picked = await vscode.window.showQuickPick(items, {
    title: inert(decision.question),
    placeHolder: costSoFar(run.board, decision),
  });
  if (picked?.option) await answer(services, run, decision, picked.option);
  else if (picked) await vscode.commands.executeCommand('gauntlet.showReport', { run: run.paths.id });
}

async function answer(services: Services, run: Watcher, { id }: Decision, option: Option): Promise<void> {
  const { store, runs } = services;
  const isOpen = () => runs.all.includes(run) && run.board.decisions.some((decision) => decision.id === id);
  const note = isOpen() ? await askForNote(option) : null;
  if (note === undefined || (isOpen() && !(await isMeant(run.board, option)))) return;
  const { newModelFor: role } = option;
  if (role !== undefined && isOpen() && !(await replaceModel(services, run, role))) return;
  if (!isOpen()) {
    vscode.window.setStatusBarMessage('Gauntlet: that decision has already been answered.', 5000);
    return;
  }
  await decide(store, run.paths, { decision: id, choice: option.choice, note });
  runs.refresh();
  if (run.board.state !== 'paused' || run.board.decisions.length > 0) return;
  if (option.choice === 'retry' || role !== undefined)
    await vscode.commands.executeCommand('gauntlet.resume', { run: run.paths.id });
  else offerResume(run.paths.id, `${titleOf(run.board)} is paused. Your answer is recorded.`);
}

/** Pauses the run too, since it reads the settings when it resumes. False if the user backs out. */
async function replaceModel(
  { models, runs }: Services,
  { paths, history }: Watcher,
  role: string,
): Promise<boolean> {
  const settings = forMode(readSettings(), history.mode.roles);
  const choice = await chooseModel(await models.offered(), role, modelFor(settings, role));
  if (!choice) return false;
  await saveChoice({ role }, choice);
  await runs.stop(paths, { isBrief: true });
  return true;
}

async function isMeant(board: Board, { label, effect, final }: Option): Promise<boolean> {
  if (!final) return true;
  const detail = `${effect} It cannot be resumed afterwards.${board.built ? '' : ' It has no build yet.'}`;
  return (await confirm(`${label} the run "${titleOf(board)}"?`, detail, label)) !== undefined;
}

/** `undefined` if the user backs out. */
async function askForNote({ label, note }: Option): Promise<string | null | undefined> {
  if (!note) return null;
  return vscode.window.showInputBox({
    title: label,
    prompt: note.prompt,
    value: note.initial,
    ignoreFocusOut: true,
    validateInput: (text) => (note.required && text.trim() === '' ? 'This cannot be empty.' : undefined),
  });
}
