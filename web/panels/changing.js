// Running a replacement, so that its output is as much of the user's file as Marrow can write.
import { beside } from '../collection.js';
import { flag } from '../commands.js';
import { pathWord, probe, run } from '../engine.js';
import { Failure } from '../jobs.js';
import { freeFolder, outputNameOf, stemOf } from '../words.js';

/** @typedef {import('../subject.js').Subject} Subject */

/** For a file whose own name tells no format that Marrow writes. @param {Subject} subject */
function nearestExtension({ tree, entry }) {
    if (tree.banner) return '.bnr';
    if (tree.icon) return '.smdh';
    if (tree.bch) return '.bch';
    if (entry.kind === 'CGFX' || entry.holds.includes('tables')) return '.bcres';
    return tree.meshes.length ? '.glb' : '.png';
}

/**
 * @param {Subject} subject
 * @param {string | null} texture Null replaces the model.
 * @param {import('../engine.js').Files} given The new file, with any that it names.
 * @param {import('../jobs.js').Options} options
 * @returns {Promise<import('../collection.js').Change>}
 */
export async function runChange(subject, texture, given, options) {
    const { collection, entry, choices, tree } = subject;
    const { files, paths } = beside(collection.files, given);
    const contents = given.size > 1 ? [...(await probe(given, options)).values()] : [];
    const path = paths[contents.findIndex((holds) => holds.includes('models'))] ?? paths[0] ?? '';
    const edit =
        texture === null
            ? ['--replace-model', pathWord(path)]
            : ['--replace-texture', `${texture}=${pathWord(path)}`];
    // Of anything but a banner, --model would drop the file's other models.
    const slot = flag('--model', tree.banner ? (choices['--model'] ?? '') : '');
    const folder = freeFolder('mod', files);

    // The command alone knows what it can write, so each layer is tried, from the outermost.
    const attempts = [...entry.layers, entry.path].map((at) => [at, outputNameOf(at)]);
    attempts.push([entry.path, stemOf(entry.path) + nearestExtension(subject)]);
    /** @type {import('../messages.js').Remark[]} */
    let refusals = [];
    for (const [source = '', name] of attempts) {
        const output = `${folder}/${name}`;
        const words = ['convert', ...subject.source, ...slot, ...edit, '-o', output];
        const { status, messages, written } = await run(words, files, options);
        if (status === 0) {
            const title = `${texture === null ? 'The model' : `The texture “${texture}”`} is now ${path}`;
            const outer = entry.layers[0] ?? source;
            if (source !== outer)
                messages.push({
                    severity: 'note',
                    code: '',
                    file: null,
                    line: 0,
                    printed: '',
                    text:
                        `Marrow cannot write ${outer}, so you get ${name} alone; pack it with ` +
                        'another tool, or put it in a folder that is laid over the game',
                });
            return {
                title,
                words,
                messages,
                source,
                output,
                written,
                before: { collection, entry, choices },
            };
        }
        refusals = messages;
        if (!messages.some(({ code }) => code === 'bad-output')) break;
    }
    throw new Failure(refusals);
}
