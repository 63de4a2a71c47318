import { readdirSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { isInsideAny, realPath } from '../storage/files';
import { searchPath } from '../storage/programs';
import type { CopyHome } from './environment';
import type { FilePolicy } from './protocol';
import { toolchainFolders } from './toolchains';

/** On Linux a command sees these, and nothing else of the machine. */
const systemFolders = /^(bin|sbin|lib\w*|usr|etc|opt|nix|gnu|snap|proc|dev|sys)$/;
const systemSecrets = [
  '/etc/shadow',
  '/etc/gshadow',
  '/etc/ssh',
  '/etc/ssl/private',
  '/etc/npmrc',
  '/etc/pip.conf',
];

/** macOS has too many system folders to list, so there the personal folders are listed and hidden instead. */
const personalOnMac = ['/Users', '/Volumes', '/private/tmp', '/private/var/folders', '/private/var/root'];

/**
 * Which files a sandboxed command in a copy can read and write. `forbidden` are places that stay hidden wherever they lie, such as the
 * user's folder and the reference. `readOnly` are paths in the copy.
 */
export function filePolicyFor(
  { folder, home, temporary }: CopyHome,
  forbidden: readonly string[],
  readOnly: readonly string[],
): FilePolicy {
  const personal =
    process.platform === 'linux'
      ? readdirSync('/').flatMap((name) => (systemFolders.test(name) ? [] : [`/${name}`]))
      : personalOnMac;
  const secret = resolved(forbidden);
  const hidden = [...resolved([...personal, ...systemSecrets, homedir(), tmpdir()]), ...secret].filter(
    (path) => path !== '/',
  );
  // The home folder can itself be the user's repository, and still holds their toolchains.
  const readable = resolved(toolchainFolders(homedir(), searchPath())).filter(
    (path) =>
      isInsideAny(hidden, path) &&
      !isInsideAny(
        secret.filter((place) => !isInsideAny([place], homedir())),
        path,
      ) &&
      !hidden.includes(path) &&
      !isInsideAny([path], homedir()),
  );
  return { hidden, readable, writable: resolved([folder, home, temporary]), readOnly: resolved(readOnly) };
}

/** The paths that exist, with links resolved. */
function resolved(paths: readonly string[]): string[] {
  const real = paths.flatMap((path) => {
    try {
      return [realPath(path)];
    } catch {
      return [];
    }
  });
  return [...new Set(real)];
}
