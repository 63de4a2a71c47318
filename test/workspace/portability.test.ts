import assert from 'node:assert/strict';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import JSZip from 'jszip';
import { fitsWindows, foldPath } from '../../src/core/paths';
import { git } from '../../src/workspace/git';
import { findAliases } from '../../src/workspace/listing';
import { isHidden } from '../../src/workspace/scope';
import { withVariables } from '../support/commands';
import { temporaryFolder } from '../support/folders';
import { project, repositoryRoot } from '../support/project';
import { submitBuild, write } from '../support/scripts';

describe('on other systems', () => {
  it('names that Windows refuses or takes for others are known', () => {
    for (const path of ['a:b', '.env::$DATA', '.env.', 'a /b', 'src/aux.ts', 'NUL', 'com1/x', 'a?', 'a\tb'])
      assert.equal(fitsWindows(path), false, path);
    for (const path of ['.env', 'auxiliary.ts', 'src/[id].tsx', 'a b/ü.md', 'icon.png'])
      assert.equal(fitsWindows(path), true, path);
  });

  it('all that a run stores has names that fit Windows, and differ by more than case', async () => {
    const folder = join(repositoryRoot, 'test/fixtures/runs');
    for (const name of readdirSync(folder)) {
      const paths = Object.keys((await JSZip.loadAsync(readFileSync(join(folder, name)))).files);
      assert.deepEqual(
        paths.filter((path) => !fitsWindows(path)),
        [],
      );
      assert.equal(new Set(paths.map(foldPath)).size, paths.length);
    }
  });

  it('an aspect may have the name of a device', async () => {
    const method = '- **aux** (R1, R2): The guide.\n- **con** (R3): The FAQ.';
    const builder = ({ turn, lane }) =>
      turn === 0 ? write(`docs/${lane === 'aux' ? 'guide' : 'faq'}.md`, '# Built\n') : submitBuild();
    const work = await project({ plan: { method, keys: { checks: '{test: ls}' } }, script: { builder } });
    await work.runToPanel();
    const stored = readdirSync(work.paths().directory, { recursive: true });
    assert.equal((await work.resume()).ending, 'WON');
    assert.deepEqual(
      stored.filter((path) => !fitsWindows(path)),
      [],
    );
    assert.ok(['copies/aux_', 'transcripts/aux_', 'logs/con_'].every((path) => stored.includes(path)));
    assert.notEqual(work.standIn.of('aux/1/builder').length, 0);
  });

  it('of two spellings of a name, the one that is not on disk is an alias', () => {
    const folder = temporaryFolder({ 'docs/README.md': '' });
    const paths = ['docs/README.md', 'docs/Readme.md', 'Docs/README.md', 'gone.md'];
    assert.deepEqual(findAliases(folder, paths), ['docs/Readme.md', 'Docs/README.md']);
  });

  it('a reference stays hidden however its accents are encoded', () => {
    assert.ok(isHidden({ hidden: ['re\u0301f'], carried: [] }, 'r\u00e9f/guide.md'));
  });

  it('a `git` in the working folder is never started', async () => {
    const cwd = temporaryFolder({ git: '#!/bin/sh\n: > started' });
    chmodSync(join(cwd, 'git'), 0o755);
    withVariables({ PATH: `.:${process.env.PATH}` });
    await git(['--version'], { cwd });
    assert.equal(existsSync(join(cwd, 'started')), false);
  });
});
