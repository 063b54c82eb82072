// Where a banner's bytes go, from the validator's table of them.
import { find, make } from '../dom.js';
import { capitalised, sized } from '../words.js';

/** @typedef {import('../messages.js').Remark} Remark */
/** @typedef {{bytes: number, what: string, className: string}} Part */

/** @param {Remark} finding */
export const isBudget = ({ code }) => code === 'banner-bytes';

/** Each filled slot has a table, which begins with its total. @param {Remark[]} findings */
function tablesOf(findings) {
    /** @type {{used: number, limit: number, parts: Part[]}[]} */
    const tables = [];
    for (const { text } of findings.filter(isBudget)) {
        const [, count, what = ''] = /(\d+) bytes +(.*)/s.exec(text) ?? [];
        const [, limit] = /^in all, of (\d+)/.exec(what) ?? [];
        const bytes = Number(count);
        const className = what === 'geometry' ? what : /^texture /.test(what) ? 'pictures' : 'rest';
        if (limit) tables.push({ used: bytes, limit: Number(limit), parts: [] });
        else tables.at(-1)?.parts.push({ bytes, what, className });
    }
    return tables;
}

/** @param {Remark[]} findings @param {number} slot Its place among the filled ones. */
export function showBudget(findings, slot) {
    const { used = 0, limit = 0, parts = [] } = tablesOf(findings)[slot] ?? {};
    const total = `${used.toLocaleString('en')} of ${limit.toLocaleString('en')} bytes`;
    find('span', 'budget-total').textContent = total;
    const meter = find('div', 'budget');
    meter.setAttribute('aria-valuemax', String(limit));
    meter.setAttribute('aria-valuenow', String(used));
    meter.setAttribute('aria-valuetext', total);
    meter.replaceChildren(
        ...parts.map(({ bytes, className }) => {
            const share = make('i', { className });
            share.style.width = `${(100 * bytes) / limit}%`;
            return share;
        }),
    );
    find('ul', 'budget-parts').replaceChildren(
        ...parts.map(({ bytes, what, className }) =>
            make(
                'li',
                {},
                make('i', { className }),
                make('span', {}, capitalised(what)),
                ' ',
                sized(bytes),
            ),
        ),
    );
}
