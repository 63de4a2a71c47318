import { type AgentTask, type Arrangement, readingTools } from '../../core/run/steps';

/**
 * A blind vote is held twice. A coin decides whether the build is side A the first time, and the confirming vote swaps
 * the sides, so a judge that favours a position can never give a win.
 */
export function arrangementOf(coin: boolean, isConfirming: boolean): Arrangement {
  return coin === isConfirming ? 'reference-first' : 'build-first';
}

export function sidesIn(arrangement: Arrangement) {
  return arrangement === 'reference-first'
    ? ({ own: 'B', other: 'A' } as const)
    : ({ own: 'A', other: 'B' } as const);
}

/** A blind judge can read the two sides of the pair with this digest, and nothing else. */
export function blindAccess(digest: string, arrangement: Arrangement): Pick<AgentTask, 'tools' | 'root'> {
  return { tools: readingTools, root: { kind: 'pair', digest, arrangement } };
}
