import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// No test, and no process that a test starts, may find real credentials or the real home folder.
for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC_|CLAUDE_|GAUNTLET_HOME|GIT_|XDG_)/.test(name)) Reflect.deleteProperty(process.env, name);
}
// Every Node that starts would read these first.
export const extraCertificates = process.env.NODE_EXTRA_CA_CERTS;
delete process.env.NODE_EXTRA_CA_CERTS;

const home = mkdtempSync(join(tmpdir(), 'gauntlet-home-'));
process.env.HOME = process.env.USERPROFILE = home;
process.on('exit', () => rmSync(home, { recursive: true, force: true }));

const cleanUps = [];

export function afterThisTest(cleanUp) {
  cleanUps.push(cleanUp);
}

export async function cleanUp() {
  for (const undo of cleanUps.splice(0).reverse()) await undo();
}

export const mochaHooks = { afterEach: cleanUp };
