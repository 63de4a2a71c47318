/** A state machine that looks at each character once. */
export function parse(text) {
  const rows = [];
  let [row, field, state] = [[], '', 'start'];
  const endField = () => {
    row.push(field);
    [field, state] = ['', 'start'];
  };
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (state === 'quoted') {
      if (character === '"') state = 'closed';
      else field += character;
    } else if (character === '"' && state !== 'bare') {
      if (state === 'closed') field += '"';
      state = 'quoted';
    } else if (character === ',') {
      endField();
    } else if (character === '\n') {
      endField();
      rows.push(row);
      row = [];
    } else if (character !== '\r' || text[index + 1] !== '\n') {
      if (state === 'closed') throw new SyntaxError('Unexpected text after a quote');
      field += character;
      state = 'bare';
    }
  }
  if (state === 'quoted') throw new SyntaxError('Unterminated string');
  if (state !== 'start' || row.length > 0) rows.push([...row, field]);
  return rows;
}
