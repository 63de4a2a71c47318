/** "1 round", "2 rounds". */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function truncate(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

/** Takes out what a terminal would obey, and the marks that reorder text. Tabs and line feeds stay. */
export function withoutControls(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(/[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}

/** The lines of a text. A final line end starts no further line. */
export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** Joins the parts that are present with blank lines. */
export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter((part) => typeof part === 'string' && part !== '').join('\n\n');
}

/** Joins the sentences that are present with spaces. */
export function sentences(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

export function bullets(entries: readonly string[]): string {
  return entries.map((entry) => `- ${entry.replace(/\n(?=.)/g, '\n  ')}`).join('\n');
}

/** The first entries of a list, and one more that counts the rest. */
export function atMost(most: number, entries: readonly string[]): string[] {
  return entries.length <= most
    ? [...entries]
    : [...entries.slice(0, most), `and ${entries.length - most} more`];
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

export function sameName(a: string, b: string): boolean {
  return a.trim().toLowerCase() === b.trim().toLowerCase();
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A title's first words, as a name for a branch or a file. */
export function slugOf(title: string): string {
  return (title.toLowerCase().match(/[a-z0-9]+/g) ?? ['work']).slice(0, 5).join('-').slice(0, 50);
}

/** Joins the parts that are present into one line. */
export function joined(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

/** Splits a list at its commas, except those in braces or double quotes. */
export function splitList(text: string): string[] {
  const entries = text.match(/(?:"[^"\n]*"|“[^”\n]*”|\{[^{}\n]*\}|[^,\n])+/g) ?? [];
  return entries
    .map((entry) => entry.trim().replace(/^"(.*)"$|^“(.*)”$/, '$1$2'))
    .filter((entry) => entry !== '');
}

export function joinList(entries: readonly string[]): string {
  return entries.map((entry) => (splitList(entry).length > 1 ? `"${entry}"` : entry)).join(', ');
}

/** Values as bars of text, between the lowest and the highest of `scale`. */
export function sparkline(values: readonly number[], scale: readonly number[]): string {
  const [low, high] = [Math.min(...scale), Math.max(...scale)];
  const bar = (value: number) =>
    '▁▂▃▄▅▆▇█'.charAt(high === low ? 7 : Math.round((7 * (value - low)) / (high - low)));
  return values.map(bar).join('');
}
