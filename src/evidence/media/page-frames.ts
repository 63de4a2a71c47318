import { isImagePath, isVideoPath, type View } from '../../core/media/presentation';
import { describeTimes, frameTimes } from '../../core/media/sequence';
import { bullets, paragraphs } from '../../core/text/format';
import { maskWords } from '../../core/text/mask';
import type { Seen } from '../browser/visit';
import type { TextFile } from '../exhibit';

/**
 * What judges read beside the frames of a sequence: when each was taken, the console's errors, and the time of a frame.
 * An image or a video has no console, and then neither side gets this.
 */
export function notesOnFrames(
  { name, shot }: View,
  { errors, frameMs }: Seen,
  mask: readonly string[],
): TextFile[] {
  if (!shot.sequence || isImagePath(shot.reference ?? '') || isVideoPath(shot.reference ?? '')) return [];
  // Only the build is refused other sites, and an address or a file's name would tell whose side this is.
  const own = errors
    .filter((error) => !/Failed to load resource|net::ERR_/.test(error))
    .map((error) => error.replace(/ \([^()]*\)$/, '').replace(/\S*\/\S+|\S+\.[cm]?[jt]sx?\b\S*/g, '[file]'));
  const text = paragraphs(
    `The frames are from ${describeTimes(frameTimes(shot.sequence))}.`,
    frameMs != null &&
      `[It took ${frameMs < 2 ? 'under 2' : `about ${Number(frameMs.toPrecision(1))}`} ms of script to draw a frame. At 60 a second, there are 16.]`,
    own.length === 0 ? 'The console has no errors.' : `Console errors:\n${bullets([...new Set(own)])}`,
  );
  return [{ path: `${name}.md`, text: `${maskWords(text, mask)}\n` }];
}
