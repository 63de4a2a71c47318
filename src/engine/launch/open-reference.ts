import { UserError } from '../../core/errors';
import { isDataPath, type Presentation } from '../../core/media/presentation';
import type { Launch } from '../../core/run/mode';
import { sentences } from '../../core/text/format';
import { mediumOf } from '../../evidence/media';
import { comparableMedia, whyNotComparable } from '../../evidence/media/matching';
import { contentsOf, isAddress, openSource, type Source } from '../../evidence/reference/source';

export interface Opened {
  reference: Source | null;
  /** The plan's presentation, completed with what depends on the reference. */
  presentation: Presentation;
  /** Why the reference cannot be shown, for a run that goes on without it. */
  unseen?: string;
}

export async function openReference(folder: string, launch: Launch, stopped?: AbortSignal): Promise<Opened> {
  const { reference: named, presentation, mayGoUnseen } = launch;
  if (!named) return { reference: null, presentation };
  try {
    const reference = await openSource(folder, named.location, stopped);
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
  const { location, kind } = reference;
  const medium = mediumOf(presentation);
  // Whether a file is prose or code is only a guess from its name, so the plan has the last word on that.
  const alike = comparableMedia.filter(({ files }) => files && medium.files && kind !== 'site');
  const isTolerated = contentsOf(reference).some((content) => medium.reference?.tolerates?.includes(content));
  const obstacle = isTolerated ? undefined : whyNotComparable(reference, [medium, ...alike]);
  if (obstacle && isDataPath(location))
    throw new UserError(
      `"${location}" is data, and no ${medium.noun.replace(/^an? /, '')}. To beat the numbers in it, give the plan \`measures\` with a \`target\`.`,
    );
  if (obstacle) {
    const asPages = reference.pdfs.length > 0 && '`medium: document` shows both as printed pages.';
    const asPdf = medium.id === 'document' && 'Save it as a PDF.';
    throw new UserError(
      sentences(
        obstacle,
        asPages || asPdf,
        'You can name another reference, or in a loop write `panel: rubric`.',
      ),
    );
  }
  if (presentation.live && (!isAddress(location) || kind === 'route'))
    throw new UserError('Only a reference at an address can be live. Remove `live_reference`.');
  return medium.reference?.pair?.(reference, presentation) ?? presentation;
}
