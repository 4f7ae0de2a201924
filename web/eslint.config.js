import js from '@eslint/js';
import globals from 'globals';

const markupSinks = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
  property,
  message: 'Build nodes with lib/dom.js, so that text stays text.',
}));

export default [
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'always', { null: 'ignore' }], 'prefer-const': 'error', 'no-var': 'error' } },
  {
    files: ['static/**/*.js'],
    languageOptions: { globals: globals.browser },
    rules: { 'no-restricted-properties': ['error', ...markupSinks], 'no-eval': 'error', 'no-implied-eval': 'error' },
  },
  // Tests also hold functions that run in the page.
  { files: ['test/**/*.js', 'types/*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
