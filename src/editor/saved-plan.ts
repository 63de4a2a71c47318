import * as vscode from 'vscode';
import * as z from 'zod';
import { UserError } from '../core/errors';
import { editsFor, preview, readPlanText, requireBuild, Watcher } from '../engine';
import type { Frozen } from '../evidence/exhibit';
import { emptyDraft } from '../interview/draft';
import type { InterviewHost } from '../interview/host';
import { Interview } from '../interview/interview';
import { savedPlanQuestionnaire } from '../interview/playback';
import type { Edit } from '../workspace/three-way';
import { launch, settleUnsaved, withSettings } from './launch';
import type { Services } from './services';
import { basicHost } from './wizard';
import { createWizardPanel, showInterview } from './wizard-panel';

/** The Playback of a plan that is already written. The run uses exactly the text and the reference that it shows. */

/** All that is needed to show the page again after a reload. */
export const savedPlan = z.object({
  folder: z.string(),
  planPath: z.string(),
  intro: z.string(),
  /** Set to run an earlier run's plan again, from its result. The file is then not read. */
  again: z.object({ run: z.string(), planText: z.string() }).optional(),
});
export type SavedPlan = z.infer<typeof savedPlan>;

/** The plan as the user sees it: in an editor that has unsaved changes, or else on disk. */
export function currentText(planPath: string): string {
  const edited = vscode.workspace.textDocuments.find(
    ({ uri, isDirty }) => isDirty && uri.fsPath === planPath,
  );
  return edited?.getText() ?? readPlanText(planPath, `the plan "${planPath}"`);
}

export async function showPlayback(
  services: Services,
  plan: SavedPlan,
  panel = createWizardPanel(),
): Promise<void> {
  const { folder, planPath, again } = plan;
  let shown: { frozen: Frozen | null; seed: readonly Edit[] } | undefined;
  const host: InterviewHost = {
    ...basicHost(services, folder),
    async preview(planText, stopped) {
      const seed = again
        ? await seedFrom(new Watcher(services.store.find(folder, again.run), services.store.modes))
        : [];
      const previewed = await preview(
        services.store,
        withSettings({ folder, planPath, planText }),
        seed,
        stopped,
      );
      shown = { frozen: previewed.frozen, seed };
      return previewed.preview;
    },
    async finish({ planText, commands, proofOutside }) {
      if (!(await settleUnsaved(folder))) return;
      await launch(services, { folder, planPath, planText, commands, proofOutside }, shown ?? {});
      panel.dispose();
    },
  };
  const questionnaire = savedPlanQuestionnaire(
    planPath,
    () => again?.planText ?? currentText(planPath),
    plan.intro,
  );
  const interview = new Interview(
    questionnaire,
    host,
    { transcripts: '', save: () => undefined },
    emptyDraft(),
  );
  showInterview(services, panel, interview, {
    title: 'Gauntlet Playback',
    memory: plan,
    cancel: () => Promise.resolve(true),
  });
  const edits = vscode.workspace.onDidChangeTextDocument(({ document }) => {
    if (document.uri.fsPath === planPath) interview.onChange();
  });
  panel.onDidDispose(() => void edits.dispose());
  await interview.open('playback');
}

/** An earlier run's result, as edits to the folder. There are none for a run that starts from HEAD. */
async function seedFrom(run: Watcher): Promise<Edit[]> {
  if (run.history.started.checkout) return [];
  const { edits, conflicts } = await editsFor(run, await requireBuild(run));
  if (conflicts.length === 0) return edits;
  const where = conflicts.map(({ path }) => path).join(', ');
  throw new UserError(
    `Your changes conflict with this result in ${where}. Apply it first, and resolve them.`,
  );
}
