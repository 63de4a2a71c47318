import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import './build.mjs';
import { fail, findProgram, installForTests, installFromCondaForge, root, succeeds } from './setup.mjs';

/**
 * `npm run test:agents` and `npm run test:servers` install other makers' programs, and test Gauntlet against them in a
 * network namespace that has nothing but loopback. Further arguments go to mocha.
 */

const [suite, ...rest] = process.argv.slice(2);
if (process.platform !== 'linux') fail('These tests need Linux, for its network namespaces.');

const forLiteLlmProxy = (
  'apscheduler backoff boto3 cryptography email-validator fastapi orjson polars pyjwt python-multipart pyyaml ' +
  'rich uvicorn uvloop websockets'
).split(' ');

/** Each installs its programs, and gives the folders that hold them. */
const installers = {
  agents() {
    const folder = join(root, 'test', 'fixtures', 'agents');
    const flags = ['--no-package-lock', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    if (!succeeds(findProgram('npm'), ['install', ...flags, `--prefix=${folder}`]))
      fail('npm could not install the agents.');
    // Their install scripts would only link to these.
    const native = [`@anthropic-ai/claude-code-linux-${process.arch}`, `opencode-linux-${process.arch}/bin`];
    return [...native, '.bin'].map((path) => join(folder, 'node_modules', path));
  },
  servers: () =>
    Object.entries({
      servers: ['llama.cpp=*=cpu*', 'gguf', 'litellm=1.82.6', ...forLiteLlmProxy],
      ollama: ['ollama=*=cpu*'],
    }).map(([name, packages]) => {
      const programs = join(root, '.cache', name, 'bin');
      if (!existsSync(programs)) installFromCondaForge(name, packages);
      return programs;
    }),
};

const env = {
  ...installForTests(),
  PATH: process.env.PATH,
  TEST_PROGRAMS: installers[suite]().join(delimiter),
};
const isolated = ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent'];
const mocha = [process.execPath, 'node_modules/mocha/bin/mocha.js', `test/outside/${suite}.ts`, ...rest];
process.exitCode = succeeds('bwrap', [...isolated, ...mocha], { env }) ? 0 : 1;
