// Loading one entry, which is then the subject of the stage and of every panel.
import { searchFolders } from './collection.js';
import { flag } from './commands.js';
import { openViewer, pathWord, run } from './engine.js';
import { demand, Failure } from './jobs.js';
import { distinct, wantsFile } from './messages.js';
import { freeFolder } from './words.js';

/** @typedef {import('./collection.js').Collection} Collection */
/** @typedef {import('./collection.js').Entry} Entry */
/** @typedef {import('./jobs.js').Options} Options */
/** @typedef {{title: string, description: string, publisher: string}} Titles */
/** @typedef {Record<string, string>} Choices Values by their flags, such as "--model". */

/**
 * The parts of schemas/tree.schema.json that the page reads.
 * @typedef {object} Tree
 * @property {{name: string, bones: number, shapes: number}[]} models
 * @property {{name: string, parent: string | null}[]} bones
 * @property {{vertices: number, triangles: number, sets: {bones: string[]}[]}[]} shapes
 * @property {{shape: number, material: string, visible: boolean}[]} meshes
 * @property {{name: string}[]} materials
 * @property {{name: string}[]} variants
 * @property {{name: string}[]} lookup_tables
 * @property {{name: string}[]} clips
 * @property {{name: string, width: number, height: number, format: string}[]} textures
 * @property {object} [bch]
 * @property {{slots: {name: string}[]}} [banner]
 * @property {{encoding: string, rate: number, channels: number, seconds: number}} [sound]
 * @property {{titles: Titles[]}} [icon]
 */

/**
 * @typedef {object} Subject
 * @property {Collection} collection
 * @property {Entry} entry
 * @property {Choices} choices
 * @property {string[]} source Its path, and where to search for its files.
 * @property {string[]} input The same with the choices, for the commands that take them.
 * @property {Tree} tree
 * @property {import('./engine.js').Viewer | null} viewer Null if it has nothing to draw.
 * @property {Preview | null} preview What is shown in place of a drawing.
 * @property {import('./messages.js').Remark[]} messages
 */

/** @typedef {import('./engine.js').Outcome & {words: string[]}} Preview */

/** @param {string[]} input */
export const treeWords = (input) => ['tree', ...input, '--format', 'json'];

/** An icon's titles in English. @param {Tree} tree */
export const titlesOf = (tree) => tree.icon?.titles[1];

/**
 * Converts what a browser can show or play: the textures to PNG, or else a sound to WAV.
 * @param {Pick<Subject, 'input' | 'tree' | 'collection'>} subject
 * @param {Options} options
 * @returns {Promise<Preview>}
 */
export async function previewOf({ input, tree, collection: { files } }, options) {
    const output = `${freeFolder('out', files)}/${tree.textures.length ? '' : 'sound.wav'}`;
    const words = ['convert', ...input, '-o', output];
    const outcome = await demand(words, files, options);
    const messages = outcome.messages.filter(({ code }) => code !== 'textures-only');
    return { ...outcome, messages, words };
}

/**
 * Throws a Failure if the entry cannot be shown.
 * @param {Collection} collection
 * @param {Entry} entry
 * @param {Choices} choices
 * @param {Options} options
 * @returns {Promise<Subject>}
 */
export async function load(collection, entry, choices, options) {
    const { files } = collection;
    const chosen = Object.entries(choices).flatMap(([name, value]) => flag(name, value));
    /** @param {string[]} folders */
    const read = async (folders) => {
        const source = [pathWord(entry.path), ...folders.flatMap((at) => flag('--search', at))];
        const input = [...source, ...chosen];
        const outcome = await run(treeWords(input), files, options);
        const lack = outcome.messages.filter(wantsFile).length;
        return { ...outcome, source, input, lack };
    };

    let best = await read([]);
    const folders = best.lack ? searchFolders(collection, entry) : [];
    if (folders.length) {
        const wider = await read(folders);
        if (wider.status < best.status || (wider.status === best.status && wider.lack < best.lack))
            best = wider;
    }
    if (best.status !== 0) throw new Failure(best.messages);

    const { source, input, messages } = best;
    /** @type {Tree} */
    const tree = JSON.parse(best.output);
    const subject = {
        collection,
        entry,
        choices,
        source,
        input,
        tree,
        viewer: null,
        preview: null,
    };
    if (tree.meshes.length || tree.bones.length) {
        const { viewer, messages: more } = await openViewer(input, files, options);
        if (!viewer) throw new Failure(more);
        return { ...subject, viewer, messages: distinct([...messages, ...more]) };
    }
    const preview = tree.textures.length || tree.sound ? await previewOf(subject, options) : null;
    return { ...subject, preview, messages: distinct([...messages, ...(preview?.messages ?? [])]) };
}
