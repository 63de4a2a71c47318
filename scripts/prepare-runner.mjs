import { spawnSync } from 'node:child_process';
import { installMissing, sandboxPackages, succeeds } from './setup.mjs';

/**
 * Gives one of GitHub's own Linux runners what the sandbox needs. Any other machine outlasts the job, so it is left as it
 * is. If the sandbox still does not work, the review says why and runs nothing.
 */

const { RUNNER_ENVIRONMENT, RUNNER_OS, INPUT_COMMANDS } = process.env;

if (RUNNER_ENVIRONMENT === 'github-hosted' && RUNNER_OS === 'Linux' && INPUT_COMMANDS !== 'off') {
  installMissing(sandboxPackages);
  // With this setting, Ubuntu 24.04 and later give a new user namespace no capabilities. Both bubblewrap and the
  // seccomp filter inside it need them.
  const setting = 'kernel.apparmor_restrict_unprivileged_userns';
  if (spawnSync('sysctl', ['-n', setting], { encoding: 'utf8' }).stdout?.trim() === '1')
    succeeds('sudo', ['--non-interactive', 'sysctl', '-w', `${setting}=0`]);
}
