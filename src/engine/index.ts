/** The engine's public interface. The linter keeps the editor and the command line from importing anything else. */

// Checking a plan, previewing it, and making a run of it.
export { createRun, type Origins } from './launch/create';
export { canRun, describeFindings, examine } from './launch/doctor';
export type { TriedCheck } from './launch/dry-run';
export { readPlanText } from './launch/plan-file';
export { NoSandboxError, preflight, type RunRequest } from './launch/preflight';
export { preview } from './launch/preview';

// The user's choice of models.
export {
  type Config,
  configPath,
  readConfig,
  settingsFrom,
  variablesWith,
  writeConfig,
} from './store/config';

// Finding, watching and locking runs.
export { gauntletHome } from './store/catalogue';
export { HeldRun } from './store/held-run';
export { type RunPaths, transcriptPathOf } from './store/paths';
export { Store } from './store/store';
export { Watcher } from './store/watcher';

// Driving a run, and passing it the user's answers.
export {
  allowHost,
  decide,
  describeDiscard,
  describeDiskUse,
  discardRun,
  leaveNote,
  requestStop,
  setBudget,
} from './runner/actions';
export { type Halt, Runner, type RunnerOptions } from './runner/runner';

// Bringing a build into the user's folder, and taking it back.
export {
  type Applied,
  applyAsBranch,
  applyRun,
  describeApplied,
  describeUndone,
  editsFor,
  undoApply,
} from './delivery/apply';
export { buildsOf, checkOut, findBuild, requireBuild } from './delivery/build';
export { toHtml } from './delivery/html-report';
export { withLinesOfBuild } from './delivery/lines-of-build';
export { markdownReport } from './delivery/markdown-report';
export { castOwnVote, layOutBlindPair, ownVotesFolder } from './delivery/own-vote';
export { serveBuild } from './delivery/serve-build';
export { applierOf } from './delivery/unfinished-apply';
