import { ToolError } from '../../agents/root';
import type { Toolset } from '../../agents/tools/tool';
import { expect } from '../../core/errors';
import { outputCharacters } from '../../core/limits';
import { describeMeasurement } from '../../core/measures/measure';
import { ancestors, normalizePath } from '../../core/paths';
import {
  defaultTimeoutSeconds,
  describeResult,
  describeSetup,
  type RunCommands,
} from '../../core/run/commands';
import type { StepName } from '../../core/run/steps';
import { count, paragraphs, sameName } from '../../core/text/format';
import type { LaneCopy } from '../../evidence/media/medium';
import type { CopyRunner } from '../../exec/copy-runner';
import { readHistory } from '../../workspace/history';
import type { HeldRun } from '../store/held-run';
import type { StepContext } from './context';
import { look } from './look';
import { takeMeasurements } from './measure';

/** Connects an agent's tools to its lane's checkout, which holds `commit` when its call begins. */
export function toolsetFor(
  context: StepContext,
  step: StepName,
  laneCopy: LaneCopy,
  root: { name: string; commit: string },
): Toolset {
  const { run, mcpServers } = context;
  const { start, scope } = run.history.started;
  const { copyRunner, camera } = laneCopy;
  return {
    camera,
    run:
      copyRunner &&
      ((command, isBackground) => runCommand(copyRunner, start.commands, command, isBackground)),
    measure: copyRunner && ((name) => measureNow(context, step, copyRunner, name)),
    look: (request) => look(run.paths.directory, laneCopy, request),
    changes: (since, path) => ownChanges(run, root, since === 'round' ? root.commit : start.snapshot, path),
    history: async (path, commit) => {
      const visible = await run.repository.tree(start.snapshot);
      return readHistory(
        { folder: run.paths.folder, head: expect(start.head, 'a history'), scope, visible },
        path,
        commit,
      );
    },
    mcp: (server, tool, input) => mcpServers.call(server, tool, input),
    instructionsFor: (path) =>
      ancestors(normalizePath(path) ?? '').flatMap((folder) => {
        const text = start.folderInstructions?.[folder];
        return typeof text === 'string'
          ? `The project has instructions for those who work in ${folder}/:\n${text}`
          : [];
      }),
    close: async () => copyRunner?.endBackground(),
  };
}

async function runCommand(
  copyRunner: CopyRunner,
  { setup, checks }: RunCommands,
  command: string,
  isBackground: boolean,
): Promise<string> {
  if (isBackground && process.platform === 'win32')
    throw new ToolError('Windows has no background commands.');
  const timeoutSeconds = Math.max(defaultTimeoutSeconds, ...checks.map((check) => check.timeoutSeconds));
  const prepared = await copyRunner.prepare();
  const result = await copyRunner.runForAgent(
    command,
    { timeoutSeconds, maxCharacters: outputCharacters.agent },
    isBackground,
  );
  return paragraphs(describeSetup(setup, prepared), ...copyRunner.notices.splice(0), describeResult(result));
}

async function measureNow(
  context: StepContext,
  step: StepName,
  copyRunner: CopyRunner,
  name: string,
): Promise<string> {
  const { measures = [] } = context.run.history.started.start.commands;
  const measure = measures.find((each) => sameName(each.name, name));
  if (!measure) throw new ToolError(`The measures are: ${measures.map((each) => each.name).join(', ')}.`);
  const taken = await takeMeasurements(context, step, copyRunner, { measures: [measure], attempt: 1 });
  return paragraphs(
    ...taken.flatMap((each) => [
      `${describeMeasurement(measure, each)}, from ${count(each.samples, 'sample')}`,
      each.excerpt,
    ]),
  );
}

async function ownChanges(
  run: HeldRun,
  root: { name: string; commit: string },
  from: string,
  path: string | undefined,
): Promise<string> {
  const now = await run.copy(root.name).commit([root.commit], 'changes');
  return (await run.repository.patch(from, now, { path })).toString();
}
