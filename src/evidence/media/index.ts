import { expect } from '../../core/errors';
import { findMedium } from '../../core/media/medium';
import type { Presentation } from '../../core/media/presentation';
import { CaptureError } from '../browser/camera';
import { code } from './code';
import { document } from './document';
import { image } from './image';
import type { Capture, LaneCopy, Medium } from './medium';
import { page } from './page';
import { program } from './program';
import { requests } from './requests';
import { strings } from './strings';
import { text } from './text';

export const media: readonly Medium[] = [text, code, page, image, program, document, requests, strings];

export function mediumOf({ medium }: Pick<Presentation, 'medium'>): Medium {
  return findMedium(media, medium);
}

/** Whether the work can be shown as a whole. It cannot if it is a project with no named deliverable. */
export function hasSides(presentation: Presentation): boolean {
  return mediumOf(presentation).isCaptured || presentation.deliverable.length > 0;
}

/** What judges see of work in a captured medium. `paths` are the deliverable's files. */
export async function capture(copy: LaneCopy, paths: readonly string[]): Promise<Capture> {
  try {
    return await expect(mediumOf(copy.presentation).capture, 'a captured medium')(copy, paths);
  } catch (error) {
    if (!(error instanceof CaptureError)) throw error;
    return { texts: [], pictures: [], problem: error.message };
  }
}
