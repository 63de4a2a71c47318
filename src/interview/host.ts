import type { PlanDefaults } from '../core/plan/read';
import type { CommandMode } from '../core/run/commands';
import type { RunSettings } from '../core/run/settings';
import type { Preview } from '../core/view/wizard';
import type { ModelProvider } from '../models/model';
import type { Memory } from '../storage/memory';

/** What an interview needs from the program that shows it. */
export interface InterviewHost {
  /** The workspace folder, with links resolved. */
  folder: string;
  memory: Memory;
  /** Set by a host that saves the plan and never runs it. `file` is where, if the user has named one. */
  onlySaves?: { file: string | undefined };
  settings(): RunSettings;
  defaults(): PlanDefaults;
  provider(): Promise<ModelProvider>;
  /** Lets the user pick something on disk, and gives its absolute path. */
  pickPath(kind: 'file' | 'folder'): Promise<string | undefined>;
  /** Checks that a plan can be run, and says what running it would involve. */
  preview(planText: string, stopped: AbortSignal): Promise<Preview>;
  /** Leaves this interview for that of another mode, which starts with these answers. */
  switchTo(mode: string, values: Record<string, string>): Promise<void>;
  /** Receives the confirmed plan. If this throws, the wizard stays on its last page. */
  finish(result: InterviewResult): Promise<void>;
}

/** Permissions that the user gives when confirming a run. A plan file cannot grant them. */
export interface Consent {
  commands?: CommandMode;
  proofOutside?: boolean;
}

export interface InterviewResult extends Consent {
  title: string;
  planText: string;
  runNow: boolean;
}
