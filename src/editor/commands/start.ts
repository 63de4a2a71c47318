import * as vscode from 'vscode';
import * as z from 'zod';
import { UserError } from '../../core/errors';
import { forMode, modelFor } from '../../core/run/settings';
import { count, joinList } from '../../core/text/format';
import { demoSettings, scriptedProvider } from '../../demo/provider';
import { copySample, samplePlanPath } from '../../demo/sample';
import { createRun, preflight, preview } from '../../engine';
import { judgeTestCalls, testJudges as runJudgeTest } from '../../interview/judge-test';
import { deliverableOf, setReference } from '../../interview/loop/request';
import { loopRoles } from '../../modes/loop';
import { pathInside, realPath } from '../../storage/files';
import { showMarkdown } from '../documents';
import { requireReadiness, withSettings } from '../launch';
import { cancellable, confirm, offer } from '../messages';
import { showReport } from '../report-panel';
import { currentText, showPlayback } from '../saved-plan';
import type { Services } from '../services';
import { readSettings } from '../settings';
import { isPlan, revealTree } from '../window';
import { openWizard, type Prefill } from '../wizard';
import { chooseFolder, type Command } from './choose';

/** The commands that start a run. */

export const start: Command = (services) => startWith(services, 'loop');
export const buildUntilAgreed: Command = (services) => startWith(services, 'agree');
export const selfLoop: Command = (services) => startWith(services, 'self');
export const criticOverkill: Command = (services) => startWith(services, 'polish');

/** The argument that a command gets from the Source Control view. */
const repository = z.object({ rootUri: z.custom<vscode.Uri>((uri) => uri instanceof vscode.Uri) });

export const reviewBranch: Command = (services, argument) =>
  startWith(services, 'review', repository.safeParse(argument).data?.rootUri);

export const forgetTradeOffs: Command = ({ store: { memory } }) => {
  const { length } = memory.tradeOffs;
  memory.forgetTradeOffs();
  offer('info', `Forgot ${count(length, 'remembered trade-off')}. Your settings are as they were.`);
};

export const startFromLine: Command = async (services, argument) => {
  const line =
    typeof argument === 'string'
      ? argument
      : await vscode.window.showInputBox({
          title: 'Gauntlet: X as good as Y',
          prompt: 'What should be built, and what should it beat?',
          placeHolder: 'docs/guide.md as good as refs/model-guide.md',
        });
  if (line === undefined) return;
  const prefill: Prefill = {
    fresh: true,
    settles: ['deliverable'],
    fill: ({ answers }) => (answers.values.request = line),
  };
  await startWith(services, 'loop', undefined, () => (line.trim() === '' ? undefined : prefill));
};

export const improve: Command = (services, argument) => {
  const uri = fileOf(argument);
  return startWith(services, 'loop', uri, (workspaceFolder) => {
    const path = pathInside(workspaceFolder, uri.fsPath);
    if (path === undefined)
      throw new UserError('Gauntlet can only improve what is inside a workspace folder.');
    return {
      fresh: false,
      settles: ['deliverable'],
      fill(draft) {
        const paths = joinList([...new Set([...deliverableOf(draft), path || '.'])]);
        const { values } = draft.answers;
        if (!values.request?.trim() || values.request === `Improve ${values.paths ?? ''}.`)
          values.request = `Improve ${paths}.`;
        values.paths = paths;
      },
    };
  });
};

export const useAsReference: Command = (services, argument) => {
  const uri = fileOf(argument);
  return startWith(services, 'loop', uri, (workspaceFolder) => ({
    fresh: false,
    settles: ['reference'],
    fill: (draft) => setReference(draft, pathInside(workspaceFolder, uri.fsPath) || uri.fsPath),
  }));
};

export const runPlan: Command = async (services, argument) => {
  const plan = await choosePlan(services, argument);
  if (plan) await showPlayback(services, { ...plan, intro: 'To change something, edit the plan file.' });
};

export const testJudges: Command = async (services, argument) => {
  const plan = await choosePlan(services, argument);
  if (!plan) return;
  const { model } = modelFor(forMode(readSettings(), loopRoles), 'panelist');
  const detail = `${model} compares this plan's reference with itself, with a damaged copy and with a padded one. That takes ${judgeTestCalls} agent calls, about as much as a panel.`;
  if (!(await confirm('Test the judges?', detail, 'Test'))) return;
  const provider = await services.models.provider();
  const result = await cancellable('Gauntlet: testing the judges', async (stopped) =>
    runJudgeTest({
      ...(await preview(
        services.store,
        withSettings({ ...plan, planText: currentText(plan.planPath) }),
        [],
        stopped,
      )),
      provider,
      stopped,
    }),
  );
  if (result) await showMarkdown(result.report);
};

/** The plan that a command is about, once all is ready to run it. */
async function choosePlan(services: Services, argument: unknown) {
  const active = vscode.window.activeTextEditor?.document;
  const given = argument instanceof vscode.Uri ? argument : active && isPlan(active) ? active.uri : undefined;
  const uri =
    given ??
    (await vscode.window.showOpenDialog({ title: 'Pick a plan', filters: { Markdown: ['md'] } }))?.[0];
  const workspaceFolder = uri && (await chooseFolder(uri));
  if (!uri || workspaceFolder === undefined) return undefined;
  const folder = realPath(workspaceFolder);
  await requireReadiness(services, folder);
  return { folder, planPath: uri.fsPath };
}

/** The demo needs neither workspace trust nor an API key: it touches only a temporary folder of its own. */
export const tryDemo: Command = async (services) => {
  const { store, runs } = services;
  const folder = copySample();
  const paths = await createRun(
    store,
    await preflight(store, { folder, planPath: samplePlanPath, settings: demoSettings }),
  );
  await runs.include(paths.folder);
  runs.drive(paths, { provider: scriptedProvider() });
  const run = runs.find(paths.id);
  if (run) showReport(services, run);
  await revealTree();
};

async function startWith(
  services: Services,
  mode: string,
  near?: vscode.Uri,
  prefill?: (workspaceFolder: string) => Prefill | undefined,
) {
  const workspaceFolder = await chooseFolder(near);
  if (workspaceFolder === undefined) return;
  const folder = realPath(workspaceFolder);
  const given = prefill?.(workspaceFolder);
  await requireReadiness(services, folder);
  await openWizard(services, { folder, mode }, given);
}

function fileOf(argument: unknown): vscode.Uri {
  const uri = argument instanceof vscode.Uri ? argument : vscode.window.activeTextEditor?.document.uri;
  if (uri?.scheme !== 'file') throw new UserError('Open a file first, or choose one in the Explorer.');
  return uri;
}
