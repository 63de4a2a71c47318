/** A fault that the user can fix. Its message says what happened and what to do next. */
export class UserError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a failed system call, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** For a value that an invariant guarantees: its absence is a bug, and should not pass quietly. */
export function expect<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new Error(`Expected ${what}, but there is none.`);
  return value;
}

/** For a stored run that has something which this release does not know. */
export function newerRelease(sign: string): UserError {
  return new UserError(`This run was made by a newer Gauntlet: ${sign}. Update Gauntlet to open it.`);
}
