import js from '@eslint/js';
import hooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default typescript.config(
  { ignores: ['build/', 'build-*/', 'web/generated/'] },
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'always', { null: 'ignore' }], 'prefer-const': 'error' } },
  { files: ['**/*.mjs'], languageOptions: { globals: globals.node } },
  // These also hold functions that run inside the page.
  { files: ['tests/browser/**', 'tests/bench/dashboard.mjs'], languageOptions: { globals: globals.browser } },
  {
    files: ['web/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: process.cwd() } },
    plugins: { 'react-hooks': hooks },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      'max-lines-per-function': ['error', 90],
      // Whatever users or drives wrote stays text.
      'no-restricted-syntax': [
        'error',
        'JSXAttribute[name.name="dangerouslySetInnerHTML"]',
        'MemberExpression[property.name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]',
      ],
    },
  },
);
