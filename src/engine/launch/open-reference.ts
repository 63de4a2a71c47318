import { basename } from 'node:path';
import { UserError } from '../../core/errors';
import { isCaptured, media, pairedShots, type Presentation } from '../../core/media/presentation';
import type { Launch } from '../../core/run/mode';
import { shotsAgainst } from '../../evidence/reference/freeze';
import { isAddress, openSource, type Source, whyNotComparable } from '../../evidence/reference/source';
import { quote } from '../../exec/quote';

export interface Opened {
  reference: Source | null;
  /** The plan's, with each shot paired to the reference. */
  presentation: Presentation;
  /** Why the reference cannot be shown, for a run that goes on without it. */
  unseen?: string;
}

export async function openReference(folder: string, launch: Launch): Promise<Opened> {
  const { reference: named, presentation, mayGoUnseen } = launch;
  if (!named) return { reference: null, presentation };
  try {
    const reference = await openSource(folder, named.location);
    return {
      reference,
      presentation: presentation.withReference ? against(reference, presentation) : presentation,
    };
  } catch (error) {
    // A path that is wrong is a mistake in the plan. A site that is down is not.
    if (!(error instanceof UserError && mayGoUnseen && /^https?:/i.test(named.location))) throw error;
    return { reference: null, presentation, unseen: error.message };
  }
}

function against(reference: Source, presentation: Presentation): Presentation {
  const { medium, live, shots, start } = presentation;
  const { place, location, kind } = reference;
  // Whether a file is prose or code is only a guess from its name, so the plan has the last word on that.
  const fitting = media.filter(
    (each) => each === medium || (!isCaptured(medium) && !isCaptured(each) && kind !== 'site'),
  );
  const obstacle = whyNotComparable(
    reference,
    fitting.toSorted((a, b) => Number(b === medium) - Number(a === medium)),
  );
  if (obstacle)
    throw new UserError(`${obstacle} Name another reference, or in a loop write \`panel: rubric\`.`);
  if (live && (!isAddress(location) || kind === 'route'))
    throw new UserError('Only a reference at an address can be live. Remove `live_reference`.');
  if (start?.reference === null && place?.isFolder)
    throw new UserError(
      'The reference is a folder, so say how to start it: `start: {build: …, reference: …}`.',
    );
  const paired = shotsAgainst(reference, pairedShots(presentation));
  return {
    ...presentation,
    start: start && {
      ...start,
      reference: start.reference ?? (place ? quote(`./${basename(place.path)}`) : location),
    },
    shots: [...paired, ...shots.slice(paired.length)],
  };
}
