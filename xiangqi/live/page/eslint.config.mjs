import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022, globals: globals.browser },
    rules: {
      eqeqeq: 'error', 'no-implicit-globals': 'error', 'no-shadow': 'error', 'no-var': 'error', 'prefer-const': 'error',
      'no-restricted-syntax': ['error', {
        selector: 'AwaitExpression:not(:function *)',
        message: 'WebKit hangs if an await outside a function ends as its page is left.',
      }],
    },
  },
];
