/** What people and their word processors type, where it has one meaning. Plans, the wizard and flags all read it here. */

/**
 * A number such as `1,000` or `1 000`, with a unit before or after it if `unit` matches that. `1,5` gives
 * `undefined`: a comma only ever separates thousands.
 */
export function parseNumber(text: string, unit?: RegExp): number | undefined {
  const [, before = '', digits = '', after = ''] =
    /^([^\d.-]*)([\d.](?:[\d,._'’\s]*\d)?)(\D*)$/.exec(text) ?? [];
  const areUnits = [before, after].every((word) => word.trim() === '' || unit?.test(word.trim()));
  const isNumber = /^(\d+|[1-9]\d{0,2}([,_'’\s])\d{3}(\2\d{3})*)(\.\d+)?$|^\.\d+$/.test(digits);
  return areUnits && isNumber ? Number(digits.replace(/[^\d.]/g, '')) : undefined;
}

export const units = {
  usd: /^((us)? ?\$|usd|dollars?)$/i,
  requests: /^requests?$/i,
  rounds: /^(rounds?|iterations?)$/i,
  seconds: /^(s|secs?|seconds?)$/i,
};

/** A budget above 0, in dollars or in whole requests. */
export function parseBudget(text: string, unit: 'usd' | 'requests'): number | undefined {
  const amount = parseNumber(text, units[unit]) ?? 0;
  return amount > 0 && amount < 1e12 && (unit === 'usd' || Number.isInteger(amount)) ? amount : undefined;
}

const curlyQuoted = String.raw`[“„](?:[^“”„\n]|“[^“”\n]*”)*[”“]|‘(?:[^‘’\n]|(?<=\p{L})’(?=\p{L}))*’|\x60[^\x60\n]*\x60`;

/** Takes off the curly quotes or backticks around the whole of a text. */
export function unquoted(text: string): string {
  return new RegExp(`^(?:${curlyQuoted})$`, 'u').test(text.trim()) ? text.trim().slice(1, -1) : text;
}

/** A shell command whose quotes an editor has curled. Curly quotes that stand inside straight ones are meant, and stay. */
export function straightened(command: string): string {
  return unquoted(command).replace(
    /"[^"]*"|'[^']*'|(?<![\p{L}\d])(?:[“„]([^“”]*)[”“]|‘([^‘’]*)’)/gu,
    (whole, double?: string, single?: string) =>
      double !== undefined
        ? `"${double.replace(/‘([^‘’]*)’/g, "'$1'")}"`
        : single !== undefined
          ? `'${single.replace(/“([^“”]*)”/g, '"$1"')}'`
          : whole,
  );
}

const bullet = /^([ \t]*)[•◦▪‣●○■·\uf0b7\uf0a7][ \t]*(?=\S)/;

/** The search for curly quotes takes time with the square of a line's length, and nobody types a longer one. */
const longestRespelled = 2000;

/** YAML with spaces for tabs, hyphens for bullets, and straight quotes around its values. Each line stays where it was. */
export function plainYaml(yaml: string): string {
  const level = /^ +(?=[^\s#])/m.exec(yaml)?.[0] ?? '  ';
  const wholeValue = new RegExp(
    String.raw`(?=[“„‘\x60])(?<=^ *(?:- +)?(?:[^"':#]+: +)?)(?:${curlyQuoted})(?=\s*$|\s+#)`,
    'u',
  );
  const inBrackets = new RegExp(
    String.raw`"[^"]*"|'[^']*'|(?=[“„‘\x60])(?<=[[{,]\s*|:\s+)(${curlyQuoted})(?=\s*(?:[,\]}]|$))`,
    'gu',
  );
  const thousandsInBraces = /(?=\d)(?<=[{,]\s*(?:target|timeout): +)\d{1,3}(?:,\d{3})+[\w. ]*?(?=\s*[,}])/g;
  const quote = (value: string) => JSON.stringify(value.slice(1, -1));
  // The lines of a block scalar, which starts with `|` or `>`, are text of the user's own.
  let blockIndent = Infinity;
  const plainLine = (written: string) => {
    const line = written.replaceAll('\u00a0', ' ').replace(/^\t+/, (tabs) => level.repeat(tabs.length));
    const indent = line.search(/\S/);
    if (indent < 0 || indent > blockIndent) return line;
    blockIndent = /(^|\s)[|>][+-]?\d?\s*$/.test(line) ? indent : Infinity;
    const entry = line
      .replace(/^ *\t[ \t]*/, (mixed) => mixed.replaceAll('\t', level))
      .replace(bullet, '$1- ');
    if (entry.length > longestRespelled) return entry;
    return /^ *(- +)?([^"':#]+: +)?[[{]/.test(entry)
      ? entry
          .replace(inBrackets, (whole, value?: string) => (value === undefined ? whole : quote(value)))
          .replace(thousandsInBraces, '"$&"')
      : entry.replace(wholeValue, quote);
  };
  return yaml.split('\n').map(plainLine).join('\n');
}

/** Markdown with no spaces at its line ends, whose lists have hyphens for bullets, and do not start with a tab, which would make them code. */
export function plainLists(markdown: string): string {
  let fence: string | undefined;
  // The tabs before the first entry of the list that the line is in, or null outside a list.
  let tabs: string | null = null;
  const plainLine = (written: string) => {
    const mark = /^\s*(`{3,}(?![^`]*`)|~{3,})/.exec(written)?.[1];
    if (fence !== undefined || mark !== undefined) {
      fence = fence === undefined ? mark : mark?.startsWith(fence) ? undefined : fence;
      return written;
    }
    const line = written.trimEnd().replace(bullet, '$1- ');
    const entry = /^(\t*) *(?:[-*+]|\d+[.)])\s/.exec(line);
    if (entry) tabs = tabs === null || !line.startsWith(tabs) ? (entry[1] ?? '') : tabs;
    else if (/^\S/.test(line)) tabs = null;
    return tabs && line.startsWith(tabs) ? line.slice(tabs.length) : line;
  };
  return markdown.split('\n').map(plainLine).join('\n');
}
