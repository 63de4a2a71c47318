import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { maskWords } from '../../src/core/text/mask';
import { htmlToMarkdown, readDocument } from '../../src/evidence/documents';
import { linesInOrder } from '../../src/evidence/documents/pdf-order';
import { oneAspect } from '../support/commands';
import { closeBrowser, colorAt, html, keepPictures, knowingVerdict, render } from '../support/media';
import { shown } from '../support/preview';
import { project, repositoryRoot } from '../support/project';
import { submitBuild, verdict } from '../support/scripts';
import { sizeOfJpeg } from '../support/stand-in/images';

const fixture = (name) => readFileSync(join(repositoryRoot, 'test/fixtures/documents', name));
const asReference = (name, keys = {}) => shown({ [name]: fixture(name) }, { reference: name, ...keys });
const pdfOf = (body) => render(body, (page) => page.pdf());
const textOfPdf = async (body) => (await readDocument('a.pdf', await pdfOf(body))).text;
const prefersOurs = (request) =>
  verdict(request, () => (request.files['A/document.md'].includes('Ours') ? 'clearly_A' : 'clearly_B'));
const scan = 'text-cover-scanned-body.pdf';

describe('a document as people save it', function () {
  this.timeout(120_000);
  after(closeBrowser);

  const contents = {
    'equation-and-merged-cells.docx': [
      'follows from $t=\\frac{4173w^{2}}{k+859}$ for a wall',
      '| Clay | Stage | Peak | Cooling |',
      '|  | Glaze | 1260 C | Two days |',
      '| Porcelain | Not fired here |  | Ask first |',
    ],
    'japanese-cid-font.pdf': [
      '# Model TK-40 kettle',
      'やかんに水を入れてから電源を入れます。',
      'お湯が沸くと青いランプが消えます。',
      '月に一度、内側を柔らかい布で拭いてください。',
    ],
    'cards-asides-tabs.html': [
      '# Hire a bicycle by the hour\n\nEvery hire includes a helmet and a lock.\n\n## Town',
      'Test the brakes before you load the box.',
      'Deposit of forty crowns.',
      'Hand the key to the attendant.\n\nPost the key through the yellow hatch.\n',
    ],
    'bakery.rtf': [
      'Opening the bakery',
      '\n\nLight the oven an hour before the *first*',
      '\n\nThe café',
      '2€ each',
    ],
    'rainfall.ipynb': [
      '# Rainfall by month',
      'the "north" cistern',
      '\ntotal = sum(rain["mm"])\n',
      '\nTotal: 7315\n',
    ],
    'orchard.pptx': [
      'Pruning the orchard',
      '- Cut in late winter',
      '- Remove',
      'After the cut',
      '- Oil the shears',
    ],
    'seeds.xlsx': [
      'Seeds',
      '| Parsnip | 37 | March |',
      '| Kohlrabi | 52 | April |',
      'Tools',
      '| Dibber | Potting shed |',
    ],
  };
  for (const [name, passages] of Object.entries(contents)) {
    it(`reaches the panel whole and in order: ${name}`, async () => {
      const { text } = await asReference(name);
      const places = passages.map((passage) => text.indexOf(passage));
      assert.ok(!places.includes(-1), text);
      assert.deepEqual(
        places,
        places.toSorted((a, b) => a - b),
      );
      assert.doesNotMatch(text, /\\rtf|iVBOR|cell_type|Vacancies|Imprint/);
    });
  }

  it('is read in the same way as the build', async () => {
    const files = { 'ours.rtf': fixture('bakery.rtf'), 'theirs.doc': fixture('bakery.rtf') };
    const { sides } = await shown(files, { deliverable: 'ours.rtf', reference: 'theirs.doc' });
    assert.deepEqual([sides[0].text, sides[1].label], [sides[1].text, 'The reference (22 words)']);
  });

  it('says which pages are scans in Playback, before the first request, and with the win', async () => {
    const warning =
      /body\.pdf in the reference has no text that can be read on pages 2 to 4 of 4.*medium: document/;
    assert.match((await asReference(scan)).warnings.join(), warning);

    const work = await project({
      files: { [scan]: fixture(scan), 'docs/guide.md': 'Ours.', 'docs/faq.md': 'Too.' },
      plan: { method: oneAspect, keys: { reference: scan } },
      script: { builder: () => submitBuild(), panelist: prefersOurs },
    });
    const { stdout, stderr } = await work.cli('run', 'plan.md', '--json');
    const { ending, headline, warnings } = JSON.parse(stdout);
    assert.match(stderr.split('\n')[1], warning);
    assert.deepEqual([ending, warnings.length], ['WON', 1]);
    assert.match(headline, /did not see everything/);
    assert.match((await work.cli('report')).stdout, /\n## Warnings\n\n- .*pages 2 to 4/);
    assert.match((await work.cli('status')).stdout, warning);
  });

  it('warns of a scan in the build, and of a part of the reference that cannot be read', async () => {
    const work = await project({
      files: { 'ours.pdf': fixture(scan), 'theirs/a.md': 'Theirs.', 'theirs/b.docx': 'PK and no more' },
      plan: { method: oneAspect, keys: { deliverable: 'ours.pdf', reference: 'theirs' } },
      script: { builder: () => submitBuild(), panelist: (request) => knowingVerdict(work, request) },
    });
    const { warnings } = await work.run();
    assert.match(
      warnings.join('\n'),
      /^b\.docx in the reference is left out \(it is damaged.*\nours\.pdf in the build has no/,
    );
  });

  it('does not take a blank page for a scan', async () => {
    const pages =
      '<p>One.</p><p style="break-before: page">&nbsp;</p><p style="break-before: page">Three.</p>';
    assert.deepEqual((await readDocument('a.pdf', await pdfOf(pages))).pages, { total: 3, unread: [] });
  });
});

describe('the text of a PDF', function () {
  this.timeout(60_000);
  after(closeBrowser);

  const paragraph = (number) =>
    `Paragraph ${number} goes on for so long that it must be wrapped over several lines of a narrow column, and then it ends at ${number}.`;
  const six = [1, 2, 3, 4, 5, 6].map(paragraph);

  for (const columns of [2, 3]) {
    it(`goes down each of ${columns} columns, between a title and what follows`, async () => {
      const body = `<div style="columns: ${columns}; font-size: 15px"><p>${six.join('</p><p>')}</p></div>`;
      const text = await textOfPdf(
        `<h1>Title</h1>${body}<h2>After</h2><p style="font-size: 15px">Last words.</p>`,
      );
      assert.equal(text.replace(/\s+/g, ' '), `# Title ${six.join(' ')} ## After Last words.`);
    });
  }

  it('runs from right to left in Hebrew and Arabic, around numbers and Latin words', async () => {
    const lines = [
      'שלום עולם, זהו <b>משפט</b> עם המספר 42 וגם Open Source באמצע.',
      'مرحبا بالعالم، هذه <b>جملة</b> للاختبار.',
    ];
    const text = await textOfPdf(`<div dir="rtl"><p>${lines.join('</p><p>')}</p></div>`);
    assert.equal(text, lines.join('\n\n').replace(/<\/?b>/g, ''));
  });

  it('keeps lines that differ from page to page only in their numbers, and marks what is raised', async () => {
    const page = (amount) =>
      `<p style="break-after: page">Serves ${amount}.<br><br><br><br><br><br><br>Use 10<sup>3</sup> g of CO<sub>2</sub>.</p>`;
    const text = await textOfPdf([4, 2, 6].map(page).join(''));
    assert.deepEqual(text.match(/Serves \d|10\^3 g of CO_2/g).length, 6, text);
  });

  const words = (name, line) => `${name}${line} and some more words`;
  /** Spans of two columns, drawn in the order that is given as in "L0 R0 L1". */
  const drawnAs = (order, width = 200) =>
    order.split(' ').map(([side, line]) => ({
      text: words(side, line),
      x: side === 'L' ? 50 : 300,
      y: 700 - line * 12,
      width,
      size: 10,
      monospaced: false,
      turns: 0,
    }));
  const orderOf = (spans) =>
    linesInOrder(spans)
      .flatMap(({ text }) => text.match(/[LR]\d/g))
      .join(' ');

  it('is in reading order however its columns are drawn', () => {
    for (const order of ['L0 R0 L1 R1 L2 R2 L3 R3', 'R0 R1 R2 R3 L0 L1 L2 L3', 'L3 L2 L1 L0 R3 R2 R1 R0'])
      assert.equal(orderOf(drawnAs(order)), 'L0 L1 L2 L3 R0 R1 R2 R3');
  });

  it('keeps the rows of a table', () => {
    assert.equal(orderOf(drawnAs('L0 R0 L1 R1 L2 R2', 40)), 'L0 R0 L1 R1 L2 R2');
    assert.equal(orderOf(drawnAs('L0 L1 R0 R1 L2 L3 R2 R3')), 'L0 L1 R0 R1 L2 L3 R2 R3');
  });
});

describe('the text of a page', () => {
  it('keeps a title and a note outside its main part, and drops the menus', () => {
    const page = `<header><a href="/">Zenith</a></header><header><nav>Menu</nav><h1>Title</h1></header>
      <aside><a href="/a">First link</a> <a href="/b">Second link</a></aside><aside>A note.</aside>
      <main><p>Body.<details><summary>Why?</summary>Because.</details></main><div role="contentinfo">Imprint</div>`;
    assert.deepEqual(htmlToMarkdown(page).split(/\s*\n+/), [
      '# Title',
      'A note.',
      'Body.',
      'Why?',
      'Because.',
    ]);
  });

  it('keeps each cell under its own heading', () => {
    const table = '<table><tr><th>A<th>B<th>C<tr><td rowspan=2>a<td colspan=2>b<tr><td>b2<td>c2</table>';
    const rows = htmlToMarkdown(table)
      .split('\n')
      .map((row) => row.replaceAll(' ', ''));
    assert.deepEqual(rows.slice(2), ['|a|b||', '||b2|c2|']);
  });
});

describe('a masked name in a text', () => {
  it('is found through emphasis, soft hyphens, line ends and spaced letters', () => {
    const text = '**Zen**ith, Zen\u00adith, Z E N I T H, Acme\n  Corp and zenithal';
    assert.equal(
      maskWords(text, ['Zenith', 'Acme Corp']),
      '**[NAME]**, [NAME], [NAME], [NAME]\n and zenithal',
    );
  });
});

describe('the medium `document`', function () {
  this.timeout(180_000);
  after(closeBrowser);

  it('shows a scan and a build in Markdown as pages of one kind [long]', async () => {
    const work = await project({
      files: { [scan]: fixture(scan), 'guide.md': '# Locks\n\n| Gate | Turns |\n| - | - |\n| Top | 12 |\n' },
      plan: { method: oneAspect, keys: { medium: 'document', reference: scan, deliverable: 'guide.md' } },
      script: { builder: () => submitBuild(), panelist: (request) => knowingVerdict(work, request) },
    });
    const { ending, warnings } = await work.run();
    const [request] = work.standIn.of('panel-1/1/panelist');
    keepPictures('document', request);
    const names = Object.keys(request.pictures).map((path) => path.slice(2, 9));
    assert.deepEqual(
      [ending, warnings, names.sort()],
      ['WON', [], ['page001', 'page001', 'page002', 'page003', 'page004']],
    );
    assert.deepEqual(
      [...new Set(Object.values(request.pictures).map((data) => sizeOfJpeg(data).height))],
      [1500],
    );
  });

  it('covers masked words on both sides, and says where it cannot [long]', async () => {
    const style = '<style>@page { size: 400px 100px; margin: 0 }</style>';
    const page = html(
      '<div style="font: bold 80px/100px monospace; color: red">ZZ<i>ZZ</i>ZZZZ</div>',
      style,
    );
    const files = { 'ours.html': page, 'theirs.html': page };
    const keys = { medium: 'document', deliverable: 'ours.html', reference: 'theirs.html' };
    const isRed = async (picture) => {
      const along = Array.from({ length: 4 }, (_, step) => colorAt(picture, 0.06 + step * 0.24));
      return (await Promise.all(along)).includes('red');
    };
    const [plain, masked] = [await shown(files, keys), await shown(files, { ...keys, mask: 'zzzzzzzz' })];
    assert.deepEqual(await Promise.all([plain.own[0], masked.own[0]].map(isRed)), [true, false]);
    assert.equal(masked.pictures[0].base64, masked.own[0]);
    const { warnings } = await asReference(scan, { medium: 'document', mask: 'canal' });
    assert.deepEqual(warnings, [
      'Masked words cannot be hidden on the pages of the reference that have no text: 2 to 4.',
    ]);
  });
});
