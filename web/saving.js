// Handing results to the browser as downloads.
import { make } from './dom.js';
import { zip } from './engine.js';
import { nameOf } from './words.js';

/** @param {string} name @param {Blob} blob */
export function save(name, blob) {
    // Without a type, some browsers add ".txt" to the name.
    const href = URL.createObjectURL(new Blob([blob], { type: 'application/octet-stream' }));
    make('a', { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Saves the one file that a command wrote into a folder, or a ZIP of several.
 * @param {import('./engine.js').Files} written
 * @param {string} stem For the ZIP.
 * @param {import('./engine.js').Options} options
 * @returns {Promise<{name: string, size: number}>}
 */
export async function saveAll(written, stem, options) {
    const [first] = written;
    const members = new Map([...written].map(([path, blob]) => [path.replace(/^.*?\//, ''), blob]));
    const [name, blob] =
        first && written.size === 1
            ? [nameOf(first[0]), first[1]]
            : [`${stem}.zip`, await zip(members, options)];
    save(name, blob);
    return { name, size: blob.size };
}
