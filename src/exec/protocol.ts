import type { Readable } from 'node:stream';
import type { CommandResult } from '../core/run/commands';

/** What passes between a `HelperClient` and its helper process. Both come from one build, so neither parses it. */

export interface Job {
  command: string;
  folder: string;
  /** All of the command's environment. */
  env: Record<string, string>;
  timeoutSeconds: number;
  /** How much of the output to keep. */
  maxCharacters: number;
  /** For a server: the port on which this machine must be able to reach it. */
  port?: number;
  /** Null for a command that runs unconfined. */
  filePolicy: FilePolicy | null;
}

/** Absolute paths, with links resolved. What none of them covers can be read, and not written. */
export interface FilePolicy {
  hidden: string[];
  /** Exceptions inside `hidden`. */
  readable: string[];
  writable: string[];
  /** Exceptions inside `writable`. */
  readOnly: string[];
}

export interface Network {
  hosts: readonly string[];
  /** Whether the run serves a page, and whether its plan calls pip. On macOS each takes opening more of the sandbox. */
  serves: boolean;
  usesPip: boolean;
}

export type ToHelper =
  | { type: 'run'; id: string; job: Job; network: Network; isInteractive: boolean }
  | { type: 'input'; id: string; text: string }
  | { type: 'stop'; id: string };

/** The two ends of an interactive job. */
export interface Terminal {
  input: Readable;
  /** No more output is read until what this gives has settled. */
  onOutput: (text: string) => unknown;
}

export type FromHelper =
  | { type: 'ready'; problem: string | null }
  | { type: 'output'; id: string; text: string }
  | { type: 'finished'; id: string; result: CommandResult }
  | { type: 'failed'; id: string; message: string };
