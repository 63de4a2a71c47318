import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { idsOf } from '../../src/core/media/medium';
import { mediaForReference } from '../../src/evidence/media/matching';
import { openSource } from '../../src/evidence/reference/source';
import { oneAspect } from '../support/commands';
import { temporaryFolder } from '../support/folders';
import {
  closeBrowser,
  colorAt,
  docx,
  drawing,
  filled,
  html,
  knowingVerdict,
  render,
  siteOf,
} from '../support/media';
import { shown } from '../support/preview';
import { project } from '../support/project';
import { call, submitBuild } from '../support/scripts';
import { sizeOfJpeg } from '../support/stand-in/images';

const png = (color) => render(filled(color), (page) => page.screenshot());
const pdf = (body) =>
  render(body, (page) =>
    page.pdf({
      displayHeaderFooter: true,
      margin: { top: '2cm', bottom: '2cm' },
      headerTemplate: '<p style="font-size: 9px">Zenith handbook</p>',
      footerTemplate: '<p style="font-size: 9px">Page <span class="pageNumber"></span></p>',
    }),
  );
const scan = async () => {
  const image = `<img style="width: 100%" src="data:image/png;base64,${(await png('red')).toString('base64')}">`;
  return render(image, (page) => page.pdf());
};

const sentence =
  'A café sells “good” coffee, and this sentence goes on for long enough that a page has to break it over more than one line.';
const expected = `# Title\n\n${sentence}\n\n## Part\n\n- one\n- two\n`;
const wrapped = `Title\n=====\n\n${sentence.replace(' and ', '\nand ')}\n\n<!-- by hand -->\n\nPart\n----\n\n* one\n* two\n`;
const markup = `<h1>Title</h1><p>${sentence}</p><h2 style="break-before: page">Part</h2><ul><li>one</li><li>two</li></ul>`;

describe('a reference', function () {
  this.timeout(120_000);
  after(closeBrowser);

  const forms = {
    'wrapped Markdown with front matter': ['r.md', () => `---\nauthor: Zenith\n---\n${wrapped}`],
    'UTF-16': ['r.txt', () => Buffer.from(`\ufeff${wrapped}`, 'utf16le')],
    'Windows-1252': ['r.txt', () => Buffer.from(wrapped.replace('“', '\x93').replace('”', '\x94'), 'latin1')],
    'a BOM and CRLF': ['r.md', () => `\ufeff${wrapped.replaceAll('\n', '\r\n')}`],
    HTML: [
      'r.html',
      () => html(`<nav>Menu</nav><main>${markup}</main><footer>© Zenith</footer>`, '<title>Zenith</title>'),
    ],
    'a PDF with a header and page numbers': [
      'r.pdf',
      () => pdf(markup.replace('<ul><li>one</li><li>two</li></ul>', '<div>• one</div><div>• two</div>')),
    ],
    '.docx with a header': [
      'r.docx',
      () =>
        docx({
          header: 'Zenith',
          paragraphs: [['Title', 'Heading1'], [sentence], ['Part', 'Heading2'], ['- one'], ['- two']],
        }),
    ],
  };
  for (const [name, [path, make]] of Object.entries(forms)) {
    it(`in ${name} becomes the same document`, async () => {
      const { text } = await shown({ [path]: await make() }, { reference: path });
      assert.equal(text.replace('one\n\n', 'one\n'), expected);
    });
  }

  it('at an address is the page as a browser shows it, or the file that is there [long]', async () => {
    const site = await siteOf({
      '/app': html(`<main></main><script>document.querySelector('main').innerHTML = '${markup}'</script>`),
      '/paper': {
        type: 'application/pdf',
        body: await pdf('<p>From a paper.</p><p style="break-before: page">Its end.</p>'),
      },
    });
    assert.equal((await shown({}, { reference: `${site.url}/app` })).text, expected);
    assert.equal((await shown({}, { reference: `${site.url}/paper` })).text, 'From a paper.\n\nIts end.\n');
  });

  it('that is a scan stands against images, and is named as one to a plan for prose [long]', async () => {
    const files = { 'scan.pdf': await scan() };
    const { pictures } = await shown(files, { reference: 'scan.pdf', medium: 'image' });
    assert.deepEqual([pictures.length, await colorAt(pictures[0].base64)], [1, 'red']);
    await assert.rejects(
      shown(files, { reference: 'scan.pdf' }),
      /the reference is a scan with no text in it.*medium: document.*panel: rubric/,
    );
  });

  it('that is a folder names the files that go unused', async () => {
    const files = {
      'refs/cache.bin': Buffer.from([0, 1, 2]),
      'refs/demo.mp4': Buffer.from([0, 1, 2]),
      'refs/logo.png': await png('red'),
      'refs/broken.pdf': '%PDF-1.4 and no more',
    };
    const { text, unused } = await shown(files, { reference: 'refs' });
    assert.match(text, /quokka/);
    assert.match(
      unused,
      /broken\.pdf in the reference \(it is damaged: Invalid PDF structure\.\), cache\.bin in the reference \(neither text nor an image\), demo\.mp4 in the reference \(not part of the text\), logo\.png/,
    );
  });

  it('that is too large is refused with the limit', async () => {
    await assert.rejects(
      shown({ 'big.md': `${'word '.repeat(20)}\n\n`.repeat(16_000) }, { reference: 'big.md' }),
      /more than 1500 KB of text/,
    );
    const many = Object.fromEntries(
      Array.from({ length: 121 }, (_, number) => [`many/${number}.svg`, drawing('red')]),
    );
    await assert.rejects(shown(many, { reference: 'many', medium: 'image' }), /more than 120 pictures/);
  });

  it('can be turned into the media that fit it', async () => {
    const folder = temporaryFolder({
      'spec.md': 'x',
      'shot.png': 'x',
      'a.js': 'x',
      'a.html': 'x',
      tool: '#!/bin/sh',
    });
    chmodSync(join(folder, 'tool'), 0o755);
    const media = {};
    for (const name of ['spec.md', 'shot.png', 'a.js', 'a.html', 'tool', 'sort', 'route:/x'])
      media[name] = idsOf(mediaForReference(await openSource(folder, name))).join();
    assert.deepEqual(media, {
      'spec.md': 'text',
      'shot.png': 'image,page',
      'a.js': 'code,program',
      'a.html': 'page,code,text',
      tool: 'program,code,text',
      sort: 'program',
      'route:/x': 'page',
    });
  });
});

describe('an agent who reads', () => {
  after(closeBrowser);

  it('gets documents as text, and images and scans as pictures, from the built command line [long]', async () => {
    const files = {
      'a.pdf': await pdf('<p>From a paper of one page, with a header.</p>'),
      'a.docx': await docx({ header: '', paragraphs: [['From a letter.']] }),
      'a.png': await png('lime'),
      'a.svg': drawing('blue'),
      'scan.pdf': await scan(),
      'broken-part01.jpg': 'not a picture',
    };
    const builder = ({ turn }) =>
      turn === 0 ? Object.keys(files).map((path) => call('read', { path })) : submitBuild();
    const work = await project({ files, plan: { method: oneAspect }, script: { builder } });
    assert.equal((await work.cli('run', 'plan.md')).code, 0);
    const request = work.standIn.of('guide/1/builder')[1];
    const [paper, letter, , source, , broken] = request.results.map(
      ({ content }) => content[0].text ?? content,
    );
    assert.match(
      [paper, letter, source, broken].join('\n'),
      /^1\tFrom a paper of one page, with a header\.\n1\tFrom a letter\.\n1\t<svg[^]*cannot be shown/,
    );
    assert.deepEqual(await Promise.all(Object.values(request.pictures).map((data) => colorAt(data))), [
      'lime',
      'blue',
      'red',
    ]);
  });
});

describe('the medium', () => {
  after(closeBrowser);

  it('`image` re-encodes both sides alike, whatever their formats and sizes [long]', async () => {
    const work = await project({
      files: { 'logo.svg': drawing('blue'), 'theirs.png': await png('red') },
      plan: {
        method: oneAspect,
        keys: { medium: 'image', deliverable: 'logo.svg', reference: 'theirs.png' },
      },
      script: { builder: () => submitBuild(), panelist: (request) => knowingVerdict(work, request) },
    });
    assert.equal((await work.run()).ending, 'WON');
    const { pictures } = work.standIn.of('panel-1/1/panelist')[0];
    assert.deepEqual(
      Object.entries(pictures).map(([path, data]) => [path, sizeOfJpeg(data)]),
      ['A', 'B'].map((side) => [`${side}/image001-part01.jpg`, { width: 1200, height: 1200 }]),
    );
  });

  it('`program` runs every probe on both sides, and shows transcripts with timings under one name', async () => {
    const probes = JSON.stringify([
      { args: '-r', stdin: "a\nit's\n" },
      '--nonsense',
      { run: 'echo b | program | program -u' },
    ]);
    const work = await project({
      files: { 'bin/ours.sh': 'case $1 in --*) echo "usage: $0 in $PWD" >&2; sleep 0.3; exit 9;; esac; cat' },
      plan: {
        method: oneAspect,
        keys: { medium: 'program', deliverable: 'bin', reference: 'sort', start: 'sh bin/ours.sh', probes },
      },
      script: { builder: () => submitBuild(), panelist: (request) => knowingVerdict(work, request) },
    });
    assert.equal((await work.run()).ending, 'WON');
    const [theirs, ours] = Object.values(work.standIn.of('panel-1/1/panelist')[0].files).sort(
      (a, b) => a.includes('usage') - b.includes('usage'),
    );
    assert.match(
      theirs,
      /\$ program -r\n\nWith this input:\n {4}a\n {4}it's\n\nit's\na\n\[Exit code 0\.\]\n\[It took [^]*\nprogram: unrecognized option/,
    );
    assert.match(
      ours,
      /\nusage: program in \.\n\[Exit code 9\.\]\n\[It took about [\d.]+ s\.\][^]*program -u\n\nb\n/,
    );
    assert.doesNotMatch(theirs + ours, /sort|ours|copies/);
  });
});
