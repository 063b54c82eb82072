// The user's files, and all that can be opened in them. A collection is never changed, so the last
// good one is still there after a failure.
import { pathWord, probe, run } from './engine.js';
import { folderOf, freeFolder } from './words.js';

/** @typedef {import('./engine.js').Files} Files */
/** @typedef {import('./jobs.js').Options} Options */
/** @typedef {import('./messages.js').Remark} Remark */

/**
 * A file, or a member of an archive.
 * @typedef {object} Entry
 * @property {string} name The path by which it first came.
 * @property {string} path Where its latest version is.
 * @property {string[]} holds An archive that is not yet listed holds "files".
 * @property {string | null} kind Such as "CGFX", for a member.
 * @property {number} size
 * @property {string[]} layers The paths of the archives around it, from the outermost.
 */

/**
 * @typedef {object} Collection
 * @property {Files} files
 * @property {Entry[]} entries The models come first.
 * @property {Remark[]} messages From listing the archives.
 * @property {Change[]} changes
 */

/**
 * A replacement that has been made.
 * @typedef {object} Change
 * @property {string} title
 * @property {string[]} words
 * @property {Remark[]} messages
 * @property {string} source The path of the file or archive that it changed.
 * @property {string} output The path of its changed copy.
 * @property {Files} written
 * @property {{collection: Collection, entry: Entry, choices: Record<string, string>}} before
 * @property {boolean} [isSaved] It has been downloaded.
 */

/** @typedef {Omit<Entry, 'layers'> & {parent: number | null}} Member As `marrow list` gives it. */

/** A game's folder may have thousands of archives, which are then listed only when chosen. */
const MOST_LISTED = 12;
const MOST_SEARCHED = 12;
const FIRST = ['models', 'script', 'files'];

/** @type {Collection} */
export const EMPTY = { files: new Map(), entries: [], messages: [], changes: [] };

/** @param {Entry} entry */
export const isModel = ({ holds }) => holds.includes('models') || holds.includes('script');
/** @param {Entry} entry */
export const isArchive = ({ holds }) => holds.includes('files');
/** @param {Entry} entry */
export const isClips = (entry) => entry.holds.includes('clips') && !isModel(entry);
/** @param {string} path */
export const listWords = (path) => ['list', pathWord(path), '--format', 'json'];

/** What Marrow does not read comes last. @param {Entry} entry */
function rank({ holds }) {
    const at = FIRST.findIndex((content) => holds.includes(content));
    return at >= 0 ? at : FIRST.length + Number(holds.length === 0);
}

/** @param {Entry[]} entries */
function sorted(entries) {
    const { compare } = new Intl.Collator('en', { numeric: true });
    return entries.sort(
        (a, b) =>
            rank(a) - rank(b) ||
            compare(folderOf(a.name), folderOf(b.name)) ||
            compare(a.name, b.name),
    );
}

/**
 * Puts an archive's members in its place. One that has none stays, and says why when it is opened.
 * @param {Collection} collection
 * @param {Entry} archive
 * @param {Options} options
 * @returns {Promise<Collection>}
 */
export async function unfold(collection, archive, options) {
    const { output, messages } = await run(listWords(archive.path), collection.files, options);
    /** @type {Member[]} */
    const members = output ? JSON.parse(output).members : [];
    /** @type {Entry[]} */
    const found = [];
    for (const { name, holds, kind, size, parent } of members) {
        const outer = parent === null ? archive : (found[parent] ?? archive);
        const path = `${archive.path}/${name}`;
        found.push({ name: path, path, holds, kind, size, layers: [...outer.layers, outer.path] });
    }
    const parents = new Set(members.map(({ parent }) => parent));
    const others = collection.entries.filter((entry) => entry !== archive || !found.length);
    return {
        ...collection,
        entries: sorted([...others, ...found.filter((_, at) => !parents.has(at))]),
        messages: [...collection.messages, ...messages],
    };
}

/** @param {Files} files @param {Options} options */
export async function collect(files, options) {
    const contents = await probe(files, options);
    const entries = sorted(
        Array.from(files, ([path, { size }]) => ({
            name: path,
            path,
            holds: contents.get(path) ?? [],
            kind: null,
            size,
            layers: [],
        })),
    );
    /** @type {Collection} */
    let collection = { ...EMPTY, files, entries };
    const archives = entries.filter(isArchive);
    if (archives.length <= MOST_LISTED)
        for (const archive of archives) collection = await unfold(collection, archive, options);
    return collection;
}

/** Newer files replace those of their names. @param {Collection} old @param {Collection} added */
export function joined(old, added) {
    const kept = old.entries.filter(({ name, layers }) => !added.files.has(layers[0] ?? name));
    return {
        ...old,
        files: new Map([...old.files, ...added.files]),
        entries: sorted([...kept, ...added.entries]),
        messages: [...old.messages, ...added.messages],
    };
}

/**
 * Adds files for one command, in a folder of their own if their names are taken.
 * @param {Files} files
 * @param {Files} extra
 */
export function beside(files, extra) {
    const isTaken = [...extra].some(([path, blob]) => (files.get(path) ?? blob) !== blob);
    const folder = isTaken ? `${freeFolder('new', files)}/` : '';
    const placed = new Map(Array.from(extra, ([path, blob]) => [folder + path, blob]));
    return { files: new Map([...files, ...placed]), paths: [...placed.keys()] };
}

/**
 * Where else a model's files may be: where it first lay, the folder that was dropped, and the
 * folders without a model of their own, whose textures could be mistaken for this one's.
 * @param {Collection} collection
 * @param {Entry} entry
 */
export function searchFolders({ entries, files }, entry) {
    const owned = new Set(entries.filter(isModel).map(({ path }) => folderOf(path)));
    const spare = new Set(entries.map(({ path }) => folderOf(path)).filter((at) => !owned.has(at)));
    const [top = ''] = entry.name.split('/');
    const folders = new Set([
        folderOf(entry.name),
        ...(spare.size <= MOST_SEARCHED ? spare : []),
        files.has(top) ? '.' : top,
        ...(entries.some(({ path }) => folderOf(path) === '.') ? ['.'] : []),
    ]);
    folders.delete(folderOf(entry.path));
    return [...folders];
}

/**
 * The collection in which the changed copy stands for the old file, and for all that is in it.
 * @param {Collection} collection
 * @param {Change} change
 * @returns {Collection}
 */
export function changed(collection, change) {
    const { source, output } = change;
    /** @param {string} path */
    const isIn = (path) => path === source || path.startsWith(`${source}/`);
    /** @param {string} path */
    const moved = (path) => output + path.slice(source.length);
    return {
        ...collection,
        files: new Map([...collection.files, ...change.written]),
        entries: collection.entries.map((entry) =>
            !isIn(entry.path)
                ? entry
                : {
                      ...entry,
                      path: moved(entry.path),
                      layers: entry.layers.filter(isIn).map(moved),
                  },
        ),
        changes: [...collection.changes, change],
    };
}

/** @param {Collection} collection @param {Entry} entry */
export const isChanged = ({ changes }, { name }) =>
    changes.some(({ before }) => before.entry.name === name);

/** Whether no later change of the same file has it. @param {Change} change @param {Change[]} all */
export const isLatest = (change, all) => !all.some(({ source }) => source === change.output);

/** The changes that would be lost with a collection. @param {Collection} collection */
export const unsaved = ({ changes }) =>
    changes.filter((change) => !change.isSaved && isLatest(change, changes));
