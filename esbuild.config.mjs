const shared = { bundle: true, sourcemap: 'linked', logLevel: 'warning' };
const forNode = {
  ...shared,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  keepNames: true,
};

/** For libraries that ask for their own address, which a CommonJS bundle does not have. */
const withOwnUrl = {
  define: { 'import.meta.url': 'bundleUrl' },
  banner: { js: "const bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
};

/** Large, and not always needed. Each is a file of its own in dist/lib/, read when it is first imported. */
const bundledLibraries = ['mammoth', 'node-html-markdown'];
const lazily = {
  supported: { 'dynamic-import': false },
  plugins: [
    {
      name: 'libraries',
      setup(build) {
        const filter = new RegExp(`^(${[...bundledLibraries, 'playwright-core'].join('|')})$`);
        build.onResolve({ filter }, ({ path }) => ({ path: `./lib/${path}`, external: true }));
        build.onResolve({ filter: /^\.\/application$/ }, ({ path }) => ({ path, external: true }));
      },
    },
  ],
};

/** What goes into dist/. */
export default [
  {
    ...forNode,
    ...lazily,
    entryPoints: ['src/editor/extension.ts', 'src/editor/application.ts'],
    outdir: 'dist',
    external: ['vscode'],
  },
  {
    ...forNode,
    ...lazily,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/cli.js',
    banner: { js: '#!/usr/bin/env node' },
  },
  {
    ...forNode,
    ...withOwnUrl,
    entryPoints: {
      'command-helper': 'src/exec/helper/main.ts',
      'relay-inside': 'src/exec/helper/relay-inside.ts',
      'search-worker': 'src/agents/tools/search-worker.ts',
      'pdf-worker': 'src/evidence/reference/documents/pdf-worker.ts',
    },
    outdir: 'dist',
  },
  {
    ...forNode,
    ...withOwnUrl,
    entryPoints: Object.fromEntries(bundledLibraries.map((name) => [name, name])),
    outdir: 'dist/lib',
    sourcemap: false,
  },
  {
    ...shared,
    entryPoints: ['src/evidence/browser/in-page.ts'],
    outdir: 'dist',
    target: 'chrome110',
    sourcemap: false,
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

const copied = (from, to, paths) => paths.map((path) => [`${to}/${path}`, `node_modules/${from}/${path}`]);

/** What is copied into dist/ as it is, by its path there. Playwright reads its own files, so it cannot be bundled. */
export const assets = Object.fromEntries([
  ...copied('@anthropic-ai/sandbox-runtime/vendor', 'vendor', [
    'seccomp/x64/apply-seccomp',
    'seccomp/arm64/apply-seccomp',
    'java-proxy-agent/srt-proxy-agent.jar',
  ]),
  ...copied('playwright-core', 'lib/playwright-core', [
    'index.js',
    'package.json',
    'browsers.json',
    'LICENSE',
    'NOTICE',
  ]),
  ...copied('playwright-core/lib', 'lib/playwright-core/lib', [
    'bootstrap.js',
    'coreBundle.js',
    'utilsBundle.js',
    'utilsBundle.js.LICENSE',
  ]),
]);
