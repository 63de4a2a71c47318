import { insideRun } from '../../core/run/files';
import { oneLine } from '../../core/text/format';
import type { Board } from '../../core/view/board';
import { severities } from '../../modes/review/events';

export interface Finding {
  id: string;
  severity: (typeof severities)[number];
  title: string;
  /** Its trigger, what was expected and what happens, one on each line. */
  details: string;
  /** From the top of the repository. Null if it is about no file there. */
  path: string | null;
  line: number | null;
}

/** A review's findings that hold for the checkout. One that the run has fixed still does, until the fix is applied. */
export function findingsIn({ lanes, applied }: Board, prefix: string): Finding[] {
  return severities.flatMap((severity) =>
    (lanes.find(({ id }) => id === severity)?.items ?? []).flatMap(
      ({ id, text, finding, locations: [place] }) => {
        if (!finding || finding.word === 'refuted' || (finding.word === 'fixed' && applied)) return [];
        const isInRepository = place && place.path !== '' && insideRun(place.path) === undefined;
        return {
          id,
          severity,
          title: oneLine(text),
          details: finding.facts.map(({ label, value }) => `${label}: ${value}`).join('\n'),
          path: isInRepository ? prefix + place.path : null,
          line: isInRepository && place.line !== null && place.line >= 1 ? place.line : null,
        };
      },
    ),
  );
}
