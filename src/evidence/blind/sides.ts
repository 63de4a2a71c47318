import { UserError } from '../../core/errors';
import { largestTextMb, megabyte } from '../../core/limits';
import type { Presentation } from '../../core/media/presentation';
import { isWithin, pathsNamedBy } from '../../core/paths';
import type { Scope } from '../../core/run/entries';
import type { Size } from '../../core/run/steps';
import { linesOf } from '../../core/text/format';
import type { Version } from '../../workspace/versions';
import type { Exhibit, Side, TextFile } from '../exhibit';
import { mediumOf } from '../media';
import { readDocument } from '../documents';
import { describeLoss } from '../documents/converted';

/** Those of `paths` that belong to the deliverable, in the order in which the plan names them. */
export function deliverablePaths(
  paths: readonly string[],
  { deliverable }: Presentation,
  scope: Scope,
): string[] {
  const own = paths.filter((path) => !scope.readOnly.some((shared) => isWithin(path, shared)));
  return [...new Set(deliverable.flatMap((pattern) => pathsNamedBy(pattern, own)))];
}

/** Those of the paths that hold text, each as the medium reads it, and what judges miss of its documents that way. `room` is in characters. */
export async function textsOf(
  paths: readonly string[],
  versionOf: (path: string) => Version,
  presentation: Presentation,
  room = largestTextMb * megabyte,
): Promise<{ texts: TextFile[]; warnings: string[] }> {
  const convert = mediumOf(presentation).files?.convert;
  const texts: TextFile[] = [];
  const warnings: string[] = [];
  for (const path of paths) {
    const version = versionOf(path);
    if (!version || version.kind === 'link') continue;
    try {
      const converted = await readDocument(path, version.content);
      const { text } = converted;
      const loss = describeLoss(converted);
      const whole = text !== undefined && convert ? convert({ path, text }).text : text;
      if (whole !== undefined)
        texts.push({ path, text: whole.length > room ? whole.slice(0, room).toWellFormed() : whole });
      if ((room -= whole?.length ?? 0) < 0) {
        warnings.push(
          `The build has more than ${largestTextMb} MB of text, so judges see only the start of ${path}, and no later file.`,
        );
        break;
      }
      if (loss) warnings.push(`${path} in the build ${loss}`);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      warnings.push(`${path} in the build is left out (${error.message}).`);
    }
  }
  return { texts, warnings };
}

/** The texts of a build or a reference as one string, for showing to the user. */
export function printSide({ texts }: Exhibit): string {
  return texts.map(({ path, text }) => (texts.length === 1 ? text : `━━ ${path} ━━\n${text}`)).join('\n');
}

/** A screenshot costs about as many tokens as this much text. */
const charactersPerPicture = 6000;

/** How much a model has to read of a side, for an estimate of cost. */
export function charactersOf(side: Exhibit): number {
  return printSide(side).length + side.pictures.length * charactersPerPicture;
}

/** Pictures count in screens, prose in words, and anything else in lines that are not blank. */
export function sizeOf({ texts, pictures }: Exhibit): Size {
  if (pictures.length > 0) return { amount: pictures.length, unit: 'screen' };
  const all = texts.map(({ text }) => text).join('\n');
  if (!texts.every(({ path }) => path.endsWith('.md')))
    return { amount: linesOf(all).filter((line) => line.trim() !== '').length, unit: 'line' };
  // Chinese has no spaces, so each character counts. `Intl.Segmenter` would take minutes on a long text.
  return { amount: all.match(/\p{sc=Han}|[\p{L}\p{N}][^\s\p{sc=Han}]*/gu)?.length ?? 0, unit: 'word' };
}

/** Puts a build or a reference into the form that judges see. Both go through here, so the form cannot reveal which is which. */
export function neutralSide({ texts, pictures }: Exhibit, presentation: Presentation): Side {
  return mediumOf(presentation).files?.layOut(texts, presentation.mask) ?? { texts, pictures, origins: [] };
}

/** The reference as judges see it beside this build. */
export function referenceSide(reference: Exhibit, build: Exhibit, presentation: Presentation): Side {
  const texts = mediumOf(presentation).files?.trim?.(reference.texts, build.texts) ?? reference.texts;
  return neutralSide({ ...reference, texts }, presentation);
}
