// The built page, on a file server that is as plain as can be, and a browser to open it with.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const TOP = fileURLToPath(new URL('../../', import.meta.url));
export const SITE = path.join(TOP, 'build/web');

/** The page must work from any folder of a host. */
const FOLDER = '/some/where/';
/** @type {Record<string, string>} As on an old server, .wasm is not among them. */
const TYPES = {
    '.css': 'text/css',
    '.html': 'text/html',
    '.js': 'text/javascript',
    '.png': 'image/png',
    '.svg': 'image/svg+xml',
};

/** The paths of the files under a folder. @param {string} folder @returns {string[]} */
export function filesIn(folder, prefix = '') {
    return fs
        .readdirSync(path.join(folder, prefix), { withFileTypes: true })
        .flatMap((entry) =>
            entry.isDirectory() ? filesIn(folder, `${prefix}${entry.name}/`) : prefix + entry.name,
        )
        .sort();
}

function findChromium() {
    const found =
        process.env.CHROMIUM ??
        (process.env.PATH ?? '')
            .split(path.delimiter)
            .map((folder) => path.join(folder, 'chromium'))
            .find((file) => fs.existsSync(file));
    if (!found) throw new Error('There is no chromium on the PATH. Install it, or set CHROMIUM.');
    return found;
}

export async function openSite() {
    const hosted = new Set(filesIn(SITE));
    /** @type {string[]} Every request, with its method. */
    const requests = [];
    const server = http.createServer(({ method, url = '' }, response) => {
        const name = url.startsWith(FOLDER) ? url.slice(FOLDER.length) || 'index.html' : url;
        requests.push(`${method} ${name}`);
        const type = TYPES[path.extname(name)] ?? 'text/plain';
        if (!hosted.has(name)) response.writeHead(404).end();
        else
            response
                .writeHead(200, { 'Content-Type': type, 'Cache-Control': 'max-age=600' })
                .end(fs.readFileSync(path.join(SITE, name)));
    });
    const browser = await chromium.launch({
        executablePath: findChromium(),
        args: [
            '--disable-gpu',
            '--disable-quic',
            '--disable-background-networking',
            '--disable-component-update',
            '--disable-sync',
            '--no-first-run',
        ],
        env: { ...process.env, LC_ALL: 'C.UTF-8' },
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', () => resolve(null)));
    const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
    /** @type {Map<object, import('playwright-core').Page>} A window is slow to make. */
    const pages = new Map();
    /** @param {import('playwright-core').BrowserContextOptions} device */
    const pageOn = async (device) => {
        const page =
            pages.get(device) ?? (await browser.newPage({ ...device, reducedMotion: 'reduce' }));
        pages.set(device, page);
        return page;
    };
    const close = () => browser.close().finally(() => server.close());
    return {
        browser,
        pageOn,
        address: `http://127.0.0.1:${port}${FOLDER}`,
        hosted,
        requests,
        close,
    };
}
