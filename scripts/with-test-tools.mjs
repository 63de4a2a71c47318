import './build.mjs';
import { installForTests, succeeds } from './setup.mjs';

/** Runs a TypeScript program that uses the tests' support code: the benchmarks, the soak, the stored runs. */

const env = { ...process.env, ...installForTests() };
const args = ['--expose-gc', '--require', 'tsx/cjs', ...process.argv.slice(2)];
process.exitCode = succeeds(process.execPath, args, { env }) ? 0 : 1;
