import esbuild from 'esbuild';
import { rmSync } from 'node:fs';

const watch = process.argv.includes('--watch');

const shared = { bundle: true, minify: !watch, keepNames: true, sourcemap: 'linked', logLevel: 'warning' };
const forNode = { ...shared, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };

const bundles = [
  {
    ...forNode,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/cli.js',
    banner: { js: '#!/usr/bin/env node' },
  },
];

rmSync('dist', { recursive: true, force: true });
if (watch) {
  const contexts = await Promise.all(bundles.map((options) => esbuild.context(options)));
  console.log('build started');
  await Promise.allSettled(contexts.map((context) => context.rebuild()));
  console.log('build finished');
  await Promise.all(contexts.map((context) => context.watch()));
} else {
  await Promise.all(bundles.map((options) => esbuild.build(options)));
}
