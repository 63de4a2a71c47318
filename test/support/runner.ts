import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parse } from 'yaml';
import { readFile, temporaryFolder, writeFiles } from './folders';
import { afterThisTest } from './hooks';
import { repositoryRoot } from './project';

export const action = parse(readFile(repositoryRoot, 'action.yml'));

/**
 * Runs the steps of action.yml as a runner of GitHub Actions does, but for those named in `skip`. It knows only the
 * expressions that the file uses, and fails on any other.
 */
export async function runAction({
  inputs,
  event,
  token,
  env,
  path = repositoryRoot,
  skip = [],
  temporary = temporaryFolder(),
}) {
  for (const name of Object.keys(inputs)) assert.ok(name in action.inputs, `There is no input ${name}`);
  const context = { 'github.action_path': path, 'github.token': token };
  const expand = (value) =>
    String(value).replace(/\$\{\{ (.*?) \}\}/g, (_, expression) => {
      const [name, variable] = expression.split(' || env.');
      assert.ok(name in context, `Unknown expression: ${expression}`);
      return context[name] || (env[variable] ?? '');
    });
  for (const [name, input] of Object.entries(action.inputs))
    context[`inputs.${name}`] = inputs[name] ?? expand(input.default ?? '');
  writeFiles(temporary, { 'event.json': JSON.stringify(event), summary: '' });

  const job = { failed: false, log: '', outcomes: {} };
  for (const step of action.runs.steps) {
    const after =
      step.if && /^\$\{\{ !cancelled\(\) && steps\.(\w+)\.outcome == 'success' \}\}$/.exec(step.if)[1];
    if (after ? job.outcomes[after] !== 'success' : job.failed) continue;
    job.outcomes[step.id] = 'success';
    if (skip.includes(step.id)) continue;

    writeFiles(temporary, { 'step.sh': step.run, output: '' });
    const child = spawn(
      step.shell,
      ['--noprofile', '--norc', '-eo', 'pipefail', join(temporary, 'step.sh')],
      {
        cwd: expand(step['working-directory']),
        stdio: ['ignore', 'pipe', 'pipe'],
        env: {
          CI: 'true',
          GITHUB_ACTIONS: 'true',
          GITHUB_RUN_ID: '12',
          GITHUB_EVENT_PATH: join(temporary, 'event.json'),
          GITHUB_STEP_SUMMARY: join(temporary, 'summary'),
          GITHUB_OUTPUT: join(temporary, 'output'),
          RUNNER_TEMP: temporary,
          RUNNER_OS: 'Linux',
          RUNNER_ENVIRONMENT: 'self-hosted',
          ...env,
          ...Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, expand(value)])),
        },
      },
    );
    afterThisTest(() => child.kill('SIGKILL'));
    const [[code], ...printed] = await Promise.all([
      once(child, 'close'),
      text(child.stdout),
      text(child.stderr),
    ]);
    job.log += printed.join('');
    if (code !== 0) [job.failed, job.outcomes[step.id]] = [true, 'failure'];
    for (const [, name, value] of readFile(temporary, 'output').matchAll(/^(\w+)=(.*)$/gm))
      context[`steps.${step.id}.outputs.${name}`] = value;
  }
  return {
    ...job,
    summary: readFile(temporary, 'summary'),
    output: (name) => expand(action.outputs[name].value),
  };
}
