import type { Requester } from '../../agents/requester';
import type { Denial, RunCommands } from '../../core/run/commands';
import { originalFolder, type Started } from '../../core/run/entries';
import type { History } from '../../core/run/history';
import { stepId, type StepName } from '../../core/run/steps';
import type { Camera } from '../../evidence/browser/camera';
import type { Stage } from '../../evidence/media/capture';
import { Bench } from '../../exec/copy-runner';
import { Lab } from '../../exec/command-runner';
import type { Copy } from '../../workspace/copy';
import type { HeldRun } from '../store/held-run';
import type { RunPaths } from '../store/store';

/** What a step works with. */
export interface Workshop {
  run: HeldRun;
  requester: Requester;
  /** Absent while commands are off. */
  lab: Lab | undefined;
  camera: Camera;
  stopped: AbortSignal;
  onActivity: (text: string) => void;
}

/** A command that keeps probing must not fill the journal. Its agent still hears of every denial. */
const mostDenials = 50;

/** What a lab must know of a run, which may not have started yet. */
export type Ground = Pick<Started, 'scope' | 'forbidden' | 'presentation'> & { commands: RunCommands };

export function groundOf({ started }: History): Ground {
  return { ...started, commands: started.start.commands };
}

export function labFor(
  paths: RunPaths,
  { commands, scope, forbidden, presentation }: Ground,
  stopped: AbortSignal,
  hosts = () => commands.hosts,
): Lab | undefined {
  const { mode, setup } = commands;
  if (mode === 'off') return undefined;
  return new Lab({
    mode,
    setup,
    hosts,
    serves: presentation.serve !== null,
    scope,
    userFolder: paths.folder,
    carriedFrom: originalFolder({ forbidden }) ?? paths.folder,
    forbidden,
    carriedFolder: paths.carried,
    quartersFolder: paths.quarters,
    stopped,
  });
}

function copyFor(run: HeldRun, kind: 'copy' | 'scratch', name: string): Copy {
  return run.copy(kind === 'scratch' ? `${name}.scratch` : name);
}

/** A lane's copy, with what it takes to run it and to look at it. */
export function stageFor(
  { run, lab, camera }: Workshop,
  step: StepName,
  kind: 'copy' | 'scratch',
  name: string,
): Stage & { wipe: (commit: string) => Promise<void> } {
  const { denials, hosts, started } = run.history;
  const onDenial = (denial: Denial) => {
    const alike = [...denials.values()].filter(({ host }) => (host === null) === (denial.host === null));
    if (!denials.has(denial.text) && alike.length < mostDenials)
      run.record({ type: 'denied', at: Date.now(), step: stepId(step), denial });
  };
  const copy = copyFor(run, kind, name);
  const bench = lab && new Bench(lab, copy, kind === 'scratch', onDenial);
  return {
    folder: copy.folder,
    bench,
    camera,
    presentation: started.presentation,
    hosts,
    onDenial,
    wipe: (commit) => (bench ?? copy).wipe(commit),
  };
}
