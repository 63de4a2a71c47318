import type { Range } from '../../../core/run/start';
import type { Depth, ReviewPlan } from '../plan/schema';

export const lenses = ['impact', 'security', 'regression', 'requirements', 'maintainability'] as const;
export type Lens = (typeof lenses)[number];

/** The critics and limits of each depth. A lens is a topic to review. The critic with `requirements` gives the verdict. */
export const depthTable: Record<
  Depth,
  { critics: { lane: string; lenses: Lens[] }[]; rounds: number; calls: number; gradedCalls: number }
> = {
  lite: { critics: [{ lane: 'combined', lenses: [...lenses] }], rounds: 2, calls: 3, gradedCalls: 3 },
  standard: {
    critics: [
      { lane: 'impact', lenses: ['impact'] },
      { lane: 'security', lenses: ['security', 'regression'] },
      { lane: 'requirements', lenses: ['requirements', 'maintainability'] },
    ],
    rounds: 4,
    calls: 10,
    gradedCalls: 5,
  },
  full: {
    critics: lenses.map((lens) => ({ lane: lens, lenses: [lens] })),
    rounds: 4,
    calls: 16,
    gradedCalls: 5,
  },
};

const sensitive = /auth|security|crypto|payment|billing|session|token|password|permission/i;

/** The depth for a plan that names none. Never `full`, which the user has to ask for. */
export function depthFor(files: readonly Pick<Range['files'][number], 'path' | 'lines'>[]): Depth {
  const lines = files.reduce((sum, file) => sum + file.lines, 0);
  return files.length <= 3 && lines <= 150 && !files.some(({ path }) => sensitive.test(path))
    ? 'lite'
    : 'standard';
}

export function limitsOf(
  { rounds, calls, graded, fix }: Pick<ReviewPlan, 'rounds' | 'calls' | 'graded' | 'fix'>,
  depth: Depth,
) {
  const usual = depthTable[depth];
  return {
    rounds: fix ? (rounds ?? usual.rounds) : 1,
    calls: calls ?? usual.calls + (graded ? usual.gradedCalls : 0),
  };
}
