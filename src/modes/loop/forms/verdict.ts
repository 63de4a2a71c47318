import * as z from 'zod';
import { word } from '../../../core/plan/keys';
import type { Form, TextOf } from '../../../core/run/steps';
import {
  idAmong,
  line,
  missingPlace,
  path,
  statement,
  textOrNull,
  unknownItem,
  withoutSide,
} from '../../shared/fields';
import type { Defect } from '../events';
import type { LoopPlan, RubricItem } from '../plan/schema';

export type Side = 'A' | 'B';

const comparisons = ['clearly_A', 'A', 'toss_up', 'B', 'clearly_B'] as const;
const gradings = ['meets', 'does_not_meet'] as const;

/** A panelist's answer, still blind. Each gap's path is relative to its side. */
export interface Ballot {
  reasoning: string;
  gaps: (Defect & { side: Side })[];
  choice: (typeof comparisons | typeof gradings)[number];
  recognised: string | null;
}

export function verdictForm(panel: LoopPlan['panel'], items: readonly RubricItem[]): Form<Ballot> {
  const ids = items.map(({ id }) => id);
  const sides: readonly [Side, ...Side[]] = panel === 'blind' ? ['A', 'B'] : ['A'];
  const gap = z.object({ side: word(sides), item: idAmong(ids), path, line, problem: statement });
  return {
    name: 'submit_verdict',
    description:
      'Give your verdict: first your reasoning, then the gaps, then the choice that follows from them.',
    schema: z.object({
      reasoning: statement,
      gaps: z.array(gap.overwrite((given) => ({ ...given, path: withoutSide(given.side, given.path) }))),
      choice: word<Ballot['choice']>(panel === 'blind' ? comparisons : gradings),
      recognised: textOrNull.describe(
        'What told you where a side comes from, if anything did. Otherwise null.',
      ),
    }),
    problems: (ballot, textOf) => [
      ...ballot.gaps.flatMap((given) => [unknownItem(given.item, ids), misplaced(given, textOf)]),
      ...sides.map((side) => missingGap(ballot, side)),
    ],
  };
}

/** The side's folder itself is the place for something that the side lacks altogether. */
function misplaced({ side, path, line }: Ballot['gaps'][number], textOf: TextOf): string | undefined {
  return path === '' ? undefined : missingPlace(`${side}/${path}`, line, textOf);
}

function missingGap({ choice, gaps }: Ballot, side: Side): string | undefined {
  if (choice === 'meets' || choice === `clearly_${side}` || gaps.some((gap) => gap.side === side))
    return undefined;
  return `With the choice ${choice}, side ${side} needs at least one gap: say where it falls short.`;
}
