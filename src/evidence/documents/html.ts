import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { NodeHtmlMarkdown } from 'node-html-markdown';
import { type HTMLElement, parse } from 'node-html-parser';
import * as parse5 from 'parse5';
import { maxHtmlElements, maxHtmlNesting } from '../../core/limits';

/** Converts between HTML and Markdown. Its libraries are large, so this file is a bundle of its own. */

export function fromMarkdown(markdown: string): string {
  return micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
}

/** An `excess` is the limit that the page passed. It is not thrown, since the host would not know this bundle's error classes. */
export type Reading = { markdown: string } | { excess: string };

class Excess extends Error {}

export function toMarkdown(html: string): Reading {
  try {
    return { markdown: convert(html) };
  } catch (error) {
    if (error instanceof Excess) return { excess: error.message };
    throw error;
  }
}

/** Counts as it parses, since the parser slows down with depth, and the steps after it recurse. */
function parseWithinLimits(html: string) {
  let [depth, elements] = [0, 0];
  const treeAdapter: typeof parse5.defaultTreeAdapter = {
    ...parse5.defaultTreeAdapter,
    createElement(name, namespace, attributes) {
      const columns = attributes.find((attribute) => attribute.name === 'colspan')?.value;
      if ((elements += spanOf(columns)) > maxHtmlElements)
        throw new Excess(`it has more than ${maxHtmlElements} elements`);
      return parse5.defaultTreeAdapter.createElement(name, namespace, attributes);
    },
    onItemPush() {
      if (++depth > maxHtmlNesting)
        throw new Excess(`its elements are nested more than ${maxHtmlNesting} deep`);
    },
    onItemPop: () => (depth -= 1),
  };
  return parse5.parse(html, { treeAdapter });
}

/** All of a page's content, hidden tabs and closed details too, without what the site puts around every page. */
function convert(html: string): string {
  // Only parse5 knows where HTML lets a tag stay unclosed, and it writes each out again with its end.
  const wellFormed = parse5.serialize(parseWithinLimits(html)).replace(/^<!doctype[^>]*>/i, '');
  const page = parse(wellFormed, { blockTextElements: { script: false, style: false, noscript: false } });
  for (const element of page.querySelectorAll('*').filter(isFurniture)) element.remove();
  for (const table of page.querySelectorAll('table')) unmergeCells(table);
  for (const icon of page.querySelectorAll('td svg, td img')) {
    const label =
      icon.getAttribute('aria-label') ?? icon.getAttribute('alt') ?? icon.querySelector('title')?.text ?? '';
    icon.replaceWith(label.replaceAll('<', '&lt;'));
  }
  for (const shifted of page.querySelectorAll('sup, sub'))
    shifted.insertAdjacentHTML('afterbegin', shifted.localName === 'sup' ? '^' : '_');
  for (const formula of page.querySelectorAll('math')) {
    const latex = formula.querySelector('annotation')?.innerHTML;
    if (latex) (formula.closest('.katex') ?? formula).innerHTML = `$${latex}$`;
  }
  return NodeHtmlMarkdown.translate(page.toString(), {
    ignore: ['head', 'title', 'svg', 'noscript', 'template', 'dialog'],
    blockElements: ['details', 'summary', 'dt', 'dd', 'figcaption'],
    bulletMarker: '-',
    emDelimiter: '*',
    useInlineLinks: false,
    // A reader sees these as they are, and so should a judge.
    globalEscape: [/(?!)/g, ''],
    lineStartEscape: [/(?!)/g, ''],
  });
}

/** A header, a footer or an aside belongs to the site only where it stands outside the content. */
function isFurniture(element: HTMLElement): boolean {
  const kind = element.getAttribute('role') ?? element.localName;
  if (['nav', 'navigation', 'search', 'dialog', 'alertdialog'].includes(kind))
    return !element.querySelector('h1');
  if (!['header', 'banner', 'footer', 'contentinfo', 'aside', 'complementary'].includes(kind)) return false;
  if (element.parentNode.closest('main, [role=main], article, section, aside, blockquote, figure'))
    return false;
  if (['footer', 'contentinfo'].includes(kind)) return true;
  const lengthOf = ({ text }: HTMLElement) => text.replace(/\s/g, '').length;
  const linked = element.querySelectorAll('a').reduce((sum, link) => sum + lengthOf(link), 0);
  const isMenu = linked > lengthOf(element) / 2;
  return (
    !element.querySelector('h1') &&
    (isMenu || (['header', 'banner'].includes(kind) && !element.querySelector('p')))
  );
}

const maxSpan = 100;

const spanOf = (written = '') => Math.min(Math.max(parseInt(written) || 1, 1), maxSpan);

/** Markdown has no merged cells. An empty cell in each covered place keeps the others under their own headings. */
function unmergeCells(table: HTMLElement): void {
  // By column, how many more rows a cell from above reaches into.
  const covered: number[] = [];
  for (const row of table.querySelectorAll('tr').filter((own) => own.closest('table') === table)) {
    let column = 0;
    for (const cell of row.querySelectorAll('td, th').filter(({ parentNode }) => parentNode === row)) {
      const span = (name: string) => spanOf(cell.getAttribute(name));
      for (; covered[column]; column++) cell.insertAdjacentHTML('beforebegin', '<td></td>');
      cell.insertAdjacentHTML('afterend', '<td></td>'.repeat(span('colspan') - 1));
      for (let left = span('colspan'); left > 0; left--) covered[column++] = span('rowspan');
    }
    covered.forEach((rows, index) => (covered[index] = Math.max(rows - 1, 0)));
  }
}
