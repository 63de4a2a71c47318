/**
 * Parses CSV into rows of strings. A field in double quotes may hold commas, line breaks, and "" for a quote.
 * Rows end with \n or \r\n. It throws a SyntaxError for a quote that is never closed, or that text follows.
 */
export function parse(text) {
  let rows = [];
  let row = [];
  let rest = text;
  while (rest !== '') {
    const match = /^"((?:[^"]|"")*)"(?!")/.exec(rest) ?? /^(?!")((?:(?!\r\n)[^,\n])*)/.exec(rest);
    const line = () => text.slice(0, text.length - rest.length).split('\n').length;
    if (!match) throw new SyntaxError(`Unclosed quote on line ${line()}`);
    row = [...row, rest.startsWith('"') ? match[1].split('""').join('"') : match[1]];
    rest = rest.slice(match[0].length);

    const separator = /^(,|\r?\n|$)/.exec(rest);
    if (!separator) throw new SyntaxError(`Text after a closing quote on line ${line()}`);
    rest = rest.slice(separator[0].length);
    if (separator[0] === ',' && rest !== '') continue;
    rows = [...rows, separator[0] === ',' ? [...row, ''] : row];
    row = [];
  }
  return rows;
}
