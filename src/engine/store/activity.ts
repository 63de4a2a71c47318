import { readFileSync, writeFileSync } from 'node:fs';
import * as z from 'zod';
import { type Activity, noActivity } from '../../core/view/board';
import { rename } from '../../storage/files';

const activity = z.object({ lanes: z.record(z.string(), z.string()), waiting: z.string().nullable() });

/** Tells other processes what a runner is doing. Nothing depends on this file, so an error here never fails a run. */
export class ActivityFile {
  private readonly lanes = new Map<string, string>();
  private waiting = { text: '', untilTime: 0 };
  private published = '';

  constructor(private readonly path: string) {}

  set(lane: string, text: string | undefined): void {
    if (text === undefined) this.lanes.delete(lane);
    else this.lanes.set(lane, text);
  }

  wait(text: string, untilTime: number): void {
    this.waiting = { text, untilTime };
  }

  publish(): void {
    const waiting = Date.now() < this.waiting.untilTime ? this.waiting.text : null;
    const json = JSON.stringify({ lanes: Object.fromEntries(this.lanes), waiting } satisfies Activity);
    try {
      if (json === this.published) return;
      writeFileSync(`${this.path}.tmp`, json);
      rename(`${this.path}.tmp`, this.path);
      this.published = json;
    } catch {
      // The next call tries again.
    }
  }
}

export function readActivity(path: string): Activity {
  try {
    return activity.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return noActivity;
  }
}
