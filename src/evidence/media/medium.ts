import type { MediumTraits } from '../../core/media/medium';
import type { Presentation } from '../../core/media/presentation';
import type { Denial } from '../../core/run/commands';
import type { CopyRunner } from '../../exec/copy-runner';
import type { Camera } from '../browser/camera';
import type { Site } from '../browser/site';
import type { Exhibit, Frozen, Side, TextFile } from '../exhibit';
import type { Content, Source } from '../reference/source';

/** A way of showing work to judges: either its files are read, or something is captured from it. */
export type Medium = MediumTraits & Common & (Read | Captured);

/** What a medium's module must define. `defineMedium` derives the rest. */
type Definition = Omit<MediumTraits, 'isCaptured' | 'isComparable'> & Common & (Read | Captured);

export function defineMedium(definition: Definition): Medium {
  return { ...definition, isCaptured: !!definition.capture, isComparable: !!definition.reference };
}

interface Common {
  needsBrowser?: boolean;
  /** How it shows a reference. Without this, the medium is only for Critic Overkill, which has no reference. */
  reference?: {
    /** The kinds of deliverable for which the wizard offers it, each with a rank. The lowest rank is proposed. */
    deliverables: Partial<Record<FileKind, number>>;
    /** The kinds of reference that it can show, ranked in the same way. */
    accepts: Partial<Record<Content, number>>;
    /** Further kinds that it can show if a plan asks, though the wizard does not offer it for them. */
    tolerates?: Content[];
    /** Completes the plan's keys once the reference is known. It throws a `UserError` if they do not fit it. */
    pair?: (source: Source, presentation: Presentation) => Presentation;
    /** Turns the reference into what the panel gets. It throws a `CaptureError` if it cannot. */
    freeze: (source: Source, context: FreezeContext) => Frozen | Promise<Frozen>;
  };
}

/** What a deliverable's file is, going by its name. `markup` is HTML, CSS and the like, and `source` is any other code. */
export type FileKind = 'prose' | 'pdf' | 'image' | 'markup' | 'source';

interface Read {
  files: {
    /** Changes a file of the build as it is read. */
    convert?: (file: TextFile) => TextFile;
    /** Lays out either side's files for judges, with the masked words hidden, so that nothing tells whose they are. */
    layOut: (files: readonly TextFile[], mask: readonly string[]) => Side;
    /** The reference's files, without those that would tell it from this build. */
    trim?: (reference: TextFile[], build: readonly TextFile[]) => TextFile[];
    /** Whether an empty file among others is normal, as `__init__.py` is. */
    mayBeEmpty?: boolean;
  };
  capture?: undefined;
}

interface Captured {
  /** `paths` are the deliverable's files. It throws a `CaptureError` if nothing can be seen, and builders hear why. */
  capture: (copy: LaneCopy, paths: readonly string[]) => Capture | Promise<Capture>;
  files?: undefined;
}

/** A private checkout of the work, with the means to run it and to take screenshots of it. */
export interface LaneCopy {
  folder: string;
  /** Absent while commands are off. */
  copyRunner: CopyRunner | undefined;
  camera: Camera;
  presentation: Presentation;
  hosts: readonly string[];
  onDenial: (denial: Denial) => void;
}

export interface Capture extends Exhibit {
  /** Why some or all of the work could not be seen. No panel judges it then. */
  problem?: string | undefined;
  /** Sentences on what judges miss of it, though they can judge it. */
  warnings?: string[];
}

export interface FreezeContext {
  presentation: Presentation;
  camera: Camera;
  /** Whether this is only for the planner, who can make do with a page that a dialog covers. */
  isFirstLook?: boolean;
  /** Whether judges will use the reference themselves, so that it must be kept alive. */
  isUsedByJudges?: boolean;
  /** Absent when a reference at an address is fetched again during a run. */
  commands?: {
    /** The hosts that the work may reach. */
    hosts: readonly string[];
    /** Serves the user's own site as it is at the start. */
    serveOwnSite: () => Promise<Site>;
    /** Does `work` in a sandboxed copy of the reference, which is deleted afterwards. */
    inReferenceCopy: (work: (copyRunner: CopyRunner) => Promise<Exhibit>) => Promise<Exhibit>;
  };
}

/** Lines for `Frozen.unused`, on files of a reference that this medium has no use for. */
export function notPartOf(what: string, files: readonly { path: string }[]): string[] {
  return files.map(({ path }) => `${path} in the reference (not part of ${what})`);
}
