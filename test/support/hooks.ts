import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** What npm needs to reach its registry behind a company's proxy. Only tests that install a package pass it on. */
export const certificates = { NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS };

// No test, and no process that a test starts, may find real credentials or the real home folder.
const kept =
  /^(PATH|PATHEXT|LANG|TMPDIR|TEMP|SystemRoot|ComSpec|DISPLAY|PYENV_ROOT|MOCHA_WORKER_ID|UPDATE_SNAPSHOTS|TEST_\w+)$/i;
for (const name of Object.keys(process.env)) if (!kept.test(name)) Reflect.deleteProperty(process.env, name);

// Nor may a cloud's SDK ask the machine's metadata server for any.
Object.assign(process.env, { AWS_EC2_METADATA_DISABLED: 'true', METADATA_SERVER_DETECTION: 'none' });

// Nor may gh look for updates, or report its use.
Object.assign(process.env, { GH_NO_UPDATE_NOTIFIER: '1', GH_TELEMETRY: 'false', DO_NOT_TRACK: '1' });

const home = mkdtempSync(join(tmpdir(), 'gauntlet-home-'));
process.env.HOME = process.env.USERPROFILE = home;
process.on('exit', () => rmSync(home, { recursive: true, force: true }));

const afterTest = [];
const afterAll = [];

export const afterThisTest = (undo) => afterTest.push(undo);
export const afterAllTests = (undo) => afterAll.push(undo);

/** One that fails keeps no other from running. A server that stayed open would keep the process alive. */
async function undoAll(list) {
  const failures = [];
  for (const undo of list.splice(0).reverse())
    await (async () => undo())().catch((error) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}

export const cleanUp = () => undoAll(afterTest);

export const cleanUpAll = () => undoAll(afterAll);

/** Deleting an installed `node_modules` can take a busy disk minutes. */
const patient = (hook) =>
  function () {
    this.timeout(600_000);
    return hook();
  };

export const mochaHooks = { afterEach: patient(cleanUp), afterAll: patient(cleanUpAll) };
