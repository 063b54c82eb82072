// Getting files from the user, by a drop or a picker, and from the samples.
import { find } from './dom.js';
import { Failure } from './jobs.js';

/** @typedef {import('./engine.js').Files} Files */

/** @param {FileSystemEntry} entry @param {Files} files @param {AbortSignal} signal */
async function walk(entry, files, signal) {
    signal.throwIfAborted();
    if (entry.isFile) {
        const file = /** @type {FileSystemFileEntry} */ (entry);
        files.set(entry.fullPath.slice(1), await new Promise(file.file.bind(file)));
        return;
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    for (;;) {
        /** @type {FileSystemEntry[]} */
        const some = await new Promise(reader.readEntries.bind(reader));
        if (some.length === 0) return;
        // Thousands of answers at once would freeze the page, so the folders take turns.
        await Promise.all(some.map((child) => child.isFile && walk(child, files, signal)));
        for (const child of some) if (!child.isFile) await walk(child, files, signal);
    }
}

/**
 * What a picker has chosen. It is emptied, to hear of the same file again.
 * @param {HTMLInputElement} picker
 */
export function takeFiles(picker) {
    const chosen = Array.from(picker.files ?? []);
    picker.value = '';
    return /** @type {Files} */ (
        new Map(chosen.map((file) => [file.webkitRelativePath || file.name, file]))
    );
}

/** @param {string[]} paths @param {AbortSignal} signal @returns {Promise<Files>} */
async function fetchSample(paths, signal) {
    return new Map(
        await Promise.all(
            paths.map(async (path) => {
                const response = await fetch(`samples/${path}`, { signal }).catch(() => null);
                if (response?.ok) return /** @type {const} */ ([path, await response.blob()]);
                const text = 'the sample could not be loaded; check the connection and try again';
                throw new Failure([{ severity: 'error', file: path, text }]);
            }),
        ),
    );
}

/**
 * A slot is a picker for one purpose, which takes what is dropped on it. While the one for a sound
 * can be seen, it takes a sound from anywhere.
 * @param {DragEvent} event
 */
function slotUnder({ target, dataTransfer }) {
    const [first, second] = dataTransfer?.items ?? [];
    const sound = find('input', 'sound');
    const from = first?.type.startsWith('audio/') && !second && sound.offsetParent ? sound : target;
    return from instanceof Element ? from.closest('.slot, .target') : null;
}

/** @param {DragEvent} event @param {boolean} isOver */
function showTarget(event, isOver) {
    const target = isOver ? (slotUnder(event) ?? document.body) : null;
    for (const old of document.querySelectorAll('.dropping'))
        if (old !== target) old.classList.remove('dropping');
    target?.classList.add('dropping');
}

/** @param {(gather: (signal: AbortSignal) => Promise<Files>) => void} receive */
export function listenForFiles(receive) {
    addEventListener('dragover', (event) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        showTarget(event, true);
    });
    addEventListener('dragleave', (event) => event.relatedTarget || showTarget(event, false));
    addEventListener('drop', (event) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        showTarget(event, false);
        const picker = slotUnder(event)?.querySelector('input');
        if (picker) {
            picker.files = event.dataTransfer.files;
            picker.dispatchEvent(new Event('change', { bubbles: true }));
            return;
        }
        // The items can be read only during the event.
        const items = Array.from(event.dataTransfer.items, (item) => ({
            entry: item.webkitGetAsEntry(),
            file: item.getAsFile(),
        }));
        receive(async (signal) => {
            /** @type {Files} */
            const files = new Map();
            for (const { entry, file } of items) {
                if (entry?.isDirectory) await walk(entry, files, signal);
                else if (file) files.set(file.name, file);
            }
            return files;
        });
    });

    for (const picker of [find('input', 'file-picker'), find('input', 'folder-picker')])
        picker.onchange = () => {
            const files = takeFiles(picker);
            receive(async () => files);
        };
    addEventListener('click', ({ target }) => {
        const button = target instanceof Element ? target.closest('button') : null;
        const { picks, sample } = button?.dataset ?? {};
        if (picks) find('input', picks).click();
        if (sample) receive((signal) => fetchSample(sample.split(' '), signal));
    });
}
