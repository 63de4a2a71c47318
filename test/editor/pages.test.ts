import assert from 'node:assert/strict';
import { readExhibit } from '../../src/evidence/exhibit';
import { oneAspect } from '../support/commands';
import { onStep, openEditor, press, seriousFaults } from '../support/editor';
import {
  closeBrowser,
  colorAt,
  drawing,
  html,
  install,
  keepPictures,
  knowingVerdict,
  render,
  siteOf,
} from '../support/media';
import { project, until } from '../support/project';
import { call, defect, planner, submitBuild, submitCritique, write } from '../support/scripts';

const vite = 'node node_modules/vite/bin/vite.js --port $PORT';
const manifest = { 'package.json': '{ "type": "module" }', '.gitignore': 'node_modules' };

const pricing = (name, accent) => `
  <style>
    :root { color-scheme: light dark } main { max-width: 900px; margin: 60px auto; padding: 16px }
    section { display: flex; flex-wrap: wrap; gap: 24px } div { flex: 1 1 200px; padding: 24px; border: 3px solid ${accent}; border-radius: 12px }
  </style>
  <main><h1>${name} pricing</h1><section><div><h2>Free</h2>For one</div><div><h2>Team</h2>All of ${name}</div></section></main>`;

const scene = (color) => `
  import * as THREE from 'three';
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setSize(innerWidth, innerHeight);
  document.body.append(renderer.domElement);
  const camera = new THREE.PerspectiveCamera(50, innerWidth / innerHeight);
  camera.position.z = 4;
  const cube = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshLambertMaterial({ color: '${color}' }));
  cube.rotation.set(0.4, 0.6, 0);
  const light = new THREE.DirectionalLight('white', 2);
  light.position.set(1, 2, 3);
  const world = new THREE.Scene().add(cube, light, new THREE.AmbientLight('white', 2));
  const draw = () => renderer.render(world, camera);
  let since;
  onkeydown = () => (since = Date.now());
  onkeyup = () => draw((cube.position.x = Date.now() - since > 200 ? 1.5 : 0));
  draw();`;

describe('a page, in the real editor', function () {
  this.timeout(400_000);
  after(closeBrowser);

  it('goes, in the installed package, from the wizard through a whole run on a Vite dev server, against a site on loopback [long]', async () => {
    const pages = { '/pricing': html(pricing('Zenith', 'crimson')) };
    const site = await siteOf(pages);
    const app = (accent) => `document.body.innerHTML = ${JSON.stringify(pricing('Acme', accent))};`;
    const proposals = {
      submit_rubric: { deliverable: ['index.html', 'main.js'], medium: 'page', mask: ['Acme', 'Zenith'] },
      submit_aspects: {
        aspects: [{ id: 'guide', brief: 'The page.', items: ['R1', 'R2', 'R3'], after: [] }],
      },
      submit_commands: { serve: vite },
    };
    const defectSeen = {};
    const held = new Promise((resolve) => (defectSeen.open = resolve));
    const script = {
      planner(request) {
        const { name, input } = planner(request);
        return call(name, { ...input, ...proposals[name] });
      },
      builder: ({ round, turn }) =>
        turn === 0
          ? [write('main.js', app(round === 1 ? 'silver' : 'royalblue')), call('look', { route: '/' })]
          : submitBuild([{ item: 'R1', path: 'main.js', line: 1 }]),
      critic: ({ round, pictures }) =>
        round === 1
          ? submitCritique(defect('R1', Object.keys(pictures)[1], 'The cards are too pale.', null))
          : held,
      panelist: (request) => knowingVerdict(work, request),
    };
    const files = {
      ...manifest,
      'index.html': html('<script type="module" src="/main.js"></script>'),
      'main.js': 'document.body.append("Prices soon");',
    };
    const work = await project({ files, script });
    install(work.folder, 'vite');
    const editor = await openEditor(work, { installed: true });
    editor.page.setDefaultTimeout(120_000);
    await editor.command('Gauntlet: Start from One Line');
    await editor.input('X as good as Y', `Our pricing page, as good as ${site.url}/pricing`);
    await editor.enterKey();
    const wizard = await editor.webview('wizard');
    await onStep(wizard, 'cap');
    for (const step of ['launch', 'rubric', 'aspects', 'strategy', 'commands']) {
      await press(wizard, 'Next');
      await onStep(wizard, step);
    }
    await editor.screenshot('page-commands');
    await press(wizard, 'Next');
    await wizard
      .getByRole('group', { name: 'The reference (4 screens): pictures' })
      .getByRole('img')
      .first()
      .scrollIntoViewIfNeeded();
    assert.equal(await wizard.getByRole('img').count(), 8);
    assert.deepEqual(await seriousFaults(wizard), []);
    await editor.screenshot('page-playback');

    pages['/pricing'] = html('Accept our cookies');
    await press(wizard, 'Save and Run');
    await editor.row('R1 open').locator('.monaco-tl-twistie').click();
    await editor.row('The cards are too pale').click();
    await editor.tab('shot1-1440x900-light-part01.jpg').waitFor();
    defectSeen.open();
    await editor.toast('WON').waitFor();
    assert.match(readExhibit(work.paths().reference.texts).texts[0].text, /^Zenith pricing/);
    assert.match(
      work.standIn.of('guide/1/builder')[1].results[1].content[0].text,
      /The console has no errors/,
    );
    keepPictures('panel-vite', work.standIn.of('panel-1/1/panelist')[0]);

    await editor.toast('WON').getByRole('button', { name: 'Report' }).click();
    const report = await editor.webview('report');
    const blind = report.getByRole('group', { name: 'A: pictures' }).getByRole('img').first();
    await blind.scrollIntoViewIfNeeded();
    await until(() => blind.evaluate((image) => image.naturalWidth === 1440));
    await press(report, 'Just Show Me');
    const last = report.getByRole('group', { name: 'The reference: pictures' }).getByRole('img').first();
    for (const [name, picture] of Object.entries({
      rounds: report.getByRole('button', { name: 'guide 2: 0 defects' }).locator('img'),
      sides: last,
    })) {
      await picture.scrollIntoViewIfNeeded();
      await until(() => picture.evaluate((image) => image.naturalWidth === 1440));
      await editor.screenshot(`page-report-${name}`);
    }
    assert.deepEqual(await seriousFaults(report), []);

    const opening = editor.nextWindow();
    await editor.inline('guide', 'Open Build');
    // code-server puts the page under a path of its own, where Vite's absolute addresses lead nowhere.
    const opened = await opening;
    const port = await until(() => /(?:proxy\/|localhost:)(\d+)/.exec(opened.url())?.[1]);
    await opened.goto(`http://127.0.0.1:${port}`);
    await opened.getByText('Acme pricing').waitFor();
  });

  it('goes through a whole run as a three.js scene, played with a held key, against still images [long]', async () => {
    const still = (x) =>
      render(
        drawing('black', `<circle cx="${x}" cy="3" r="1" fill="orange"/>`),
        (page) => page.screenshot(),
        { width: 800, height: 500 },
      );
    const shots = JSON.stringify([
      { reference: 'start.png' },
      { sequence: ['screenshot', 'hold ArrowRight 300', 'screenshot'], reference: 'moved.png' },
    ]);
    const work = await project({
      files: {
        ...manifest,
        'index.html': html(
          '<style>canvas { display: block }</style><script type="module" src="/scene.js"></script>',
        ),
        'scene.js': '',
        'stills/start.png': await still(5),
        'stills/moved.png': await still(8),
      },
      plan: {
        method: oneAspect,
        keys: {
          medium: 'page',
          deliverable: 'scene.js',
          reference: 'stills',
          serve: vite,
          carry: 'node_modules',
          shots,
        },
      },
      script: {
        builder: ({ turn }) => (turn === 0 ? write('scene.js', scene('lime')) : submitBuild()),
        panelist: (request) =>
          request.text.includes('The whole')
            ? knowingVerdict(work, request, () => 'toss_up')
            : knowingVerdict(work, request),
      },
    });
    for (const name of ['vite', 'three']) install(work.folder, name);
    const editor = await openEditor(work);
    editor.page.setDefaultTimeout(120_000);
    await editor.openFile('plan.md:1');
    await editor.command('Gauntlet: Run a Saved Plan');
    await editor.enterKey();
    await press(await editor.webview('wizard'), 'Run');
    await editor.toast('WON').waitFor();

    const [, start, moved] = Object.values(work.standIn.of('guide/1/critic')[0].pictures);
    assert.deepEqual(await Promise.all([colorAt(start), colorAt(moved), colorAt(moved, 0.75)]), [
      'lime',
      'black',
      'lime',
    ]);
    keepPictures('panel-three', work.standIn.of('panel-1/1/panelist')[0]);

    await editor.toast('WON').getByRole('button', { name: 'Report' }).click();
    const report = await editor.webview('report');
    await press(report, 'Play the Frames');
    const playing = () =>
      report.locator('.pictures img').evaluateAll((images) => images.map(({ alt }) => alt.slice(-10)).join());
    for (const frame of ['part01.jpg', 'part02.jpg'])
      await until(async () => (await playing()) === `${frame},${frame}`);
    await editor.screenshot('report-playing');

    await editor.openFile('plan.md:1');
    await editor.command('Gauntlet: Test the Judges');
    await editor.answerDialog('6 agent calls', 'Test');
    await until(
      async () =>
        /The judges did not pass[^]*itself.*right[^]*damaged copy.*wrong/.test(await editor.shownText()),
      'the result',
      120_000,
    );
  });
});
