// The list of the user's files and of their archives' members, to choose from.
import { isArchive, isChanged, isModel, listWords } from '../collection.js';
import { showCommands } from '../commands.js';
import { find } from '../dom.js';
import { showMessages } from '../messages.js';
import { open } from '../opening.js';
import { Rows } from '../rows.js';
import { counted, sized } from '../words.js';

/** @typedef {import('../collection.js').Entry} Entry */

const rows = new Rows(find('div', 'files-rows'), find('input', 'files-filter'));
/** @type {Record<string, string | undefined>} */
const CALLED = { models: 'model', script: 'scene', files: 'archive', unread_model: 'unread model' };

/**
 * @param {import('../collection.js').Collection} collection
 * @param {Entry | null} shown
 * @param {boolean} keepsFilter
 */
export function showFiles(collection, shown, keepsFilter) {
    const { entries } = collection;
    // The folder or archive that has them all need not be in every row.
    const top = `${entries[0]?.name.split('/')[0]}/`;
    const skipped = entries.every(({ name }) => name.startsWith(top)) ? top.length : 0;
    rows.show(
        entries.map((entry) => {
            const content = entry.holds.includes('picture') ? 'picture' : entry.holds[0];
            const what = content && (CALLED[content] ?? content);
            return {
                text: entry.name.slice(skipped),
                detail: [what, isChanged(collection, entry) ? 'changed' : sized(entry.size)]
                    .filter(Boolean)
                    .join(' · '),
                kind: isModel(entry) ? 'model' : content ? 'part' : 'other',
                depth: 0,
                choose: () => open({ collection, entry }),
                isChosen: () => entry.name === shown?.name,
            };
        }),
        keepsFilter,
    );

    const models = entries.filter(isModel).length;
    const archives = entries.filter(isArchive).length;
    const others = entries.length - models - archives;
    const counts = [
        counted(models, 'model'),
        archives && counted(archives, 'unopened archive'),
        others && counted(others, 'other file'),
    ];
    find('p', 'files-count').textContent =
        counts.filter(Boolean).join(', ') + (skipped ? ` in ${top.slice(0, -1)}` : '');
    showMessages(find('div', 'files-messages'), collection.messages);
    const archive = (shown ?? entries[0])?.layers[0];
    showCommands(find('div', 'files-command'), ...(archive ? [listWords(archive)] : []));
}
