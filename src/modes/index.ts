import type { ModeFactory } from '../core/run/mode';
import { agreeMode } from './agree';
import { loopMode } from './loop';
import { polishMode } from './polish';
import { reviewMode } from './review';
import { selfMode } from './self';

export const modeFactories: readonly ModeFactory[] = [loopMode, reviewMode, agreeMode, selfMode, polishMode];
