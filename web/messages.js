// Marrow's messages, each as what is wrong and then what to do.
import { make } from './dom.js';
import { capitalised, counted } from './words.js';

/**
 * One of the engine's messages, or a finding, or a remark of the page's own.
 * @typedef {object} Remark
 * @property {'note' | 'warning' | 'error'} severity
 * @property {string} text
 * @property {string} [code]
 * @property {string | null} [file]
 * @property {number | null} [line]
 * @property {string | null} [pointer]
 * @property {number} [repeats]
 */

const SEVERITIES = /** @type {const} */ (['error', 'warning', 'note']);

const LACKS = /^(missing-(buffer|file|library|table|texture)|doubtful-neighbour)$/;

/** Whether dropping another file would answer it. @param {Remark} remark */
export function wantsFile({ severity, code = '', text }) {
    // A scene's missing module has the code of every error in a script.
    return severity !== 'note' && (LACKS.test(code) || text.includes('there is no module'));
}

/** Such as "1 error, 2 notes". @param {Remark[]} remarks */
export function tally(remarks) {
    return SEVERITIES.flatMap((severity) => {
        const count = remarks.filter((remark) => remark.severity === severity).length;
        return count ? counted(count, severity) : [];
    }).join(', ');
}

/** Two commands on one file say much the same. @param {Remark[]} remarks */
export function distinct(remarks) {
    return [
        ...new Map(
            remarks.map((remark) => [`${remark.file} ${remark.line} ${remark.text}`, remark]),
        ).values(),
    ];
}

/** Those of a kind that has not yet been shown. @param {Remark[]} remarks @param {Remark[]} said */
export function unsaid(remarks, said) {
    const kinds = new Set(said.map(({ severity, code }) => `${severity} ${code}`));
    return remarks.filter(({ severity, code }) => !kinds.has(`${severity} ${code}`));
}

/** @param {Remark} remark */
function itemOf(remark) {
    const { severity, text, code, file, line, pointer, repeats } = remark;
    // The advice follows the first semicolon that is not in a quoted name.
    const parts = severity === 'note' ? null : /^((?:[^";]|"[^"]*")*); (.*)$/s.exec(text);
    const [, fault = text, advice] = parts ?? [];
    const place = [file, line && `line ${line}`, pointer, code, repeats && `and ${repeats} more`];
    const item = make(
        'li',
        { className: severity },
        make('p', {}, make('b', {}, capitalised(severity)), ' ', fault.trim()),
    );
    if (advice) item.append(make('p', { className: 'advice' }, advice));
    item.append(make('small', {}, place.filter(Boolean).join(' · ')));
    return item;
}

/**
 * Puts the gravest first.
 * @param {HTMLElement} box
 * @param {Remark[]} remarks
 */
export function showMessages(box, remarks) {
    const list = make('ul', { className: 'messages' });
    for (const severity of SEVERITIES)
        for (const remark of remarks) if (remark.severity === severity) list.append(itemOf(remark));
    box.replaceChildren(...(remarks.length ? [list] : []));
    const wanted = remarks.filter(wantsFile);
    if (wanted.length) {
        const names = new Set(wanted.flatMap(({ text }) => /"(.*?)"/.exec(text)?.[1] ?? []));
        const button = make('button', { type: 'button' }, 'Add the missing files…');
        button.dataset.picks = 'file-picker';
        box.prepend(make('p', { className: 'wanted' }, button, ' ', [...names].join(', ')));
    }
    return box;
}
