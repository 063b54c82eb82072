// The compiled program, and the functions that it needs of JavaScript: those of src/os/web/host.h
// and src/cli/page/terminal.c.
import start from './marrow.js';

/** @import { Message, Progress } from './engine.js' */

/**
 * The program's files: that part of Node's `fs` which web/folder.js also has. A call that fails
 * throws an error with a `code`.
 * @typedef {object} Disk
 * @property {(path: string) => {isFile(): boolean, isDirectory(): boolean, size: number, ino: number}} statSync
 * @property {(path: string) => string} realpathSync
 * @property {(path: string) => string[]} readdirSync
 * @property {(path: string) => void} mkdirSync
 * @property {(from: string, to: string) => void} renameSync
 * @property {(path: string) => void} unlinkSync
 * @property {(path: string, mode: string) => number} openSync
 * @property {(file: number, into: Uint8Array, at: number, size: number, offset: number | null) => number} readSync
 * @property {(file: number, bytes: Uint8Array) => number} writeSync Standard streams too.
 * @property {(file: number) => void} closeSync
 */

/**
 * @typedef {object} Listener
 * @property {(message: Omit<Message, 'printed'>) => void} [onMessage] Just after it is printed.
 * @property {(progress: Progress) => void} [onProgress]
 */

/** @type {Record<string, number>} As WASI numbers them. */
const ERRNO = {
    EACCES: 2,
    EBADF: 8,
    EEXIST: 20,
    EIO: 29,
    EISDIR: 31,
    ELOOP: 32,
    ENAMETOOLONG: 37,
    ENOENT: 44,
    ENOSPC: 51,
    ENOTDIR: 54,
};
const KINDS = { file: 1, folder: 2, device: 4 };
const SEVERITIES = /** @type {const} */ (['note', 'warning', 'error']);

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const codePage932 = new TextDecoder('shift_jis');

/**
 * Turns what a disk throws into a negated errno.
 * @param {(...values: number[]) => number | void} call
 */
function withErrno(call) {
    return (/** @type {number[]} */ ...values) => {
        try {
            return call(...values) ?? 0;
        } catch (error) {
            const errno = ERRNO[/** @type {{code: string}} */ (error).code];
            if (errno) return -errno;
            throw error;
        }
    };
}

export class Program {
    /** The functions of the C, each with an underscore before its name. */
    c = /** @type {Awaited<ReturnType<typeof start>>} */ ({});

    /**
     * @param {WebAssembly.Module} module
     * @param {Disk} disk
     * @param {Listener} [listener]
     */
    static async start(module, disk, listener = {}) {
        const program = new Program();
        program.c = await new Promise((resolve, reject) => {
            start({
                host: { ...program.#fileCalls(disk), ...program.#otherCalls(listener) },
                instantiateWasm(imports, done) {
                    WebAssembly.instantiate(module, imports).then(done).catch(reject);
                    return {};
                },
            }).then(resolve, reject);
        });
        return program;
    }

    /**
     * A view of the memory, which is good until that grows.
     * @param {number} address
     * @param {number} size
     */
    bytesAt(address, size) {
        return this.c.HEAPU8.subarray(address, address + size);
    }

    /** @param {number} address */
    textAt(address) {
        return decoder.decode(this.c.HEAPU8.subarray(address, this.c.HEAPU8.indexOf(0, address)));
    }

    /** @param {string} text */
    newText(text) {
        return this.#copy(encoder.encode(`${text}\0`));
    }

    /**
     * A count and a list, as main takes them.
     * @param {string[]} words
     * @returns {[number, number]}
     */
    newWords(words) {
        const list = Uint32Array.from([...words.map((word) => this.newText(word)), 0]);
        return [words.length, this.#copy(new Uint8Array(list.buffer))];
    }

    /**
     * Runs the command, which may be done once. Returns its exit status.
     * @param {string[]} words
     */
    run(words) {
        const status = this.c._page_main(...this.newWords(['marrow', ...words]));
        this.c._fflush(0);
        return status;
    }

    /** @param {Uint8Array} bytes */
    #copy(bytes) {
        const address = this.c._malloc(bytes.length);
        if (!address) throw new RangeError('Out of memory');
        this.c.HEAPU8.set(bytes, address);
        return address;
    }

    /** @param {Disk} disk */
    #fileCalls(disk) {
        /** @type {Record<string, (...values: number[]) => number | void>} */
        const calls = {
            host_look: (path, size, number) => {
                const facts = disk.statSync(this.textAt(path));
                this.c.HEAPF64[size / 8] = facts.size;
                this.c.HEAPF64[number / 8] = facts.ino;
                if (facts.isDirectory()) return KINDS.folder;
                return facts.isFile() ? KINDS.file : KINDS.device;
            },
            host_resolve: (path, resolved, room) => {
                const bytes = encoder.encode(`${disk.realpathSync(this.textAt(path))}\0`);
                return bytes.length > room
                    ? -ERRNO.ENAMETOOLONG
                    : this.c.HEAPU8.set(bytes, resolved);
            },
            host_list: (folder, names) => {
                const [count, list] = this.newWords(disk.readdirSync(this.textAt(folder)));
                this.c.HEAPU32[names / 4] = list;
                return count;
            },
            host_make_folder: (path) => disk.mkdirSync(this.textAt(path)),
            host_rename: (from, to) => disk.renameSync(this.textAt(from), this.textAt(to)),
            host_remove: (path) => disk.unlinkSync(this.textAt(path)),
            host_open: (path, mode) => disk.openSync(this.textAt(path), this.textAt(mode)),
            host_read: (file, buffer, size, offset) =>
                disk.readSync(
                    file,
                    this.bytesAt(buffer, size),
                    0,
                    size,
                    offset < 0 ? null : offset,
                ),
            host_write: (file, bytes, size) => disk.writeSync(file, this.bytesAt(bytes, size)),
            host_close: (file) => disk.closeSync(file),
            // The C library asks again for the pieces that this leaves.
            fd_write: (file, pieces, count, written) => {
                const list = this.c.HEAPU32.subarray(pieces / 4);
                const at = count > 1 && !list[1] ? 2 : 0;
                this.c.HEAPU32[written / 4] = disk.writeSync(
                    file,
                    this.bytesAt(list[at], list[at + 1]),
                );
            },
        };
        return Object.fromEntries(
            Object.entries(calls).map(([name, call]) => [name, withErrno(call)]),
        );
    }

    /**
     * @param {Listener} listener
     * @returns {Record<string, (...values: number[]) => number | void>}
     */
    #otherCalls({ onMessage, onProgress }) {
        return {
            host_decode_932: (bytes, size, text) => {
                const decoded = codePage932.decode(this.bytesAt(bytes, size));
                if (decoded.includes('\uFFFD')) return 0;
                return encoder.encodeInto(decoded, this.bytesAt(text, 3)).written;
            },
            host_message: (severity, code, file, line, text, repeats) =>
                onMessage?.({
                    severity: SEVERITIES[severity],
                    code: this.textAt(code),
                    file: file ? this.textAt(file) : null,
                    line,
                    text:
                        this.textAt(text) + (repeats ? ` (and ${repeats} more of this kind)` : ''),
                }),
            host_progress: (label, done, total) =>
                onProgress?.({ done, total, label: this.textAt(label) }),
        };
    }
}
