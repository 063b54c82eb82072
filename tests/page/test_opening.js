// Getting files in: drops, pickers, archives, and files that are bad, odd or slow.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { FLAG, OCTOPUS, sarc, wedge } from './files.js';

/** @param {import('./visit.js').Visit} visit */
const trouble = async (visit) => (await visit.find('alert').allTextContents()).join();

/** @type {import('./visit.js').Tests} */
export default {
    async 'a file, several, and a folder whose model names files in other folders'(visit) {
        await visit.arrive();
        await visit.drop(visit.take([FLAG]));
        await visit.assertPicture();
        await visit.drop(visit.take(OCTOPUS));
        assert.match(await visit.viewCommand(), /^marrow render octopus\.cmdl/);
        await visit.assertPicture();

        visit.write('kit/looks/red.mtl', 'newmtl red\nKd 1 0 0\n');
        visit.write('kit/models/wedge.obj', `mtllib ../looks/red.mtl\n${wedge('red')}`);
        /** @param {Buffer} pixels */
        const hasRed = (pixels) =>
            pixels.some((red, at) => at % 4 === 0 && red > 100 + pixels[at + 1]);
        await visit.drop(['kit']);
        assert.match(await visit.viewCommand(), /^marrow render kit\/models\/wedge\.obj/);
        assert.ok(hasRed(await visit.assertPicture()));

        await visit.pick(() => visit.find('button', 'Open files').click(), ['rig.fbx']);
        assert.match(await visit.viewCommand(), /^marrow render rig\.fbx/);
        await visit.pick(() => visit.find('button', 'Open a folder').click(), ['kit']);
        assert.ok(hasRed(await visit.assertPicture()));
    },

    async 'a file that is lacking is asked for, and then taken'(visit) {
        await visit.arrive();
        const cases = [
            visit.take(['samples/hourglass.gltf', 'samples/hourglass.bin']),
            [
                visit.write('wedge.obj', `mtllib red.mtl\n${wedge('red')}`),
                visit.write('red.mtl', 'newmtl red\nKd 1 0 0\n'),
            ],
            [
                visit.write('main.lua', "require 'part'\n"),
                visit.write('part.lua', 'sphere{}\n'),
            ],
            visit.take(OCTOPUS),
        ];
        for (const [model, ...rest] of cases) {
            await visit.drop([model]);
            const ask = visit.find('button', 'Add the missing files…');
            await visit.pick(() => ask.click(), rest);
            assert.ok((await visit.viewCommand()).includes(model) && !(await ask.isVisible()));
        }
    },

    async 'an archive shows its models to choose from'(visit) {
        visit.take([...OCTOPUS, 'samples/windmill.cmdl']);
        visit.shell("marrow convert octopus.cmdl windmill.cmdl -o '{name}.bcmdl'");
        visit.write('inner.sarc', sarc({ 'sea/octopus.bcmdl': visit.read('octopus.bcmdl') }));
        visit.shell('marrow bannertool lz11 -i inner.sarc -o inner.lz');
        visit.write(
            'game.sarc',
            sarc({
                'a.bcmdl': visit.read('windmill.bcmdl'),
                'inner.lz': visit.read('inner.lz'),
                'notes.txt': Buffer.from('Nothing to draw.'),
            }),
        );
        await visit.arrive();
        await visit.drop(['game.sarc']);
        const rows = visit.find('listbox', 'Files').getByRole('option', { name: /model ·/ });
        assert.deepEqual(await rows.locator('bdi').allTextContents(), [
            'a.bcmdl',
            'inner.lz/sea/octopus.bcmdl',
        ]);
        assert.match(
            visit.shell(await visit.commandIn(visit.find('tabpanel', 'Files'))).output,
            /notes\.txt/,
        );
        await visit.assertPicture();
        await visit.click('option', /octopus/);
        assert.match(await visit.viewCommand(), /game\.sarc\/inner\.lz\/sea\/octopus\.bcmdl/);
        await visit.assertPicture();
    },

    async 'a member is read from beyond the third gigabyte of an archive'(visit) {
        // The gap takes no room on the disk, and would not fit in the program's memory.
        const far = 0xc0000000;
        const [model, whole] = [Buffer.from(wedge()), sarc({ 'far.obj': Buffer.from(wedge()) })];
        const head = whole.subarray(0, -model.length);
        for (const at of [8, 40, 44]) head.writeUInt32LE(head.readUInt32LE(at) + far, at);
        const file = fs.openSync(path.join(visit.folder, visit.write('large.sarc', head)), 'r+');
        fs.writeSync(file, model, 0, model.length, head.length + far);
        fs.closeSync(file);
        await visit.arrive();
        await visit.drop(['large.sarc']);
        assert.match(await visit.viewCommand(), /large\.sarc\/far\.obj/);
        await visit.assertPicture();
    },

    async "a bad file gives the command's message, and the last good model stays"(visit) {
        await visit.arrive();
        await visit.drop(visit.take(['samples/windmill.cmdl']));
        const good = await visit.assertPicture();
        visit.write('cut.cmdl', visit.read('windmill.cmdl').subarray(0, 9000));
        visit.write('greedy.lua', 'local all = ("x"):rep(1 << 30)\n');
        for (const name of ['cut.cmdl', 'greedy.lua']) {
            await visit.drop([name]);
            const { errors } = visit.shell(`marrow tree ${name}`, 1);
            const [, fault = '?', code = '?'] = /error: ([^;\d]*).* \[(.*)\]/.exec(errors) ?? [];
            for (const part of [name, fault.trim(), code])
                assert.ok(
                    (await trouble(visit)).includes(part),
                    `${part} in ${await trouble(visit)}`,
                );
            await visit.click('button', 'Dismiss');
            assert.ok((await visit.assertPicture()).equals(good));
        }
        await visit.find('application', 'Model').press('ArrowLeft');
        assert.ok(!(await visit.assertPicture()).equals(good));

        visit.write('windmill.cmdl', 'Saved over.');
        await visit.click('tab', 'Check');
        assert.match(
            await visit.find('tabpanel', 'Check').innerText(),
            /windmill\.cmdl has changed/,
        );
    },

    async 'a scene that never ends can be stopped, or else meets its time limit'(visit) {
        await visit.arrive();
        await visit.drop([visit.write('wedge.obj', wedge())]);
        await visit.startDrop([visit.write('endless.lua', 'while true do end\n')]);
        await visit.click('button', 'Stop');
        assert.match(await trouble(visit), /was stopped/);
        await visit.drop(['endless.lua']);
        assert.match(await trouble(visit), /time-limit/);
        assert.match(await visit.viewCommand(), /wedge\.obj/);
        await visit.assertPicture();
    },

    async 'names stay text, on the page and in its commands'(visit) {
        const markup = '<img src=x onerror=alert(1)>';
        const name = `-骨 𩸽 '$(echo no)" ${markup}`;
        const [source] = visit.take([FLAG]);
        visit.shell(`marrow convert ${source} -o rig.glb; marrow convert rig.glb -o rig.gltf`);
        const gltf = JSON.parse(visit.read('rig.gltf').toString());
        for (const named of [...gltf.nodes, ...gltf.materials, ...gltf.animations])
            named.name = `--${named.name}'\`echo no\`${markup}`;
        const beside = [...gltf.buffers, ...gltf.images].flatMap(({ uri }) => uri ?? []);
        for (const uri of beside) visit.write(`__proto__/${uri}`, visit.read(uri));
        const text = JSON.stringify(gltf);
        const page = await visit.arrive();
        await visit.drop([visit.write(`${name}.gltf`, text), ...beside]);
        assert.equal(await page.title(), `${name}.gltf – Marrow`);
        await visit.choose('Clip', '0');
        await visit.click('treeitem', /^--pole'`echo no`<img/);
        await visit.assertPicture();
        await visit.click('tab', 'Download');
        await visit.choose('Format', '.obj');
        const form = visit.find('form', 'Convert');
        const download = await visit.download(() =>
            form.getByRole('button', { name: 'Download' }).click(),
        );
        visit.assertDownload(download, visit.shell(await visit.commandIn(form)).written);

        visit.write('__proto__/constructor', text);
        await visit.drop(['__proto__']);
        assert.match(await visit.viewCommand(), /__proto__\/constructor/);
        await visit.assertPicture();
        assert.equal(await page.locator('img[src=x]').count(), 0);
    },

    async 'a file in Shift_JIS has the names that Windows gave it'(visit) {
        const [lamp] = visit.take(['tests/fixtures/lamp.cmdl']);
        const text = visit
            .read(lamp)
            .toString('latin1')
            .replace(/encoding=".*?"/, 'encoding="Shift_JIS"');
        const [, bone] = /<Bone Name="(.*?)"/.exec(text) ?? [];
        visit.write(
            lamp,
            Buffer.from(text.replaceAll(`"${bone}"`, '"\x8D\x9C\x87\x40"'), 'latin1'),
        );
        await visit.arrive();
        await visit.drop([lamp]);
        await visit.click('treeitem', /^骨①/);
        await visit.assertPicture();
    },
};
