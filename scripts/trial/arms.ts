import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defaultSettings } from '../../src/core/run/settings';
import {
  createRun,
  decide,
  HeldRun,
  preflight,
  requireBuild,
  Runner,
  Store,
  Watcher,
} from '../../src/engine';
import { modes } from '../../src/registry';

/** The three ways of doing a trial's task. Each gets a copy of the task and a real run, which a second call resumes. */

export const arms = ['plain', 'classic', 'contest'];

const loop = modes.find(({ id }) => id === 'loop');

/**
 * A contest of which only the first draft is made: one agent with the same model, tools and rubric, and one try to fix
 * a check. It is made apart from the contest's own first draft, which the contest has had the chance to select.
 */
const onePass = {
  ...loop,
  open(plan, ...start) {
    const run = loop.open(
      { ...plan, contest: { drafts: 2, angles: [{ id: 'unused', text: '' }] } },
      ...start,
    );
    const steps = () => run.due().filter(({ lane, role }) => lane === 'draft-1' || role === 'baseline');
    return { ...run, due: () => steps().map((step) => ({ ...step, lane: 'plain' })) };
  },
};

/** Runs an arm until it ends. A trial gives no help, so it finishes a run at its first decision. */
export async function runArm({ name, source, out }, arm, provider) {
  const folder = join(out, arm, 'workspace');
  const store = new Store(join(out, arm, 'home'), [arm === 'plain' ? onePass : loop]);
  if (store.list(folder).length === 0) await launch(store, source, join(out, arm), arm);
  const paths = store.find(folder, undefined);

  for (;;) {
    const held = HeldRun.take(paths, store.modes);
    held.onEntry = (entry) => {
      for (const notice of entry.notices ?? [])
        console.error(`${name} ${arm}: ${held.history.progressLine(notice)}`);
    };
    const { board, halt } = await new Runner(held, { provider, waitForAnswers: false }).drive();
    if (halt) throw new Error(`${name} ${arm} has paused. ${halt.reason}`);
    const [decision] = board.decisions;
    if (!decision) break;
    await decide(store, paths, { decision: decision.id, choice: 'finish', note: null });
  }

  const run = new Watcher(paths, store.modes);
  const { lanes, ending } = run.board;
  // A scout is not a panel.
  const votesBeforeAPanel = arm === 'contest' ? 1 : 0;
  return {
    arm,
    run,
    ending,
    commit: arm === 'plain' ? lanes[0].commit : (await requireBuild(run)).commit,
    firstDraft: lanes.find(({ id }) => id === 'draft-1')?.commit,
    reachedPanel:
      run.board.panel === undefined ||
      lanes.some(({ kind, history }) => kind === 'judge' && history.length > votesBeforeAPanel),
  };
}

async function launch(store, source, copy, arm) {
  if (!existsSync(copy)) cpSync(source, copy, { recursive: true });
  const planPath = join(copy, 'plan.md');
  const strategy = arm === 'classic' ? 'classic' : 'contest';
  const plan = readFileSync(join(source, 'plan.md'), 'utf8');
  writeFileSync(planPath, plan.replace(/^mode: loop$/m, `$&\nstrategy: ${strategy}`));
  const settings = { ...defaultSettings, browser: process.env.GAUNTLET_BROWSER ?? null };
  await createRun(
    store,
    await preflight(store, { folder: join(copy, 'workspace'), planPath, settings, commands: 'sandboxed' }),
  );
}
