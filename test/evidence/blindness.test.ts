import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { maskWords } from '../../src/core/mask';
import { project } from '../support/project';
import { call, prefersReference, sidesOf, submitBuild, verdict, write } from '../support/scripts';
import { canonical } from '../support/stand-in/rules';

const explore = [
  call('list', { glob: '**' }),
  call('search', { pattern: '.' }),
  call('read', { path: 'A/none' }),
  call('read', { path: 'B' }),
];

/** All that panelist 1 was sent when it had `first` as side A. */
async function seenBy(plan, files, first) {
  // Only a first vote that is clear leads to the other order.
  const buildSide = ({ files: shown }) =>
    Object.values(shown)[0].includes(first) === files['src/ours/work.js'].includes(first) ? 'A' : 'B';
  const panelist = (request) =>
    request.turn === 0 ? explore : verdict(request, () => `clearly_${buildSide(request)}`);
  const script = { builder: () => submitBuild(), panelist };
  const work = await project({ plan, files, script });
  await work.run();
  const seen = work.standIn.requests.find(
    (request) =>
      request.lane === 'panel-1' && request.turn === 1 && Object.values(request.files)[0].includes(first),
  );
  return canonical(seen.body).replace(/toolu_\w+|"signature":"[^"]*"/g, '');
}

describe('a blind pair', () => {
  const [one, two] = ['Alpha quokka by Acme.\n\nEnd.', 'Beta by Zenith.'];
  const windows = (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}\r\n\r\n`, 'utf16le');

  for (const medium of ['text', 'code']) {
    it(`of ${medium} tells a panelist the same, whichever side is the build`, async () => {
      const plan = {
        keys: { medium, deliverable: 'src/ours/work.js', reference: 'famous.js', mask: '[acme, zenith]' },
      };
      const oursFirst = await seenBy(plan, { 'src/ours/work.js': one, 'famous.js': windows(two) }, 'Alpha');
      const theirsFirst = await seenBy(plan, { 'src/ours/work.js': two, 'famous.js': windows(one) }, 'Alpha');
      assert.equal(oursFirst, theirsFirst);
      assert.doesNotMatch(oursFirst, /acme|zenith|famous|ours\/|wombat|gauntlet/i);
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
  });
});
