import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { afterThisTest } from './hooks';
import { launchEditor } from './launchers';
import { repositoryRoot, until } from './project';
import { dummyKey } from './stand-in/server';

const quietWorkbench = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.tree.enableStickyScroll': false,
  // A page that finishes loading takes the focus, at a moment that no test can see.
  'workbench.quickOpen.closeOnFocusLost': false,
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'files.simpleDialog.enable': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'editor.minimap.enabled': false,
  'telemetry.telemetryLevel': 'off',
  'extensions.ignoreRecommendations': true,
};

export const screenshots = join(repositoryRoot, '.cache', 'screenshots');

/** An extension that gives the editor a scripted model. */
const modelExtension = Object.fromEntries(
  ['package.json', 'extension.cjs'].map((name) => [
    `editor-models/${name}`,
    readFileSync(join(__dirname, 'editor-models', name)),
  ]),
);

/** Opens a project in the real editor, to be used with mouse and keyboard. */
export async function openEditor(
  { folder, home, standIn },
  { settings, trusted = true, env, withModels, installed, extensions } = {},
) {
  const page = await launchEditor({
    folder,
    home,
    settings: { ...quietWorkbench, 'gauntlet.baseUrl': standIn.url, ...settings },
    installed,
    env,
    flags: trusted ? undefined : [],
    extensions: withModels ? modelExtension : extensions,
  });
  page.setDefaultTimeout(40_000);
  const editor = new Editor(page);
  afterThisTest(async () => {
    await editor.screenshot(`last/${basename(dirname(folder))}`);
    assert.deepEqual(standIn.faults, []);
  });
  await editor.ready();
  // Loaded for development, the extension opens its view when it has no run to show, which takes the focus.
  const welcome = page.locator('.sidebar').getByRole('button', { name: 'Try the Demo' });
  if (!installed) await editor.status.or(welcome).first().waitFor();
  return editor;
}

class Editor {
  constructor(page) {
    this.page = page;
    this.quickInput = page.locator('.quick-input-widget');
    this.status = page.locator('.statusbar-item', { hasText: 'Gauntlet' });
    this.badge = page.locator('.activitybar [aria-label^="Gauntlet"] .badge-content');
  }

  /** Until the extensions are loaded, the palette lacks their commands. */
  async ready() {
    const loaded = "performance.getEntriesByName('code/didLoadExtensions').length > 0";
    await this.page.waitForFunction(loaded, undefined, { timeout: 90_000 });
    await this.page.locator('.activitybar a[aria-label^="Gauntlet"]').waitFor();
  }

  async command(title) {
    const rows = this.quickInput.locator('.monaco-list-row');
    const exact = rows.filter({ has: this.page.getByText(title, { exact: true }) });
    await this.openList('F1', '>', `>${title}`);
    await rows.filter({ hasText: title }).first().waitFor();
    await ((await exact.count()) > 0 ? exact : rows.filter({ hasText: title })).first().click();
  }

  /** A key that goes to a webview reaches the workbench late, so this waits for the list's `prompt` before it types. */
  async openList(key, prompt, text) {
    const box = this.quickInput.locator('input');
    await this.page.keyboard.press(key);
    await until(
      async () => (await box.isVisible()) && (await box.inputValue()) === prompt,
      `the list of ${key}`,
    );
    await box.fill(text);
  }

  /** Answers the input box with this title. */
  async input(title, text) {
    const box = this.quickInput.locator('.quick-input-title', { hasText: title });
    await box.waitFor();
    await this.quickInput.locator('input').fill(text);
    await this.page.keyboard.press('Enter');
    await box.waitFor({ state: 'hidden' });
  }

  async pick(text) {
    await this.quickInput.locator('.monaco-list-row', { hasText: text }).first().click();
  }

  /** On first use, a list of what the user has comes before the box for a key. */
  async enterKey(key = dummyKey, provider = 'Anthropic') {
    const entry = this.quickInput.getByText(`Enter an ${provider} API key…`);
    await entry.or(this.quickInput.getByText(`Gauntlet: ${provider} API Key`)).waitFor();
    if (await entry.isVisible()) await entry.click();
    await this.input(`${provider} API Key`, key);
  }

  async storeKey() {
    await this.command('Gauntlet: Set API Key');
    await this.enterKey();
    await this.toast('The API key is stored').waitFor();
    await this.clearToasts();
  }

  toast(text) {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  clearToasts() {
    return this.command('Notifications: Clear All Notifications');
  }

  async answerDialog(text, button) {
    await this.page
      .locator('.monaco-dialog-box', { hasText: text })
      .getByRole('button', { name: button, exact: true })
      .click();
  }

  /** In a browser, a theme that is only named in the settings is applied late, or never. */
  async chooseTheme(name) {
    await this.command('Preferences: Color Theme');
    await this.quickInput.getByPlaceholder('Color Theme').fill(name);
    await this.pick(name);
  }

  async showTree() {
    await this.command('Gauntlet: Focus on Runs View');
  }

  /** A row of the side bar's tree, by the start of its label. */
  row(name) {
    return this.page
      .locator('.sidebar')
      .getByRole('treeitem', { name: typeof name === 'string' ? new RegExp(`^${name}`) : name })
      .first();
  }

  /** A row's buttons show only under the mouse, and rows move in a live run. So all of them show during the click. */
  async inline(row, action) {
    // A tooltip covers the rows below its own for as long as the mouse stays.
    await this.page.mouse.move(0, 0);
    const shown = await this.page.addStyleTag({
      content: '.sidebar .monaco-list-row .actions { display: block !important }',
    });
    await this.row(row).getByRole('button', { name: action }).click();
    await shown.evaluate((style) => style.remove());
  }

  async contextMenu(row, entry) {
    await this.row(row).click({ button: 'right' });
    // A menu ignores clicks for a moment after it opens.
    await this.page.getByRole('menuitem', { name: entry }).click({ delay: 200 });
  }

  tab(text) {
    return this.page.locator('.tab.active', { hasText: text });
  }

  /** The text that the editors show. */
  async shownText() {
    return (await this.page.locator('.editor-instance .view-lines').allInnerTexts())
      .join('\n')
      .replaceAll('\u00a0', ' ');
  }

  cursorAt(line) {
    return this.page.locator('.statusbar-item', { hasText: `Ln ${line},` }).waitFor();
  }

  /** The frame of the wizard or of the report. */
  webview(name) {
    const shows = (frame) =>
      frame
        .locator('main')
        .isVisible()
        .then(
          async (visible) => visible && (await frame.title()) === `Gauntlet ${name}`,
          () => false,
        );
    return until(
      async () => {
        for (const frame of this.page.frames()) if (await shows(frame)) return frame;
        return undefined;
      },
      `the ${name}`,
      60_000,
      200,
    );
  }

  async reload() {
    const loaded = this.page.waitForEvent('load');
    await this.command('Developer: Reload Window');
    await loaded;
    await this.ready();
  }

  screenshot(name, options) {
    return this.page.screenshot({ path: join(screenshots, `${name}.png`), ...options });
  }

  /** Opens `path` or `path:line` of the folder. */
  async openFile(place) {
    const name = basename(place).replace(/:\d+$/, '');
    await this.openList('ControlOrMeta+P', '', place);
    // The list is drawn anew as results come in, and a click in that moment is lost.
    const row = this.quickInput.locator('.monaco-list-row', { hasText: name }).first();
    await row.waitFor();
    await until(
      async () => {
        if (await row.isVisible()) await row.click({ timeout: 2000 }).catch(() => undefined);
        return this.quickInput.isHidden();
      },
      `the choice of ${name}`,
      60_000,
      500,
    );
    await this.tab(name).waitFor();
    await this.page.locator('.editor-instance .monaco-editor.focused').waitFor();
  }

  nextWindow() {
    return this.page.context().waitForEvent('page');
  }
}

/** What axe finds serious or critical in a page. */
export async function seriousFaults(frame) {
  await frame.evaluate(readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8'));
  const { violations } = await frame.evaluate('axe.run(document, { iframes: false })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 100)} ${failureSummary}`),
    );
}

export const onStep = (wizard, step) => wizard.locator(`main[data-step="${step}"] #action-next`).waitFor();
export const press = (frame, name) => frame.getByRole('button', { name, exact: true }).click();
