// Downloading the subject in another format, as a picture, or as a GIF.
import { flag, showCommands } from '../commands.js';
import { find, make } from '../dom.js';
import { demand, Failure, Job } from '../jobs.js';
import { showMessages } from '../messages.js';
import { saveAll } from '../saving.js';
import { pause, sizeFor, viewing } from '../viewing.js';
import { freeFolder, nameOf, sized, stemOf } from '../words.js';

/** @typedef {import('../subject.js').Subject} Subject */
/** @typedef {import('../engine.js').Format} Format */

const format = find('select', 'format');
const TURN_FRAMES = '75';

/** @type {Subject | null} */
let subject = null;
/** @type {Format[]} */
let formats = [];
/** Where the outputs go, and their name without its extension. */
let base = '';

/** @param {string} id */
const chosen = (id) => find('select', id).value;

/** @param {Subject} of */
function convertWords({ input }) {
    return ['convert', ...input, '-o', base + format.value];
}

/** @param {Subject} of */
function pictureWords({ viewer }) {
    const scale = Number(chosen('picture-size'));
    const { width = 1, height = 1 } = sizeFor(false);
    const words = (viewer?.frame.words ?? []).map((word, at, all) =>
        all[at - 1] === '--size' ? `${width * scale}x${height * scale}` : word,
    );
    return [...words, ...flag('--background', chosen('picture-background')), '-o', `${base}.png`];
}

/** The camera is left to the command, which frames the whole motion. @param {Subject} of */
function gifWords({ input, viewer }) {
    const { words = [], settings } = viewer?.frame ?? {};
    /** @param {string} name */
    const kept = (name) =>
        flag(name, words.includes(name) ? (words[words.indexOf(name) + 1] ?? '') : '');
    const motion =
        chosen('gif-motion') === 'clip'
            ? ['--animate']
            : [...kept('--time'), '--turntable', TURN_FRAMES];
    return [
        'render',
        ...input,
        ...kept('--clip'),
        ...motion,
        '--fps',
        '25',
        '--size',
        chosen('gif-size'),
        ...kept('--lights'),
        ...kept('--shading'),
        ...(settings?.skeleton ? ['--skeleton'] : []),
        ...flag('--background', chosen('gif-background')),
        '-o',
        `${base}.gif`,
    ];
}

/**
 * Makes a form run its command and save the result.
 * @param {string} name
 * @param {string} text
 * @param {(subject: Subject) => string[]} wordsOf
 */
function action(name, text, wordsOf) {
    const form = find('form', `${name}-form`);
    const box = find('div', `${name}-messages`);
    const job = new Job((remarks) => showMessages(box, remarks));
    const refresh = () => subject && showCommands(find('div', `${name}-command`), wordsOf(subject));
    form.onchange = refresh;
    form.onsubmit = (event) => {
        event.preventDefault();
        const saved = subject;
        if (saved)
            job.start(text, async (options) => {
                pause();
                await saved.viewer?.settled();
                const { files } = saved.collection;
                const { written, messages } = await demand(wordsOf(saved), files, options);
                if (written.size === 0) throw new Failure(messages);
                const { name: file, size } = await saveAll(written, nameOf(base), options);
                const parts = written.size > 1 ? `, with ${written.size} files` : '';
                showMessages(box, messages).prepend(
                    make(
                        'p',
                        { className: 'verdict fine' },
                        `Saved ${file} (${sized(size)})${parts}`,
                    ),
                );
            });
    };
    return { form, job, refresh };
}

const pictures = [
    action('picture', 'Drawing the picture', pictureWords),
    action('gif', 'Drawing the GIF', gifWords),
];
const actions = [action('convert', 'Converting', convertWords), ...pictures];
viewing.addEventListener('frame', () => pictures.forEach(({ refresh }) => refresh()));

/** @param {Format[]} all */
export function offerFormats(all) {
    formats = all.filter(({ isWritten }) => isWritten);
}

/** What it holds, and the usual output for that. @param {Subject['tree']} tree */
function chiefContent(tree) {
    if (tree.icon) return ['icon', '/'];
    if (tree.sound) return ['sound', '.wav'];
    if (tree.materials.length) return ['materials', '.cmat'];
    if (tree.textures.length === 1) return ['picture', '.png'];
    if (tree.textures.length) return ['textures', '/'];
    return tree.clips.length ? ['clips', '.bcskla'] : ['tables', '.clts'];
}

/** Every format is offered, and those that suit the file come first. @param {Subject} of */
function listFormats({ tree, viewer }) {
    const [content, usual] = viewer ? ['models', '.glb'] : chiefContent(tree);
    const suited = make('optgroup', { label: viewer ? 'The whole model' : 'For this file' });
    const others = make('optgroup', { label: viewer ? 'A part of it' : 'Other formats' });
    if (tree.textures.length)
        (viewer ? others : suited).append(new Option('Its textures, as PNG', '/'));
    for (const { extension, description, holds } of formats)
        (holds.some((held) => held === content) ? suited : others).append(
            new Option(`${extension} – ${description}`, extension),
        );
    format.replaceChildren(suited, others);
    format.value = usual;
}

/** @param {Subject} next */
export function show(next) {
    subject = next;
    base = `${freeFolder('out', next.collection.files)}/${stemOf(next.entry.path)}`;
    listFormats(next);
    find('option', 'gif-clip').disabled = !next.viewer?.clips.length;
    find('select', 'gif-motion').value = 'turn';
    for (const { form } of pictures) form.hidden = !next.viewer;
    for (const { refresh } of actions) refresh();
}

export function clear() {
    subject = null;
    for (const { job } of actions) job.cancel();
}
