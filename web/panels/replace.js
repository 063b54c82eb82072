// Replacing a texture or the model, and the list of the changes so far.
import { changed } from '../collection.js';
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
function replace(subject, texture, picker) {
    const given = takeFiles(picker);
    if (given.size)
        openAfter('Replacing', async (options) => {
            const change = await runChange(subject, texture, given, options);
            const collection = changed(subject.collection, change);
            const entry = collection.entries.find(({ name }) => name === subject.entry.name);
            return { collection, entry: entry ?? subject.entry, choices: subject.choices };
        }).then(() => document.activeElement === document.body && list.focus());
}

/** @param {Change} change @param {number} at @param {Change[]} all */
function itemOf(change, at, all) {
    const { title, output, written, before } = change;
    const buttons = make('p', { className: 'buttons' });
    // A later change of the same file has this one in it.
    if (!all.some(({ source }) => source === output)) {
        const name = written.size > 1 ? `${stemOf(output)}.zip` : nameOf(output);
        const onclick = () =>
            job.start('Saving', async (options) => {
                await saveAll(written, stemOf(output), options);
            });
        buttons.append(make('button', { className: 'primary', onclick }, `Download ${name}`));
    }
    if (at === all.length - 1) {
        const onclick = () => open(before).then(() => find('button', 'replace-tab').focus());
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

/** A file's name may lack the punctuation of its texture's. @param {string} name */
const lettersOf = (name) => name.replace(/\.png$/i, '').replace(/[^\p{L}\p{N}]/gu, '');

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
            for (const { name, illustrate } of rows) {
                const exact = [...written].filter(([path]) => nameOf(path) === `${name}.png`);
                const [file, rival] = exact.length
                    ? exact
                    : [...written].filter(([path]) => lettersOf(nameOf(path)) === lettersOf(name));
                if (file && !rival) illustrate(file);
            }
        });
}

export function clear() {
    job.cancel();
    thumbnails.cancel();
}
