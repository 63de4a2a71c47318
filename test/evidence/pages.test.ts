import assert from 'node:assert/strict';
import { readExhibit } from '../../src/evidence/exhibit';
import { descendantsOf, loopbackServer, noneAlive, oneAspect } from '../support/commands';
import {
  closeBrowser,
  colorAt,
  filled,
  html,
  knowingVerdict,
  oneView,
  render,
  siteOf,
} from '../support/media';
import { itemStates, never, project, until } from '../support/project';
import { call, defect, submitBuild, submitCritique, verdict, write } from '../support/scripts';
import { sizeOfJpeg } from '../support/stand-in/images';

const look = (route, actions = [], rest = {}) =>
  call('look', { route, actions, viewport: '400x300', ...rest });
const textOf = ({ content }) => (typeof content === 'string' ? content : content[0].text);
const lastPicture = ({ content }) => content.at(-1).source.data;

async function pageProject({ keys, files, script, commands = 'off' } = {}) {
  const work = await project({
    commands,
    plan: {
      method: oneAspect,
      keys: { medium: 'page', deliverable: 'site', reference: 'theirs.html', shots: oneView(), ...keys },
    },
    files: { 'site/index.html': html(filled('blue')), 'theirs.html': html(filled('red')), ...files },
    script: { builder: () => submitBuild(), panelist: (request) => knowingVerdict(work, request), ...script },
  });
  return work;
}

/** What a builder is told of these calls. */
async function resultsOf(calls, options) {
  const work = await pageProject({
    ...options,
    script: { builder: ({ turn }) => (turn === 0 ? calls : submitBuild()) },
  });
  await work.run();
  return work.standIn.of('guide/1/builder')[1].results;
}

const frozen = (work) => readExhibit(work.paths().reference.shown).pictures;

describe('a page', function () {
  this.timeout(120_000);
  after(closeBrowser);

  it('is captured wide and narrow, light and dark, on a fresh page each time [long]', async () => {
    const style =
      '<style>div { height: 100vh; background: blue } @media (prefers-color-scheme: dark) { div { background: lime } }</style>';
    const remembers =
      '<script>if (localStorage.seen) document.body.innerHTML = ""; localStorage.seen = 1</script>';
    const work = await pageProject({
      keys: { shots: undefined },
      files: { 'site/index.html': html(`<div></div>${remembers}`, style) },
    });
    const { code } = await work.cli('run', 'plan.md', '--commands', 'off');
    const { pictures } = work.standIn.of('guide/1/critic')[0];
    const seen = await Promise.all(
      Object.values(pictures).map(
        async (data) => `${Object.values(sizeOfJpeg(data)).join(' ')} ${await colorAt(data)}`,
      ),
    );
    assert.deepEqual([code, seen], [0, ['900 1440 lime', '900 1440 blue', '844 390 lime', '844 390 blue']]);
    assert.equal(Object.keys(work.standIn.of('panel-1/1/panelist')[0].pictures).length, 8);
  });

  it('that is 12,000 px tall is tiled by the same rule as a tall screenshot, in pictures of one size [long]', async () => {
    const tall = (end) =>
      `<div style="height: 11100px; background: linear-gradient(white, black)"></div><div style="height: 900px; background: ${end}"></div>`;
    const screenshot = await render(tall('red'), (page) => page.screenshot({ fullPage: true }), {
      width: 1440,
      height: 900,
    });
    const work = await pageProject({
      keys: { reference: 'tall.png', shots: undefined },
      files: { 'site/index.html': html(tall('blue')), 'tall.png': screenshot },
    });
    const { ending, pauseReason, decisions } = await work.run();
    assert.deepEqual([ending, pauseReason, decisions], ['WON', null, []]);
    const { pictures } = work.standIn.of('panel-1/1/panelist')[0];
    const names = (side) =>
      Object.keys(pictures)
        .filter((path) => path.startsWith(side))
        .map((path) => path.slice(2));
    assert.deepEqual([names('A').length, names('A')], [15, names('B')]);
    assert.deepEqual(
      [...new Set(Object.values(pictures).map((data) => JSON.stringify(sizeOfJpeg(data))))],
      ['{"height":900,"width":1440}'],
    );
    assert.deepEqual(
      (
        await Promise.all(['A', 'B'].map((side) => colorAt(pictures[`${side}/${names(side).at(-1)}`])))
      ).sort(),
      ['blue', 'red'],
    );
  });

  it('can be used through `look`, with clicks, typing, held keys and the mouse, and reports its errors [long]', async () => {
    const form = `<h1>Save</h1><input placeholder="Your name"><button onclick="console.error('saved ' + document.querySelector('input').value)">Save</button>`;
    const game = `<script>
      let [down, moves] = [0, 0];
      onkeydown = () => (down ||= Date.now());
      onkeyup = ({ key }) => console.error(key + (Date.now() - down >= 250 ? ' held' : ' tapped'));
      onmousemove = () => ++moves === 8 && (document.body.innerHTML = '${filled('lime')}');
    </script>`;
    const results = await resultsOf(
      [
        look('/form', [
          'click Your name',
          'type Ada',
          'click Save',
          'click Your name',
          'type m',
          'click body button',
          'click Missing',
        ]),
        look('/game.html', ['hold ArrowUp 300', 'screenshot', 'move 200,200']),
        look('/broken.html'),
        look('/absent'),
        look('/', ['dance']),
        look('file:///etc/passwd'),
      ],
      {
        files: {
          'site/form.html': html(form),
          'site/game.html': html(game),
          'site/broken.html': html('<script>nothing()</script>'),
        },
      },
    );
    const told = [
      /"click Missing" failed: there is no such thing[^]*saved Ada\b[^]*saved Adam/,
      /ArrowUp held/,
      /nothing is not defined/,
      /status 404/,
      /"dance" is not an action/,
      /not an address/,
    ];
    told.forEach((pattern, index) => assert.match(textOf(results[index]), pattern));
    const frames = results[1].content.filter(({ type }) => type === 'image');
    assert.deepEqual(await Promise.all(frames.map(({ source }) => colorAt(source.data))), ['white', 'lime']);
  });

  it('that never settles is still captured, without its development overlay [long]', async () => {
    const restless = `${filled('blue')}<p id="clock" style="position: fixed; top: 0"></p><vite-error-overlay style="position: fixed; inset: 0; background: red"></vite-error-overlay>
      <script>setInterval(() => { clock.textContent = Math.random(); fetch('/') }, 10)</script>`;
    const [result] = await resultsOf([look('/restless')], {
      files: { 'site/restless.html': html(restless) },
    });
    assert.equal(await colorAt(lastPicture(result)), 'blue');
  });

  it('reaches its own server and the listed hosts, read-only, and nothing else', async () => {
    const other = await loopbackServer();
    const listed = await loopbackServer({
      respond: ({ url }, response) =>
        response
          .writeHead(url === '/away' ? 302 : 200, {
            location: `${other.url}/redirected`,
            'content-type': 'text/css',
          })
          .end('body { background: lime }'),
    });
    const attempts = `<link rel="stylesheet" href="${listed.url}/style.css"><link rel="preconnect" href="${other.url}"><link rel="prefetch" href="${other.url}/prefetch">
      <img src="${other.url}/image"><img src="${listed.url}/away"><script>
      fetch('${other.url}/fetch'); fetch('${listed.url}/post', { method: 'POST', body: 'x' }); navigator.sendBeacon('${other.url}/beacon');
      new WebSocket('ws://${other.host}/socket'); new Worker(URL.createObjectURL(new Blob(["fetch('${other.url}/worker')"])));
      fetch('/linked.html').then(({ status }) => console.warn(status));
      </script>`;
    const files = { 'site/attempts.html': html(attempts), 'site/linked.html': { link: '/etc/passwd' } };
    const [result, linked] = await resultsOf([look('/attempts'), look('/linked.html')], {
      files,
      keys: { hosts: `["${listed.host}"]` },
    });
    assert.deepEqual(
      [other.requests, listed.requests.sort(), await colorAt(lastPicture(result))],
      [[], ['GET /away', 'GET /style.css'], 'lime'],
    );
    assert.match(textOf(result), /Blocked:[^]*is not among the hosts/);
    assert.match(textOf(linked), /status 404/);
  });

  it('loses the masked words on both sides before it is captured', async () => {
    const named = (name) =>
      html(
        `<h1>Try ${name}</h1><input placeholder="Ask ${name}"><canvas></canvas><script>document.querySelector('canvas').getContext('2d').fillText('${name}', 20, 20)</script>`,
      );
    const work = await pageProject({
      keys: { mask: '[Acme, Zenith]' },
      files: { 'site/index.html': named('Acme'), 'theirs.html': named('Zenith') },
      script: { panelist: (request) => verdict(request, () => 'toss_up') },
    });
    await work.run();
    const [a, b] = Object.values(work.standIn.of('panel-1/1/panelist')[0].pictures);
    assert.ok(a === b, 'The sides differ.');
  });

  it("shows a builder the screenshot that a critic or a panelist names, and never the reference's [long]", async () => {
    const script = {
      critic: ({ round, pictures }) =>
        round === 1 && submitCritique(defect('R1', Object.keys(pictures)[0], 'Too blue.', null)),
      builder: ({ round, turn, latest }) =>
        round === 2 && turn === 0
          ? [
              call('read', { path: /@run\S+jpg/.exec(latest)[0] }),
              call('read', { path: `@run/reference/shown/${frozen(work)[0].path}` }),
              call('read', { path: '@run/journal.jsonl' }),
              write('site/index.html', html(filled('lime'))),
            ]
          : submitBuild([{ item: 'R1', path: 'site/index.html', line: 1 }]),
    };
    const work = await pageProject({ script });
    const board = await work.run();
    const [shot, ...refused] = work.standIn.of('guide/2/builder')[1].results;
    assert.deepEqual(
      [await colorAt(lastPicture(shot)), refused.map(({ is_error }) => is_error)],
      ['blue', [true, true, false]],
    );
    assert.equal(board.lanes[0].history[0].defects[0].commit, null);
    assert.match(
      board.lanes.at(-1).history[0].defects[0].path,
      /^@run\/shots\/\w+\/shot1-400x300-light-part01\.jpg$/,
    );
  });

  it('is not judged while a shot of it fails [long]', async () => {
    const builder = ({ lane, round, turn }) =>
      lane === 'cross-cutting' && round === 2 && turn === 0
        ? write('site/pricing.html', html(filled('blue')))
        : submitBuild();
    const work = await pageProject({ keys: { shots: oneView({ route: '/pricing' }) }, script: { builder } });
    const board = await work.run();
    assert.match(
      work.standIn.of('guide/1/critic')[0].latest,
      /Not all of the work could be captured[^]*\/pricing: It answered with status 404/,
    );
    assert.deepEqual(work.standIn.steps().slice(2, 5), [
      'cross-cutting/1/builder',
      'cross-cutting/2/builder',
      'cross-cutting/2/critic',
    ]);
    assert.deepEqual([board.ending, itemStates(board)['check:capture']], ['WON', 'closed']);
  });

  describe('as a reference', () => {
    for (const [live, color] of [
      [false, 'red'],
      [true, 'yellow'],
    ]) {
      it(`is ${live ? 'captured anew for a panel if it is live' : 'frozen at launch'} [long]`, async () => {
        const pages = { '/plans': html(filled('red')) };
        const site = await siteOf(pages);
        const work = await pageProject({
          keys: { reference: `${site.url}/plans`, live_reference: live },
          script: { panelist: (request) => verdict(request, () => 'toss_up') },
        });
        await work.create();
        pages['/plans'] = html(filled('yellow'));
        await work.resume();
        const colors = await Promise.all(
          Object.values(work.standIn.of('panel-1/1/panelist')[0].pictures).map((data) => colorAt(data)),
        );
        assert.deepEqual(colors.sort(), ['blue', color]);
      });
    }

    it("can be a route of the user's own site, and each shot has its own route there [long]", async () => {
      const shots = JSON.stringify([
        { viewport: '400x300', scheme: 'light' },
        { route: '/b', reference: '/other', viewport: '400x300', scheme: 'light' },
      ]);
      const files = {
        'site/best.html': html(filled('lime')),
        'site/other.html': html(filled('yellow')),
        'site/b.html': html(''),
      };
      const work = await pageProject({ keys: { reference: 'route:/best', shots }, files });
      await work.create();
      assert.deepEqual(await Promise.all(frozen(work).map(({ base64 }) => colorAt(base64))), [
        'lime',
        'yellow',
      ]);
    });
  });

  it('costs nothing if it cannot be run, and says why [long]', async () => {
    const site = await siteOf({ '/': html('Here') });
    const closed = await loopbackServer({ respond: (request) => request.socket.destroy() });
    const mistakes = [
      [{ reference: `${site.url}/gone` }, /cannot be read: it answered with status 404/],
      [{ reference: closed.url }, /cannot be read: other side closed/],
      [
        { reference: site.url, shots: oneView({ reference: '/gone' }) },
        /\/gone: It answered with status 404/,
      ],
      [
        { reference: 'refs/model-guide.md' },
        /The deliverable is a page, and the reference is prose.*panel: rubric/,
      ],
      [{ serve: 'echo Cannot find module; false' }, /The page does not start[^]*Cannot find module/],
      [{ shots: '[{viewport: 5000x300}]' }, /line \d+: `shots` cannot be/],
      [{}, /The browser "\/no\/browser" was not found/, { GAUNTLET_BROWSER: '/no/browser' }],
    ];
    for (const [keys, cause, env] of mistakes) {
      const work = await pageProject({ keys });
      const { code, stderr } = await work.spawn(['run', 'plan.md'], env).finished;
      assert.match(stderr, cause);
      assert.deepEqual([code, work.standIn.requests, work.store.list(work.folder)], [2, [], []]);
    }
  });

  for (const mode of ['sandboxed', 'unconfined']) {
    it(`is served by its own command, ${mode}, and leaves no server or browser when the host is killed${mode === 'sandboxed' ? '' : ' [long]'}`, async () => {
      const server = `require('http').createServer((_, out) => out.end('${html(filled('lime'))}')).listen(process.env.PORT)`;
      const builder = ({ turn }) =>
        turn === 0 ? look('/') : turn === 1 ? look('/', ['wait 30000']) : never();
      const work = await pageProject({
        keys: { serve: 'node served-by-test.js' },
        files: { 'served-by-test.js': server },
        script: { builder },
      });
      const { child } = work.spawn(['run', 'plan.md', '--commands', mode]);
      const [result] = await until(() => work.standIn.requests[1]?.results, 'a look', 60_000);
      assert.equal(await colorAt(lastPicture(result)), 'lime');
      await until(() => descendantsOf(child.pid).some(({ command }) => command === 'node served-by-test.js'));
      const started = descendantsOf(child.pid);
      child.kill('SIGKILL');
      await until(() => noneAlive(started));
    });
  }
});
