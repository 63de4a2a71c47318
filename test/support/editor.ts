import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { temporaryFolder, writeFiles } from './folders';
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

/** Opens a project in the real editor, to be used with mouse and keyboard. */
export async function openEditor(
  { folder, home, standIn },
  { settings, trusted = true, env, withModels, installed, extensions = {} } = {},
) {
  const data = temporaryFolder();
  writeFiles(join(data, 'extensions'), extensions);
  if (withModels)
    cpSync(join(__dirname, 'editor-models'), join(data, 'extensions', 'editor-models'), { recursive: true });
  const page = await launchEditor({
    folder,
    data,
    installed,
    // With VSCODE_CLI, the editor takes its environment as it is, and asks no login shell.
    env: { ...process.env, VSCODE_CLI: '1', HOME: temporaryFolder(), GAUNTLET_HOME: home, ...env },
    flags: trusted ? ['--disable-workspace-trust'] : [],
    settings: { ...quietWorkbench, 'gauntlet.baseUrl': standIn.url, ...settings },
  });
  page.setDefaultTimeout(40_000);
  const editor = new Editor(page);
  afterThisTest(async () => {
    await editor.screenshot(`last/${basename(dirname(folder))}`);
    assert.deepEqual(standIn.faults, []);
  });
  await editor.ready();
  return editor;
}

class Editor {
  constructor(page) {
    this.page = page;
    this.quickInput = page.locator('.quick-input-widget');
    this.status = page.locator('.statusbar-item', { hasText: 'Gauntlet' });
    this.badge = page.locator('.activitybar [aria-label^="Gauntlet"] .badge-content');
  }

  async ready() {
    await this.page.locator('.activitybar a[aria-label^="Gauntlet"]').waitFor({ timeout: 90_000 });
  }

  async command(title) {
    const listed = this.quickInput.locator('.monaco-list-row', { hasText: title }).first();
    const exact = this.quickInput
      .locator('.monaco-list-row')
      .filter({ has: this.page.getByText(title, { exact: true }) });
    // Keys that go to a webview reach the workbench late, and a palette that opens early lacks extensions' commands.
    await this.persist(`the command ${title}`, async () => {
      await this.page.keyboard.press('F1');
      await this.quickInput.locator('input').fill(`>${title}`, { timeout: 2000 });
      await listed.waitFor({ timeout: 4000 });
      await ((await exact.count()) > 0 ? exact.first() : listed).click({ timeout: 4000 });
    });
  }

  /** Does as a user would when a list or a menu closes under them: Escape, and once more from the start. */
  async persist(what, gesture) {
    const succeeds = () =>
      gesture().then(
        () => true,
        () => this.page.keyboard.press('Escape'),
      );
    await until(succeeds, what, 60_000);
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

  enterKey(key = dummyKey) {
    return this.input('Anthropic API Key', key);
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

  /** A row's buttons show only under the mouse, and the row may move away from it. */
  async inline(row, action) {
    await until(
      async () => {
        await this.row(row).hover();
        const button = this.row(row).getByRole('button', { name: action });
        return button.click({ timeout: 4000 }).then(
          () => true,
          () => false,
        );
      },
      `the button ${action}`,
      60_000,
    );
  }

  /** A menu closes when the focus moves, as it does when a notification goes away. */
  contextMenu(row, entry) {
    return this.persist(`the menu entry ${entry}`, async () => {
      await this.row(row).click({ button: 'right', timeout: 4000 });
      // A menu ignores clicks for a moment after it opens.
      await this.page.getByRole('menuitem', { name: entry }).click({ delay: 200, timeout: 4000 });
    });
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

  screenshot(name) {
    return this.page.screenshot({ path: join(screenshots, `${name}.png`) });
  }

  /** Opens `path` or `path:line` of the folder. */
  async openFile(place) {
    const name = basename(place).replace(/:\d+$/, '');
    // In a development host the view opens by itself, which closes a list that is open just then.
    await this.persist(`the file ${name}`, async () => {
      await this.command('Go to File...');
      await this.quickInput.locator('input').fill(place, { timeout: 2000 });
      await this.quickInput.locator('.monaco-list-row', { hasText: name }).first().click({ timeout: 8000 });
    });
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
