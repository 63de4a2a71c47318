import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { expect, messageOf, UserError } from '../../core/errors';
import { formatSpending, Ledger } from '../../core/run/cost';
import { modelFor } from '../../core/run/settings';
import { joinList, sentences } from '../../core/text/format';
import { preview } from '../../engine';
import { questionnaires } from '../../interview';
import { type Draft, emptyDraft } from '../../interview/draft';
import { DraftStore } from '../../interview/draft-store';
import { filesNamedIn } from '../../interview/files';
import type { InterviewHost, InterviewResult } from '../../interview/host';
import { Interview } from '../../interview/interview';
import { launchStep } from '../../interview/loop/choices';
import { readRequest } from '../../interview/loop/deliverable';
import { setReference } from '../../interview/loop/request';
import { quotePath } from '../../exec/quote';
import { realPath, sha256, statOf } from '../../storage/files';
import { requireGit } from '../../workspace/git';
import { projectPlanFolder, savePlan } from '../../workspace/plan-location';
import { type Invocation, misuse, oneOf } from '../arguments';
import { exitCodes, interruption } from '../drive';
import { connect, settingsFor } from '../models';
import { print, tell } from '../output';
import { requestFor } from '../start';
import { canAsk, Dismissed, enter } from '../terminal/prompts';
import { askEachStep, takeProposals } from './lead';

/** `gauntlet plan`: the editor's wizard, in a terminal. */

/** The options that answer a wizard's question, and the modes that ask it. */
const askedBy = { reference: ['loop'], files: ['loop', 'self', 'polish'], who: ['agree'], how: ['agree'] };

export async function plan(given: Invocation): Promise<number> {
  const invocation = { ...given, folder: realPath(given.folder) };
  const { folder, flags, operands } = invocation;
  const mode = oneOf('mode', flags.mode, [...questionnaires.keys()]) ?? 'loop';
  for (const [flag, modes] of Object.entries(askedBy))
    if (flag in flags && !modes.includes(mode)) throw misuse(`The mode ${mode} takes no --${flag}.`, 'plan');
  if (flags.out !== undefined && statOf(resolve(folder, flags.out)))
    throw new UserError(`"${flags.out}" exists already. Name a new file.`);
  await requireGit(folder);

  const [request = ''] = operands;
  const named = readRequest(folder, request).reference;
  if (named !== undefined && named !== (flags.reference ?? named))
    throw new UserError(`The request names "${named}" as the reference, and --reference another. Keep one.`);
  const draft = emptyDraft();
  const paths = flags.files ?? (mode === 'polish' ? joinList(filesNamedIn(request)) : '');
  const values = {
    [mode === 'review' ? 'title' : 'request']: request,
    paths,
    who: flags.who,
    how: flags.how,
  };
  for (const [id, value] of Object.entries(values)) if (value) draft.answers.values[id] = value;
  if (flags.reference !== undefined) setReference(draft, flags.reference);
  return interviewFor(invocation, mode, draft, interruption().signal);
}

/** An interview that is cut short keeps its draft, and the same command goes on from there with what was paid for. */
async function interviewFor(
  invocation: Invocation,
  mode: string,
  first: Draft,
  interrupted: AbortSignal,
): Promise<number> {
  const { store, folder, flags } = invocation;
  const { steps, ...questionnaire } = expect(questionnaires.get(mode), `questions for ${mode}`);
  const name = `terminal-${sha256(JSON.stringify([mode, first.answers])).slice(0, 8)}`;
  const drafts = DraftStore.claim(store.draftsFolder, folder, name);
  const kept = drafts.load();
  const draft = kept ?? first;
  const outcome: { saved?: string; other?: { mode: string; values: Record<string, string> } } = {};
  const host: InterviewHost = {
    ...hostFor(invocation),
    finish: (result) => Promise.resolve(void (outcome.saved = save(invocation, result))),
    switchTo: (other, values) => Promise.resolve(void (outcome.other = { mode: other, values })),
  };
  const asked = steps.filter((step) => step !== launchStep);
  const interview = new Interview({ ...questionnaire, steps: asked }, host, drafts, draft);
  interrupted.addEventListener('abort', () => interview.close());
  tellActivity(interview);

  const isOver = () => interrupted.aborted || Boolean(outcome.saved ?? outcome.other);
  const isAsking = canAsk() && !flags.yes;
  let isCancelled = false;
  try {
    if (kept) tell('Going on with the plan that you began.');
    await interview.open(interview.view().step);
    if (isAsking) isCancelled = !(await askEachStep(interview, isOver));
    else await takeProposals(interview, isOver);
  } catch (error) {
    if (!(error instanceof Dismissed || interrupted.aborted)) throw error;
  } finally {
    interview.close();
    const isWorthKeeping = draft.charges.length > 0 || isAsking;
    if (isCancelled || outcome.saved || outcome.other || !isWorthKeeping) drafts.discard();
    drafts.release();
  }

  if (outcome.other) {
    const next = emptyDraft();
    Object.assign(next.answers.values, outcome.other.values);
    return interviewFor(invocation, outcome.other.mode, next, interrupted);
  }
  if (outcome.saved === undefined) {
    tell(
      sentences(
        'No plan was saved.',
        describeCost(draft),
        !isCancelled && 'The same command goes on from here.',
      ),
    );
    return exitCodes.interrupted;
  }
  const path = relative(folder, outcome.saved);
  print(
    `\n${sentences(`The plan is saved as ${path}.`, describeCost(draft))}\nNext: gauntlet run ${quotePath(path)}`,
  );
  return exitCodes.ok;
}

function hostFor(invocation: Invocation): Omit<InterviewHost, 'finish' | 'switchTo'> {
  const { store, folder, flags } = invocation;
  const planPath = flags.out ?? join(projectPlanFolder, 'The plan');
  const settings = settingsFor(flags);
  return {
    folder,
    memory: store.memory,
    onlySaves: { file: flags.out },
    settings: () => settings,
    defaults: () => ({}),
    provider: () => connect([modelFor(settings, 'planner').model]),
    async pickPath(kind) {
      const path = await enter(`The ${kind}`);
      return path === '' ? undefined : resolve(folder, path);
    },
    preview: async (planText, stopped) =>
      (await preview(store, requestFor(invocation, { planPath, planText }), [], stopped)).preview,
  };
}

function save({ folder, flags: { out } }: Invocation, { title, planText }: InterviewResult): string {
  if (out === undefined) return savePlan(folder, title, planText).path;
  const file = resolve(folder, out);
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, planText, { flag: 'wx', mode: 0o600 });
    return file;
  } catch (error) {
    throw new UserError(`The plan cannot be saved. ${messageOf(error)}`);
  }
}

/** Tells each thing that the wizard is busy with once, without the planner's every move. */
function tellActivity(interview: Interview): void {
  let last: string | undefined;
  interview.onChange = () => {
    const activity = interview.view().busy?.replace(/(\. It .*|…)$/, '');
    if (activity && activity !== last) tell(`${activity}…`);
    last = activity;
  };
}

function describeCost({ charges }: Draft): string | false {
  const ledger = new Ledger();
  for (const charge of charges) ledger.add(charge);
  return charges.length > 0 && `Planning took ${formatSpending(ledger.summary())}.`;
}
