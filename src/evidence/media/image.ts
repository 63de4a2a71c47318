import { maxPicturesPerSide } from '../../core/limits';
import { isImagePath } from '../../core/media/presentation';
import { versionOnDisk } from '../../workspace/versions';
import { type Camera, CaptureError } from '../browser/camera';
import { imageFrame, photograph, type Still } from '../browser/stills';
import { namePictures, type Picture } from '../exhibit';
import { defineMedium, notPartOf } from './medium';

/** Pictures. A browser renders each into the same frame, so that no format or size gives a side away. */
export const image = defineMedium({
  id: 'image',
  noun: 'an image',
  choice: { label: 'As images', detail: 'Each side is its images, in the same frame.' },
  needsBrowser: true,
  prompts: {
    builder: 'Its judges see only the rendered images. Use read to see one.',
    panelist:
      'A side is one or more images, each fitted to the same frame. The grey around an image is not part of it. For a gap, name the picture, and say where in it to look.',
  },
  async capture({ folder, camera, presentation }, paths) {
    const stills = paths.filter(isImagePath).flatMap((path) => {
      const version = versionOnDisk(folder, path);
      return version && version.kind !== 'link' ? [{ path, bytes: version.content }] : [];
    });
    if (stills.length === 0) throw new CaptureError('The deliverable has no image.');
    return { texts: [], ...(await photographAll(camera, stills, presentation.mask, 'build')) };
  },
  reference: {
    deliverables: { image: 1 },
    accepts: { images: 1 },
    async freeze({ stills, texts }, { camera, presentation }) {
      const { pictures, warnings } = await photographAll(camera, stills, presentation.mask, 'reference');
      return { shown: { texts: [], pictures }, texts: [], unused: notPartOf('an image', texts), warnings };
    },
  },
});

async function photographAll(
  camera: Camera,
  stills: readonly Still[],
  mask: readonly string[],
  whose: string,
): Promise<{ pictures: Picture[]; warnings: string[] }> {
  const warnings: string[] = [];
  const pictures: Picture[] = [];
  for (const [index, still] of stills.entries()) {
    requireRoom(pictures.length + stills.length - index);
    const { screens, cutShort } = await photograph(camera, still, imageFrame, mask);
    pictures.push(...namePictures(`image${String(index + 1).padStart(3, '0')}`, screens));
    if (cutShort)
      warnings.push(
        `${still.path} in the ${whose} goes on below the ${screens.length} screens that judges see.`,
      );
  }
  requireRoom(pictures.length);
  return { pictures, warnings };
}

function requireRoom(pictures: number): void {
  if (pictures > maxPicturesPerSide)
    throw new CaptureError(
      `That makes more than ${maxPicturesPerSide} pictures, which is the most that a judge can take in.`,
    );
}
