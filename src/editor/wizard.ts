import * as vscode from 'vscode';
import * as z from 'zod';
import { expect } from '../core/errors';
import { preflight, preview } from '../engine';
import { questionnaires } from '../interview';
import { type Draft, DraftStore, emptyDraft } from '../interview/draft';
import type { InterviewHost, InterviewResult } from '../interview/host';
import { Interview } from '../interview/interview';
import { savedPlanQuestionnaire } from '../interview/playback';
import { withSavedPlan } from '../workspace/plan-location';
import type { Edit } from '../workspace/three-way';
import { launch, settleUnsaved, unsavedPlan, withSettings } from './launch';
import { cancellable, confirm, offer } from './messages';
import type { Services } from './services';
import { readPlanDefaults, readSettings } from './settings';
import { recall } from './webview';
import { createWizardPanel, showInterview } from './wizard-panel';

/** Answers that the user gave before the wizard opened. */
export interface Prefill {
  /** True to discard any unfinished draft, and false to add to it. */
  fresh: boolean;
  fill: (draft: Draft) => void;
  /** The ids of the steps that these answers should confirm. */
  settles: string[];
}

/** A folder has one interview at a time for each mode. */
export interface Topic {
  folder: string;
  mode: string;
}

const openPanels = new Map<string, vscode.WebviewPanel>();
const keyOf = ({ folder, mode }: Topic) => `${mode} ${folder}`;
const draftsOf = ({ store }: Services, { folder, mode }: Topic) =>
  new DraftStore(store.draftsFolder, folder, mode);
const questionnaireOf = ({ mode }: Topic) => expect(questionnaires.get(mode), `questions for ${mode}`);

/** Opens an interview where it was left. */
export async function openWizard(services: Services, topic: Topic, prefill?: Prefill): Promise<void> {
  const open = openPanels.get(keyOf(topic));
  const { keepsDraft = true } = questionnaireOf(topic);
  if (open && !prefill && keepsDraft) {
    open.reveal();
    return;
  }
  const drafts = draftsOf(services, topic);
  if (prefill?.fresh && keepsDraft && !(await mayDiscard(drafts.load()))) return;
  open?.dispose();
  if (prefill?.fresh || !keepsDraft) drafts.discard();

  const draft = drafts.load() ?? emptyDraft();
  prefill?.fill(draft);
  const interview = attach(services, createWizardPanel(), topic, draft);
  if (!keepsDraft) await interview.open(interview.view().step);
  else if (prefill) await interview.confirmGiven(prefill.settles);
}

export function restoreWizard(services: Services, panel: vscode.WebviewPanel, state: unknown): void {
  const topic = z.object({ folder: z.string(), mode: z.string() }).safeParse(recall(state)).data;
  if (!topic || openPanels.has(keyOf(topic)) || !vscode.workspace.isTrusted) panel.dispose();
  else attach(services, panel, topic, draftsOf(services, topic).load() ?? emptyDraft());
}

function attach(services: Services, panel: vscode.WebviewPanel, topic: Topic, draft: Draft): Interview {
  const { folder } = topic;
  const drafts = draftsOf(services, topic);
  const finish = async ({ title, planText, runNow, ...consent }: InterviewResult) => {
    // A plan that is only saved may be run elsewhere, so this machine's sandbox does not matter to it.
    await preflight(
      services.store,
      withSettings({ ...unsavedPlan(folder, planText), commands: runNow ? consent.commands : 'unconfined' }),
    );
    if (runNow && !(await settleUnsaved(folder))) return;
    const saved = await withSavedPlan(folder, { title, planText }, async (planPath) => {
      if (runNow) {
        await launch(
          services,
          { folder, planPath, ...consent },
          { planning: draft.charges, frozen: drafts.frozen },
          ({ transcripts }) => drafts.copyTranscriptsTo(transcripts),
        );
      }
      return vscode.Uri.file(planPath);
    });
    offer(
      'info',
      `The plan is saved as ${vscode.workspace.asRelativePath(saved)}`,
      { 'Open Plan': 'vscode.open' },
      saved,
    );
    panel.dispose();
    drafts.discard();
  };
  const previewPlan = async (planText: string, stopped: AbortSignal) => {
    const previewed = await preview(services.store, withSettings(unsavedPlan(folder, planText)), [], stopped);
    drafts.frozen = previewed.frozen;
    return previewed.preview;
  };
  const host = { ...basicHost(services, folder), finish, preview: previewPlan };
  const interview = new Interview(questionnaireOf(topic), host, drafts, draft);

  openPanels.set(keyOf(topic), panel);
  panel.onDidDispose(() => openPanels.delete(keyOf(topic)));
  showInterview(services, panel, interview, {
    title: 'New Gauntlet Run',
    memory: topic,
    async cancel() {
      if (!(await mayDiscard(draft))) return false;
      interview.close();
      drafts.discard();
      return true;
    },
  });
  return interview;
}

async function mayDiscard(draft: Draft | undefined): Promise<boolean> {
  const hasWork =
    draft && (draft.confirmed.length > 0 || draft.answers.slices.length > 0 || draft.answers.values.facts);
  return (
    !hasWork ||
    (await confirm('Discard the unfinished plan?', 'Its answers and rubric will be lost.', 'Discard')) !==
      undefined
  );
}

export interface SavedPlan {
  folder: string;
  planPath: string;
  planText: string;
  /** An earlier result to start from. */
  seed?: readonly Edit[];
}

/** Shows the confirmation page for a plan that is already written. The run uses exactly the text that was shown. */
export async function openPlayback(
  services: Services,
  { seed, ...request }: SavedPlan,
  intro: string,
): Promise<void> {
  const previewed = await cancellable('Gauntlet: preparing the Playback', (stopped) =>
    preview(services.store, withSettings(request), seed, stopped),
  );
  if (!previewed) return;
  const panel = createWizardPanel();
  const host: InterviewHost = {
    ...basicHost(services, request.folder),
    preview: () => Promise.resolve(previewed.preview),
    async finish({ commands, proofOutside }) {
      if (!(await settleUnsaved(request.folder))) return;
      await launch(services, { ...request, commands, proofOutside }, { seed, frozen: previewed.frozen });
      panel.dispose();
    },
  };
  const questionnaire = savedPlanQuestionnaire(request.planPath, request.planText, intro);
  const interview = new Interview(
    questionnaire,
    host,
    { transcripts: '', save: () => undefined },
    { ...emptyDraft(), preview: previewed.preview },
  );
  showInterview(services, panel, interview, {
    title: 'Gauntlet Playback',
    memory: {},
    cancel: () => Promise.resolve(true),
  });
}

function basicHost(services: Services, folder: string): Omit<InterviewHost, 'finish' | 'preview'> {
  return {
    folder,
    memory: services.store.memory,
    settings: readSettings,
    defaults: readPlanDefaults,
    provider: () => services.models.provider(),
    switchTo(mode, values) {
      openPanels.get(keyOf({ folder, mode: 'loop' }))?.dispose();
      return openWizard(
        services,
        { folder, mode },
        { fresh: true, settles: [], fill: ({ answers }) => Object.assign(answers.values, values) },
      );
    },
    async pickPath(kind) {
      const picked = await vscode.window.showOpenDialog({
        title: 'Pick the reference',
        defaultUri: vscode.Uri.file(folder),
        canSelectFiles: kind === 'file',
        canSelectFolders: kind === 'folder',
      });
      return picked?.[0]?.fsPath;
    },
  };
}
