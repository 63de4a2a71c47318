import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import { builtinModules } from 'node:module';
import tseslint from 'typescript-eslint';

const io = ['storage', 'agents', 'models', 'workspace', 'exec', 'evidence'];

/** The folders of src/ that each one may import, besides itself. */
const layers = {
  core: [],
  modes: ['core'],
  webview: ['core'],
  storage: ['core'],
  workspace: ['core', 'storage'],
  models: ['core', 'storage'],
  exec: ['core', 'storage', 'workspace'],
  evidence: ['core', 'storage', 'workspace', 'exec'],
  agents: ['core', 'storage', 'models', 'workspace', 'evidence'],
  engine: ['core', ...io],
  interview: ['core', 'modes', ...io],
  demo: ['core', 'storage', 'models'],
  cli: ['core', 'modes', 'demo', 'engine', 'interview', ...io],
  editor: ['core', 'modes', 'demo', 'engine', 'interview', ...io],
};
const hosts = ['cli', 'editor'];
const pure = ['core', 'modes', 'webview'];

function importRules(folder, allowed) {
  const forbidden = Object.keys(layers).filter((other) => other !== folder && !allowed.includes(other));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${forbidden.join('|')})(/|$)`,
      message: `${folder}/ may import only: ${allowed.join(', ') || 'itself'}.`,
    },
    hosts.includes(folder) && {
      // The extension's entry file needs the catalogue before any library is loaded.
      regex: '^(\\.\\./)+engine/(?!store/catalogue$)',
      message: 'A host uses the engine through engine/index.ts.',
    },
    !allowed.includes('modes') && { regex: '^(\\.\\./)+registry$', message: 'Hosts hand in the modes.' },
    folder !== 'editor' && { regex: '^vscode$', message: 'Only editor/ talks to VS Code.' },
    folder !== 'models' && {
      regex: '^(@anthropic-ai/(\\w+-)?sdk|openai|@google/genai|ollama)(/|$)',
      message: "Only models/ talks to a vendor's SDK.",
    },
    folder !== 'exec' && {
      regex: '^@anthropic-ai/sandbox-runtime',
      message: 'Only exec/ talks to the sandbox.',
    },
    pure.includes(folder) && {
      regex: `^(node:|(${builtinModules.join('|')})$)`,
      message: `${folder}/ is pure: it does no I/O.`,
    },
  ];
  return {
    files: [`src/${folder}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns: patterns.filter(Boolean) }] },
  };
}

export default defineConfig(
  { ignores: ['dist', '.cache', '.vscode-test', 'test/fixtures', 'trials'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  ...Object.entries(layers).map(([folder, allowed]) => importRules(folder, allowed)),
  {
    files: ['src/core/**', 'src/modes/**'],
    rules: {
      'no-restricted-globals': ['error', 'Date', 'process', 'fetch', 'setTimeout', 'crypto', 'performance'],
      'no-restricted-properties': ['error', { object: 'Math', property: 'random' }],
    },
  },
  { files: ['{test,bench,scripts}/**/*.ts'], extends: [tseslint.configs.recommended] },
);
