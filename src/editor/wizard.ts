import * as vscode from 'vscode';
import * as z from 'zod';
import { expect } from '../core/errors';
import { preflight, preview } from '../engine';
import { questionnaires } from '../interview';
import { type Draft, emptyDraft } from '../interview/draft';
import { DraftStore } from '../interview/draft-store';
import type { InterviewHost, InterviewResult } from '../interview/host';
import { Interview } from '../interview/interview';
import { hasWork } from '../interview/proposals';
import { withSavedPlan } from '../workspace/plan-location';
import { launch, settleUnsaved, unsavedPlan, withSettings } from './launch';
import { confirm, offer } from './messages';
import type { Services } from './services';
import { readPlanDefaults, readSettings } from './settings';
import { createWizardPanel, showInterview } from './wizard-panel';

/** Answers that the user gave before the wizard opened. */
export interface Prefill {
  /** True to discard any unfinished draft, and false to add to it. */
  fresh: boolean;
  fill: (draft: Draft) => void;
  /** The ids of the steps that these answers should confirm. */
  settles: string[];
}

/** A window has one interview at a time for each folder and mode. */
export interface Topic {
  folder: string;
  mode: string;
}

const openWizards = new Map<string, { panel: vscode.WebviewPanel; draft: Draft; slot: number }>();
const keyOf = ({ folder, mode }: Topic) => `${mode} ${folder}`;
const draftsOf = ({ store }: Services, { folder, mode }: Topic, slot?: number) =>
  DraftStore.claim(store.draftsFolder, folder, mode, slot);
const questionnaireOf = ({ mode }: Topic) => expect(questionnaires.get(mode), `questions for ${mode}`);

/** Opens an interview where it was left. */
export async function openWizard(services: Services, topic: Topic, prefill?: Prefill): Promise<void> {
  const open = openWizards.get(keyOf(topic));
  const { keepsDraft = true } = questionnaireOf(topic);
  if (open && !prefill && keepsDraft) {
    open.panel.reveal();
    return;
  }
  const mustAsk = prefill?.fresh && keepsDraft;
  if (open && mustAsk && !(await mayDiscard(open.draft))) return;
  open?.panel.dispose();
  const drafts = draftsOf(services, topic, open?.slot);
  if (!open && mustAsk && !(await mayDiscard(drafts.load()))) {
    drafts.release();
    return;
  }
  if (prefill?.fresh || !keepsDraft) drafts.discard();

  const draft = drafts.load() ?? emptyDraft();
  prefill?.fill(draft);
  const interview = attach(services, createWizardPanel(), topic, drafts, draft);
  if (!keepsDraft) await interview.open(interview.view().step);
  else if (prefill) await interview.confirmGiven(prefill.settles);
}

const remembered = z.object({ folder: z.string(), mode: z.string(), slot: z.int().default(0) });

/** `memory` is what the panel was given when it was opened, before the window was reloaded. */
export function restoreWizard(services: Services, panel: vscode.WebviewPanel, memory: unknown): void {
  const topic = remembered.safeParse(memory).data;
  if (!topic || openWizards.has(keyOf(topic)) || !vscode.workspace.isTrusted) {
    panel.dispose();
    return;
  }
  const drafts = draftsOf(services, topic, topic.slot);
  attach(services, panel, topic, drafts, drafts.load() ?? emptyDraft());
}

function attach(
  services: Services,
  panel: vscode.WebviewPanel,
  topic: Topic,
  drafts: DraftStore,
  draft: Draft,
): Interview {
  const { folder } = topic;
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
    interview.close();
    drafts.discard();
    panel.dispose();
  };
  const previewPlan = async (planText: string, stopped: AbortSignal) => {
    const previewed = await preview(services.store, withSettings(unsavedPlan(folder, planText)), [], stopped);
    stopped.throwIfAborted();
    drafts.frozen = previewed.frozen;
    return previewed.preview;
  };
  const host = { ...basicHost(services, folder), finish, preview: previewPlan };
  const interview = new Interview(questionnaireOf(topic), host, drafts, draft);

  openWizards.set(keyOf(topic), { panel, draft, slot: drafts.slot });
  panel.onDidDispose(() => {
    openWizards.delete(keyOf(topic));
    drafts.release();
  });
  showInterview(services, panel, interview, {
    title: 'New Gauntlet Run',
    memory: { ...topic, slot: drafts.slot },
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
  return (
    !draft ||
    !hasWork(draft) ||
    (await confirm('Discard the unfinished plan?', 'What you have answered will be lost.', 'Discard')) !==
      undefined
  );
}

export function basicHost(services: Services, folder: string): Omit<InterviewHost, 'finish' | 'preview'> {
  return {
    folder,
    memory: services.store.memory,
    settings: readSettings,
    defaults: readPlanDefaults,
    provider: () => services.models.provider(),
    switchTo(mode, values) {
      openWizards.get(keyOf({ folder, mode: 'loop' }))?.panel.dispose();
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
