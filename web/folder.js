// The dropped files as a disk for the program. They are read where they lie, a piece at a time, so
// a large title takes no memory.
import { EngineError } from './engine.js';

/** @import { Files } from './engine.js' */
/** @import { Disk } from './program.js' */

/** @typedef {{number: number, content: Blob | Map<string, Entry>, isWritten?: boolean}} Entry */

/**
 * @typedef {object} OpenFile
 * @property {string} path
 * @property {Entry} entry
 * @property {number} position
 * @property {Uint8Array<ArrayBuffer>[]} [parts] What has been written.
 */

// A name from a file that begins with "/" or "../" must not find what the command would not.
const HOME = 'dropped';
const [LEAST_AHEAD, MOST_AHEAD, KEPT_PIECES] = [1 << 16, 1 << 23, 8];
const [OUTPUT, ERRORS] = [1, 2];

/** @type {new () => {readAsArrayBuffer(blob: Blob): ArrayBuffer}} */
const Reader = Reflect.get(globalThis, 'FileReaderSync');

/**
 * @param {string} code
 * @returns {never}
 */
function fail(code) {
    throw Object.assign(new Error(code), { code });
}

/** @param {Entry} entry */
function namesIn({ content }) {
    return content instanceof Map ? content : fail('ENOTDIR');
}

/** @implements {Disk} */
export class Folder {
    #lastNumber = ERRORS;
    #root = this.#newEntry(new Map());
    /** @type {Map<number, OpenFile>} */
    #open = new Map();
    /** @type {{blob: Blob, start: number, bytes: Uint8Array}[]} What was read lately, newest first. */
    #pieces = [];
    /** @type {Record<number, Uint8Array<ArrayBuffer>[]>} */
    #printed = { [OUTPUT]: [], [ERRORS]: [] };

    /** @param {Files} files */
    constructor(files) {
        this.mkdirSync(`/${HOME}`);
        for (const [path, blob] of files) {
            const parts = path.split('/');
            const name = parts.pop() ?? '';
            let folder = this.#find('.');
            for (const part of parts) {
                const known = namesIn(folder).get(part);
                const next = known?.content instanceof Map ? known : this.#newEntry(new Map());
                namesIn(folder).set(part, next);
                folder = next;
            }
            namesIn(folder).set(name, this.#newEntry(blob));
        }
    }

    /** What has gone to standard output since the last call. */
    takeOutput() {
        return new Blob(this.#printed[OUTPUT].splice(0));
    }

    /** @param {'output' | 'errors'} stream */
    takeText(stream) {
        const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
        const pieces = this.#printed[stream === 'output' ? OUTPUT : ERRORS].splice(0);
        return pieces.map((piece) => decoder.decode(piece, { stream: true })).join('');
    }

    /** @returns {Generator<[string, Blob]>} */
    *written(folder = this.#find('.'), prefix = '') {
        for (const [name, entry] of namesIn(folder)) {
            if (entry.content instanceof Map) yield* this.written(entry, `${prefix}${name}/`);
            else if (entry.isWritten) yield [prefix + name, entry.content];
        }
    }

    /** @param {string} path */
    statSync(path) {
        const { content, number } = this.#find(path);
        const isFile = content instanceof Blob;
        return {
            isFile: () => isFile,
            isDirectory: () => !isFile,
            size: isFile ? content.size : 0,
            ino: number,
        };
    }

    /** @param {string} path */
    realpathSync(path) {
        return (
            this.#walk(path)
                .map(([name]) => name)
                .join('/') || '/'
        );
    }

    /** @param {string} path */
    readdirSync(path) {
        return [...namesIn(this.#find(path)).keys()];
    }

    /** @param {string} path */
    mkdirSync(path) {
        const [names, name] = this.#place(path);
        if (names.has(name) || /^\.{0,2}$/.test(name)) fail('EEXIST');
        names.set(name, this.#newEntry(new Map()));
    }

    /**
     * @param {string} from
     * @param {string} to
     */
    renameSync(from, to) {
        const entry = this.#find(from);
        const [names, name] = this.#place(to);
        if (names.get(name)?.content instanceof Map) fail('EISDIR');
        this.unlinkSync(from);
        names.set(name, entry);
    }

    /** @param {string} path */
    unlinkSync(path) {
        const [names, name] = this.#place(path);
        if (!names.delete(name)) fail('ENOENT');
    }

    /**
     * @param {string} path
     * @param {string} mode
     */
    openSync(path, mode) {
        if (mode !== 'r') {
            const [names, name] = this.#place(path);
            if (!name || names.get(name)?.content instanceof Map) fail('EISDIR');
            if (mode === 'wx' && names.has(name)) fail('EEXIST');
            names.set(name, { ...this.#newEntry(new Blob()), isWritten: true });
        }
        this.#open.set(++this.#lastNumber, {
            path,
            entry: this.#find(path),
            position: 0,
            parts: mode === 'r' ? undefined : [],
        });
        return this.#lastNumber;
    }

    /** @type {Disk['readSync']} */
    readSync(handle, into, at, size, offset) {
        const file = this.#open.get(handle) ?? fail('EBADF');
        const blob = file.entry.content instanceof Blob ? file.entry.content : fail('EISDIR');
        const start = offset ?? file.position;
        const end = Math.min(start + size, blob.size);
        if (end <= start) return 0;
        try {
            into.set(this.#bytesOf(blob, start, end), at);
        } catch (error) {
            if (!(error instanceof DOMException)) throw error;
            throw new EngineError(
                'changed-file',
                `${file.path} has changed or gone since it was opened here; open it again`,
            );
        }
        if (offset === null) file.position = end;
        return end - start;
    }

    /** @type {Disk['writeSync']} */
    writeSync(handle, bytes) {
        (this.#printed[handle] ?? this.#open.get(handle)?.parts ?? fail('EBADF')).push(
            bytes.slice(),
        );
        return bytes.length;
    }

    /** @param {number} handle */
    closeSync(handle) {
        const { entry, parts } = this.#open.get(handle) ?? fail('EBADF');
        if (parts) entry.content = new Blob(parts);
        this.#open.delete(handle);
    }

    /**
     * Each reading is a slow errand to another process, so it takes more while it goes forward.
     * @param {Blob} blob
     * @param {number} start
     * @param {number} end
     */
    #bytesOf(blob, start, end) {
        const earlier = this.#pieces.filter((it) => it.blob === blob && it.start <= start);
        let piece = earlier.find((it) => end <= it.start + it.bytes.length);
        if (!piece) {
            const last = earlier.find((it) => start <= it.start + 2 * it.bytes.length);
            const ahead = Math.min(
                MOST_AHEAD,
                Math.max(LEAST_AHEAD, 4 * (last?.bytes.length ?? 0)),
            );
            const read = new Reader().readAsArrayBuffer(
                blob.slice(start, Math.max(end, start + ahead)),
            );
            piece = { blob, start, bytes: new Uint8Array(read) };
            if (read.byteLength <= MOST_AHEAD)
                this.#pieces = [piece, ...this.#pieces].slice(0, KEPT_PIECES);
        }
        return piece.bytes.subarray(start - piece.start, end - piece.start);
    }

    /**
     * @param {Entry['content']} content
     * @returns {Entry}
     */
    #newEntry(content) {
        return { number: ++this.#lastNumber, content };
    }

    /** The names and entries from the root to the path. @param {string} path */
    #walk(path) {
        /** @type {[string, Entry][]} */
        const trail = [['', this.#root]];
        if (!path) fail('ENOENT');
        for (const name of (path.startsWith('/') ? path : `${HOME}/${path}`).split('/')) {
            const names = namesIn(trail[trail.length - 1][1]);
            if (name === '..') trail.length = Math.max(trail.length - 1, 1);
            else if (name && name !== '.') trail.push([name, names.get(name) ?? fail('ENOENT')]);
        }
        return trail;
    }

    /** @param {string} path */
    #find(path) {
        const trail = this.#walk(path);
        return trail[trail.length - 1][1];
    }

    /**
     * The folder that a path lies in, and its last name.
     * @param {string} path
     * @returns {[Map<string, Entry>, string]}
     */
    #place(path) {
        const start = path.lastIndexOf('/') + 1;
        return [namesIn(this.#find(`${path.slice(0, start)}.`)), path.slice(start)];
    }
}
