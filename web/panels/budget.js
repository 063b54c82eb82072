// Where a banner's bytes go, from the validator's table of them.
import { find, make } from '../dom.js';
import { capitalised, sized } from '../words.js';

/** @param {import('../messages.js').Remark} finding */
export const isBudget = ({ code }) => code === 'banner-bytes';

/** @param {import('../messages.js').Remark[]} findings */
export function showBudget(findings) {
    const lines = findings.filter(isBudget).map(({ text }) => {
        const [, bytes, what = ''] = /(\d+) bytes +(.*)/s.exec(text) ?? [];
        return { bytes: Number(bytes), what, limit: Number(/^in all, of (\d+)/.exec(what)?.[1]) };
    });
    // Each slot has a table that begins with its total. The first is the one that is shown.
    const [{ bytes: used, limit } = { bytes: 0, limit: 0 }, ...rest] = lines;
    const end = rest.findIndex((line) => line.limit);
    const parts = rest.slice(0, end < 0 ? undefined : end).map(({ bytes, what }) => ({
        bytes,
        what: capitalised(what.replace(/^geometry,.*/, 'geometry')),
        className: /^geometry/.test(what) ? 'geometry' : /^texture/.test(what) ? 'pictures' : 'rest',
    }));

    const total = `${used.toLocaleString('en')} of ${limit.toLocaleString('en')} bytes`;
    find('span', 'budget-total').textContent = total;
    const meter = find('div', 'budget');
    meter.setAttribute('aria-valuemax', String(limit));
    meter.setAttribute('aria-valuenow', String(used));
    meter.setAttribute('aria-valuetext', total);
    meter.replaceChildren(...parts.map(({ bytes, className }) => {
        const share = make('i', { className });
        share.style.width = `${(100 * bytes) / limit}%`;
        return share;
    }));
    find('ul', 'budget-parts').replaceChildren(...parts.map(({ bytes, what, className }) => make(
        'li', {}, make('i', { className }), make('span', {}, what), ' ', sized(bytes))));
}
