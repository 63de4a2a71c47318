import type { StepName } from './steps';

/** Logs and screenshots lie in the run's own folder. Defects and agents name them by a path with this start. */
const prefix = '@run/';

export function runFile(inner: string): string {
  return prefix + inner;
}

/** The path inside the run's folder, or `undefined` for a path of the work. */
export function insideRun(path: string): string | undefined {
  return path.startsWith(prefix) ? path.slice(prefix.length) : undefined;
}

/** The conversation's name for an agent that starts fresh in this step. */
export function ownConversation({ lane, round, role }: StepName): string {
  return `${lane}/${round}-${role}`;
}

export function transcriptFile(conversation: string): string {
  return runFile(`transcripts/${conversation}.jsonl`);
}

/** Where a judge finds a changed file as the user had it. */
export const originalsFolder = 'logs/original';

/** Where an agent finds the files that another build of the run has changed. */
export function otherBuildFolder(name: string): string {
  return `logs/builds/${name}`;
}

/** The reference as judges see it. */
export const shownReferenceFolder = 'reference/shown';
