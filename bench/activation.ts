import { openEditor } from '../test/support/editor';
import { project } from '../test/support/project';
import { median } from './long-run';

/** What VS Code itself reports: the time to load the extension's code and to call `activate`. */
async function activationMs(editor) {
  await editor.command('Developer: Show Running Extensions');
  const row = editor.page.locator('.runtime-extensions-editor .extension', { hasText: 'Gauntlet' });
  return Number(/(\d+)ms/.exec(await row.locator('.activation-time').innerText())[1]);
}

export async function activation() {
  const work = await project();
  await work.run();
  const editor = await openEditor(work);
  const times = [];
  for (let pass = 0; pass < 5; pass++) {
    await editor.reload();
    await editor.page.waitForTimeout(5000);
    times.push(await activationMs(editor));
    await editor.command('View: Close All Editors');
  }
  return {
    title: 'Activation in the real editor, in a folder with a run',
    head: ['Median', 'Each of 5'],
    rows: [[`${median(times)} ms`, times.join(', ')]],
  };
}
