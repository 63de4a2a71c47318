import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openEditor, press } from '../support/editor';
import { everythingIn, temporaryFolder } from '../support/folders';
import { project, repositoryRoot } from '../support/project';
import { demoScript, example } from '../support/tutorial';

describe('the first five minutes, in the real editor', function () {
  this.timeout(300_000);

  it('opens on a welcome view whose demo needs no key, and is labelled as scripted [long]', async () => {
    const work = await project({ folder: temporaryFolder() });
    const editor = await openEditor(work, { env: { TMPDIR: temporaryFolder() } });
    const { page } = editor;
    await editor.command('Welcome: Open Walkthrough');
    await editor.quickInput.locator('input').fill('Gauntlet');
    await editor.pick('Get Started with Gauntlet');
    await page.getByText('Watch a run', { exact: true }).waitFor();
    await editor.screenshot('welcome');

    await page.locator('.sidebar').getByRole('button', { name: 'Try the Demo' }).click();
    const report = await editor.webview('report');
    await report.getByText('Every reply is scripted').waitFor();
    await editor.status.getByText('scripted demo').waitFor();
    await editor.row('draft-2 · lean, won the knockout').waitFor();
    await editor.row('R3 open').locator('.codicon-issues').waitFor();
    const stall = editor.toast('(scripted demo): R3 of errors is still open');
    await stall.waitFor();
    await report.getByRole('button', { name: 'Decide…' }).waitFor();
    await editor.screenshot('demo-stall');
    await stall.getByRole('button', { name: 'Keep Going' }).click();
    await editor.toast('(scripted demo): WON').waitFor();
    await editor.clearToasts();
    await editor.screenshot('demo-won');
    await press(report, 'Apply');
    await editor.toast('2 files changed').waitFor();
    assert.deepEqual(work.standIn.requests, []);
  });

  it("follows the tutorial's steps, in the installed package [long]", async () => {
    const folder = temporaryFolder();
    cpSync(join(repositoryRoot, example), folder, { recursive: true });
    const work = await project({ folder, usual: demoScript() });
    const before = everythingIn(folder);
    const editor = await openEditor(work, { installed: true });
    await editor.storeKey();
    await editor.openFile('plan.gauntlet.md');
    await editor.page.getByRole('button', { name: 'Run this plan' }).click();
    await press(await editor.webview('wizard'), 'Run');
    await editor.toast('R3 of errors is still open').getByRole('button', { name: 'Keep Going' }).click();
    await editor.toast('WON').waitFor();
    await editor.command('Gauntlet: Show Report');
    await (await editor.webview('report')).getByText('Preferred to a single pass').first().waitFor();
    assert.deepEqual(everythingIn(folder), before);
    await editor.command('Gauntlet: Apply');
    await editor.toast('2 files changed').waitFor();
    assert.match(work.read('README.md'), /Know where your week went/);
    await editor.command('Gauntlet: Undo Apply');
    await editor.toast('Took back').waitFor();
    assert.deepEqual(everythingIn(folder), before);
  });
});

describe('the manifest', () => {
  const { contributes } = JSON.parse(readFileSync(join(repositoryRoot, 'package.json'), 'utf8'));

  it('declares exactly the commands that the extension has, and its menus name no other', () => {
    const source = (name) =>
      readFileSync(join(repositoryRoot, 'src', 'editor', 'commands', `${name}.ts`), 'utf8');
    const exported = [...source('index').matchAll(/^ {2}\.\.\.(\w+),/gm)].flatMap(([, name]) => [
      ...source(name).matchAll(/^export const (\w+)/gm),
    ]);
    const own = source('index').matchAll(/^ {2}(?:async )?(\w+)(?:\(|: )\(?\{/gm);
    const declared = contributes.commands.map(({ command }) => command);
    assert.deepEqual([...exported, ...own].map(([, name]) => `gauntlet.${name}`).sort(), declared.toSorted());
    for (const { command } of Object.values(contributes.menus).flat())
      assert.ok(declared.includes(command), command);
  });

  it('activates a file that loads no library', () => {
    const { sources } = JSON.parse(readFileSync(join(repositoryRoot, 'dist', 'extension.js.map'), 'utf8'));
    assert.ok(sources.includes('../src/editor/extension.ts'));
    assert.deepEqual(
      sources.filter((path) => /node_modules|src\/(models|exec|evidence)/.test(path)),
      [],
    );
  });

  it('lets no project set a setting', () => {
    for (const [name, { scope }] of Object.entries(contributes.configuration.properties))
      assert.equal(scope, 'machine', name);
  });
});
