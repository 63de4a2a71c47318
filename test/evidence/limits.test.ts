import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { existsSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { deflateSync } from 'node:zlib';
import JSZip from 'jszip';
import { htmlToMarkdown, readDocument } from '../../src/evidence/documents';
import { removeTree } from '../../src/storage/files';
import { deflatedSpaces, gifOf, pdfWith, pngOf, zipOf, zlibOf } from '../support/bombs';
import { loopbackServer, oneAspect } from '../support/commands';
import { temporaryFolder, writeFiles } from '../support/folders';
import { afterThisTest } from '../support/hooks';
import { project, repositoryRoot } from '../support/project';
import { call, run, submitBuild } from '../support/scripts';

/**
 * Runs the command line with a small heap. Buffers and WebAssembly lie outside that, so each process also has 1 GB of
 * data at most, unless a browser is among them, which reserves more.
 */
async function capped(work, args, { browser = false } = {}) {
  const node = [process.execPath, '--max-old-space-size=300', join(repositoryRoot, 'dist', 'cli.js')];
  const script = `${browser ? '' : 'ulimit -d 1000000;'} exec "$@"`;
  const options = { cwd: work.folder, env: work.environment() };
  return new Promise((resolve) => {
    execFile('bash', ['-c', script, 'bash', ...node, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, said: stdout + stderr }),
    );
  });
}

async function dryRun(keys, files, before) {
  const work = await project({ plan: { keys }, files });
  before?.(work.folder);
  const browser = ['image', 'page', 'document'].includes(keys.medium);
  return capped(work, ['run', 'plan.md', '--dry-run'], { browser });
}

function assertEnds({ code, said }, expected, ...messages) {
  assert.equal(code, expected, said.slice(0, 2000));
  for (const message of messages) assert.match(said, message);
}

const gigabytes = deflatedSpaces(2000);
const deepHtml = `${'<div>'.repeat(20_000)}Hello`;

async function deepDocx() {
  const namespace = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
  const [open, close] = ['<w:tbl><w:tr><w:tc>'.repeat(5000), '</w:tc></w:tr></w:tbl>'.repeat(5000)];
  const xml = `<w:document xmlns:w="${namespace}"><w:body>${open}${close}</w:body></w:document>`;
  return new JSZip().file('word/document.xml', xml).generateAsync({ type: 'nodebuffer' });
}

describe('under a cap on memory', function () {
  this.timeout(300_000);

  it('each document of a reference that is past a limit is left out, with the reason', async () => {
    const sheet = deflatedSpaces(30);
    const sheets = Object.fromEntries(Array.from({ length: 70 }, (_, n) => [`xl/sheet${n}.xml`, sheet]));
    const output = { data: { 'text/html': deepHtml } };
    const cases = {
      'honest.docx': [
        zipOf({ 'word/document.xml': gigabytes }, 2000 * 2 ** 20),
        'a part of it unpacks to more than 100 MB',
      ],
      'lying.pptx': [
        zipOf({ 'ppt/presentation.xml': gigabytes }, 1000),
        'a part of it unpacks to more than 100 MB',
      ],
      'sheets.xlsx': [zipOf(sheets, 1000), 'it unpacks to more than 500 MB'],
      'stream.pdf': [pdfWith(zlibOf(gigabytes)), 'a part of it unpacks to more than 100 MB'],
      'image.pdf': [
        pdfWith('x', '/Subtype/Image/Width 90000/Height 90000'),
        'a picture in it has more than 200 megapixels',
      ],
      'deep.docx': [await deepDocx(), 'it is nested too deeply'],
      'deep.ipynb': [
        JSON.stringify({ cells: [{ cell_type: 'code', source: 'x', outputs: [output] }] }),
        'its elements are nested more than 1000 deep',
      ],
      'huge.md': ['', 'larger than 50 MB'],
    };
    const files = Object.fromEntries(Object.entries(cases).map(([name, [bytes]]) => [`refs/${name}`, bytes]));
    const result = await dryRun({ reference: 'refs' }, files, (folder) =>
      truncateSync(join(folder, 'refs/huge.md'), 2 ** 32),
    );
    assertEnds(result, 0);
    for (const [name, [, reason]] of Object.entries(cases))
      assert.ok(
        result.said.includes(`${name} in the reference is left out (${reason}).`),
        `${name}: ${result.said}`,
      );
  });

  it('a page that is too deep or too long is refused as the reference, and left out of a build', async () => {
    const reference = { reference: 'page.html' };
    assertEnds(
      await dryRun(reference, { 'page.html': deepHtml }),
      2,
      /page.html cannot be read: .* 1000 deep/,
    );
    assertEnds(await dryRun(reference, { 'page.html': '<br>'.repeat(5e6) }), 2, /more than 200000 elements/);
    assertEnds(
      await dryRun({ deliverable: '[page.html]' }, { 'page.html': deepHtml }),
      0,
      /page.html in the build is left out/,
    );
  });

  it('a build has its deep Markdown read as text, and its text cut at the limit', async () => {
    const files = {
      'docs/guide.md': `${'>'.repeat(20_000)} a\n\n${'*a '.repeat(20_000)}b${' a*'.repeat(20_000)}`,
      'docs/faq.md': `${'word '.repeat(2000)}\n\n`.repeat(2000),
    };
    assertEnds(
      await dryRun({}, files),
      0,
      /more than 10 MB of text, so judges see only the start of docs\/faq.md/,
    );
  });

  it('a folder is refused for its size, or for the depth of its folders', async () => {
    const outside = temporaryFolder();
    for (let index = 0; index < 30; index++) {
      writeFiles(outside, { [`${index}.png`]: '' });
      truncateSync(join(outside, `${index}.png`), 45 * 2 ** 20);
    }
    assertEnds(await dryRun({ reference: outside }), 2, /more than 1000 MB of files/);

    const deep = temporaryFolder();
    afterThisTest(() => removeTree(deep));
    const dig = `for (let n = 0; n < 2100; n++) { fs.writeFileSync('a.md', 'a'); fs.mkdirSync('d'); process.chdir('d'); }`;
    execFileSync(process.execPath, ['-e', dig], { cwd: deep });
    assertEnds(await dryRun({ reference: deep }), 2, /A path is longer than this system allows/);
    // A builder can leave such folders in its copy, and the run must still be possible to discard.
    removeTree(deep);
    assert.equal(existsSync(deep), false);
  });

  it('an address is refused if its answer never ends, or unpacks to gigabytes', async () => {
    const { url } = await loopbackServer({
      respond(request, response) {
        const endless = new Readable({ read: () => endless.push(Buffer.alloc(2 ** 16, 'a')) });
        if (request.url === '/endless.md') endless.pipe(response);
        else
          response
            .writeHead(200, { 'content-type': 'text/html', 'content-encoding': 'deflate' })
            .end(zlibOf(gigabytes));
      },
    });
    for (const path of ['endless.md', 'packed'])
      assertEnds(await dryRun({ reference: `${url}/${path}` }), 2, /it is larger than 50 MB/);
  });

  it('a plan is refused if it never ends', async () => {
    assertEnds(await capped(await project(), ['run', '/dev/zero', '--dry-run']), 2, /it is over 500 KB/);
  });

  it('a picture is refused before it is decoded, as an image, a printed page or a clip', async () => {
    const files = { 'big.png': pngOf(20_000), 'big.gif': gifOf(20_000) };
    const message = /is 20000 by 20000 pixels, which is more than 200 megapixels/;
    const shots = '[{viewport: 400x300, sequence: [wait 100]}]';
    assertEnds(await dryRun({ reference: 'big.png', medium: 'image' }, files), 2, message);
    assertEnds(await dryRun({ reference: 'big.png', medium: 'document' }, files), 2, message);
    assertEnds(await dryRun({ reference: 'big.gif', medium: 'page', shots }, files), 2, message);
  });

  it('a build to be printed says which of its files is past a limit [long]', async () => {
    const files = {
      'ref.png': pngOf(100),
      'a.md': '# Fine',
      'b.md': `${'>'.repeat(20_000)} a`,
      'c.pdf': pdfWith(zlibOf(gigabytes)),
    };
    const printing = (deliverable) =>
      dryRun({ reference: 'ref.png', medium: 'document', deliverable }, files);
    assertEnds(await printing('[a.md, b.md]'), 0, /b.md cannot be read: its lists or quotes are nested/);
    assertEnds(await printing('[c.pdf]'), 0, /c.pdf cannot be read: a part of it unpacks/);
  });

  it('a builder is told of each limit that its files and commands pass, and the run goes on [long]', async () => {
    const read = (path) => call('read', { path });
    const flood = 'head -c 1000000000 /dev/zero | tr "\\0" a';
    const log = '"$TMPDIR/background-1.log"';
    const calls = [
      run(flood),
      call('run', { command: `yes | head -c 300000000; touch "$TMPDIR/done"`, background: true }),
      run(`until [ -e "$TMPDIR/done" ]; do sleep 0.1; done; du -m ${log} | cut -f1; tail -n 1 ${log}`),
      run('yes | head -c 500000000'),
      run('dd of=huge.log bs=1 count=0 seek=3000000000; yes "" | head -c 45000000 > lines.log'),
      read('huge.log'),
      read('lines.log'),
      read('bomb.pdf'),
      call('edit', { path: 'deep.ipynb', old: 'Hello', new: 'Bye' }),
      run('rm huge.log lines.log'),
    ];
    const metadata = `{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
    const work = await project({
      plan: { method: oneAspect },
      files: {
        'bomb.pdf': pdfWith(zlibOf(gigabytes)),
        'deep.ipynb': `{"nbformat":4,"cells":[{"cell_type":"markdown","source":"Hello"}],"metadata":${metadata}}`,
      },
      script: { builder: ({ turn }) => (turn === 0 ? calls : submitBuild()) },
    });
    assertEnds(await capped(work, ['run', 'plan.md', '--commands', 'sandboxed']), 0);
    const told = work.standIn
      .of('guide/1/builder')
      .at(-1)
      .results.map(({ content }) => content);
    assert.match(told[0], /\[999976000 characters are left out here.\]/);
    assert.match(told[2], /^5[01]\n\[The log ends here, at 50 MB.\]/);
    assert.match(told[3], /\[499976000 characters are left out here.\]/);
    assert.match(told[5], /"huge.log" is larger than 50 MB/);
    assert.match(told[6], /The file has 45000000 lines/);
    assert.match(told[7], /a part of it unpacks to more than 100 MB/);
    assert.match(told[8], /nested too deeply/);
  });
});

describe('a document', function () {
  this.timeout(300_000);

  it('is given up when its converter passes the limit on memory [long]', async () => {
    const packedTwice = pdfWith(
      deflateSync(zlibOf(deflatedSpaces(4000))),
      '/Filter[/FlateDecode/FlateDecode]',
    );
    await assert.rejects(readDocument('a.pdf', packedTwice), /more than 1500 MB of memory/);
  });

  it('opens at the deepest nesting that HTML may have', () => {
    for (const tag of ['<div>', '<font>', '<blockquote>'])
      assert.match(htmlToMarkdown(`${tag.repeat(995)}Hello`), /Hello/);
  });
});
