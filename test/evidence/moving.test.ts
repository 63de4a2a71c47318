import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loopbackServer, oneAspect } from '../support/commands';
import { closeBrowser, colorAt, html, knowingVerdict, siteOf } from '../support/media';
import { shown } from '../support/preview';
import { project } from '../support/project';
import { call, submitBuild, write } from '../support/scripts';

/** A dot that the right arrow moves by 200 px a second, over stars that are placed by chance. `slowMs` is spent on each frame. */
const game = (color, { slowMs = 0, more = '' } = {}) => `
  const context = document.querySelector('canvas').getContext('2d');
  const stars = Array.from({ length: 9 }, () => 400 * Math.random());
  let [x, isDown, last] = [0, false];
  onkeydown = onkeyup = ({ type }) => (isDown = type === 'keydown');
  requestAnimationFrame(function frame(time) {
    x += isDown ? (time - last) / 5 : 0;
    last = time;
    for (let turns = 0; turns < ${slowMs} * 1e6; turns++);
    context.clearRect(0, 0, 400, 300);
    context.fillStyle = '${color}';
    for (const star of stars) context.fillRect(star, 20, 9, 9);
    context.fillRect(x - 20, 130, 40, 40);
    requestAnimationFrame(frame);
  });
  ${more}`;
const page = (script) =>
  html(
    `<a href="/about" style="position: fixed; bottom: 0">About Zenith</a><canvas width="400" height="300" style="display: block"></canvas>${script}`,
  );
const inline = (...given) => page(`<script>${game(...given)}</script>`);
const shots = (sequence) => JSON.stringify([{ viewport: '400x300', sequence }]);
const keys = {
  medium: 'page',
  deliverable: 'index.html',
  mask: '[Zenith]',
  shots: shots(['hold ArrowRight 1000', 'wait 200']),
};

describe('A sequence', function () {
  this.timeout(180_000);
  after(closeBrowser);

  it('gives a slow page the very frames of a fast one, with errors and frame time that do not tell whose they are', async () => {
    const more =
      "setTimeout(() => { throw new Error('Zenith lost https://zenith.example/level.json'); }, 1500)";
    const files = { 'index.html': inline('blue'), 'rival.html': inline('blue', { slowMs: 15, more }) };
    const { pictures, own, text, sides } = await shown(files, { ...keys, reference: 'rival.html' });
    assert.equal(pictures.length, 8);
    assert.deepEqual(
      pictures.map(({ base64 }) => base64),
      own,
    );
    assert.deepEqual([await colorAt(own[0]), await colorAt(own[7])], ['white', 'blue']);
    assert.match(sides[0].text, /^The frames are from 0.15, .* 1.2 s[^]*It took .* ms[^]*no errors/);
    assert.match(text, /Console errors:\n- .*\[NAME\] lost \[file\]/);
  });

  it('shows what a click, a key press or the end of a hold has done, in the frame right after it', async () => {
    const paints = page(`<script>
      const colors = ['red', 'blue', 'lime'];
      const paint = () => (document.documentElement.style.background = colors.shift());
      onclick = () => requestAnimationFrame(paint);
      onkeyup = ({ key }) => (key === 'a' ? requestAnimationFrame(paint) : paint());
    </script>`);
    const sequence = ['click 9,9', 'press a', 'hold b 100'].flatMap((action) => [action, 'screenshot']);
    const files = { 'index.html': paints, 'rival.html': inline('blue') };
    const { own } = await shown(files, { ...keys, reference: 'rival.html', shots: shots(sequence) });
    assert.deepEqual(await Promise.all(own.map((frame) => colorAt(frame))), ['red', 'blue', 'lime']);
  });

  for (const name of ['colors.gif', 'colors.webm'])
    it(`stands against ${name} at the same moments, with no notes on either side [long]`, async () => {
      const files = {
        'index.html': inline('blue'),
        [name]: readFileSync(join(__dirname, '../fixtures', name)),
      };
      const sequence = ['wait 200', 'screenshot', 'wait 1000', 'screenshot', 'wait 1000', 'screenshot'];
      const { pictures, sides } = await shown(files, { ...keys, reference: name, shots: shots(sequence) });
      assert.deepEqual(await Promise.all(pictures.map(({ base64 }) => colorAt(base64))), [
        'red',
        'blue',
        'red',
      ]);
      assert.deepEqual(
        sides.map(({ text }) => text),
        ['', ''],
      );
    });

  it('is warned of if the reference does not replay as it was [long]', async () => {
    const clock =
      "fetch('/color', { method: 'POST' }).then((answer) => answer.text()).then((color) => (document.body.style.background = color))";
    const site = await loopbackServer({
      respond({ url }, response) {
        if (url === '/color') return response.writeHead(500).end('red');
        response.writeHead(200, { 'content-type': 'text/html' }).end(inline('blue', { more: clock }));
      },
    });
    const { warnings } = await shown(
      { 'index.html': inline('blue') },
      { ...keys, reference: `${site.url}/` },
    );
    assert.match(warnings.join(), /Judges cannot try the two sides.*replayed with no network/);
  });
});

describe('A panelist', function () {
  this.timeout(240_000);
  after(closeBrowser);

  const builds =
    (path, content) =>
    ({ turn }) =>
      turn === 0 ? write(path, content) : submitBuild();
  const firstPanelist = ({ lane, round, turn }) => lane === 'panel-1' && round === 1 && turn === 0;
  const resultsOf = (work) => work.standIn.of('panel-1/1/panelist')[1].results;
  const told = (result) => result.content[0]?.text ?? result.content;

  it('plays both sides of a game, the reference with its site gone, and learns nothing of where they are from [long]', async () => {
    const pages = {
      '/': page('<script src="/zenith.js?v=1"></script>'),
      '/zenith.js?v=1': {
        type: 'text/javascript',
        body: game('red', { more: "console.error('zenith.js')" }),
      },
    };
    const site = await siteOf(pages);
    const tries = ['A', 'B'].flatMap((side) => [
      call('look', { side, actions: ['click About', 'hold ArrowRight 500', 'screenshot'] }),
      call('look', { side, actions: ['click canvas'] }),
    ]);
    const work = await project({
      plan: { keys: { ...keys, reference: `${site.url}/` }, method: oneAspect },
      script: {
        builder: builds('index.html', inline('blue')),
        panelist: (request) => (firstPanelist(request) ? tries : knowingVerdict(work, request)),
      },
    });
    await work.create();
    const asked = site.requests.length;
    const board = await work.resume();
    assert.deepEqual([board.ending, board.warnings, site.requests.length], ['WON', [], asked]);

    const [a, aSelector, b, bSelector] = resultsOf(work);
    const colors = await Promise.all([a, b].map(({ content }) => colorAt(content.at(-1).source.data, 0.25)));
    assert.deepEqual(colors.sort(), ['blue', 'red']);
    assert.deepEqual([a, b].map(told), ['Side A, at 0.55 s.', 'Side B, at 0.55 s.']);
    assert.equal(told(aSelector).replace('Side A', 'Side B'), told(bSelector));
    assert.match(told(aSelector), /could not be done/);
  });

  it('runs both programs on input of its own, in the sandbox, and cannot have one print its source [long]', async () => {
    const source = (word) =>
      `# The secret source.\nif [ -f "$1" ]; then cat "$1"; else echo "$0: ${word} $* $(cat)"; fi\n`;
    const tries = ['A', 'B'].flatMap((side) =>
      [['$(whoami)', 'é'], ['rival.sh'], ['--file=./own.sh'], ['/proc/self/cmdline']].map((args) =>
        call('look', { side, args, stdin: 'typed' }),
      ),
    );
    const work = await project({
      commands: 'sandboxed',
      files: { 'rival/rival.sh': source('quokka') },
      plan: {
        keys: {
          medium: 'program',
          deliverable: 'own.sh',
          reference: 'rival',
          start: '{build: sh own.sh, reference: sh rival.sh}',
          probes: '[x]',
        },
        method: oneAspect,
      },
      script: {
        builder: builds('own.sh', source('wombat')),
        panelist: (request) => firstPanelist(request) && tries,
      },
    });
    assert.equal((await work.run()).ending, 'WON');
    const results = resultsOf(work).map(told);
    assert.deepEqual([results[0], results[4]].map((text) => /^program: .*/m.exec(text)[0]).sort(), [
      'program: quokka $(whoami) é typed',
      'program: wombat $(whoami) é typed',
    ]);
    assert.deepEqual(
      [...new Set([...results.slice(1, 4), ...results.slice(5)])],
      ['An argument may name a file, so it was not run. Pass data on standard input.'],
    );
  });
});
