import css from '@eslint/css';
import js from '@eslint/js';
import baseline from 'eslint-plugin-baseline-js';
import globals from 'globals';

const markupSinks = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
  property,
  message: 'Build nodes with lib/dom.js, so that text stays text.',
}));

// The oldest browsers, which docs/programmers/web-client.md names, have all of this year's Baseline.
const BASELINE = 2022;
// They have these too. Before adding to a list, look the feature up for each of them.
const LATER_CSS = {
  allowAtRules: ['container'],
  allowFunctions: ['color-mix'],
  allowProperties: ['accent-color', 'container-type', 'mask', 'outline', 'user-select'],
  allowSelectors: ['has'],
  allowUnits: ['cqh', 'cqw'],
};
const LATER_JS = ['top-level-await', 'window'];
// The pages use these only where a browser has them.
const OPTIONAL_JS = ['notifications', 'push', 'share', 'trusted-types'];

export default [
  {
    files: ['**/*.js'],
    rules: {
      ...js.configs.recommended.rules,
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'prefer-const': 'error',
      'no-var': 'error',
    },
  },
  {
    files: ['static/**/*.js'],
    plugins: { baseline },
    rules: {
      'baseline/use-baseline': [
        'error',
        {
          available: BASELINE,
          ignoreFeatures: [...LATER_JS, ...OPTIONAL_JS],
          includeWebApis: { preset: 'auto' },
          includeJsBuiltins: { preset: 'auto' },
        },
      ],
    },
  },
  {
    files: ['static/**/*.css'],
    plugins: { css },
    language: 'css/css',
    rules: { 'css/use-baseline': ['error', { available: BASELINE, ...LATER_CSS }] },
  },
  {
    files: ['static/**/*.js'],
    languageOptions: { globals: globals.browser },
    rules: { 'no-restricted-properties': ['error', ...markupSinks], 'no-eval': 'error', 'no-implied-eval': 'error' },
  },
  // Tests also hold functions that run in the page.
  { files: ['test/**/*.js', 'types/*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
