import * as vscode from 'vscode';
import * as z from 'zod';
import { preflight } from '../engine/preflight';
import { preview } from '../engine/preview';
import { type Draft, DraftStore, emptyDraft } from '../interview/draft';
import { Interview } from '../interview/interview';
import { loopQuestionnaire } from '../interview/loop';
import { savedPlanQuestionnaire } from '../interview/playback';
import type { InterviewHost, InterviewResult } from '../interview/step';
import { savePlan } from '../workspace/plan-location';
import type { Edit } from '../workspace/three-way';
import { launch, settleUnsaved, unsavedPlan, withSettings } from './launch';
import { cancellable, confirm, offer } from './messages';
import type { Services } from './services';
import { readSettings } from './settings';
import { recall } from './webview';
import { createWizardPanel, showInterview, wizardViewType } from './wizard-panel';

/** Answers that the user gave before the wizard opened. */
export interface Prefill {
  /** Whether they describe new work, or add to the draft that there is. */
  fresh: boolean;
  fill: (draft: Draft) => void;
  /** The steps that they are meant to settle. */
  settles: string[];
}

const openPanels = new Map<string, vscode.WebviewPanel>();

/** Opens a folder's interview where it was left. A folder has one at a time. */
export async function openWizard(services: Services, folder: string, prefill?: Prefill): Promise<void> {
  const open = openPanels.get(folder);
  if (open && !prefill) {
    open.reveal();
    return;
  }
  const drafts = new DraftStore(services.store.draftsFolder, folder);
  if (prefill?.fresh) {
    if (!(await mayDiscard(drafts.load()))) return;
    open?.dispose();
    drafts.discard();
  } else open?.dispose();

  const draft = drafts.load() ?? emptyDraft();
  prefill?.fill(draft);
  const interview = attach(services, createWizardPanel(), folder, draft);
  if (prefill) await interview.confirmGiven(prefill.settles);
}

export function registerWizardSerializer(services: Services): vscode.Disposable {
  return vscode.window.registerWebviewPanelSerializer(wizardViewType, {
    deserializeWebviewPanel(panel, state) {
      const folder = z.object({ folder: z.string() }).safeParse(recall(state)).data?.folder;
      if (folder === undefined || openPanels.has(folder) || !vscode.workspace.isTrusted) panel.dispose();
      else
        attach(
          services,
          panel,
          folder,
          new DraftStore(services.store.draftsFolder, folder).load() ?? emptyDraft(),
        );
      return Promise.resolve();
    },
  });
}

function attach(services: Services, panel: vscode.WebviewPanel, folder: string, draft: Draft): Interview {
  const drafts = new DraftStore(services.store.draftsFolder, folder);
  const finish = async ({ title, planText, runNow, commands }: InterviewResult) => {
    // A plan that is only saved may be run elsewhere, so this machine's sandbox does not matter to it.
    await preflight(
      services.store,
      withSettings({ ...unsavedPlan(folder, planText), commands: runNow ? commands : 'unconfined' }),
    );
    if (runNow && !(await settleUnsaved(folder))) return;
    const planPath = savePlan(folder, title, planText);
    offer(
      'info',
      `The plan is saved as ${vscode.workspace.asRelativePath(planPath)}`,
      { 'Open Plan': 'vscode.open' },
      vscode.Uri.file(planPath),
    );
    if (runNow) {
      await launch(
        services,
        { folder, planPath, commands },
        { planning: draft.charges, frozen: drafts.frozen },
        ({ transcripts }) => drafts.copyTranscriptsTo(transcripts),
      );
    }
    panel.dispose();
    drafts.discard();
  };
  const previewPlan = async (planText: string, stopped: AbortSignal) => {
    const previewed = await preview(services.store, withSettings(unsavedPlan(folder, planText)), [], stopped);
    drafts.frozen = previewed.frozen;
    return previewed.preview;
  };
  const host = { ...basicHost(services, folder), finish, preview: previewPlan };
  const interview = new Interview(loopQuestionnaire, host, drafts, draft);

  openPanels.set(folder, panel);
  panel.onDidDispose(() => openPanels.delete(folder));
  showInterview(services, panel, interview, {
    title: 'New Gauntlet Run',
    memory: { folder },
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

/** Shows the Playback of a plan that needs no interview. What runs is the text that was shown. */
export async function openPlayback(
  services: Services,
  { seed, ...request }: SavedPlan,
  intro: string,
): Promise<void> {
  const previewed = await cancellable('Gauntlet: preparing both sides', (stopped) =>
    preview(services.store, withSettings(request), seed, stopped),
  );
  if (!previewed) return;
  const panel = createWizardPanel();
  const host: InterviewHost = {
    ...basicHost(services, request.folder),
    preview: () => Promise.resolve(previewed.preview),
    async finish({ commands }) {
      if (!(await settleUnsaved(request.folder))) return;
      await launch(services, { ...request, commands }, { seed, frozen: previewed.frozen });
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

function basicHost({ models }: Services, folder: string): Omit<InterviewHost, 'finish' | 'preview'> {
  return {
    folder,
    settings: readSettings,
    provider: () => models.provider(),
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
