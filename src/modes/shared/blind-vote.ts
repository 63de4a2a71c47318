import type { Start } from '../../core/run/start';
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

/** Also lets the judge use both sides, if the medium allows it and neither would be at a disadvantage. */
export function blindUse(
  { medium, isReferenceUsable }: Start,
  digest: string,
  arrangement: Arrangement,
  builds: { own: string; rival: string | null },
): Pick<AgentTask, 'tools' | 'root'> {
  const isUsable = builds.rival !== null || arrangement === 'build-only' || isReferenceUsable;
  return medium.judgeTools && isUsable
    ? { tools: [...readingTools, medium.judgeTools], root: { kind: 'pair', digest, arrangement, builds } }
    : blindAccess(digest, arrangement);
}
