import { expect } from '../errors';
import { type Action, parseAction } from './actions';

/** A sequence is actions on a stepped clock. These are its times, which are the same for both sides on any machine. */

/** What a click or a key press takes. It is down for half of that, so a game which looks once a frame sees it and answers. */
export const tapMs = 50;
export const maxFrames = 20;
export const longestSequenceMs = 60_000;
const usualFrames = 8;

export function durationOf(action: Action): number {
  if (action.verb === 'hold' || action.verb === 'wait') return action.milliseconds;
  return action.verb === 'screenshot' ? 0 : tapMs;
}

export function parseActions(lines: readonly string[]): Action[] {
  return lines.map((line) => expect(parseAction(line), 'a valid action'));
}

export function lengthOf(lines: readonly string[]): number {
  return parseActions(lines).reduce((sum, action) => sum + durationOf(action), 0);
}

/** When frames are taken: at each `screenshot` or, with none, at even steps up to the end. */
export function frameTimes(lines: readonly string[], frames = usualFrames): number[] {
  const asked = parseActions(lines).flatMap(({ verb }, index) =>
    verb === 'screenshot' ? lengthOf(lines.slice(0, index)) : [],
  );
  const even = Array.from({ length: frames }, (_, index) =>
    Math.round((lengthOf(lines) * (index + 1)) / frames),
  );
  return [...new Set(asked.length > 0 ? asked : even)].slice(0, maxFrames);
}

export function describeTimes(times: readonly number[]): string {
  return `${times.map((time) => Number((time / 1000).toFixed(2))).join(', ')} s`;
}
