import { homedir, tmpdir } from 'node:os';
import { messageOf } from '../../core/errors';
import type { RunSettings } from '../../core/run/settings';
import { atMost, sentences } from '../../core/text/format';
import { Camera } from '../../evidence/browser/camera';
import { whyNoSandbox } from '../../exec/helper-client';
import { programsAtRisk } from '../../exec/toolchains';
import type { ModelProvider } from '../../models/model';
import { searchPath } from '../../storage/programs';
import { requireGit } from '../../workspace/git';
import { tryModels } from './try-models';

/** Checks the setup by really using git, the API key, the models, the sandbox and the browser. */

export interface Finding {
  part: 'Git' | 'Key' | 'Model' | 'Pictures' | 'Sandbox' | 'Browser';
  /** No run starts while something has `failed`. Only some runs need what is `missing`. */
  state: 'ok' | 'failed' | 'missing' | 'not tested';
  /** What was found, or what is wrong and how to fix it. */
  text: string;
}

export interface Setup {
  settings: RunSettings;
  /** Throws if the key is absent or malformed, and says how this host takes one. */
  connect: (model: string) => Promise<ModelProvider>;
  stopped: AbortSignal;
}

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
    .map(({ part }) => (part === 'Pictures' ? 'pictures' : `a ${part.toLowerCase()}`));
  const ready = `Gauntlet is ready${lacking.length > 0 ? `, except for runs that need ${[...new Set(lacking)].join(' or ')}` : ''}.`;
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
  const atRisk = programsAtRisk(homedir(), searchPath());
  const caveat =
    atRisk.length > 0 &&
    `These programs are links into your home folder, and may fail in the sandbox, which hides what lies beside them: ${atMost(10, atRisk).join(', ')}. If a run needs one, put its real folder on PATH.`;
  return problem === undefined
    ? {
        part: 'Sandbox',
        state: 'ok',
        text: sentences('A command ran in it, and could not write outside.', caveat),
      }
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
