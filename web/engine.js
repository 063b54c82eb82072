// All that the interface asks of Marrow. The work is done in workers, each of which gets a fresh
// copy of the program's memory, so that no result depends on what ran before.

/** @typedef {Map<string, Blob>} Files By their paths, which are relative and have slashes. */

/**
 * @typedef {object} Message
 * @property {'note' | 'warning' | 'error'} severity
 * @property {string} code Such as "bone-cycle".
 * @property {string | null} file
 * @property {number} line From 1, or 0 if there is none.
 * @property {string} text
 * @property {string} printed The whole line, as the command prints it.
 */

/**
 * @typedef {object} Outcome
 * @property {number} status The exit status, which is 0 if all went well.
 * @property {string} output The standard output.
 * @property {Message[]} messages
 * @property {Files} written
 */

/** @typedef {{done: number, total: number, label: string}} Progress Such as of "frames". */

/**
 * @typedef {object} Options
 * @property {AbortSignal} [signal] Ends the work at once, and rejects with the signal's reason.
 * @property {(progress: Progress) => void} [onProgress] Only sequences and batches call it.
 */

/**
 * @typedef {'models' | 'materials' | 'textures' | 'tables' | 'clips' | 'picture' | 'script' |
 *     'sound' | 'icon' | 'files'} Content An archive holds "files".
 */

/**
 * @typedef {object} Format
 * @property {string} extension With its dot.
 * @property {string} description
 * @property {Content[]} holds
 * @property {boolean} isRead
 * @property {boolean} isWritten
 */

/**
 * @typedef {object} Tables
 * @property {string} version
 * @property {Format[]} formats
 * @property {Record<string, {help: string, choices: string[]}>} flags By names such as "--shading".
 */

/**
 * @typedef {object} Settings
 * @property {number} width
 * @property {number} height
 * @property {number} clip An index into the viewer's clips, or -1 for the rest pose.
 * @property {number} seconds
 * @property {string} shading As --shading takes it, such as "clay" or "weights:arm".
 * @property {boolean} skeleton
 */

/**
 * @typedef {object} Frame
 * @property {ImageData | null} picture Null if it could not be drawn, as the messages then say.
 *     Its memory is used again once a later frame has come.
 * @property {string[]} words With "-o" and a path after them, `run` draws these very pixels.
 * @property {Settings} settings Those that it was drawn with.
 * @property {Message[]} messages
 * @property {number} milliseconds What the drawing took.
 */

/** @typedef {{name: string, seconds: number}} Clip */
/** @typedef {Omit<Frame, 'picture'> & {pixels: ArrayBuffer | null}} Drawn */
/** @typedef {{clips: Clip[], bones: string[], frame: Drawn}} Opened */
/** @typedef {['turn' | 'pan' | 'zoom' | 'reframe', number, number]} Move */

/**
 * What a worker is asked, and by the same names what it answers.
 * @typedef {object} Requests
 * @property {(request: {}) => Tables} tables
 * @property {(request: {files: Files}) => Map<string, Content[]>} probe
 * @property {(request: {files: Files}) => Blob} zip
 * @property {(request: {words: string[], files: Files}) => Outcome} run
 * @property {(request: {words: string[], files: Files}) => Opened | Message[]} open
 * @property {(request: {moves: Move[], settings: Partial<Settings>, spare?: ArrayBuffer}) => Drawn} draw
 */

/** The engine itself has failed. Its message is meant for the user. */
export class EngineError extends Error {
    /**
     * @param {string} code
     * @param {string} text
     */
    constructor(code, text) {
        super(text);
        /** @type {Message[]} */
        this.messages = [
            {
                severity: 'error',
                code,
                file: null,
                line: 0,
                text,
                printed: `marrow: error: ${text} [${code}]`,
            },
        ];
    }
}

/** A module whose one function returns a vector: (func (result v128) i32.const 0 i8x16.splat). */
const SIMD_PROBE = new Uint8Array([
    0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15,
    11,
]);

async function compile() {
    if (typeof WebAssembly !== 'object' || !WebAssembly.validate(SIMD_PROBE))
        throw new EngineError(
            'old-browser',
            'this browser has no WebAssembly with SIMD; ' +
                'use Chrome or Edge 91, Firefox 114, Safari 16.4, or a later one',
        );
    try {
        // Compiling from a stream would need the server to know the media type of .wasm.
        const response = await fetch(new URL('marrow.wasm', import.meta.url));
        return await WebAssembly.compile(await response.arrayBuffer());
    } catch {
        throw new EngineError(
            'no-program',
            'marrow.wasm could not be loaded; check the ' + 'connection and try again',
        );
    }
}

/** @type {Promise<WebAssembly.Module> | undefined} */
let program;

/** One worker, which is asked one thing at a time. */
class Channel {
    #worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });

    /**
     * @template {keyof Requests} Kind
     * @param {Kind} kind
     * @param {Parameters<Requests[Kind]>[0]} request
     * @param {Options} [options]
     * @returns {Promise<ReturnType<Requests[Kind]>>}
     */
    ask(kind, request, { signal, onProgress } = {}) {
        const transfer =
            'spare' in request && request.spare instanceof ArrayBuffer ? [request.spare] : [];
        let stop = () => {};
        return new Promise((resolve, reject) => {
            signal?.throwIfAborted();
            stop = () => reject(signal?.reason);
            signal?.addEventListener('abort', stop);
            this.#worker.onmessage = ({ data }) => {
                if (data.progress) onProgress?.(data.progress);
                else if (data.failure)
                    reject(new EngineError(data.failure.code, data.failure.text));
                else resolve(data.answer);
            };
            this.#worker.onerror = () =>
                reject(
                    new EngineError(
                        'no-program',
                        'the worker could not be started; check the connection and try again',
                    ),
                );
            program ??= compile();
            program.then(
                (module) => this.#worker.postMessage({ module, kind, request }, transfer),
                (error) => {
                    program = undefined;
                    reject(error);
                },
            );
        }).finally(() => signal?.removeEventListener('abort', stop));
    }

    end() {
        this.#worker.terminate();
    }
}

/** @type {Channel['ask']} */
function askOnce(kind, request, options) {
    const channel = new Channel();
    return channel.ask(kind, request, options).finally(() => channel.end());
}

/** The command's own tables. Like every call here, it may reject with an EngineError. */
export function tables() {
    return askOnce('tables', {});
}

/**
 * What each file chiefly holds, by its content; nothing if Marrow does not read it.
 * @param {Files} files
 * @param {Options} [options]
 */
export function probe(files, options) {
    return askOnce('probe', { files }, options);
}

/**
 * Runs the command in a folder that has these files, which it cannot change.
 * @param {string[]} words Those after "marrow".
 * @param {Files} files
 * @param {Options} [options]
 */
export function run(words, files, options) {
    return askOnce('run', { words, files }, options);
}

/**
 * @param {Files} files
 * @param {Options} [options]
 */
export function zip(files, options) {
    return askOnce('zip', { files }, options);
}

/**
 * A path as a word of a command, where a dash would begin a flag.
 * @param {string} path
 */
export function pathWord(path) {
    return path.startsWith('-') ? `./${path}` : path;
}

/**
 * Loads a model in a worker of its own, so an earlier viewer goes on until it is closed.
 * @param {string[]} words Those after "marrow view": a path, and any flags.
 * @param {Files} files
 * @param {Options} [options]
 * @returns {Promise<{viewer: Viewer | null, messages: Message[]}>} A bad file gives no viewer.
 */
export async function openViewer(words, files, options) {
    const channel = new Channel();
    let viewer = null;
    try {
        const opened = await channel.ask('open', { words, files }, options);
        if (Array.isArray(opened)) return { viewer, messages: opened };
        viewer = new Viewer(channel, opened);
        return { viewer, messages: opened.frame.messages };
    } finally {
        if (!viewer) channel.end();
    }
}

/**
 * The pixels cross from the worker as a buffer, since an ImageData would be copied.
 * @param {Drawn} drawn
 * @returns {Frame}
 */
function frameOf({ pixels, ...rest }) {
    const { width, height } = rest.settings;
    return {
        ...rest,
        picture: pixels && new ImageData(new Uint8ClampedArray(pixels), width, height),
    };
}

/** A loaded model. Changes may come at any rate: those made during a drawing go into the next. */
export class Viewer {
    /** @type {(frame: Frame) => void} Gets every frame after the first. */
    onFrame = () => {};
    #channel;
    /** @type {{moves: Move[], settings: Partial<Settings>} | null} */
    #changes = null;
    /** @type {Promise<void> | null} */
    #drawing = null;
    /** @type {ArrayBuffer | undefined} Fresh memory for each frame would cost half a drawing. */
    #spare;
    #closing = new AbortController();

    /**
     * @param {Channel} channel
     * @param {Opened} opened
     */
    constructor(channel, { clips, bones, frame }) {
        this.#channel = channel;
        this.clips = clips;
        this.bones = bones;
        /** The latest. */
        this.frame = frameOf(frame);
    }

    /** A new clip is framed afresh. @param {Partial<Settings>} settings */
    set(settings) {
        Object.assign(this.#change().settings, settings);
    }

    /** A drag, in heights of the picture. @param {number} right @param {number} down */
    turn(right, down) {
        this.#change().moves.push(['turn', right, down]);
    }

    /** Likewise. @param {number} right @param {number} down */
    pan(right, down) {
        this.#change().moves.push(['pan', right, down]);
    }

    /** Each notch leaves 0.85 of the height in view. @param {number} notches */
    zoom(notches) {
        this.#change().moves.push(['zoom', notches, 0]);
    }

    /** Goes back to the first camera, framed on the present pose. */
    reframe() {
        this.#change().moves.push(['reframe', 0, 0]);
    }

    /** The frame that shows every change made so far. */
    async settled() {
        await this.#drawing;
        return this.frame;
    }

    /** Ends its worker, even in the middle of a drawing. */
    close() {
        this.#closing.abort();
        this.#channel.end();
    }

    #change() {
        this.#changes ??= { moves: [], settings: {} };
        this.#drawing ??= Promise.resolve().then(() => this.#draw());
        return this.#changes;
    }

    async #draw() {
        const { signal } = this.#closing;
        while (this.#changes && !signal.aborted) {
            const changes = { ...this.#changes, spare: this.#spare };
            this.#changes = null;
            try {
                const drawn = await this.#channel.ask('draw', changes, { signal });
                this.#spare = this.frame.picture?.data.buffer;
                this.frame = frameOf(drawn);
            } catch (error) {
                if (!(error instanceof EngineError)) break;
                this.frame = { ...this.frame, picture: null, messages: error.messages };
                this.close();
            }
            this.onFrame(this.frame);
        }
        this.#drawing = null;
    }
}
