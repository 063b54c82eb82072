// Numbers and paths, as the page writes them.

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
    return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} bytes */
export function sized(bytes) {
    if (bytes < 1024) return counted(bytes, 'byte');
    if (bytes < 1024 ** 2) return `${Math.round(bytes / 1024)} KiB`;
    return `${(bytes / 1024 ** 2).toFixed(1)} MiB`;
}

/** @param {string} word */
export function capitalised(word) {
    return word.charAt(0).toUpperCase() + word.slice(1);
}

/** @param {string} path */
export function nameOf(path) {
    return path.slice(path.lastIndexOf('/') + 1);
}

/** @param {string} path */
export function folderOf(path) {
    return path.includes('/') ? path.slice(0, path.lastIndexOf('/')) : '.';
}

/** The name, fit for an output, in which braces would be a pattern. @param {string} path */
export function outputNameOf(path) {
    return nameOf(path).replace(/[{}]/g, '_');
}

/** The same without its extensions. @param {string} path */
export function stemOf(path) {
    return outputNameOf(path).replace(/(?<=.)\.[a-z]\w*(\.lz)?$/i, '');
}

/**
 * A folder that none of the files is in, such as "out" or "out2".
 * @param {string} name
 * @param {import('./engine.js').Files} files
 */
export function freeFolder(name, files) {
    const taken = new Set(Array.from(files.keys(), (path) => path.split('/')[0]?.toLowerCase()));
    let folder = name;
    for (let number = 2; taken.has(folder); number++) folder = name + number;
    return folder;
}
