import { readdirSync } from 'node:fs';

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

/** The packages that only some users need, by the name of their bundle in dist/lib. */
const libraries = {
  anthropic: ['@anthropic-ai/sdk'],
  clouds: ['@anthropic-ai/bedrock-sdk', '@anthropic-ai/vertex-sdk', '@google/genai', 'google-auth-library'],
  openai: ['openai'],
  ollama: ['ollama/browser'],
  mcp: [
    '@modelcontextprotocol/server',
    '@modelcontextprotocol/node',
    '@modelcontextprotocol/client',
    '@modelcontextprotocol/client/stdio',
  ],
  acp: ['@agentclientprotocol/sdk'],
  undici: ['undici'],
};

/** What is large and not always needed is a file of its own in dist/, which is read when it is first imported. */
const lazily = {
  supported: { 'dynamic-import': false },
  plugins: [
    {
      name: 'libraries',
      setup(build) {
        const external = (path) => ({ path, external: true });
        build.onResolve({ filter: /^playwright-core$/ }, ({ path }) => external(`./lib/${path}`));
        build.onResolve({ filter: /^[^.]/ }, ({ path, importer }) => {
          const bundle = Object.keys(libraries).find((name) => libraries[name].includes(path));
          return bundle && !importer.includes('node_modules') ? external(`./lib/${bundle}.js`) : undefined;
        });
        build.onResolve({ filter: /^\.\/application$/ }, ({ path }) => external(path));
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
      converter: 'src/evidence/documents/converter.ts',
      'markdown-worker': 'src/evidence/documents/markdown-worker.ts',
      'pdf-worker': 'src/evidence/documents/pdf-worker.ts',
      'office-worker': 'src/evidence/documents/office-worker.ts',
      html: 'src/evidence/documents/html.ts',
    },
    outdir: 'dist',
  },
  ...Object.entries(libraries).map(([name, packages]) => ({
    ...forNode,
    ...withOwnUrl,
    stdin: { contents: packages.map((each) => `export * from '${each}';`).join(''), resolveDir: '.' },
    outfile: `dist/lib/${name}.js`,
    sourcemap: false,
  })),
  // Playwright's core sends the source of its own functions to the browser, so only its white space can go.
  ...Object.entries({
    coreBundle: { minify: false, minifyWhitespace: true },
    utilsBundle: { format: 'cjs' },
  }).map(([name, options]) => ({
    entryPoints: [`node_modules/playwright-core/lib/${name}.js`],
    outdir: 'dist/lib/playwright-core/lib',
    logLevel: 'error',
    ...options,
  })),
  {
    ...shared,
    entryPoints: {
      'in-page': 'src/evidence/browser/in-page/main.ts',
      consent: 'src/evidence/browser/in-page/consent.ts',
      'draw-pdf': 'src/evidence/browser/in-page/pdf.ts',
    },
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

/** The standard tables from a font's codes to letters. PDF defines none for UTF-8 or UTF-32. */
const characterMaps = () =>
  readdirSync(new URL('node_modules/pdfjs-dist/cmaps', import.meta.url)).filter(
    (name) => !/UTF(8|32)/.test(name),
  );

/**
 * What is copied into dist/, by its path there. One that ends in .br is compressed. Playwright and PDF.js read their own
 * files, so they cannot be bundled.
 */
export const assets = () =>
  Object.fromEntries([
    ['lib/anydoc.wasm.br', 'node_modules/@firecrawl/anydoc-wasm/anydoc_wasm_bg.wasm'],
    ...copied('pdfjs-dist/legacy/build', 'lib/pdfjs', ['pdf.min.mjs', 'pdf.worker.min.mjs']),
    ...copied('pdfjs-dist', 'lib/pdfjs', [
      ...characterMaps().map((name) => `cmaps/${name}`),
      ...['jbig2.wasm', 'openjpeg.wasm', 'LICENSE_JBIG2', 'LICENSE_OPENJPEG'].map((name) => `wasm/${name}`),
      ...['FoxitSymbol.pfb', 'FoxitDingbats.pfb', 'LICENSE_FOXIT'].map((name) => `standard_fonts/${name}`),
    ]),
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
    ...copied('playwright-core/lib', 'lib/playwright-core/lib', ['bootstrap.js', 'utilsBundle.js.LICENSE']),
  ]);
