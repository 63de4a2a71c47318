import { expect, UserError } from '../../core/errors';
import { largestShownTextKb, maxPicturesPerSide } from '../../core/limits';
import { pairedShots } from '../../core/media/presentation';
import { CaptureError } from '../browser/camera';
import type { Frozen } from '../exhibit';
import { mediumOf } from '../media';
import type { FreezeContext } from '../media/medium';
import type { Source } from './source';

/** Puts a reference into the plan's medium. It throws a `UserError` that names the cause if it cannot. */
export async function freeze(source: Source, context: FreezeContext): Promise<Frozen> {
  const presentation = { ...context.presentation, shots: pairedShots(context.presentation) };
  if (!presentation.withReference)
    return { shown: { texts: [], pictures: [] }, texts: source.texts, unused: source.unused };

  const refusal = (fault: string) => new UserError(`The reference "${source.location}" ${fault}`);
  const reference = expect(mediumOf(presentation).reference, 'a medium that shows references');
  let result: Frozen;
  try {
    result = await reference.freeze(source, { ...context, presentation });
  } catch (error) {
    throw error instanceof CaptureError ? refusal(`cannot be shown. ${error.message}`) : error;
  }
  const { texts, pictures } = result.shown;
  if (texts.reduce((sum, { text }) => sum + text.length, 0) > largestShownTextKb * 1000)
    throw refusal(`has more than ${largestShownTextKb} KB of text. Name the part that matters.`);
  if (pictures.length > maxPicturesPerSide)
    throw refusal(
      `makes ${pictures.length} pictures, and a judge can take in ${maxPicturesPerSide}. Take fewer shots.`,
    );
  if (pictures.length === 0 && texts.every(({ text }) => text.trim() === ''))
    throw refusal('has nothing to show the panel.');
  return {
    ...result,
    unused: [...source.unused, ...result.unused],
    warnings: [...new Set([...source.unreadable, ...(result.warnings ?? [])])],
  };
}
