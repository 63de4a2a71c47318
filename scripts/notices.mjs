import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './setup.mjs';

/** The licences of the packages that these files belong to. Bundling drops them, and most must be passed on. */
export function noticesFor(files) {
  const packages = new Set(
    files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  );
  const notices = [...packages].sort().map((folder) => {
    const read = (name) => readFileSync(join(root, folder, name), 'utf8').trim();
    const { name, version, license = 'see below' } = JSON.parse(read('package.json'));
    const texts = readdirSync(join(root, folder)).filter((file) =>
      /^(licen[cs]e|notice|copying)/i.test(file),
    );
    return [`${name} ${version} (${license})`, ...texts.map(read)].join('\n\n');
  });
  return `${['Gauntlet includes the following packages.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
