// Making a banner, and changing a game's file.
import assert from 'node:assert/strict';
import { OCTOPUS, sarc } from './files.js';

/** @type {import('./visit.js').Tests} */
export default {
    async 'a banner and its icon, with their preview and byte budget'(visit) {
        const page = await visit.arrive();
        const [model, sound] = visit.take([
            'samples/windmill.cmdl',
            'tests/fixtures/sounds/tones.wav',
        ]);
        await visit.drop([model]);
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

        const preview = visit.find('figure', 'HOME menu preview');
        assert.match(await preview.innerText(), /風車's Mill[^]*-Me/);
        const canvas = visit.find('img', 'The banner, turning');
        await page.getByText('--frames 0:0').waitFor();
        const first = await visit.assertPicture(canvas);
        await preview.getByRole('button', { name: 'Play' }).click();
        await page.getByText('--frames 0:0').waitFor({ state: 'detached' });
        await preview.getByRole('button', { name: 'Pause' }).click();
        assert.ok(!(await visit.assertPicture(canvas)).equals(first));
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
