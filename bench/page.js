// The browser's side of page.c. Each line of standard input is a request, in words:
//   open PATH FLAG...  opens a viewer, as the page does when the model's folder is dropped on it
//   turn COUNT         drags the model once round, in that many frames
// A turn is answered by a line for each frame, and then by one with the last frame's SHA-256.
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { filesIn, openSite } from '../tests/page/site.js';

/** @param {{words: string[], contents: string[][]}} request */
async function open({ words, contents }) {
    /** @type {import('../web/engine.js')} */
    const engine = await import(new URL('engine.js', location.href).href);
    const files = new Map(contents.map(([name, base64]) =>
        [name, new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))])]));
    const { viewer, messages } = await engine.openViewer(words, files);
    if (!viewer) throw new Error(messages.map(({ printed }) => printed).join('\n'));
    return viewer;
}

/** @param {import('../web/engine.js').Viewer} viewer @param {number} count */
async function turn(viewer, count) {
    const lines = [];
    while (lines.length < count) {
        const asked = performance.now();
        viewer.turn(2 / count, 0);
        const { milliseconds, words } = await viewer.settled();
        lines.push([milliseconds, performance.now() - asked, ...words].join(' '));
    }
    const sum = await crypto.subtle.digest('SHA-256', viewer.frame.picture?.data ?? new Uint8Array());
    lines.push(Array.from(new Uint8Array(sum), (byte) => byte.toString(16).padStart(2, '0')).join(''));
    return lines.join('\n');
}

const { browser, address, close } = await openSite();
try {
    const page = await browser.newPage();
    await page.goto(address);
    console.log(`Chromium ${browser.version()}`);
    let viewer;
    for await (const line of readline.createInterface({ input: process.stdin })) {
        const [request, first, ...flags] = line.split(' ');
        if (request === 'open') {
            const folder = path.dirname(first);
            const contents = filesIn(folder).map((name) => [name, fs.readFileSync(path.join(folder, name), 'base64')]);
            await viewer?.evaluate((last) => last.close());
            viewer = await page.evaluateHandle(open, { words: [path.basename(first), ...flags], contents });
        } else {
            console.log(await viewer?.evaluate(turn, Number(first)));
        }
    }
} finally {
    await close();
}
