import type { Requester } from '../agents/requester';
import type { Denial } from '../core/commands';
import { expect } from '../core/errors';
import { stepId, type StepName } from '../core/steps';
import { Bench } from '../exec/bench';
import { Lab } from '../exec/lab';
import type { Copy } from '../workspace/copy';
import type { RunView } from './delivery';
import type { HeldRun } from './held-run';

/** What a step works with. */
export interface Workshop {
  run: HeldRun;
  requester: Requester;
  /** Absent while commands are off. */
  lab: Lab | undefined;
  stopped: AbortSignal;
  onActivity: (text: string) => void;
}

/** A command that keeps probing must not fill the journal. Its agent still hears of every denial. */
const mostDenials = 50;

export function labFor({ paths, history }: RunView, stopped: AbortSignal): Lab | undefined {
  const { start, scope, forbidden } = history.started;
  const { mode, setup } = start.commands;
  if (mode === 'off') return undefined;
  return new Lab({
    mode,
    setup,
    hosts: () => history.hosts,
    scope,
    userFolder: paths.folder,
    forbidden,
    carriedFolder: paths.carried,
    quartersFolder: paths.quarters,
    stopped,
  });
}

export function copyFor(run: HeldRun, kind: 'copy' | 'scratch', name: string): Copy {
  return run.copy(kind === 'scratch' ? `${name}.scratch` : name);
}

export function benchFor(
  { run, lab }: Workshop,
  step: StepName,
  kind: 'copy' | 'scratch',
  name: string,
): Bench {
  const onDenial = (denial: Denial) => {
    const { denials } = run.history;
    const alike = [...denials.values()].filter(({ host }) => (host === null) === (denial.host === null));
    if (!denials.has(denial.text) && alike.length < mostDenials)
      run.record({ type: 'denied', at: Date.now(), step: stepId(step), denial });
  };
  return new Bench(expect(lab, 'commands to be on'), copyFor(run, kind, name), kind === 'scratch', onDenial);
}
