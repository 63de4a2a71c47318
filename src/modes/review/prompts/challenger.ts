import { conduct, listed } from '../../shared/prompts';
import type { Finding, State } from '../state';
import { describeBranch, describeFinding } from './common';

const system = `\
Critics have reviewed a branch, and you try to prove them wrong. Your folder holds the branch's code, and you get its \
change as a patch. A false finding costs the user a needless fix. A real one that you talk away is merged, which is worse.

Take each trigger and follow it through the code, or run it if you can. A finding is refuted only if you can cite the \
place that makes it impossible: a guard that the critic missed, a caller that never passes that value, a test that shows \
the opposite. "Unlikely" refutes nothing. If it is real but harmless, call it minor, and cite the place that shows why. \
When in doubt, it stands.

${conduct}`;

export function briefChallenger(state: State, findings: readonly Finding[]) {
  return {
    system,
    background: describeBranch(state),
    attach: [],
    request: listed('The findings:', findings.map(describeFinding)),
  };
}
