import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

/** Which of our folders each folder may import. */
const MAY_IMPORT = {
  contracts: [],
  adapters: ['contracts'],
  warehouse: ['contracts'],
  sheets: ['contracts'],
  core: ['contracts', 'adapters', 'warehouse', 'sheets'],
  projections: ['contracts', 'adapters', 'core'],
  'command-api': ['contracts', 'adapters', 'warehouse', 'sheets', 'core', 'projections'],
  mailer: ['contracts', 'adapters', 'sheets', 'core'],
  ui: ['contracts'],
  cli: [
    'contracts',
    'adapters',
    'warehouse',
    'sheets',
    'core',
    'projections',
    'command-api',
    'mailer',
  ],
};
const FOLDERS = Object.keys(MAY_IMPORT);
const TESTS = ['**/*.test.ts', '**/*.suite.ts'];

function importRule(folder) {
  const barred = [...FOLDERS, 'tests', 'bench'].filter(
    (other) => other !== folder && !MAY_IMPORT[folder].includes(other),
  );
  const patterns = [
    { regex: `^(\\.\\./)+(${barred.join('|')})/`, message: `${folder}/ may not import it.` },
  ];
  if (folder !== 'adapters' && folder !== 'cli') {
    patterns.push({
      regex: '^(\\.\\./)+adapters/(?!.*port\\.ts$)',
      message: 'Only cli/ picks an implementation. Import the port.',
    });
  }
  return {
    files: [`${folder}/**`],
    ignores: TESTS,
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  };
}

export default defineConfig(
  { ignores: ['dist', 'data', 'data-demo', '.stack', 'test-results'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', varsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
    },
  },
  {
    files: FOLDERS.map((folder) => `${folder}/**/*.{ts,tsx}`),
    ignores: [...TESTS, 'ui/vite.config.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/await-thenable': 'error',
    },
  },
  { files: [...TESTS, 'tests/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  {
    files: ['ui/**'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  {
    files: ['scripts/**'],
    languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } },
  },
  FOLDERS.map(importRule),
);
