// One user's visit: the page in a browser, and a folder in which a terminal runs what it shows.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { decodePng } from './files.js';
import { filesIn, TOP } from './site.js';

/** @import { BrowserContextOptions, CDPSession, Locator, Page } from 'playwright-core' */
/** @typedef {Awaited<ReturnType<typeof import('./site.js').openSite>>} Site */
/** @typedef {Record<string, (visit: Visit) => Promise<void>>} Tests */

export const WIDE = { viewport: { width: 1000, height: 640 } };
export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

/** A canvas rounds the colours of pixels that are partly clear, so what it is given is kept too. */
function keepPaintedPictures() {
    const put = CanvasRenderingContext2D.prototype.putImageData;
    /** @param {ImageData} picture @param {number} x @param {number} y */
    CanvasRenderingContext2D.prototype.putImageData = function (picture, x, y) {
        Reflect.set(this.canvas, 'painted', picture);
        Reflect.apply(put, this, [picture, x, y]);
    };
}

/** @param {HTMLCanvasElement} canvas */
async function readCanvas(canvas) {
    const { width, height } = canvas;
    /** @type {ImageData} */
    const { data } = Reflect.get(canvas, 'painted');
    const shown = canvas.getContext('2d')?.getImageData(0, 0, width, height).data ?? [];
    let isShown = shown.length === data.length;
    for (let at = 0; at < data.length; at++)
        isShown &&= shown[at] === data[at] || (at % 4 < 3 && data[at | 3] < 255);
    const digest = [...new Uint8Array(await crypto.subtle.digest('SHA-256', data))];
    return { width, height, isShown, digest };
}

export class Visit {
    #scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'marrow-page-'));
    /** The user's files. */
    folder = path.join(this.#scratch, 'files');
    page = /** @type {Page} */ ({});
    devTools = /** @type {CDPSession} */ ({});
    /** @type {string[]} What no visit may see: an uncaught error, a dialog, a request elsewhere. */
    #faults = [];
    /** @type {((dialog: import('playwright-core').Dialog) => void) | null} */
    #answer = null;

    /** @param {Site} site */
    constructor(site) {
        this.site = site;
        site.requests.length = 0;
        fs.mkdirSync(this.folder);
    }

    /**
     * @param {BrowserContextOptions} [device]
     * @param {() => void} [prepare] Runs in the page, before its own code.
     */
    async arrive(device = WIDE, prepare = () => {}) {
        const { address } = this.site;
        const page = (this.page = await this.site.pageOn(device));
        page.setDefaultTimeout(Number(process.env.PATIENCE ?? 120) * 1000);
        page.on('pageerror', (error) => this.#faults.push(String(error)));
        page.on('dialog', (dialog) => {
            if (this.#answer) return this.#answer(dialog);
            // The last visit may have left changes behind.
            if (dialog.type() !== 'beforeunload') this.#faults.push(`asked: ${dialog.message()}`);
            return dialog.accept();
        });
        page.on('console', (said) => said.type() === 'error' && this.#faults.push(said.text()));
        page.on('request', (request) => {
            const url = request.url().replace(/^blob:/, '');
            if (new URL(url).origin !== new URL(address).origin)
                this.#faults.push(`a request to ${url}`);
        });
        this.devTools = await page.context().newCDPSession(page);
        await this.devTools.send('Page.enable');
        await this.devTools.send('Page.addScriptToEvaluateOnNewDocument', {
            source: `(${keepPaintedPictures})(); (${prepare})();`,
        });
        await page.goto(address);
        return page;
    }

    /** Files never leave the browser: the server has been asked only for its own. */
    assertBlameless() {
        const { requests, hosted } = this.site;
        const strays = requests.filter((request) => !hosted.has(request.replace(/^GET /, '')));
        assert.deepEqual([...this.#faults, ...strays], []);
    }

    async leave() {
        for (const event of ['pageerror', 'dialog', 'console', 'request', 'download'])
            this.page.removeAllListeners?.(event);
        await this.devTools.detach?.();
        fs.rmSync(this.#scratch, { recursive: true });
    }

    // ---- The user's folder ----

    /** @param {string} name @param {string | Buffer} content */
    write(name, content) {
        const file = path.join(this.folder, name);
        fs.mkdirSync(path.dirname(file), { recursive: true });
        fs.writeFileSync(file, content);
        return name;
    }

    /** @param {string} name */
    read(name) {
        return fs.readFileSync(path.join(this.folder, name));
    }

    /** Copies files of the repository, and gives their names. @param {string[]} sources */
    take(sources, into = '') {
        return sources.map((source) =>
            this.write(into + path.basename(source), fs.readFileSync(path.join(TOP, source))),
        );
    }

    /** Runs a line with the native command, and gives what it wrote. @param {string} line */
    shell(line, status = 0) {
        /** @param {string} name */
        const stamp = (name) => fs.statSync(path.join(this.folder, name), { bigint: true }).ctimeNs;
        const before = new Map(filesIn(this.folder).map((name) => [name, stamp(name)]));
        const ran = spawnSync('bash', ['-e', '-c', line], {
            cwd: this.folder,
            encoding: 'utf8',
            env: { ...process.env, PATH: `${TOP}build${path.delimiter}${process.env.PATH}` },
        });
        assert.equal(ran.status, status, `${line}\n${ran.stderr}`);
        const written = filesIn(this.folder).filter((name) => stamp(name) !== before.get(name));
        return { output: ran.stdout, errors: ran.stderr, written };
    }

    // ---- The page ----

    /** @param {Parameters<Page['getByRole']>[0]} role @param {string | RegExp} [name] */
    find(role, name) {
        return this.page.getByRole(role, { name, exact: true });
    }

    /** Waits until the page has no work in hand. */
    async idle() {
        // It hears of a wheel, or of a new size, only with the next frame.
        await this.page.evaluate(
            () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))),
        );
        await this.page.waitForFunction(
            () =>
                document.querySelector('#working[hidden]') &&
                !document.querySelector('[aria-busy=true]')?.checkVisibility(),
            null,
            { polling: 50 },
        );
    }

    /** @param {Parameters<Page['getByRole']>[0]} role @param {string | RegExp} name */
    async click(role, name) {
        await this.find(role, name).click();
        await this.idle();
    }

    /** @param {string} name @param {string} value */
    async choose(name, value, within = this.page.locator('body')) {
        await within.getByRole('combobox', { name, exact: true }).selectOption(value);
        await this.idle();
    }

    /** @param {Locator} target */
    async centreOf(target) {
        await target.scrollIntoViewIfNeeded();
        const box = await target.boundingBox();
        assert.ok(box);
        return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    }

    /** Drags files or folders from outside the browser, and does not wait. @param {string[]} names */
    async startDrop(names, target = this.page.getByRole('heading', { level: 1 })) {
        const files = names.map((name) => path.join(this.folder, name));
        const place = await this.centreOf(target);
        for (const type of /** @type {const} */ (['dragEnter', 'dragOver', 'drop']))
            await this.devTools.send('Input.dispatchDragEvent', {
                type,
                ...place,
                data: { items: [], files, dragOperationsMask: 1 },
            });
    }

    /** @param {string[]} names @param {Locator} [target] */
    async drop(names, target) {
        const heard = await this.page.evaluateHandle(() => ({
            drop: new Promise((resolve) => addEventListener('drop', () => resolve(null))),
        }));
        await this.startDrop(names, target);
        await heard.evaluate(({ drop }) => drop);
        await this.idle();
    }

    /** Answers the question that an act raises, and gives it. @param {() => Promise<unknown>} act @param {'accept' | 'dismiss'} answer */
    async asks(act, answer) {
        let question = '';
        this.#answer = (dialog) => {
            question += dialog.message() || dialog.type();
            dialog[answer]();
        };
        await act();
        this.#answer = null;
        return question;
    }

    /** Answers the picker that an act opens. @param {() => Promise<unknown>} act @param {string[]} names */
    async pick(act, names) {
        const [picker] = await Promise.all([this.page.waitForEvent('filechooser'), act()]);
        await picker.setFiles(names.map((name) => path.join(this.folder, name)));
        await this.idle();
    }

    /** @param {Locator} within */
    async commandIn(within) {
        return (await within.locator('code').first().textContent()) ?? '';
    }

    viewCommand() {
        return this.commandIn(this.find('region', 'View'));
    }

    // ---- Comparing the two ----

    /** The canvas has the very pixels of the command that is shown under it. Gives them. */
    async assertPicture(canvas = this.find('application', 'Model')) {
        await this.idle();
        const command = await this.viewCommand();
        const { width, height, isShown, digest } = await canvas.evaluate(readCanvas);
        const expected = decodePng(this.read(this.shell(command).written[0]));
        assert.deepEqual(
            [width, height, isShown],
            [expected.width, expected.height, true],
            command,
        );
        assert.ok(
            Buffer.from(digest).equals(createHash('sha256').update(expected.pixels).digest()),
            `the pixels of ${command}`,
        );
        assert.ok(
            expected.pixels.subarray(4).compare(expected.pixels.subarray(0, -4)),
            `${command} is blank`,
        );
        return expected.pixels;
    }

    /** @param {() => Promise<unknown>} act */
    async download(act) {
        const [download] = await Promise.all([this.page.waitForEvent('download'), act()]);
        return { name: download.suggestedFilename(), file: await download.path() };
    }

    /**
     * A download is the one file that the command wrote, or a ZIP of its output folder.
     * @param {{name: string, file: string}} download
     * @param {string[]} written
     */
    assertDownload({ name, file }, written) {
        if (written.length === 1) {
            assert.equal(name, path.basename(written[0]));
            assert.ok(fs.readFileSync(file).equals(this.read(written[0])), `the bytes of ${name}`);
            return;
        }
        const unzipped = fs.mkdtempSync(path.join(this.#scratch, 'zip-'));
        execFileSync('unzip', ['-q', file, '-d', unzipped], {
            env: { ...process.env, LC_ALL: 'C.UTF-8' },
        });
        const members = written.map((each) => each.slice(each.indexOf('/') + 1));
        assert.match(name, /\.zip$/);
        assert.deepEqual(filesIn(unzipped), members);
        members.forEach((member, at) =>
            assert.ok(
                fs.readFileSync(path.join(unzipped, member)).equals(this.read(written[at])),
                `the bytes of ${member}`,
            ),
        );
    }

    /** Presses a button, and compares its download with the command's beside it. @param {Locator} within @param {string | RegExp} name */
    async assertSaves(within, name) {
        const download = await this.download(() => within.getByRole('button', { name }).click());
        const { written } = this.shell(await this.commandIn(within));
        this.assertDownload(download, written);
        return written;
    }
}
