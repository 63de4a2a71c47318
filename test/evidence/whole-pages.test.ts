import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { loopbackServer, oneAspect } from '../support/commands';
import { temporaryFolder, writeFiles } from '../support/folders';
import {
  closeBrowser,
  colorAt,
  filled,
  html,
  install,
  knowingVerdict,
  oneView,
  siteOf,
} from '../support/media';
import { shown } from '../support/preview';
import { project, repositoryRoot } from '../support/project';
import { planText, submitBuild } from '../support/scripts';

const pageKeys = { medium: 'page', deliverable: 'site', reference: 'theirs.html', shots: oneView() };
const against = (theirs, keys = {}, ours = filled('blue')) =>
  shown({ 'site/index.html': html(ours), 'theirs.html': html(theirs) }, { ...pageKeys, ...keys });

async function run(files, keys) {
  const work = await project({
    commands: 'off',
    files: { 'theirs.html': html(filled('red')), ...files },
    plan: { method: oneAspect, keys: { ...pageKeys, ...keys } },
    script: { builder: () => submitBuild(), panelist: (request) => knowingVerdict(work, request) },
  });
  return { ...work, board: await work.run() };
}

describe('a masked word', function () {
  this.timeout(120_000);
  after(closeBrowser);

  const line = (content) => `<div id="line" style="font-kerning: none">${content}</div>`;
  const again = (write) =>
    `<script>const write = () => { ${write}; requestAnimationFrame(write) }; write()</script>`;
  const pages = {
    'that a script writes again on every frame': line('') + again(`line.textContent = 'Meet Zenith'`),
    'that a script writes again on a timer': `${line('')}<script>setInterval(() => (line.innerHTML = '<span>Meet Zenith</span>'), 1)</script>`,
    'that is spread over several elements': line('<span>Meet Zen</span><span>ith</span>'),
    'in a closed shadow tree': `${line('')}<script>line.attachShadow({ mode: 'closed' }).innerHTML = 'Meet Zenith'</script>`,
    'in a style sheet': `${line('')}<style>#line::after { content: 'Meet Zenith' }</style>`,
  };
  for (const [name, page] of Object.entries(pages)) {
    it(`is hidden in the picture, ${name}`, async () => {
      const { pictures, own } = await against(page, { mask: 'Zenith' }, line('Meet [NAME]'));
      assert.ok(pictures[0].base64 === own[0]);
    });
  }

  it('is hidden with its line if the page undoes every change', async () => {
    const stubborn = `<script>const write = () => line.textContent === 'Zenith' || (line.textContent = 'Zenith');
      new MutationObserver(write).observe(line, { subtree: true, childList: true, characterData: true })</script>`;
    const { pictures, own } = await against(line('Zenith') + stubborn, { mask: 'Zenith' }, '');
    assert.ok(pictures[0].base64 === own[0]);
  });

  it('can still be clicked on after a screenshot', async () => {
    const button = `<button onclick="document.body.innerHTML = '${filled('lime').replaceAll('"', '&quot;')}'">Try Zenith</button>`;
    const shots = oneView({ actions: ['screenshot', 'click Try Zenith'] });
    const { pictures } = await against(button, { mask: 'Zenith', shots }, button);
    assert.equal(await colorAt(pictures[1].base64), 'lime');
  });
});

describe('a dev server', function () {
  this.timeout(300_000);
  after(closeBrowser);

  const servers = {
    next: 'node node_modules/next/dist/bin/next dev --port $PORT',
    vite: 'node node_modules/vite/bin/vite.js --port $PORT',
  };
  for (const [name, serve] of Object.entries(servers)) {
    it(`of ${name} gives pictures with no overlay and no masked word [long]`, async () => {
      const folder = temporaryFolder({ '.gitignore': 'node_modules\n.next\n' });
      cpSync(join(repositoryRoot, 'test/fixtures/sites', name), folder, {
        recursive: true,
        verbatimSymlinks: true,
      });
      if (name === 'vite') install(folder, 'vite');
      const plain = html('<div style="font-size: 32px">Welcome to [NAME] today</div>');
      const keys = { ...pageKeys, serve, deliverable: 'package.json', carry: 'node_modules', mask: 'Zenith' };
      const shots = oneView({ viewport: '600x400', actions: ['wait 3000'] });
      writeFiles(folder, { 'theirs.html': plain, 'plan.md': planText({ keys: { ...keys, shots } }) });
      const { pictures, own, sides } = await shown({}, {}, { folder });
      assert.ok(pictures[0].base64 === own[0], sides[0].text);
    });
  }
});

describe('a reference behind a dialog', function () {
  this.timeout(120_000);
  after(closeBrowser);

  const content = ['red', 'lime']
    .map((color) => `<div style="height: 420px; background: ${color}">Text</div>`)
    .join('');
  const close = `onclick="document.body.style.overflow = ''; document.querySelector('.cover').remove()"`;
  const cover = (inner, attributes = '') =>
    `<div class="cover" ${attributes} style="position: fixed; inset: 0; background: #000c; font-size: 12px"><div style="background: white">${inner}</div></div>
    <script>document.body.style.overflow = 'hidden'</script>`;
  const notice = 'We use cookies to improve your experience.';
  const colorsOf = ({ pictures }) => Promise.all(pictures.map(({ base64 }) => colorAt(base64, 0.5, 0.9)));
  const whole = ['red', 'lime', 'lime'];

  const dialogs = {
    "a vendor's": cover(
      `<div id="onetrust-banner-sdk">Hallo <button id="onetrust-reject-all-handler" ${close}>Nein</button></div>`,
      'id="onetrust-consent-sdk"',
    ),
    "the site's own": cover(
      `${notice} <button ${close}>Accept all</button> <button ${close}>Reject all</button>`,
    ),
    'one that comes when the visitor scrolls': `<template>${cover(`${notice} <button ${close}>Accept</button>`)}</template>
      <script>addEventListener('scroll', () => document.body.append(document.querySelector('template').content), { once: true })</script>`,
  };
  for (const [name, dialog] of Object.entries(dialogs)) {
    it(`is whole and without ${name}`, async () => {
      const seen = await against(content + dialog);
      assert.deepEqual([await colorsOf(seen), seen.warnings], [whole, []]);
    });
  }

  const odd = content + cover(`${notice} <button ${close}>Into the jar</button>`);

  it('stops the run before any request if no rule closes it, and says what to write', async () => {
    const work = await project({
      files: { 'site/index.html': html(''), 'theirs.html': html(odd) },
      plan: { keys: pageKeys },
    });
    const { code, stderr } = await work.cli('run', 'plan.md', '--commands', 'off');
    assert.deepEqual([code, work.standIn.requests.length], [2, 0]);
    assert.match(stderr, /A consent dialog covers it, and no rule could close it.*reference_actions/);
  });

  it('is whole once `reference_actions` have closed it, whether or not a rule could [long]', async () => {
    const closing = (text) => ({ shots: oneView({ reference_actions: [`click ${text}`] }) });
    assert.deepEqual(await colorsOf(await against(odd, closing('Into the jar'))), whole);
    assert.deepEqual(
      await colorsOf(await against(content + dialogs["the site's own"], closing('Accept all'))),
      whole,
    );
  });

  it('is waited for where a screen loads only once it is in view', async () => {
    const lazy = `<script>addEventListener('scroll', () => fetch('/slow').then(() => (document.body.children[1].style.background = 'blue')), { once: true })</script>`;
    const site = await loopbackServer({
      respond: ({ url }, response) =>
        setTimeout(
          () => response.writeHead(200, { 'content-type': 'text/html' }).end(html(content + lazy)),
          url === '/slow' ? 2000 : 0,
        ),
    });
    assert.deepEqual(await colorsOf(await against('', { reference: site.url })), ['red', 'blue', 'blue']);
  });

  it('is read without it as prose', async () => {
    const site = await siteOf({ '/': html(`<h1>Title</h1>${dialogs["the site's own"]}`) });
    assert.equal((await shown({}, { reference: site.url })).text, '# Title\n');
  });

  const oddities = {
    'is covered by a dialog.\nThe reference is 3 screens high but cannot be scrolled, so judges see only the first.':
      content + cover('Join our newsletter'),
    'looks like a login page, and not like the page behind it.':
      '<input type="email"><input type="password">',
    'is blank.': '<div id="root"></div>',
  };
  for (const [warning, page] of Object.entries(oddities)) {
    it(`gets a warning if it ${warning.replace(/[.,][^]*/, '')}`, async () => {
      assert.equal((await against(page)).warnings.join('\n'), `The reference ${warning}`);
    });
  }

  it('gets none for a fixed menu, or an application that fills the window', async () => {
    const menu = '<nav style="position: fixed; top: 0"><a href="/c">Cookies</a> <button>Order</button></nav>';
    const application =
      '<div style="position: fixed; inset: 0; overflow: auto"><p style="height: 800px">Mail</p></div>';
    const { warnings, pictures } = await against(application, {}, menu + content);
    assert.deepEqual([warnings, pictures.length], [[], 3]);
  });
});

describe('what a run says of its pictures', function () {
  this.timeout(120_000);
  after(closeBrowser);

  it('names the side that was refused a font, in Playback and with the win', async () => {
    const fonts = await loopbackServer({
      respond: (_, response) => response.writeHead(200, { 'access-control-allow-origin': '*' }).end(),
    });
    const page = (text) =>
      `<style>@font-face { font-family: F; src: url(${fonts.url}/f.woff2) }</style><p style="font-family: F">${text}`;
    const refusal = `The build was refused a font from ${fonts.host}, which is not among the plan's \`hosts\`.`;
    assert.deepEqual((await against(page('Theirs'), {}, page('Ours'))).warnings, [refusal]);
    assert.deepEqual(
      (await against(page('Theirs'), { hosts: `["${fonts.host}"]` }, page('Ours'))).warnings,
      [],
    );

    const { board } = await run(
      { 'site/index.html': html(page('Ours')), 'theirs.html': html(page('Theirs')) },
      {},
    );
    assert.deepEqual([board.ending, board.warnings], ['WON', [refusal]]);
  });

  it("tells every role the plan's own shots, and no judge a route or one side's actions", async () => {
    const shots = oneView({
      route: '/prices.html',
      actions: ['click Yearly'],
      reference_actions: ['wait 10'],
    });
    const { standIn } = await run(
      { 'site/index.html': '', 'site/prices.html': html('<button>Yearly</button>') },
      { shots },
    );
    const told = (step) => standIn.of(step)[0].text;
    for (const step of ['guide/1/builder', 'guide/1/critic']) {
      assert.match(
        told(step),
        /shot1: \/prices\.html, at 400×300, in light: only the screen after these actions: "click Yearly"/,
      );
      assert.doesNotMatch(told(step), /1440|wait 10/);
    }
    assert.match(told('panel-1/1/panelist'), /shot1: at 400×300, in light: the screens after some actions/);
    assert.doesNotMatch(told('panel-1/1/panelist'), /prices|Yearly/);
  });
});
