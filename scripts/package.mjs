import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fail, root, succeeds } from './setup.mjs';

/** Packs what is in dist/ as a .vsix. `npm run package [FILE]` builds first. */

const out = process.argv[2]
  ? resolve(process.env.INIT_CWD ?? '.', process.argv[2])
  : join(root, 'gauntlet.vsix');
const { repository } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
// The marketplace makes the README's links from the repository's address. A package for this machine can do without.
const local = repository ? [] : ['--allow-missing-repository', '--no-rewrite-relative-links'];
if (!repository)
  console.log('package.json has no `repository`, so this package can be installed but not published.');
if (
  !succeeds(process.execPath, [
    join(root, 'node_modules/@vscode/vsce/vsce'),
    'package',
    ...local,
    '--out',
    out,
  ])
)
  fail('The package could not be made.');
