// Replacing a texture or the model, and the list of the changes so far.
import { changed, isLatest } from '../collection.js';
import { showCommands } from '../commands.js';
import { find, make, pictureOf } from '../dom.js';
import { takeFiles } from '../drops.js';
import { Job } from '../jobs.js';
import { showMessages, unsaid } from '../messages.js';
import { open, openAfter } from '../opening.js';
import { save, saveAll } from '../saving.js';
import { previewOf } from '../subject.js';
import { nameOf, stemOf } from '../words.js';
import { runChange } from './changing.js';

/** @typedef {import('../subject.js').Subject} Subject */
/** @typedef {import('../collection.js').Change} Change */

const list = find('ol', 'changes');
const job = new Job((remarks) => showMessages(find('div', 'replace-messages'), remarks));
const thumbnails = new Job((remarks) => showMessages(find('div', 'textures-messages'), remarks));

/** @param {Subject} subject @param {string | null} texture @param {HTMLInputElement} picker */
async function replace(subject, texture, picker) {
    const given = takeFiles(picker);
    /** @param {import('../jobs.js').Options} options */
    const prepare = async (options) => {
        const change = await runChange(subject, texture, given, options);
        const collection = changed(subject.collection, change);
        const entry = collection.entries.find(({ name }) => name === subject.entry.name);
        return { collection, entry: entry ?? subject.entry, choices: subject.choices };
    };
    if (given.size === 0) return;
    await openAfter('Replacing', prepare, true);
    if (document.activeElement === document.body) list.focus();
}

/** @param {Change} change @param {number} at @param {Change[]} all */
function itemOf(change, at, all) {
    const { title, output, written, before } = change;
    const buttons = make('p', { className: 'buttons' });
    if (isLatest(change, all)) {
        const name = written.size > 1 ? `${stemOf(output)}.zip` : nameOf(output);
        const onclick = () =>
            job.start('Saving', async (options) => {
                await saveAll(written, stemOf(output), options);
                change.isSaved = true;
            });
        buttons.append(make('button', { className: 'primary', onclick }, `Download ${name}`));
    }
    if (at === all.length - 1) {
        const onclick = () =>
            open({ ...before, isUndoing: true }).then(() => find('button', 'replace-tab').focus());
        buttons.append(make('button', { onclick }, 'Undo'));
    }
    return make(
        'li',
        { className: 'card' },
        make('b', {}, title),
        buttons,
        showMessages(make('div', {}), change.messages),
        showCommands(make('div', {}), change.words),
    );
}

/** @param {Subject} subject @param {Subject['tree']['textures'][0]} texture */
function rowOf(subject, { name, width, height, format }) {
    const picker = make('input', { type: 'file' });
    picker.setAttribute('aria-label', `Replace ${name}`);
    picker.onchange = () => replace(subject, name, picker);
    const thumbnail = make('span', { className: 'thumbnail' });
    const saver = make('button', { className: 'plain', hidden: true }, 'Save');
    saver.setAttribute('aria-label', `Save ${name}`);
    const row = make(
        'li',
        { className: 'texture target' },
        thumbnail,
        make(
            'p',
            {},
            make('b', { title: name }, name),
            ' ',
            make('small', {}, `${width} × ${height} · ${format}`),
        ),
        saver,
        make('label', { className: 'slot' }, picker, 'Replace…'),
    );
    /** @param {[string, Blob]} file */
    const illustrate = ([path, png]) => {
        thumbnail.append(pictureOf(png));
        saver.onclick = () => save(nameOf(path), png);
        saver.hidden = false;
    };
    return { name, row, illustrate };
}

/** @param {Subject} subject */
export function show(subject) {
    const { tree, collection } = subject;
    list.replaceChildren(...collection.changes.map(itemOf).reverse());
    list.parentElement?.scrollTo(0, 0);
    const rows = tree.textures.map((texture) => rowOf(subject, texture));
    find('ul', 'textures').replaceChildren(...rows.map(({ row }) => row));
    find('p', 'textures-hint').textContent = rows.length
        ? 'Save one and paint it. Then choose the new picture, or drop it on its row.'
        : 'This file has no textures.';
    find('div', 'geometry').hidden = tree.meshes.length === 0;
    const picker = find('input', 'new-model');
    picker.onchange = () => replace(subject, null, picker);

    showCommands(find('div', 'textures-command'));
    if (rows.length)
        thumbnails.start('Reading the textures', async (options) => {
            const { written, words, messages } =
                subject.preview ?? (await previewOf(subject, options));
            showCommands(find('div', 'textures-command'), words);
            showMessages(find('div', 'textures-messages'), unsaid(messages, subject.messages));
            // The files keep their textures' order, but not every name. Twins are written once.
            const firsts = new Map([...rows].reverse().map((row) => [row.name, row]));
            const hasTwins = written.size < rows.length;
            const owners = rows.filter((row) => !hasTwins || firsts.get(row.name) === row);
            if (written.size === owners.length)
                [...written].forEach((file, at) => owners[at]?.illustrate(file));
        });
}

export function clear() {
    job.cancel();
    thumbnails.cancel();
}
