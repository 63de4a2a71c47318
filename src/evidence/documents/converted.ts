import { count } from '../../core/text/format';

/** A document as Markdown. */
export interface Converted {
  /** Undefined for a file that has none, such as a program or a scan. */
  text: string | undefined;
  /** How many pictures it has, which the text leaves out. */
  pictures?: number;
  /** For a PDF: how many pages it has, and the numbers of those that show something but have no text to read. */
  pages?: { total: number; unread: number[] };
}

/** With less text than this to each picture, the pictures are the content and do not merely illustrate it. */
const charactersPerPicture = 300;

/** What a reader would miss in the text, as the rest of a sentence that starts with the document's name. */
export function describeLoss({ text = '', pictures = 0, pages }: Converted): string | undefined {
  if (pages?.unread.length) {
    const which = `${pages.unread.length === 1 ? 'page' : 'pages'} ${printRanges(pages.unread)} of ${pages.total}`;
    return `has no text that can be read on ${which}, as in a scan, so judges do not see that part. \`medium: document\` shows pages as pictures.`;
  }
  return pictures * charactersPerPicture > text.length
    ? `has little text, and judges do not see its ${count(pictures, 'picture')}. \`medium: document\` shows a PDF of it as pictures.`
    : undefined;
}

/** As in "2 to 4, 7". */
export function printRanges(numbers: readonly number[]): string {
  const all = new Set(numbers);
  const lasts = numbers.filter((number) => !all.has(number + 1));
  return numbers
    .filter((number) => !all.has(number - 1))
    .map((first, index) => (first === lasts[index] ? first : `${first} to ${lasts[index] ?? ''}`))
    .join(', ');
}
