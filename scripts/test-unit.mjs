import { join } from 'node:path';
import { installPackages, root, succeeds } from './setup.mjs';

/** Runs the tests of the pure code, which need no build, editor, browser or sandbox. It takes files, and mocha's flags. */

installPackages();
const given = process.argv.slice(2);
// The prompts' snapshots are taken from whole runs.
const all = [
  'test/{core,modes,storage}/**/*.test.ts',
  '--ignore',
  '**/prompts.test.ts',
  '--parallel',
  '--jobs',
  '2',
];
const files = given.some((argument) => argument.endsWith('.test.ts')) ? [] : all;
const short = given.some((argument) => /^(-g|-f|--f?grep)/.test(argument))
  ? []
  : ['--fgrep', '[long]', '--invert'];
if (short.length > 0) console.log('The tests marked [long] are left out. `npm run test:all` runs them too.');
const mocha = [join(root, 'node_modules/mocha/bin/mocha.js'), ...files, ...short, ...given];
process.exitCode = succeeds(process.execPath, mocha) ? 0 : 1;
