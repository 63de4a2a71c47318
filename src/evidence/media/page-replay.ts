import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lookup } from 'mrmime';
import { largestFileMb } from '../../core/limits';
import type { View } from '../../core/media/presentation';
import { statOf } from '../../storage/files';
import { walk } from '../../workspace/listing';
import { looksSecret } from '../../workspace/scope';
import { type Camera, CaptureError } from '../browser/camera';
import { lookAlike, type Recorder, replaying } from '../browser/recording';
import { visit, type Visit } from '../browser/visit';
import type { Recording } from '../exhibit';

/** Turns what was recorded of a reference into a page that judges can use. */

export interface Visited {
  asked: View & Omit<Visit, 'networkPolicy'>;
  screens: string[];
}

/** A judge may play further than any shot did, so a reference on disk is kept whole. */
export function recordFolder(recorder: Recorder, folder: string, origin: string): void {
  for (const path of walk(folder).filter(
    (each) => !looksSecret(each) && !/(^|\/)(node_modules|\.git)\//.test(each),
  )) {
    const stats = statOf(join(folder, path));
    if (stats?.isFile() && stats.size <= largestFileMb * 2 ** 20)
      recorder.add(
        `${origin}/${encodeURI(path)}`,
        lookup(path.toLowerCase()) ?? '',
        readFileSync(join(folder, path)),
      );
  }
}

/** Takes each shot again from the recording, in its first window. A replay that looks different would judge the reference unfairly. */
export async function trustedRecording(
  camera: Camera,
  { responses }: Recorder,
  visits: readonly Visited[],
): Promise<Recording | undefined> {
  const firsts = visits.filter(({ asked }, index) => asked.shot !== visits[index - 1]?.asked.shot);
  for (const { asked, screens } of firsts) {
    // The top of a whole page is enough to show that its scripts and styles work.
    const isWhole = asked.isWhole && !asked.sequence;
    const again = await visit(camera, {
      ...asked,
      ...replaying({ responses }, asked.url),
      ...(isWhole && { maxScreens: 1 }),
    }).catch((error: unknown) => {
      if (!(error instanceof CaptureError)) throw error;
    });
    if (!again || !(await lookAlike(camera, isWhole ? screens.slice(0, 1) : screens, again.screens)))
      return undefined;
  }
  return { starts: firsts.map(({ asked }) => asked.url), responses };
}
