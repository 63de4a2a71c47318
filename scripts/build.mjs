import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, constants } from 'node:zlib';
import bundles, { assets } from '../esbuild.config.mjs';
import { noticesFor } from './notices.mjs';
import { installPackages, root } from './setup.mjs';

installPackages();
const esbuild = await import('esbuild');
const watch = process.argv.includes('--watch');
const options = bundles.map((bundle) => ({ absWorkingDir: root, minify: !watch, ...bundle }));

rmSync(join(root, 'dist'), { recursive: true, force: true });
for (const [path, source] of Object.entries(assets())) {
  const target = join(root, 'dist', path);
  cpSync(join(root, source), target);
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9 };
  if (path.endsWith('.br')) writeFileSync(target, brotliCompressSync(readFileSync(target), { params }));
}
if (watch) {
  // The watch task in .vscode/tasks.json waits for these two lines.
  console.log('build started');
  const contexts = await Promise.all(options.map((bundle) => esbuild.context(bundle)));
  await Promise.allSettled(contexts.map((context) => context.rebuild()));
  console.log('build finished');
  await Promise.all(contexts.map((context) => context.watch()));
} else {
  const built = await Promise.all(options.map((bundle) => esbuild.build({ ...bundle, metafile: true })));
  const sources = [
    ...built.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
    ...Object.values(assets()),
  ];
  writeFileSync(join(root, 'dist', 'THIRD-PARTY-NOTICES.txt'), noticesFor(sources));
}
