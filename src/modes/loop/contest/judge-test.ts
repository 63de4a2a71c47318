import { closePanel, hasEnoughClearVotes } from '../rules/panel';
import { stallRun } from '../rules/stalls';
import { contestOf, currentPanel, type Loop } from '../state';
import { setMatch } from './matches';
import { matchesFor } from './state';

/** Before a win counts, the panel's model compares the build with a padded copy of it. Preferring that voids the panel. */
export function advanceJudgeTest(loop: Loop): void {
  const { state, emit } = loop;
  if (!hasEnoughClearVotes(state)) return;
  const test = matchesFor(contestOf(state), 'judge-test').find(
    ({ panels }) => panels === state.panels.length,
  );
  if (!test) {
    setMatch(loop, 'judge-test', { id: 'padded', commit: currentPanel(state).commit });
  } else if (test.result?.winner === 'challenger') {
    emit({ type: 'panel-voided' });
    stallRun(loop, 'rewards-length');
  } else if (test.result) {
    closePanel(loop, true);
  }
}
