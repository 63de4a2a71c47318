import { copyFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fail, root, succeeds } from './setup.mjs';

/** `npm run pictures` runs the editor tests that take the docs' screenshots, and copies those into docs/images. */

const tests = [
  { file: 'test/editor/first-minutes.test.ts', title: 'opens on a welcome view' },
  { file: 'test/editor/looks.test.ts', title: 'has no serious accessibility fault' },
];

/** Each picture in docs/images, and the name that a test gives to `editor.screenshot`. */
const pictures = { run: 'dark-report-stalled', won: 'demo-won', wizard: 'dark-rubric' };

const screenshot = (name) => join(root, '.cache', 'screenshots', `${name}.png`);

// A screenshot from an earlier run must not pass for a new one.
for (const name of Object.values(pictures)) rmSync(screenshot(name), { force: true });

const selection = [...tests.map(({ file }) => file), '--grep', tests.map(({ title }) => title).join('|')];
if (!succeeds(process.execPath, [join(root, 'scripts', 'test.mjs'), ...selection]))
  fail('A test failed, so docs/images is as it was.');

const missing = Object.values(pictures).filter((name) => !existsSync(screenshot(name)));
if (missing.length > 0) fail(`No test took ${missing.join(', ')}, so docs/images is as it was.`);

for (const [picture, name] of Object.entries(pictures)) {
  copyFileSync(screenshot(name), join(root, 'docs', 'images', `${picture}.png`));
  console.log(`Wrote docs/images/${picture}.png`);
}
