/** Whether none of the last `rounds` entries has advanced on all those before it. */
export function isPlateau<T>(
  history: readonly T[],
  rounds: number,
  advances: (now: T, earlier: readonly T[]) => boolean,
): boolean {
  const first = history.length - rounds;
  return first > 0 && history.every((now, index) => index < first || !advances(now, history.slice(0, index)));
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** `value >= bar`, allowing for floating-point error: 3.7 − 3.5 is a little under 0.2. */
export function reaches(value: number, bar: number): boolean {
  return value >= bar - 1e-9;
}
