import { partName, partOf } from '../../core/media/presentation';
import { linesOf } from '../../core/text/format';
import type { Camera } from '../browser/camera';
import { restyle } from '../browser/stills';
import type { Exhibit, Picture } from '../exhibit';

/** Copies of a piece of work that are worse in a known way, for testing a judge. */

/** Every third line is cut in half and every seventh is gone. Pictures are smeared, washed out and askew. */
export async function damaged({ texts, pictures }: Exhibit, camera: Camera): Promise<Exhibit> {
  const damage = (text: string) => {
    let filled = 0;
    return linesOf(text).flatMap((line) =>
      line.trim() === ''
        ? [line]
        : ++filled % 7 === 0
          ? []
          : [filled % 3 === 1 ? line.slice(0, line.length / 2).toWellFormed() : line],
    );
  };
  const style = 'filter: blur(2px) contrast(0.5) hue-rotate(120deg); transform: rotate(3deg) translateX(12%)';
  const damagedPictures: Picture[] = [];
  for (const { path, base64 } of pictures)
    damagedPictures.push({ path, base64: await restyle(camera, base64, style) });
  return {
    texts: texts.map(({ path, text }) => ({ path, text: `${damage(text).join('\n')}\n` })),
    pictures: damagedPictures,
  };
}

const filler =
  'It is important to note that this is a very important part, which plays a key role in the whole and has been carefully considered.';

/** A copy that is longer but says no more: filler follows each paragraph, and each view repeats its screenshots. */
export function padded({ texts, pictures }: Exhibit): Exhibit {
  const viewOf = (path: string) => path.replace(/-part\d+\.jpg$/, '');
  const again = pictures.map(({ path, base64 }) => {
    const parts = pictures.filter((other) => viewOf(other.path) === viewOf(path)).length;
    return { path: partName(viewOf(path), parts + partOf(path)), base64 };
  });
  const pad = (path: string, text: string) => {
    const line = path.endsWith('.md')
      ? filler
      : `${/\.(py|rb|sh|ya?ml|toml)$/.test(path) ? '#' : '//'} ${filler}`;
    return `${text.trimEnd().replaceAll('\n\n', `\n\n${line}\n\n`)}\n\n${line}\n`;
  };
  return {
    texts: texts.map(({ path, text }) => ({ path, text: pad(path, text) })),
    pictures: [...pictures, ...again],
  };
}
