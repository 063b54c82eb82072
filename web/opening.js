// Deciding what to open when files come, and keeping the last good subject when that fails.
import { collect, isArchive, isClips, isModel, joined, unfold } from './collection.js';
import { find } from './dom.js';
import { Failure, Job } from './jobs.js';
import { showMessages, wantsFile } from './messages.js';
import { load } from './subject.js';
import { nameOf, stemOf } from './words.js';

/** @typedef {import('./collection.js').Collection} Collection */
/** @typedef {import('./collection.js').Entry} Entry */
/** @typedef {import('./jobs.js').Options} Options */
/** @typedef {import('./subject.js').Choices} Choices */
/** @typedef {import('./subject.js').Subject} Subject */

/** @type {Subject | null} */
let shown = null;
/** @type {Pick<Subject, 'collection' | 'entry' | 'choices'> | null} One that is being loaded, or lacks a file. */
let waiting = null;

export const listeners = {
    /** @type {(subject: Subject, isNew: boolean) => void} */
    opened() {},
    /** @type {(collection: Collection) => void} Gets one whose first model is bad, for its others. */
    listed() {},
};

/** @param {import('./messages.js').Remark[]} remarks */
export function showTrouble(remarks) {
    showMessages(find('div', 'trouble-messages'), remarks);
    find('div', 'trouble').hidden = remarks.length === 0;
    if (remarks.length) scrollTo(0, 0);
}

const job = new Job((remarks) => {
    if (remarks.length && !remarks.some(wantsFile)) waiting = null;
    showTrouble(remarks);
});

find('button', 'dismiss').onclick = () => {
    waiting = null;
    showTrouble([]);
};

/** A .cmdl keeps its clips in a file of its own name. @param {Collection} collection @param {Entry} entry */
function defaultChoices({ entries }, entry) {
    const clips = entries.find((other) => isClips(other) && isModel(entry) && !entry.layers[0] &&
        other.path === entry.path.replace(nameOf(entry.path), `${stemOf(entry.path)}.bcskla`));
    return { '--anim': clips?.path ?? '' };
}

/**
 * @param {Collection} collection
 * @param {Entry} entry
 * @param {Options} options
 * @param {{choices?: Choices, isNew?: boolean}} how
 */
async function show(collection, entry, options, { choices, isNew = false }) {
    if (isArchive(entry) && !entry.layers[0]) {
        const { path } = entry;
        collection = await unfold(collection, entry, options);
        entry = collection.entries.find(({ layers }) => layers[0] === path) ?? entry;
    }
    choices ??= defaultChoices(collection, entry);
    waiting = { collection, entry, choices };
    try {
        const subject = await load(collection, entry, choices, options);
        shown?.viewer?.close();
        shown = subject;
        waiting = null;
        listeners.opened(subject, isNew);
    } catch (error) {
        const hasOthers = collection.entries.some((other) => other.name !== entry.name &&
            (isModel(other) || isArchive(other)));
        if (error instanceof Failure && isNew && hasOthers) listeners.listed(collection);
        throw error;
    }
}

/**
 * @param {Collection} collection
 * @param {Entry} entry
 * @param {Choices} [choices]
 */
export function open(collection, entry, choices) {
    return job.start(`Opening ${nameOf(entry.name)}`,
        (options) => show(collection, entry, options, { choices }));
}

/**
 * A model starts afresh, so that it never takes another's textures. Other files join those that
 * are there, and complete the model if it lacks any.
 * @param {(signal: AbortSignal) => Promise<import('./engine.js').Files>} gather
 */
export function receive(gather) {
    return job.start('Opening', async (options) => {
        const added = await collect(await gather(options.signal), options);
        const [first] = added.entries;
        if (!first) {
            const text = 'there are no files in what you gave; choose another folder';
            throw new Failure([{ severity: 'error', text }]);
        }
        const last = waiting ?? shown;
        if (!last) return show(added, first, options, { isNew: true });
        const all = joined(last.collection, added);
        if (isModel(first) || isArchive(first)) {
            // Pictures may come before their model, and a model may be dropped again once edited.
            const belongs = !last.collection.entries.some(isModel) ||
                (added.files.size === 1 && first.path === last.entry.path && !first.layers[0]);
            return show(belongs ? all : added, first, options, { isNew: true });
        }

        const clips = isModel(last.entry) ? added.entries.find(isClips) : undefined;
        const isWanted = waiting || clips || shown?.messages.some(wantsFile) ||
            (isModel(last.entry) && last.collection.files.has(first.path));
        if (!isWanted) return show(all, first, options, {});
        const choices = clips ? { ...last.choices, '--anim': clips.path } : last.choices;
        return show(all, last.entry, options, { choices });
    });
}
