// The folder that is hosted, and what the page asks of a server and a browser.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { wedge } from './files.js';
import { SITE } from './site.js';
import { WIDE } from './visit.js';

/** @type {import('./visit.js').Tests} */
export default {
    async 'the code is at most 2 MB compressed'({ site }) {
        const code = [...site.hosted].filter((name) => /\.(html|css|js|wasm|svg)$/.test(name));
        const sizes = code.map(
            (name) => zlib.gzipSync(fs.readFileSync(path.join(SITE, name))).length,
        );
        const total = sizes.reduce((sum, size) => sum + size);
        assert.ok(code.includes('marrow.wasm') && total <= 2_000_000, `it is ${total} bytes`);
    },

    async 'a sample is fetched only when it is chosen, and each is drawn as by the command'(visit) {
        await visit.arrive();
        const fetched = () =>
            visit.site.requests.filter((request) => /samples\/.*(?<!\.png)$/.test(request));
        assert.deepEqual(fetched(), []);
        fs.cpSync(path.join(SITE, 'samples'), visit.folder, { recursive: true });
        for (const name of ['Windmill', 'Octopus', 'Hourglass', 'Horse']) {
            await visit.click('button', new RegExp(`^${name}`));
            if (name === 'Windmill') assert.deepEqual(fetched(), ['GET samples/windmill.cmdl']);
            assert.match(
                await visit.viewCommand(),
                new RegExp(`^marrow render ${name.toLowerCase()}`),
            );
            await visit.assertPicture();
            await visit.click('button', 'Samples');
        }
    },

    async 'a browser without SIMD is told so'(visit) {
        await visit.arrive(WIDE, () => (WebAssembly.validate = () => false));
        await visit.page.getByText('no WebAssembly with SIMD').waitFor();
    },

    async 'a program that fails is reported, and the next job gets a fresh one'(visit) {
        await visit.arrive(WIDE, () => {
            const post = Worker.prototype.postMessage;
            const empty = new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));
            /** @param {{kind: string, request: {files: Map<string, Blob>}}} message */
            Worker.prototype.postMessage = function (message) {
                const breaks = message.kind === 'open' && message.request.files.has('cursed.obj');
                Reflect.apply(post, this, [breaks ? { ...message, module: empty } : message]);
            };
        });
        await visit.drop([visit.write('cursed.obj', wedge())]);
        assert.match(await visit.find('alert').innerText(), /a fault of its own/);
        await visit.drop([visit.write('wedge.obj', wedge())]);
        await visit.assertPicture();
    },
};
