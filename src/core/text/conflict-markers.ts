import { lineAt } from './format';

const opening = /^<{7}(?: |$)/gm;
const anyMarker = /^(?:<{7}|>{7}|\|{7})(?: |$)|^={7}$/gm;

export function countMarkerLines(text: string): number {
  return text.match(anyMarker)?.length ?? 0;
}

export function firstMarkerLine(text: string): number {
  const offset = text.search(opening) === -1 ? text.search(anyMarker) : text.search(opening);
  return lineAt(text, offset);
}
