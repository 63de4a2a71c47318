import { accessSync, chmodSync, constants, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { SandboxManager, type SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { messageOf } from '../../core/errors';
import type { CommandResult } from '../../core/run/commands';
import { oneLine, truncate } from '../../core/text/format';
import { realPath, statOf } from '../../storage/files';
import { shippedFile } from '../../storage/shipped';
import { macVariables, opensLoopback, opensTrustd } from '../macos';
import type { FilePolicy, Job, Network, Terminal } from '../protocol';
import { quote } from '../quote';
import { fileDenials, networkDenials } from './denials';
import { runProcess } from './process';

/** All that Gauntlet knows of the sandbox library. It runs in the helper, whose temporary folder is `scratch`. */

const seccomp = shippedFile(join('vendor', 'seccomp', process.arch, 'apply-seccomp'));

const relayScript = shippedFile('relay-inside.js');

/** The library lets every command write here, so commands could pass things to each other and to other tools. */
const sharedTemporaryFolders = ['/tmp/claude', '/private/tmp/claude'];

const installAdvice =
  'Install bubblewrap, socat and ripgrep, for example with `sudo apt install bubblewrap socat ripgrep`.';
const namespaceAdvice =
  'It needs user namespaces. On Ubuntu 24.04 and later, AppArmor restricts them: `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0` lifts that. In a container, allow it to create them.';

/** The library inspects requests only if it starts with at least one rule, so it gets this host, which can never exist. */
const nowhere = 'nowhere.invalid';

const noNetwork: Network = { hosts: [], serves: false, usesPip: false };

export function configFor(network: Network): SandboxRuntimeConfig {
  return {
    // The proxy must decrypt TLS to see a request's method.
    network: {
      allowedDomains: [],
      deniedDomains: [],
      allowRead: [nowhere, ...network.hosts],
      tlsTerminate: {},
      allowLocalBinding: opensLoopback(network),
    },
    enableWeakerNetworkIsolation: opensTrustd(network),
    filesystem: { denyRead: [], allowWrite: [], denyWrite: [] },
    seccomp: { applyPath: seccomp },
  };
}

/** Gives the reason if there is no working sandbox, with the way to get one. */
export async function startSandbox(scratch: string): Promise<string | null> {
  if (process.platform !== 'linux' && process.platform !== 'darwin')
    return 'This system has no sandbox that Gauntlet can use. On Windows, open the folder in WSL.';
  if (process.platform === 'linux' && !isExecutable(seccomp))
    return `The filter that blocks local sockets is missing for ${process.arch}. On x64 or arm64, install Gauntlet again.`;
  const missing = SandboxManager.checkDependencies().errors;
  if (missing.length > 0) return `The sandbox cannot start: ${missing.join(', ')}. ${installAdvice}`;
  try {
    await SandboxManager.initialize(configFor(noNetwork));
    await proveSandbox(scratch);
    return null;
  } catch (error) {
    const advice = process.platform === 'linux' ? namespaceAdvice : '';
    return `The sandbox does not work: ${truncate(oneLine(messageOf(error)), 300)}. ${advice}`.trim();
  }
}

export function stopSandbox(): Promise<void> {
  return SandboxManager.reset();
}

/** Unpacking a package can lose the execute bit. */
function isExecutable(path: string): boolean {
  try {
    if (((statOf(path)?.mode ?? 0) & 0o100) === 0) chmodSync(path, 0o755);
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** A command must run, and a write outside its own folders must fail. */
async function proveSandbox(scratch: string): Promise<void> {
  const outside = join(scratch, 'outside');
  const job = {
    command: `touch ${quote(outside)}; echo ran`,
    folder: scratch,
    env: { PATH: process.env.PATH ?? '' },
    timeoutSeconds: 30,
    maxCharacters: 2000,
  };
  const filePolicy = { hidden: [], readable: [], writable: [], readOnly: [] };
  const { output } = await runSandboxed(
    scratch,
    'proof',
    { ...job, filePolicy },
    noNetwork,
    new AbortController().signal,
  );
  if (!output.endsWith('ran\n')) throw new Error(output.trim() || 'a command did not run');
  if (statOf(outside)) throw new Error('a command wrote outside its folder');
}

export async function runSandboxed(
  scratch: string,
  id: string,
  job: Job & { filePolicy: FilePolicy },
  network: Network,
  stopped: AbortSignal,
  terminal?: Terminal,
): Promise<CommandResult> {
  const script = join(scratch, `${id}.sh`);
  const relayedPort = process.platform === 'linux' ? job.port : undefined;
  writeFileSync(script, scriptFor(job, network, relayedPort), { mode: 0o600 });
  try {
    SandboxManager.updateConfig(configFor(network));
    const sockets = readdirSync(scratch).filter((name) => /^claude-.*\.sock$/.test(name));
    const own = [
      script,
      seccomp,
      ...(relayedPort === undefined ? [] : relayFiles()),
      ...sockets.map((name) => join(scratch, name)),
    ];
    const config = { filesystem: filesystemFor(job.filePolicy, own) };
    const line = await SandboxManager.wrapWithSandbox(`bash ${quote(script)}`, 'bash', config, undefined, {
      commandId: id,
    });
    // This shell runs outside the sandbox. It gets none of the job's environment, whose PATH leads into the copy.
    const launch = {
      program: 'bash',
      args: ['--norc', '-c', line],
      cwd: process.cwd(),
      env: { PATH: process.env.PATH },
      relayedPort,
      terminal,
    };
    const result = await runProcess(launch, job, stopped).finally(() => SandboxManager.cleanupAfterCommand());
    const violations = SandboxManager.getSandboxViolationStore().getViolationsForCommand(id);
    const denials = [
      ...networkDenials(violations.map((violation) => violation.line)),
      ...fileDenials(job, result.output, network),
    ];
    return { ...result, denials };
  } finally {
    rmSync(script, { force: true });
  }
}

function filesystemFor({ hidden, readable, writable, readOnly }: FilePolicy, own: string[]) {
  const literal = (...paths: string[]) => paths.map((path) => ({ path, literal: true as const }));
  const shared = sharedTemporaryFolders.filter((path) => statOf(path));
  return {
    denyRead: literal(...hidden, ...shared),
    allowRead: literal(...readable, ...writable, ...own),
    allowWrite: literal(...writable),
    denyWrite: literal(...readOnly, ...shared),
  };
}

export function scriptFor(
  { command, folder, env }: Job,
  network: Network,
  relayedPort: number | undefined,
): string {
  // Loopback addresses bypass the proxy and stay in the sandbox, unless the plan lists them among its hosts.
  // An open loopback on macOS is the machine's own, and needs no proxy.
  const isMac = process.platform === 'darwin';
  const own = ['localhost', '127.0.0.1', '::1'].filter(
    (name) => (isMac && opensLoopback(network)) || !network.hosts.some((host) => host.split(':')[0] === name),
  );
  const variables = Object.entries({
    ...(isMac && macVariables),
    ...env,
    NO_PROXY: own.join(','),
    no_proxy: own.join(','),
  });
  const relay = `ELECTRON_RUN_AS_NODE=1 ${quote(realPath(process.execPath))} ${quote(relayScript)} ${relayedPort ?? ''} <&0 &`;
  return [
    ...(relayedPort === undefined ? [] : [relay, 'exec </dev/null >&2']),
    ...variables.map(([name, value]) => `export ${name}=${quote(value)}`),
    `cd ${quote(folder)} || exit`,
    `exec bash -c ${quote(command)} 2>&1`,
  ].join('\n');
}

/** The relay runs on the Node that we run on, which may have its libraries beside it. */
function relayFiles(): string[] {
  const node = realPath(process.execPath);
  const libraries =
    basename(dirname(node)) === 'bin' ? [node, join(node, '..', '..', 'lib')] : [dirname(node)];
  return [relayScript, ...libraries].filter((path) => statOf(path));
}
