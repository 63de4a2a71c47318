import { join, resolve } from 'node:path';
import { fail, root, succeeds } from './setup.mjs';

/** Packs what is in dist/ as a .vsix. `npm run package [FILE]` builds first. */

const out = process.argv[2]
  ? resolve(process.env.INIT_CWD ?? '.', process.argv[2])
  : join(root, 'gauntlet.vsix');
const flags = [
  '--no-dependencies',
  '--allow-missing-repository',
  '--no-rewrite-relative-links',
  '--out',
  out,
];
if (!succeeds(process.execPath, [join(root, 'node_modules/@vscode/vsce/vsce'), 'package', ...flags]))
  fail('The package could not be made.');
