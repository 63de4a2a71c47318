import { tmpdir } from 'node:os';
import { messageOf } from '../../core/errors';
import { isEditorModel, modelsInUse, type RunSettings } from '../../core/run/settings';
import { Camera } from '../../evidence/browser/camera';
import { whyNoSandbox } from '../../exec/helper-client';
import type { Failure, ModelProvider, ModelRequest } from '../../models/model';
import { requireGit } from '../../workspace/git';

/** Checks the setup by really using git, the API key, the models, the sandbox and the browser. */

export interface Finding {
  part: 'Git' | 'Key' | 'Model' | 'Sandbox' | 'Browser';
  /** No run starts while something has `failed`. Only some runs need what is `missing`. */
  state: 'ok' | 'failed' | 'missing' | 'not tested';
  /** What was found, or what is wrong and how to fix it. */
  text: string;
}

export interface Setup {
  settings: RunSettings;
  /** Throws if the key is absent or malformed, and says how this host takes one. */
  connect: () => Promise<ModelProvider>;
  stopped: AbortSignal;
}

const answerWithinMs = 120_000;

export async function examine(setup: Setup): Promise<Finding[]> {
  const findings = await Promise.all([
    attempt('Git', 'failed', async () => `Found ${await requireGit(tmpdir())}.`),
    tryModels(setup),
    trySandbox(),
    attempt('Browser', 'missing', () => tryBrowser(setup)),
  ]);
  return findings.flat();
}

export function canRun(findings: readonly Finding[]): boolean {
  return findings.every(({ state }) => state !== 'failed');
}

export function describeFindings(findings: readonly Finding[]): { verdict: string; lines: string[] } {
  const lacking = findings
    .filter(({ state }) => state === 'missing')
    .map(({ part }) => `a ${part.toLowerCase()}`);
  const ready = `Gauntlet is ready${lacking.length > 0 ? `, except for runs that need ${lacking.join(' or ')}` : ''}.`;
  return {
    verdict: canRun(findings) ? ready : 'Gauntlet cannot run yet.',
    lines: findings.map(({ part, state, text }) => `${part}: ${state}. ${text}`),
  };
}

async function attempt(
  part: Finding['part'],
  otherwise: Finding['state'],
  test: () => Promise<string>,
): Promise<Finding> {
  try {
    return { part, state: 'ok', text: await test() };
  } catch (error) {
    return { part, state: otherwise, text: messageOf(error) };
  }
}

async function trySandbox(): Promise<Finding> {
  const problem = await whyNoSandbox();
  return problem === undefined
    ? { part: 'Sandbox', state: 'ok', text: 'A command ran in it, and could not write outside.' }
    : { part: 'Sandbox', state: 'missing', text: problem };
}

async function tryBrowser({ settings, stopped }: Setup): Promise<string> {
  const camera = new Camera(() => settings.browser, stopped);
  try {
    await camera.withPage({}, (page) => page.screenshot());
    return `Version ${(await camera.open()).version()} took a screenshot.`;
  } finally {
    await camera.close();
  }
}

/** Only a real request shows that there is credit, and that a gateway streams and takes tools. */
async function tryModels({ settings, connect, stopped }: Setup): Promise<Finding[]> {
  const withoutKey = (text: string): Finding[] => [
    { part: 'Key', state: 'failed', text },
    { part: 'Model', state: 'not tested', text: 'That takes a key.' },
  ];
  const provider = await connect().catch(messageOf);
  if (typeof provider === 'string') return withoutKey(provider);

  const models = modelsInUse(settings);
  const signal = AbortSignal.any([stopped, AbortSignal.timeout(answerWithinMs)]);
  const trials = await Promise.all(
    models.map(async (model) => ({ model, answer: await provider.send(greeting(model), signal) })),
  );
  const keyed = trials.filter(({ model }) => !isEditorModel(model)).map(({ answer }) => answer);
  const refusal = keyed.find((answer) => answer.kind === 'failure' && answer.badKey);
  if (refusal?.kind === 'failure') return withoutKey(refusal.message);

  const key: Finding =
    keyed.length === 0
      ? { part: 'Key', state: 'ok', text: "VS Code's models need none." }
      : keyed.some(({ kind }) => kind === 'reply')
        ? { part: 'Key', state: 'ok', text: 'The server took it.' }
        : { part: 'Key', state: 'not tested', text: 'There is one, but no model answered.' };
  return [
    key,
    ...trials.map(({ model, answer }): Finding =>
      answer.kind === 'reply'
        ? { part: 'Model', state: 'ok', text: `${model} answered one short request.` }
        : { part: 'Model', state: 'failed', text: `${model}: ${adviceOn(answer)}` },
    ),
  ];
}

function adviceOn({ cause, message }: Failure): string {
  if (cause === 'fatal') return message;
  if (cause === 'aborted')
    return `There was no answer in ${answerWithinMs / 1000} s. Check the base URL and the network.`;
  const advice =
    cause === 'unreachable' ? 'Check the base URL, the network and any proxy.' : 'Try again in a while.';
  return `${message.replace(/\.$/, '')}. ${advice}`;
}

function greeting(model: string): ModelRequest {
  return {
    model,
    effort: 'low',
    step: 'setup/1/doctor',
    system: 'A user is checking that their tool can reach you. Call `confirm`, and say nothing else.',
    tools: [
      {
        name: 'confirm',
        description: 'Say that you are there.',
        schema: { type: 'object', properties: {} },
        strict: false,
      },
    ],
    messages: [{ role: 'user', content: [{ type: 'text', text: 'Are you there?' }] }],
    longLived: false,
    roomy: false,
    needsPictures: false,
  };
}
