import { fitsWindows, foldPath, isWithin } from '../core/paths';
import type { Scope } from '../core/run/entries';

export { largestFileMb } from '../core/limits';

const secretName =
  /^(\.env(\..+)?|.+\.env|\.envrc|\.netrc|\.pgpass|\.pypirc|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)|.+\.(pem|key|p12|pfx|jks|keystore))$/i;
const secretFolder = /(^|\/)\.(ssh|aws|gnupg)\//i;
const template = /\.(example|sample|template|dist)$/i;

/** Files that usually hold credentials. They stay out of every prompt, copy and commit. */
export function looksSecret(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return (secretName.test(name) && !template.test(name)) || secretFolder.test(path);
}

/** Whether a path is in a `.git` folder, in any spelling that Windows or macOS takes for one. */
export function touchesGit(path: string): boolean {
  return path.split('/').some((part) => /^(\.git|git~1)[. ]*(:.*)?$/i.test(part.replace(/\p{Cf}/gu, '')));
}

/** Whether a path stays out of the run's repository. */
export function isHidden(scope: Scope, path: string): boolean {
  return [...scope.hidden, ...scope.carried].some((hidden) => isWithin(path.normalize(), hidden.normalize()));
}

/** Whether a path of the user's commits stays out of the run's repository, whatever its size. */
export function isWithheld(scope: Scope, path: string): boolean {
  return isHidden(scope, path) || touchesGit(path) || looksSecret(path);
}

/** Why a run may not change this path, or `undefined` if it may. */
export function whyUnchangeable(scope: Scope, path: string): string | undefined {
  if (touchesGit(path)) return 'it belongs to git';
  if (looksSecret(path)) return 'files of that name usually hold secrets';
  if (process.platform === 'win32' && !fitsWindows(path)) return 'Windows allows no such name';
  const within = (parent: string) => isWithin(foldPath(path), foldPath(parent));
  if (scope.hidden.some(within) || scope.readOnly.some(within)) return 'it is not part of the work';
  if (scope.carried.some(within)) return 'it is carried along for commands, and never delivered';
  return undefined;
}
