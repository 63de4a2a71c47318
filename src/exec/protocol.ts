import type { CommandResult } from '../core/commands';

/** What passes between a `Shell` and its helper process. Both come from one build, so neither parses it. */

export interface Job {
  command: string;
  folder: string;
  /** All of the command's environment. */
  env: Record<string, string>;
  timeoutSeconds: number;
  /** How much of the output to keep. */
  mostCharacters: number;
  /** Null for a command that runs unconfined. */
  walls: Walls | null;
}

/** Absolute paths, with links resolved. What none of them covers can be read, and not written. */
export interface Walls {
  hidden: string[];
  /** Inside what is hidden. */
  readable: string[];
  writable: string[];
  /** Inside what is writable. */
  readOnly: string[];
}

export type ToHelper =
  { type: 'run'; id: string; job: Job; hosts: readonly string[] } | { type: 'stop'; id: string };

export type FromHelper =
  | { type: 'ready'; problem: string | null }
  | { type: 'finished'; id: string; result: CommandResult }
  | { type: 'failed'; id: string; message: string };
