import type { McpServers } from '../../agents/mcp-servers';
import type { Requester } from '../../agents/requester';
import type { Denial, RunCommands } from '../../core/run/commands';
import { originalFolder, type Started } from '../../core/run/entries';
import type { History } from '../../core/run/history';
import { stepId, type StepName } from '../../core/run/steps';
import type { Camera } from '../../evidence/browser/camera';
import type { LaneCopy } from '../../evidence/media/medium';
import { CommandRunner } from '../../exec/command-runner';
import { CopyRunner } from '../../exec/copy-runner';
import { callsPip } from '../../exec/macos';
import type { Network } from '../../exec/protocol';
import type { HeldRun } from '../store/held-run';
import type { RunPaths } from '../store/paths';

/** What the runner hands to every step: the run itself, and its means to call models, run commands and take screenshots. */
export interface StepContext {
  run: HeldRun;
  requester: Requester;
  /** Absent while commands are off. */
  commandRunner: CommandRunner | undefined;
  camera: Camera;
  mcpServers: McpServers;
  stopped: AbortSignal;
  onActivity: (text: string) => void;
}

/** A command that keeps probing must not fill the journal. Its agent still hears of every denial. */
const maxDenials = 50;

/** The parts of a run that decide how its commands are confined. They are known before the run starts. */
export type CommandScope = Pick<Started, 'scope' | 'forbidden' | 'presentation'> & { commands: RunCommands };

export function commandScopeOf({ started }: History): CommandScope {
  return { ...started, commands: started.start.commands };
}

export function networkOf({
  commands,
  presentation,
}: Pick<CommandScope, 'commands' | 'presentation'>): Network {
  const { hosts, setup, reinstall, checks } = commands;
  const usesPip = callsPip([setup, reinstall?.run, ...checks.map(({ run }) => run)]);
  return { hosts, serves: presentation.serve !== null, usesPip };
}

export function commandRunnerFor(
  paths: RunPaths,
  { commands, scope, forbidden, presentation }: CommandScope,
  stopped: AbortSignal,
  hosts = () => commands.hosts,
): CommandRunner | undefined {
  const { mode, setup, reinstall } = commands;
  if (mode === 'off') return undefined;
  return new CommandRunner({
    mode,
    setup,
    reinstall,
    ...networkOf({ commands, presentation }),
    hosts,
    scope,
    userFolder: paths.folder,
    carriedFrom: originalFolder({ forbidden }) ?? paths.folder,
    forbidden,
    carriedFolder: paths.carried,
    homesFolder: paths.homes,
    stopped,
  });
}

/** Notes what judges miss when they are shown this commit. The board tells the user, if it becomes the best build. */
export function recordWarnings({ run }: StepContext, commit: string, warnings: readonly string[]): void {
  const fresh = warnings.filter((warning) => !run.history.warnings.get(commit)?.includes(warning));
  if (fresh.length > 0) run.record({ type: 'warned', at: Date.now(), commit, warnings: fresh });
}

/** Opens a lane's private checkout for one step. What the sandbox denies there is written to the journal. */
export function laneCopyFor(
  { run, commandRunner, camera }: StepContext,
  step: StepName,
  kind: 'copy' | 'scratch',
  name: string,
): LaneCopy & { wipe: (commit: string) => Promise<void> } {
  const { denials, hosts, started } = run.history;
  const onDenial = (denial: Denial) => {
    const alike = [...denials.values()].filter(({ host }) => (host === null) === (denial.host === null));
    if (!denials.has(denial.text) && alike.length < maxDenials)
      run.record({ type: 'denied', at: Date.now(), step: stepId(step), denial });
  };
  const copy = run.copy(kind === 'scratch' ? `${name}.scratch` : name);
  const copyRunner = commandRunner && new CopyRunner(commandRunner, copy, kind === 'scratch', onDenial);
  return {
    folder: copy.folder,
    copyRunner,
    camera,
    presentation: started.presentation,
    hosts,
    onDenial,
    wipe: (commit) => (copyRunner ?? copy).wipe(commit),
  };
}
