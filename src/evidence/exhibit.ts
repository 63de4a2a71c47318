import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { partName } from '../core/media/presentation';
import type { Origin } from '../core/run/steps';
import { walk } from '../workspace/listing';

const textFile = z.object({ path: z.string(), text: z.string() });
export type TextFile = z.infer<typeof textFile>;

/** A JPEG that Gauntlet made. */
const picture = z.object({ path: z.string(), base64: z.string() });
export type Picture = z.infer<typeof picture>;

/** The texts and pictures that show a build or a reference. */
export const exhibit = z.object({ texts: z.array(textFile), pictures: z.array(picture) });
export type Exhibit = z.infer<typeof exhibit>;

/** An exhibit in the form that judges get, with the place in the work that each part of it came from. */
export interface Side extends Exhibit {
  origins: Origin[];
  /** What judges miss of it. */
  warnings?: string[];
}

/** All that a live page fetched, by method and address, so that it can be played again with no network. */
export const recording = z.object({
  /** For each shot, the address at which it starts. */
  starts: z.array(z.string()),
  responses: z.record(
    z.string(),
    z.object({ type: z.string(), base64: z.string(), movedTo: z.string().optional() }),
  ),
});
export type Recording = z.infer<typeof recording>;

/** A reference as the run keeps it. Nothing that happens to the original afterwards changes it. */
export const frozen = z.object({
  /** What judges see. */
  shown: exhibit,
  /** The reference's text, for agents who may read it and for detecting copied passages. */
  texts: exhibit.shape.texts,
  /** The parts of the reference that judges do not see, each with the reason. */
  unused: z.array(z.string()),
  /** Sentences on what is missing from it or looks wrong, so that a win over it would say less. */
  warnings: z.array(z.string()).optional(),
  /** Set for a page whose replay looks like the original. */
  recording: recording.optional(),
});
export type Frozen = z.infer<typeof frozen>;

/** Names the screens of one view, each a JPEG in base 64, in their order. */
export function namePictures(view: string, screens: readonly string[]): Picture[] {
  return screens.map((base64, index) => ({ path: partName(view, index + 1), base64 }));
}

export function writeExhibit(folder: string, { texts = [], pictures = [] }: Partial<Exhibit>): void {
  mkdirSync(folder, { recursive: true });
  const files = [
    ...texts.map(({ path, text }) => [path, text] as const),
    ...pictures.map(({ path, base64 }) => [path, Buffer.from(base64, 'base64')] as const),
  ];
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { flush: true });
  }
}

export function readExhibit(folder: string): Exhibit {
  const paths = walk(folder);
  const read = (path: string, encoding: 'utf8' | 'base64') => readFileSync(join(folder, path), encoding);
  return {
    texts: paths.filter((path) => !isPicture(path)).map((path) => ({ path, text: read(path, 'utf8') })),
    pictures: paths.filter(isPicture).map((path) => ({ path, base64: read(path, 'base64') })),
  };
}

export function isPicture(path: string): boolean {
  return path.endsWith('.jpg');
}
