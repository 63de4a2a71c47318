import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { maskWords } from '../../src/core/text/mask';
import { readExhibit } from '../../src/evidence/exhibit';
import { oneAspect } from '../support/commands';
import { drawing, html, oneView } from '../support/media';
import { project } from '../support/project';
import { call, prefersReference, sidesOf, submitBuild, verdict, write } from '../support/scripts';
import { canonical } from '../support/stand-in/rules';

const explore = [
  call('list', { glob: '**' }),
  call('search', { pattern: '.' }),
  call('read', { path: 'A/none' }),
  call('read', { path: 'B' }),
];

/** All that panelist 1 was sent, in each of the two orders, the one with the build as side A first. */
async function seenBy(keys, files) {
  const isBuildFirst = (request) => {
    const [ours] = readdirSync(join(work.paths().directory, 'pairs'));
    const { texts, pictures } = readExhibit(join(work.paths().directory, 'pairs', ours, 'build-first'));
    return pictures[0]
      ? request.pictures[pictures[0].path] === pictures[0].base64
      : request.files[texts[0].path] === texts[0].text.trimEnd();
  };
  const panelist = (request) => {
    const reads = Object.keys({ ...request.files, ...request.pictures }).map((path) =>
      call('read', { path }),
    );
    return request.turn === 0
      ? [...explore, ...reads]
      : verdict(request, () => (isBuildFirst(request) ? 'clearly_A' : 'clearly_B'));
  };
  const work = await project({
    plan: { method: oneAspect, keys },
    files,
    script: { builder: () => submitBuild(), panelist },
  });
  await work.run();
  const seen = work.standIn.requests
    .filter(({ lane, turn }) => lane === 'panel-1' && turn === 1)
    .sort((a, b) => isBuildFirst(b) - isBuildFirst(a));
  return seen.map(({ body }) =>
    canonical(body)
      .replace(/toolu_\w+|"signature":"[^"]*"/g, '')
      .replace(/It took [^\]]*/g, ''),
  );
}

const windows = (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}\r\n\r\n`, 'utf16le');
const words = ['Alpha by Acme.\n\nEnd.', 'Beta by Zenith.'];

/** By medium: two contents, the plan's keys, and how the reference is saved. */
const swaps = {
  text: [words, { deliverable: 'src/ours/work.md', reference: 'famous.txt' }, windows],
  code: [words, { deliverable: 'src/ours/work.js', reference: 'famous.js' }, windows],
  page: [
    words.map((text) => html(text)),
    { deliverable: 'src/ours/work.html', reference: 'famous.html', shots: oneView() },
  ],
  image: [[drawing('red'), drawing('blue')], { deliverable: 'src/ours/work.svg', reference: 'famous.svg' }],
  program: [
    words.map((text) => `echo "${text} $0 $PWD $HOME"`),
    {
      deliverable: 'src/ours/work.sh',
      reference: 'famous.sh',
      start: '{build: sh src/ours/work.sh, reference: sh famous.sh}',
      probes: '[--help]',
    },
  ],
};

describe('a blind pair', () => {
  for (const [medium, [[one, two], keys, saved = (text) => text]] of Object.entries(swaps)) {
    const mark = medium === 'image' || medium === 'program' ? ' [long]' : '';
    it(`of ${medium} tells a panelist the same, whichever side is the build${mark}`, async () => {
      const run = (ours, theirs) =>
        seenBy(
          { medium, mask: '[acme, zenith]', ...keys },
          { [keys.deliverable]: ours, [keys.reference]: saved(theirs) },
        );
      const [straight, swapped] = [await run(one, two), await run(two, one)];
      assert.notEqual(straight[0], straight[1]);
      assert.ok(straight[0] === swapped[1] && straight[1] === swapped[0], 'The requests differ.');
      assert.doesNotMatch(
        straight[0].replace(/"data":"[^"]*"/g, ''),
        /acme|zenith|famous|ours\/|wombat|gauntlet/i,
      );
    });
  }

  it('shows several text files as one document, and maps a gap back to its file and line', async () => {
    const panelist = (request) =>
      request.step === 'panel-3/1/panelist' && prefersReference(request, { line: 7 });
    const work = await project({ script: { panelist } });
    await work.run();
    const [request] = work.standIn.of('panel-3/1/panelist');
    assert.deepEqual(Object.keys(request.files), ['A/document.md', 'B/document.md']);
    assert.equal(
      request.files[`${sidesOf(request).build}/document.md`],
      '# guide\n\nBuilt in round 1.\n\n# faq\n\nBuilt in round 1.',
    );
    assert.match(work.standIn.of('faq/2/builder')[0].latest, /docs\/faq\.md:3: The panel found R3 lacking/);
  });

  it('shows code as two trees under neutral roots, and maps a gap back', async () => {
    const plan = {
      keys: { medium: 'code', deliverable: '"src/slug/**"', reference: 'vendor/famous', mask: '[famous]' },
    };
    const files = {
      'vendor/famous/lib/index.js': 'quokka',
      'vendor/famous/lib/famous-util.js': 'x',
      'vendor/famous/logo.png': '\0',
    };
    const build = (round) => [
      write('src/slug/index.js', `${round}\n`),
      write('src/slug/util/trim.js', 'a\nb\n'),
      submitBuild([{ item: 'R1', path: 'src/slug/index.js', line: 1 }]),
    ];
    const script = {
      builder: ({ lane, round }) => (lane === 'guide' ? build(round) : submitBuild()),
      panelist: (request) =>
        request.step === 'panel-1/1/panelist' && prefersReference(request, { path: 'util/trim.js', line: 2 }),
    };
    const work = await project({ plan, files, script });
    assert.equal((await work.run()).outcome, 'met');
    const [request] = work.standIn.of('panel-1/1/panelist');
    const { build: ours, reference } = sidesOf(request);
    assert.deepEqual(
      Object.keys(request.files),
      [
        `${ours}/index.js`,
        `${ours}/util/trim.js`,
        `${reference}/NAME-util.js`,
        `${reference}/index.js`,
      ].sort(),
    );
    assert.match(work.standIn.of('guide/2/builder')[0].latest, /src\/slug\/util\/trim\.js:2/);
  });

  it("leaves out the kinds of the reference's packaging that the build has none of", async () => {
    const plan = { keys: { medium: 'code', deliverable: 'slug', reference: 'vendor/famous' } };
    const theirs = ['index.js', 'history.js', 'package.json', 'license.md', 'CHANGELOG.md'];
    const files = {
      ...Object.fromEntries(theirs.map((name) => [`vendor/famous/${name}`, 'quokka'])),
      'slug/index.js': 'a',
      'slug/LICENSE': 'b',
    };
    const builder = ({ round }) => [write('slug/index.js', `${round}\n`), submitBuild()];
    const work = await project({ plan, files, script: { builder } });
    await work.run();
    const [request] = work.standIn.of('panel-1/1/panelist');
    const { reference } = sidesOf(request);
    assert.deepEqual(
      Object.keys(request.files).filter((path) => path.startsWith(reference)),
      ['history.js', 'index.js', 'license.md'].map((name) => `${reference}/${name}`),
    );
  });

  it('is made from the reference as it was at launch', async () => {
    const work = await project();
    await work.create();
    rmSync(`${work.folder}/refs`, { recursive: true });
    assert.equal((await work.resume()).outcome, 'met');
  });

  it('masks a word in any case and inside identifiers, but not inside other words', () => {
    assert.equal(
      maskWords('Go go GO_HOME getGoUrl gos; good ago cargo', ['go'], '_'),
      '_ _ __HOME get_Url _s; good ago cargo',
    );
    assert.equal(maskWords('NODE_HTTP_SERVER_SSL an HttpServer', ['http-server'], '*'), 'NODE_*_SSL an *');
  });
});
