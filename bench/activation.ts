import { openEditor } from '../test/support/editor';
import { project } from '../test/support/project';
import { median } from './long-run';

/** VS Code's figure includes its own work and its other extensions', so an empty one is measured beside it. */
const extensions = {
  'empty/index.js': "require('vscode'); exports.activate = () => {};",
  'empty/package.json': JSON.stringify({
    name: 'empty',

    publisher: 'bench',
    version: '1.0.0',
    engines: { vscode: '^1.106.0' },
    main: 'index.js',
    activationEvents: ['onStartupFinished'],
  }),
};

async function activationMs(editor, name) {
  const row = editor.page.locator('.runtime-extensions-editor .extension', { hasText: name });
  return Number(/(\d+)ms/.exec(await row.locator('.activation-time').innerText())[1]);
}

export async function activation() {
  const work = await project();
  await work.run();
  const editor = await openEditor(work, { extensions });
  // The list draws only the rows in view.
  await editor.page.setViewportSize({ width: 1000, height: 1600 });
  const times = { Gauntlet: [], Empty: [] };
  for (let pass = 0; pass < 9; pass++) {
    await editor.reload();
    await editor.page.waitForTimeout(5000);
    await editor.command('Developer: Show Running Extensions');
    for (const [name, each] of Object.entries(times)) each.push(await activationMs(editor, name));
    await editor.command('View: Close All Editors');
  }
  return {
    title: 'Activation as the real editor reports it, in a folder with a run',
    head: ['Extension', 'Median', 'Each of 9'],
    rows: Object.entries(times).map(([name, each]) => [name, `${median(each)} ms`, each.join(', ')]),
  };
}
