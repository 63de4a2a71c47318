import { isAddress } from '../../evidence/reference/source';
import { filesNamedIn } from '../files';

/** Reads a request of the form "X as good as Y", or "X until it beats Y". */

const maxWordsInPath = 8;

/**
 * Takes the reference out of a request, and leaves all else in the task. Y counts only if it is quoted, exists, or looks
 * like a path or an address: "as good as possible" names none. `isProgram` counts only for the request's last word, and not after "beat".
 */
export function splitRequest(
  request: string,
  { exists, isProgram }: Record<'exists' | 'isProgram', (location: string) => boolean>,
): { task: string; reference?: string } {
  for (const { 0: phrase, index } of request.matchAll(
    /,?\s+(?:(?:that is |that['’]s |to be )?(?:at least )?as good as|(?:until it|so (?:that )?it|that) beats|to beat)\s+/gi,
  )) {
    const rest = request.slice(index + phrase.length);
    const starts = [...rest.split('\n', 1).join('').matchAll(/\S+/g)]
      .slice(0, maxWordsInPath)
      .map((word) => rest.slice(0, word.index + word[0].length).replace(/[.,;:!?)]+$/, ''));
    const [first = ''] = starts;
    const quoted = /^(?:"([^"\n]+)"|'([^'\n]+)'|`([^`\n]+)`|“([^”\n]+)”|‘([^’\n]+)’)/.exec(rest);
    const looksConcrete = isAddress(first) || /^[\w.-]+:\d+/.test(first) || filesNamedIn(first).length > 0;
    const written =
      quoted?.[0] ??
      starts.findLast((start) => start !== '' && exists(start)) ??
      (looksConcrete || (/^\S+\s*$/.test(rest) && !/beat/i.test(phrase) && isProgram(first))
        ? first
        : undefined);
    if (written === undefined) continue;
    const after = rest.slice(written.length).replace(/^\.\s*$/, '');
    return {
      task: (request.slice(0, index) + after).trim(),
      reference: quoted ? written.slice(1, -1) : written,
    };
  }
  return { task: request };
}
