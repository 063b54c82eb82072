// Making a banner, and changing a game's file.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { OCTOPUS, sarc, wedge } from './files.js';

/** @type {import('./visit.js').Tests} */
export default {
    async 'a banner and its icon, with their preview and byte budget'(visit) {
        const page = await visit.arrive();
        const [sound] = visit.take(['tests/fixtures/sounds/tones.wav']);
        await visit.drop(visit.take(OCTOPUS));
        await visit.click('tab', 'Banner');
        await visit.find('textbox', 'Title').pressSequentially("風車's Mill");
        await visit.find('textbox', 'Publisher').pressSequentially('-Me');
        await visit.drop([sound], page.locator('label', { hasText: 'Sound' }));
        await visit.click('button', 'Make the banner');

        const commands = await visit.commandIn(visit.find('tabpanel', 'Banner'));
        assert.match(commands, /--sound tones\.wav/);
        assert.deepEqual(visit.shell(commands).written, ['out/banner.bnr', 'out/icon.icn']);
        for (const name of ['banner.bnr', 'icon.icn']) {
            const button = visit.find('button', `Download ${name.split('.')[0]}`);
            visit.assertDownload(await visit.download(() => button.click()), [`out/${name}`]);
        }
        assert.ok(visit.read('out/icon.icn').includes(Buffer.from("風車's Mill", 'utf16le')));

        // The budget is that of the model once it is unpacked, whose size follows LZ11's first byte.
        const banner = visit.read('out/banner.bnr');
        const meter = visit.find('meter', 'Byte budget');
        assert.equal(
            Number(await meter.getAttribute('aria-valuenow')),
            banner.readUIntLE(banner.readUInt32LE(8) + 1, 3),
        );
        assert.equal(Number(await meter.getAttribute('aria-valuemax')), 512 * 1024);
        const shares = await meter.locator('i').evaluateAll((all) =>
            all.map(({ className, style }) => ({ className, percent: parseFloat(style.width) })),
        );
        assert.deepEqual(
            [...new Set(shares.map(({ className }) => className))],
            ['geometry', 'pictures', 'rest'],
        );
        assert.equal(
            Math.round(shares.reduce((sum, { percent }) => sum + percent * 5242.88, 0)),
            Number(await meter.getAttribute('aria-valuenow')),
        );

        const preview = visit.find('figure', 'HOME menu preview');
        assert.match(await preview.innerText(), /風車's Mill[^]*-Me/);
        const canvas = visit.find('img', 'The banner, turning');
        await page.getByText('--frames 0:0').waitFor();
        const first = await visit.assertPicture(canvas);
        await preview.getByRole('button', { name: 'Play' }).click();
        await page.getByText('--frames 0:0').waitFor({ state: 'detached' });
        await preview.getByRole('button', { name: 'Pause' }).click();
        assert.ok(!(await visit.assertPicture(canvas)).equals(first));

        await visit.find('textbox', 'Title').press('!');
        assert.ok(!(await preview.isVisible()) && !(await meter.isVisible()));
    },

    async "a banner takes the sound that came with its model, and not an earlier model's"(visit) {
        const [sound, other] = visit.take(
            ['wav', 'flac'].map((extension) => `tests/fixtures/sounds/tones.${extension}`),
        );
        const [first, second] = ['a.obj', 'b.obj'].map((name) => visit.write(name, wedge()));
        const page = await visit.arrive();
        const command = () => visit.commandIn(visit.find('tabpanel', 'Banner'));
        await visit.drop([first, sound]);
        await visit.click('tab', 'Banner');
        assert.match(await command(), /a\.obj.*tones\.wav/);
        await visit.drop([second]);
        assert.match(await command(), /b\.obj --fit -o/);

        // What the user has chosen outlives a second reading.
        await visit.drop([first, sound]);
        await visit.drop([other], page.locator('label', { hasText: 'Sound' }));
        await visit.click('checkbox', 'Scale and centre it for the menu');
        await visit.click('tab', 'Files');
        await visit.click('option', /a\.obj/);
        await visit.click('tab', 'Banner');
        assert.match(await command(), /a\.obj --sound tones\.flac/);
    },

    async 'no change is lost without a question'(visit) {
        const [picture] = visit.take(['tests/fixtures/polygons/spots.png']);
        const model = 'flat.cgfx';
        visit.shell(`marrow convert ${picture} --profile banner -o ${model}`);
        const page = await visit.arrive();
        const row = visit.find('list', 'Textures').getByRole('listitem').first();
        const dropAnother = () => visit.drop([visit.write('wedge.obj', wedge())]);
        const reload = () => page.evaluate(() => location.reload()).then(() => visit.idle());
        await visit.drop([model]);
        await visit.click('tab', 'Replace');
        // The workers are kept from answering, so that the replacement is still being made.
        await page.evaluate(() => {
            const { postMessage } = Worker.prototype;
            /** @param {unknown} message */
            Worker.prototype.postMessage = function (message) {
                Worker.prototype.postMessage = postMessage;
                addEventListener('go', () => this.postMessage(message));
            };
        });
        await visit.startDrop([picture], row);
        await page.getByText('Replacing…').waitFor();
        const interrupt = () =>
            Promise.all([page.waitForEvent('dialog'), visit.startDrop([model])]);
        assert.match(await visit.asks(interrupt, 'dismiss'), /still being made/);
        await page.evaluate(() => dispatchEvent(new Event('go')));
        await visit.idle();

        assert.match(await visit.asks(dropAnother, 'dismiss'), /changed flat\.cgfx/);
        assert.equal(await visit.asks(reload, 'dismiss'), 'beforeunload');
        assert.match(await visit.viewCommand(), /mod\/flat\.cgfx/);
        await visit.assertSaves(visit.find('list', 'Changes'), /^Download/);
        await visit.drop([picture], row);
        await visit.click('button', 'Undo');
        await dropAnother();
        assert.match(await visit.viewCommand(), /wedge\.obj/);
    },

    async 'each texture is saved and replaced as itself, whatever its name'(visit) {
        const [picture] = visit.take(['tests/fixtures/polygons/spots.png', ...OCTOPUS]);
        visit.shell('marrow convert octopus.cmdl -o o.gltf; marrow convert o.gltf -o truth/');
        const gltf = JSON.parse(visit.read('o.gltf').toString());
        const names = ['a=b', 'a_b'];
        /** @type {string[]} */
        const sources = gltf.images.map((/** @type {{name: string}} */ { name }) => name);
        names.forEach((name, at) => (gltf.images[at].name = gltf.textures[at].name = name));
        visit.write('o.gltf', JSON.stringify(gltf));
        visit.shell('marrow convert o.gltf -o odd.glb');
        await visit.arrive();
        await visit.drop(['odd.glb']);
        await visit.click('tab', 'Replace');
        for (const [at, name] of names.entries()) {
            const button = visit.find('button', `Save ${name}`);
            const { file } = await visit.download(() => button.click());
            assert.ok(fs.readFileSync(file).equals(visit.read(`truth/${sources[at]}.png`)), name);
        }
        await visit.drop([picture], visit.find('list', 'Textures').getByText('a=b'));
        await visit.assertSaves(visit.find('list', 'Changes'), /^Download/);
    },

    async 'a texture and then the model are replaced inside an archive'(visit) {
        const [picture] = visit.take(['tests/fixtures/polygons/spots.png', ...OCTOPUS]);
        visit.shell(
            'marrow convert octopus.cmdl -o octopus.bcmdl\n' +
                'marrow convert octopus.cmdl --bend head=0,0,40 -o bent.glb',
        );
        visit.write(
            'sea.sarc',
            sarc({ 'octopus.bcmdl': visit.read('octopus.bcmdl'), other: Buffer.from('Kept.') }),
        );
        const page = await visit.arrive();
        await visit.drop(['sea.sarc']);
        await visit.click('tab', 'Replace');
        const pictures = [await visit.assertPicture()];
        const latest = visit.find('list', 'Changes').getByRole('listitem').first();
        const assertChanged = async () => {
            const [archive] = await visit.assertSaves(latest, 'Download sea.sarc');
            assert.ok(visit.read(archive).includes('Kept.'));
            pictures.unshift(await visit.assertPicture());
            assert.ok(!pictures[0].equals(pictures[1]));
        };
        await visit.drop([picture], visit.find('list', 'Textures').getByText('octopus_face'));
        await assertChanged();
        await visit.pick(() => page.getByText('Replace the model').click(), ['bent.glb']);
        await assertChanged();
        await visit.click('button', 'Undo');
        assert.ok((await visit.assertPicture()).equals(pictures[1]));
    },

    async 'a texture of a lone file is saved, and replaced'(visit) {
        const [picture] = visit.take(['tests/fixtures/polygons/spots.png', ...OCTOPUS]);
        visit.shell('marrow convert octopus.cmdl -o octopus.bch');
        const page = await visit.arrive();
        await visit.drop(['octopus.bch']);
        await visit.click('tab', 'Replace');
        visit.shell(await visit.commandIn(visit.find('tabpanel', 'Replace')));
        const saved = await visit.download(() => visit.find('button', 'Save octopus_arm').click());
        visit.assertDownload(saved, ['out/octopus_arm.png']);
        await visit.pick(
            () => page.locator('label', { has: page.getByLabel('Replace octopus_arm') }).click(),
            [picture],
        );
        assert.deepEqual(await visit.assertSaves(visit.find('list', 'Changes'), /^Download/), [
            'mod/octopus.bch',
        ]);
        await visit.assertPicture();
    },
};
