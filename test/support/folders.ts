import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterThisTest } from './hooks';

export function temporaryFolder(files = {}, name = 'folder') {
  const parent = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'gauntlet-test-')));
  afterThisTest(() => fs.rmSync(parent, { recursive: true, force: true, maxRetries: 5 }));
  const folder = join(parent, name);
  fs.mkdirSync(folder);
  writeFiles(folder, files);
  return folder;
}

/** A value is a file's content, or `{ link }`. */
export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    if (typeof content === 'object' && 'link' in content) fs.symlinkSync(content.link, join(folder, path));
    else fs.writeFileSync(join(folder, path), content);
  }
}

export const readFile = (folder, path) => fs.readFileSync(join(folder, path), 'utf8');

/** Every byte, link and mode under a folder, those in `.git` included. */
export function everythingIn(folder, path = '') {
  const stats = fs.lstatSync(join(folder, path));
  if (stats.isSymbolicLink()) return { [path]: `link to ${fs.readlinkSync(join(folder, path))}` };
  if (stats.isFile())
    return { [path]: `${stats.mode.toString(8)} ${fs.readFileSync(join(folder, path), 'latin1')}` };
  const names = fs.readdirSync(join(folder, path));
  return Object.assign({}, ...names.map((name) => everythingIn(folder, path ? `${path}/${name}` : name)));
}

export function git(folder, ...args) {
  const identity = [
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@localhost',
    '-c',
    'protocol.file.allow=always',
    '-c',
    'gc.auto=0',
  ];
  return execFileSync('git', [...identity, ...args], { cwd: folder, encoding: 'utf8', stdio: 'pipe' });
}

export function commitAll(folder) {
  git(folder, 'init', '--quiet');
  git(folder, 'add', '--all');
  git(folder, 'commit', '--quiet', '--message', 'Start');
  return folder;
}
