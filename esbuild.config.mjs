const shared = { bundle: true, sourcemap: 'linked', logLevel: 'warning' };
const forNode = {
  ...shared,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  keepNames: true,
};

/** What goes into dist/. */
export default [
  {
    ...forNode,
    entryPoints: ['src/editor/extension.ts'],
    outfile: 'dist/extension.js',
    external: ['vscode'],
  },
  {
    ...forNode,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/cli.js',
    banner: { js: '#!/usr/bin/env node' },
  },
  {
    ...shared,
    entryPoints: {
      wizard: 'src/webview/wizard/main.tsx',
      report: 'src/webview/report/main.tsx',
      codicon: '@vscode/codicons/dist/codicon.css',
    },
    outdir: 'dist/webview',
    target: 'chrome120',
    loader: { '.ttf': 'file' },
  },
];
