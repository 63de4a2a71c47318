/** What can be done on a page before it is looked at. A plan and the `look` tool write these alike. */
export type Action =
  | { verb: 'click' | 'move' | 'wait-for'; target: Target }
  | { verb: 'drag'; from: Point; to: Point }
  | { verb: 'type' | 'press'; text: string }
  | { verb: 'hold'; keys: string[]; milliseconds: number }
  | { verb: 'scroll'; pixels: number }
  | { verb: 'wait'; milliseconds: number }
  | { verb: 'screenshot' };

export interface Point {
  x: number;
  y: number;
}

/** A place, or the visible text or CSS selector of an element. */
export type Target = Point | string;

export const actionForms =
  '"click TARGET", "move TARGET" (the mouse), "drag X,Y X,Y", "type TEXT", "press KEY", "hold KEY+KEY MS", "scroll PIXELS", ' +
  '"wait MS", "wait TARGET", "screenshot". A target is visible text, a CSS selector or X,Y. Keys are named like Enter, ArrowUp, w';

const longestWaitMs = 30_000;

export function parseAction(line: string): Action | undefined {
  const [, word = '', rest = ''] = /^\s*(\w+):?\s?([^]*)$/.exec(line) ?? [];
  const [verb, argument] = [word.toLowerCase(), rest.trim()];
  const duration = (text = '') =>
    /^\d+(ms)?$/.test(text) && parseInt(text) <= longestWaitMs ? parseInt(text) : undefined;
  if (verb === 'screenshot') return argument === '' ? { verb } : undefined;
  if (argument === '') return undefined;
  switch (verb) {
    case 'click':
    case 'move':
    case 'hover':
      return { verb: verb === 'click' ? verb : 'move', target: parsePoint(argument) ?? unquoted(argument) };
    case 'drag': {
      const [from, to] = argument.replace(/,\s+/g, ',').split(/\s+/).map(parsePoint);
      return from && to && { verb, from, to };
    }
    case 'type':
      return { verb, text: rest };
    case 'press':
      return { verb, text: argument };
    case 'hold': {
      const [keys = '', time] = argument.split(/\s+/);
      const milliseconds = duration(time);
      return milliseconds === undefined ? undefined : { verb, keys: keys.split('+'), milliseconds };
    }
    case 'scroll':
      return /^-?\d+$/.test(argument) ? { verb, pixels: Number(argument) } : undefined;
    case 'wait': {
      if (!/^\d+(ms)?$/.test(argument)) return { verb: 'wait-for', target: unquoted(argument) };
      const milliseconds = duration(argument);
      return milliseconds === undefined ? undefined : { verb, milliseconds };
    }
    default:
      return undefined;
  }
}

function parsePoint(text: string): Point | undefined {
  const [, x, y] = /^(\d+),\s*(\d+)$/.exec(text) ?? [];
  return x && y ? { x: Number(x), y: Number(y) } : undefined;
}

function unquoted(text: string): string {
  return text.replace(/^(["'])(.*)\1$|^[“‘](.*)[”’]$/, '$2$3');
}
