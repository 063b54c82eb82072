// Deciding what to open when files come, and keeping the last good subject when that fails.
import { collect, isArchive, isClips, isModel, joined, unfold, unsaved } from './collection.js';
import { find, make } from './dom.js';
import { Failure, Job } from './jobs.js';
import { showMessages, wantsFile } from './messages.js';
import { load } from './subject.js';
import { nameOf } from './words.js';

/** @typedef {import('./collection.js').Collection} Collection */
/** @typedef {import('./jobs.js').Options} Options */
/** @typedef {import('./subject.js').Subject} Subject */

/**
 * @typedef {object} Request
 * @property {Collection} collection
 * @property {import('./collection.js').Entry} entry
 * @property {import('./subject.js').Choices} [choices]
 * @property {'one' | 'many'} [arrival] How much there is to choose from in files that just came.
 * @property {boolean} [isUndoing]
 */

/** @type {Subject | null} */
let shown = null;
/** @type {Request | null} One that is being loaded, or lacks a file. */
let waiting = null;
/** @type {import('./messages.js').Remark[]} Why it waits. */
let lacking = [];
/** @type {AbortSignal | null} That of a replacement which is being made. */
let changing = null;

export const listeners = {
    /** @type {(subject: Subject, arrival: Request['arrival']) => void} */
    opened() {},
    /** @type {(collection: Collection) => void} For one whose first model is bad. */
    listed() {},
};

/** @param {import('./messages.js').Remark[]} remarks */
export function showTrouble(remarks) {
    const box = showMessages(find('div', 'trouble-messages'), remarks);
    find('div', 'trouble').hidden = remarks.length === 0;
    if (remarks.length === 0) return;
    const sentences = [
        waiting && `${nameOf(waiting.entry.name)} was not opened.`,
        shown && `You still have ${nameOf(shown.entry.name)}, as it was.`,
    ].filter(Boolean);
    if (sentences.length) box.prepend(make('h2', {}, sentences.join(' ')));
    lacking = remarks.filter(wantsFile);
    if (lacking.length === 0) waiting = null;
    scrollTo(0, 0);
}

const job = new Job(showTrouble);

find('button', 'dismiss').onclick = () => {
    waiting = null;
    showTrouble([]);
};

/** A .cmdl keeps its clips in a file of its own name. @param {Request} request */
function defaultChoices({ collection, entry }) {
    const clips = entry.path.replace(/\.cmdl$/i, '.bcskla');
    return { '--anim': clips !== entry.path && collection.files.has(clips) ? clips : '' };
}

/** Asks before changes are lost. @param {Collection} next */
function mayLeaveFor(next) {
    const lost = unsaved(shown?.collection ?? next).filter((it) => !next.changes.includes(it));
    const names = lost.map(({ output }) => nameOf(output)).join(', ');
    return !names || confirm(`You have not downloaded the changed ${names}. Lose the changes?`);
}

addEventListener('beforeunload', (event) => {
    if (changing || (shown && unsaved(shown.collection).length)) event.preventDefault();
});

/** @param {Request} request @param {Options} options */
async function show(request, options) {
    let { collection, entry } = request;
    if (isArchive(entry) && !entry.layers[0]) {
        const { path } = entry;
        collection = await unfold(collection, entry, options);
        entry = collection.entries.find(({ layers }) => layers[0] === path) ?? entry;
    }
    const choices = request.choices ?? defaultChoices({ collection, entry });
    waiting = { collection, entry, choices };
    const subject = await load(collection, entry, choices, options).catch((error) => {
        if (!options.signal.aborted && request.arrival === 'many') listeners.listed(collection);
        throw error;
    });
    waiting = null;
    if (!request.isUndoing && !mayLeaveFor(collection)) return subject.viewer?.close();
    shown?.viewer?.close();
    shown = subject;
    listeners.opened(subject, request.arrival);
}

/**
 * All that changes the subject goes through here, so whatever was asked for last wins.
 * @param {string} text
 * @param {(options: Options) => Promise<Request>} prepare
 * @param {boolean} [isChange] Then the user is asked before anything else ends it.
 */
export async function openAfter(text, prepare, isChange = false) {
    if (changing && !confirm('A replacement is still being made. Give it up?')) return;
    waiting = null;
    await job.start(text, async (options) => {
        changing = isChange ? options.signal : null;
        try {
            await show(await prepare(options), options);
        } finally {
            if (changing === options.signal) changing = null;
        }
    });
}

/** @param {Request} request */
export function open(request) {
    return openAfter(`Opening ${nameOf(request.entry.name)}`, async () => request);
}

/**
 * A model starts afresh, so that it never takes another's textures. Other files join those that
 * are there, and complete the model if it lacks any.
 * @param {Collection} added
 * @param {Request | null} last
 * @returns {Request}
 */
function requestFor(added, last) {
    const [entry, second] = added.entries;
    if (!entry) {
        const text = 'there are no files in what you gave; choose another folder';
        throw new Failure([{ severity: 'error', text }]);
    }
    // What a scene lacks may itself be a model or a script.
    const isForScene =
        last !== shown &&
        last?.entry.holds.includes('script') &&
        added.entries.some(({ path }) => lacking.some(({ text }) => text.includes(nameOf(path))));
    const isMain = !isForScene && (isModel(entry) || isArchive(entry));
    const hasRival = second && (!isMain || isModel(second) || isArchive(second));
    const arrival = hasRival || entry.layers[0] ? 'many' : 'one';
    if (!last || (isMain && last.collection.entries.some(isModel)))
        return { collection: added, entry, arrival };

    const collection = joined(last.collection, added);
    const hasModel = isModel(last.entry);
    const clips = hasModel && added.entries.find(isClips);
    const isWanted =
        clips ||
        (hasModel && last.collection.files.has(entry.path)) ||
        (last === shown ? shown.messages.some(wantsFile) : hasModel);
    if (isMain || !isWanted) return { collection, entry, arrival };
    const choices = { ...last.choices, ...(clips && { '--anim': clips.path }) };
    return { collection, entry: last.entry, choices };
}

/** @param {(signal: AbortSignal) => Promise<import('./engine.js').Files>} gather */
export function receive(gather) {
    const last = waiting ?? shown;
    return openAfter('Opening', async (options) =>
        requestFor(await collect(await gather(options.signal), options), last),
    );
}
