import { homedir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../core/errors';
import { findOnPath, isProgram } from '../../storage/programs';

const names = [
  'google-chrome',
  'google-chrome-stable',
  'chromium',
  'chromium-browser',
  'microsoft-edge',
  'microsoft-edge-stable',
];

function usualPlaces(): string[] {
  if (process.platform === 'darwin')
    return ['Google Chrome', 'Microsoft Edge', 'Chromium'].flatMap((name) =>
      ['/', homedir()].map((root) => join(root, `Applications/${name}.app/Contents/MacOS/${name}`)),
    );
  if (process.platform !== 'win32') return ['/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge'];
  const roots = ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA'].flatMap(
    (name) => process.env[name] ?? [],
  );
  const programs = [
    'Google/Chrome/Application/chrome.exe',
    'Microsoft/Edge/Application/msedge.exe',
    'Chromium/Application/chrome.exe',
  ];
  return programs.flatMap((program) => roots.map((root) => join(root, program)));
}

/** The user's own Chrome, Edge or Chromium. `named` is the one that they have set, if any. */
export function findBrowser(named: string | null): string {
  const candidates =
    named === null
      ? [...names.flatMap((name) => findOnPath(name) ?? []), ...usualPlaces()]
      : [findOnPath(named) ?? named];
  const found = candidates.find(isProgram);
  if (found !== undefined) return found;
  const fault =
    named === null
      ? 'Pages and images need Chrome, Edge or Chromium, and none was found.'
      : `The browser "${named}" was not found.`;
  throw new UserError(
    `${fault} Install one, or give its path in the setting gauntlet.browser or in GAUNTLET_BROWSER.`,
  );
}
