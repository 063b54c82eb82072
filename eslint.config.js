import js from '@eslint/js';

export default [
    js.configs.recommended,
    {
        rules: {
            // The type checker finds these, and knows the browser's names.
            'no-undef': 'off',
            eqeqeq: 'error',
            'no-eval': 'error',
            'no-var': 'error',
            'prefer-const': 'error',
            'no-restricted-properties': [
                'error',
                ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
                    property,
                    message: 'Names from files must stay text.',
                })),
            ],
        },
    },
];
