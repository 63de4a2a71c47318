import * as z from 'zod';

const viewport = z.object({ width: z.int(), height: z.int() });
export type Viewport = z.infer<typeof viewport>;

export const viewports = { desktop: { width: 1440, height: 900 }, mobile: { width: 390, height: 844 } };
export const schemes = ['light', 'dark'] as const;

const shot = z.object({
  /** Null for the page that the deliverable names, or else the site's front page. */
  route: z.string().nullable(),
  /** Null for desktop and mobile. */
  viewports: z.array(viewport).nullable(),
  schemes: z.array(z.enum(schemes)).nullable(),
  actions: z.array(z.string()),
  /** A route of the reference, or one of its images. Null for the reference itself, or its next image. */
  reference: z.string().nullable(),
  referenceActions: z.array(z.string()).nullable(),
  /** What is done to both sides alike, after those actions and on a stepped clock, while frames are taken. */
  sequence: z.array(z.string()).optional(),
});
export type Shot = z.infer<typeof shot>;

export const plainShot: Shot = {
  route: null,
  viewports: null,
  schemes: null,
  actions: [],
  reference: null,
  referenceActions: null,
};

const probe = z.object({
  /** A shell command, in which `program` stands for the build or the reference. */
  run: z.string(),
  stdin: z.string().nullable(),
});
export type Probe = z.infer<typeof probe>;

/** How a build, and the reference beside it, are put before judges. Stored runs depend on this shape. */
export const presentation = z.object({
  medium: z.string(),
  deliverable: z.array(z.string()),
  mask: z.array(z.string()),
  withReference: z.boolean(),
  /** Whether a reference at an address is fetched anew for each panel. */
  live: z.boolean(),
  /** For a page. Without `serve`, its files are served as they are. */
  serve: z.string().nullable(),
  shots: z.array(shot),
  /** Whether only the first shot is compared with the reference. */
  pairsFirstShot: z.boolean().optional(),
  /** Each as `METHOD /path`, and then any body. */
  requests: z.array(z.string()).optional(),
  /** For a program. */
  start: z.object({ build: z.string(), reference: z.string().nullable() }).nullable(),
  probes: z.array(probe),
});
export type Presentation = z.infer<typeof presentation>;

export function pairedShots({ shots, pairsFirstShot }: Presentation): Shot[] {
  return pairsFirstShot ? shots.slice(0, 1) : shots;
}

/** One shot at one size in one colour scheme. Its name is the same on both sides. */
export interface View extends Viewport {
  name: string;
  scheme: (typeof schemes)[number];
  shot: Shot;
}

/** A sequence is long enough in one window and one scheme, so it has no more unless the plan asks. */
export function windowsOf(given: Shot): { sizes: readonly Viewport[]; schemes: readonly View['scheme'][] } {
  return {
    sizes: given.viewports ?? (given.sequence ? [viewports.desktop] : Object.values(viewports)),
    schemes: given.schemes ?? (given.sequence ? ['light'] : schemes),
  };
}

export function viewsOf(shots: readonly Shot[]): View[] {
  return shots.flatMap((each, index) =>
    windowsOf(each).sizes.flatMap((size) =>
      windowsOf(each).schemes.map((scheme) => ({
        ...size,
        scheme,
        shot: each,
        name: `shot${index + 1}-${size.width}x${size.height}-${scheme}${each.sequence ? '-frames' : ''}`,
      })),
    ),
  );
}

/** The name of the view, if a picture is a frame of a sequence. */
export function sequenceOf(path: string): string | undefined {
  return /^(.*-frames)-part\d+\.jpg$/.exec(path)?.[1];
}

export function parseViewport(text: string): Viewport | undefined {
  const name = text.trim().toLowerCase();
  if (name === 'desktop' || name === 'mobile') return viewports[name];
  const [width = 0, height = 0] = /^(\d+)\s*[x×]\s*(\d+)$/.exec(name)?.slice(1).map(Number) ?? [];
  // Above 2000 px, the API refuses an image once a conversation has more than 20.
  return [width, height].every((side) => side >= 200 && side <= 2000) ? { width, height } : undefined;
}

/** The pictures of a view are numbered from the top of the page, or in the order of its actions. */
export function partName(view: string, part: number): string {
  return `${view}-part${String(part).padStart(2, '0')}.jpg`;
}

export function partOf(path: string): number {
  return Number(/-part(\d+)\.jpg$/.exec(path)?.[1] ?? 1);
}

export function isImagePath(path: string): boolean {
  return /\.(png|jpe?g|gif|webp|avif|bmp|svg)$/i.test(path);
}

export function isVideoPath(path: string): boolean {
  return /\.(mp4|m4v|mov|webm)$/i.test(path);
}

export function isProsePath(path: string): boolean {
  return /\.(mdx?|markdown|txt|rst|adoc|tex|org)$/i.test(path);
}

export function isDataPath(path: string): boolean {
  return /\.(json|jsonl|csv|tsv|ya?ml|toml|xml)$/i.test(path);
}
