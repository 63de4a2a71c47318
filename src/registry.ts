import type { Mode } from './core/run/mode';
import { media } from './evidence/media';
import { modeFactories } from './modes';

/** Every mode, knowing every medium. The editor and the command line hand these to the engine. */
export const modes: readonly Mode[] = modeFactories.map((create) => create(media));
