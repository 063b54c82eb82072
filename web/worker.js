// Answers what web/engine.js asks. The first request starts the program, on the files that it gives.
import { EngineError, pathWord } from './engine.js';
import { Folder } from './folder.js';
import { Program } from './program.js';

/** @import { Content, Drawn, Message, Requests, Settings } from './engine.js' */

/** @type {Folder} */
let folder;
/** @type {Program} */
let program;
/** @type {Message[]} */
const messages = [];
/** @type {Message[]} What the shading had to say when it was chosen, which holds for each frame. */
let standing = [];

/** What the C has answered, in rows of so many fields. @param {number} length */
function takeRows(length) {
    program.c._fflush(0);
    const fields = folder.takeText('output').split('\0');
    return Array.from({ length: (fields.length - 1) / length }, (_, at) =>
        fields.slice(at * length, (at + 1) * length),
    );
}

/** @param {string} field */
function contentsOf(field) {
    return /** @type {Content[]} */ (field.split(' ').filter(Boolean));
}

/** @param {number} status */
function expectSuccess(status) {
    if (status) throw new EngineError(messages[0].code, messages[0].text);
}

/** @returns {Settings} */
function presentSettings() {
    program.c._page_settings();
    const [[width, height, clip, seconds, shading, skeleton]] = takeRows(6);
    return {
        width: +width,
        height: +height,
        clip: +clip,
        seconds: +seconds,
        shading,
        skeleton: skeleton === '1',
    };
}

/**
 * @param {ArrayBuffer} [spare]
 * @returns {Drawn}
 */
function draw(spare) {
    const began = performance.now();
    const address = program.c._page_draw();
    const milliseconds = performance.now() - began;
    const words = takeRows(1).flat();
    const settings = presentSettings();
    const size = settings.width * settings.height * 4;
    const pixels = !address ? null : spare?.byteLength === size ? spare : new ArrayBuffer(size);
    if (pixels) new Uint8Array(pixels).set(program.bytesAt(address, size));
    const said = [...standing, ...messages.splice(0)];
    return { pixels, words, settings, messages: said, milliseconds };
}

/** @type {Requests} */
const answers = {
    tables() {
        program.c._page_formats();
        const formats = takeRows(5).map(([extension, description, holds, isRead, isWritten]) => ({
            extension,
            description,
            holds: contentsOf(holds),
            isRead: isRead === '1',
            isWritten: isWritten === '1',
        }));
        program.c._page_flags();
        const flags = Object.fromEntries(
            takeRows(3).map(([name, help, value]) => [
                name,
                { help, choices: value.includes('|') ? value.split('|') : [] },
            ]),
        );
        return { version: program.textAt(program.c._marrow_version()), formats, flags };
    },

    probe({ files }) {
        const paths = [...files.keys()];
        expectSuccess(program.c._page_probe(...program.newWords(paths.map(pathWord))));
        return new Map(takeRows(1).map(([holds], at) => [paths[at], contentsOf(holds)]));
    },

    zip({ files }) {
        expectSuccess(program.c._page_zip(...program.newWords([...files.keys()].sort())));
        program.c._fflush(0);
        return folder.takeOutput();
    },

    run({ words }) {
        const status = program.run(words);
        return {
            status,
            output: folder.takeText('output'),
            messages,
            written: new Map(folder.written()),
        };
    },

    open({ words }) {
        if (program.c._page_open(...program.newWords(words))) return messages;
        program.c._page_clips();
        const clips = takeRows(2).map(([name, seconds]) => ({ name, seconds: +seconds }));
        program.c._page_bones();
        return { clips, bones: takeRows(1).flat(), frame: draw() };
    },

    draw({ moves, settings, spare }) {
        const present = presentSettings();
        const { width, height, clip, seconds, shading, skeleton } = { ...present, ...settings };
        const word = program.newText(shading);
        program.c._page_set(width, height, clip, seconds, word, skeleton);
        program.c._free(word);
        if (shading !== present.shading) standing = messages.splice(0);
        for (const [move, x, y] of moves) program.c[`_page_${move}`](x, y);
        return draw(spare);
    },
};

/** @param {unknown} error */
function failureOf(error) {
    if (error instanceof EngineError) return error.messages[0];
    if (error instanceof RangeError && !/stack/i.test(error.message))
        return {
            code: 'out-of-memory',
            text: 'the browser is out of memory; close other tabs, or use the command',
        };
    return {
        code: 'crashed',
        text: `Marrow has met a fault of its own (${error}); please report it, with the file`,
    };
}

self.onmessage = async ({ data: { module, kind, request } }) => {
    try {
        folder ??= new Folder(request.files ?? new Map());
        program ??= await Program.start(module, folder, {
            onMessage: (message) =>
                messages.push({ ...message, printed: folder.takeText('errors').trim() }),
            onProgress: (progress) => self.postMessage({ progress }),
        });
        const answer = answers[/** @type {'draw'} */ (kind)](request);
        self.postMessage({ answer }, { transfer: answer.pixels ? [answer.pixels] : [] });
    } catch (error) {
        self.postMessage({ failure: failureOf(error) });
    }
};
