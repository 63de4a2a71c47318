import { Lexer, Parser } from 'yaml';
import { largestPlanKb, maxNesting, maxYamlTokens } from '../limits';

/** Where YAML passes a limit, and which. Composing such a document would overflow the stack, or take minutes. */
export function excessIn(yaml: string): { offset: number; message: string } | undefined {
  const parser = new Parser();
  let tokens = 0;
  for (const token of new Lexer().lex(yaml)) {
    const { offset } = parser;
    Array.from(parser.next(token));
    // The stack also holds the document, and the value that is being read.
    if (parser.stack.length > maxNesting + 2)
      return { offset, message: `This is nested more than ${maxNesting} deep. Write it flatter.` };
    if (++tokens > maxYamlTokens)
      return { offset, message: 'There are too many keys and values to read. Keep those that matter.' };
  }
  return undefined;
}

export const aliasAdvice =
  'Its aliases (`*name`) repeat too much, or refer to themselves. Write the values out.';

/** A counter for the values of one document. It says whether they still fit, with their aliases written out. */
export function roomForValues(): (value: unknown) => boolean {
  let room = largestPlanKb * 2000;
  const fits = (value: unknown, depth: number): boolean => {
    room -= typeof value === 'string' ? value.length + 1 : 1;
    if (room < 0 || depth > maxNesting) return false;
    return typeof value !== 'object' || Object.values(value ?? {}).every((inner) => fits(inner, depth + 1));
  };
  return (value) => fits(value, 0);
}
