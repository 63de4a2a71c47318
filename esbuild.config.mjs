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
    ...forNode,
    entryPoints: ['src/exec/helper/main.ts'],
    outfile: 'dist/command-helper.js',
    // The sandbox library finds its own programs from its address, which a CommonJS bundle does not have.
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: "const bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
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

const sandboxVendor = 'node_modules/@anthropic-ai/sandbox-runtime/vendor';

/** What is copied into dist/ as it is, by its path there. */
export const assets = Object.fromEntries(
  ['seccomp/x64/apply-seccomp', 'seccomp/arm64/apply-seccomp', 'java-proxy-agent/srt-proxy-agent.jar'].map(
    (path) => [`vendor/${path}`, `${sandboxVendor}/${path}`],
  ),
);
