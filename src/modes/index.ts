import type { Mode } from '../core/mode';
import { loopMode } from './loop';

export const modes: readonly Mode[] = [loopMode];
