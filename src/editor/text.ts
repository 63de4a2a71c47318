import { oneLine, truncate, withoutControls } from '../core/text/format';
import type { Board } from '../core/view/board';

/**
 * For notifications, the status bar and quick picks, which turn `[label](command:…)` into links and `$(name)` into
 * icons. A zero-width space before the bracket keeps both as text.
 */
export function inert(text: string, length = 600): string {
  return truncate(oneLine(withoutControls(text)), length).replace(/([\]$])\(/g, '$1\u200b(');
}

export function titleOf({ title, scripted }: Board): string {
  return `${truncate(oneLine(title), 60)}${scripted ? ' (scripted demo)' : ''}`;
}
