// Quoting a command's words, so that a shell reads them back whatever a file is called.

/** @typedef {'sh' | 'powershell' | 'cmd'} Shell */

/** A terminal would act on these, even between quotes. */
const CONTROLS = /\p{Cc}/gu;

/** @type {Record<Shell, (word: string) => string>} */
const QUOTERS = {
    sh(word) {
        if (/^[\w./:,=+-]+$/.test(word)) return word;
        /** @param {string} control */
        const escape = (control) => `'$'${encodeURIComponent(control).replaceAll('%', '\\x')}''`;
        return `'${word.replaceAll("'", "'\\''").replace(CONTROLS, escape)}'`;
    },
    powershell(word) {
        if (/^(--?[a-z][a-z-]*|[\w.][\w./:=-]*)$/.test(word)) return word;
        const quoted = `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`;
        const joined = quoted.replace(CONTROLS, (control) => `'+[char]${control.charCodeAt(0)}+'`);
        return joined === quoted ? quoted : `(${joined})`;
    },
    cmd(word) {
        if (/^[\w./:,=+-]+$/.test(word)) return word;
        // It expands % and ! even between quotes, and has no way to write a control character.
        const escaped = word.replace(CONTROLS, '?').replace(/\\+(?=["%!]|$)/g, '$&$&');
        return `"${escaped.replaceAll('"', '""').replace(/[%!]/g, '"^$&"')}"`;
    },
};

/**
 * @param {string[]} words Those after "marrow".
 * @param {Shell} shell
 */
export function quotedWords(words, shell) {
    return ['marrow', ...words.map(QUOTERS[shell])];
}
