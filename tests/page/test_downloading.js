// Every download has the bytes that the command beside it writes.
import assert from 'node:assert/strict';
import { FLAG, OCTOPUS } from './files.js';

/** @type {import('./visit.js').Tests} */
export default {
    async 'every format that is written, as a ZIP where that is several files'(visit) {
        const table = visit.shell('marrow help formats').output;
        const owed = new Set(
            Array.from(table.matchAll(/^\| `(.*?)` \|.*\| \w+ \| yes \|/gm), (row) => row[1]),
        );
        /** Those that a model cannot give, and what can. */
        const sources = {
            'tests/fixtures/polygons/spots.png': ['.png', '.jpg', '.jpeg', '.ctex'],
            'tests/fixtures/sounds/tones.flac': ['.wav', '.bcwav', '.cwav'],
            [FLAG]: ['.bcskla'],
        };
        await visit.arrive();
        const form = visit.find('form', 'Convert');
        let zips = 0;
        /** @param {string[]} files @param {string[]} extensions */
        const convert = async (files, extensions) => {
            await visit.drop(visit.take(files));
            await visit.click('tab', 'Download');
            for (const extension of extensions) {
                await visit.choose('Format', extension);
                visit.shell('rm -rf out');
                zips += Number((await visit.assertSaves(form, 'Download file')).length > 1);
                owed.delete(extension);
            }
        };
        for (const [file, extensions] of Object.entries(sources)) await convert([file], extensions);
        assert.ok(owed.has('.glb') && owed.has('.bch'));
        await convert(OCTOPUS, [...owed, '/']);
        assert.ok(zips >= 4);
    },

    async 'a picture of the view, a turning GIF, and a GIF of a clip'(visit) {
        await visit.arrive();
        await visit.drop(visit.take([FLAG]));
        await visit.find('application', 'Model').press('ArrowLeft');
        await visit.click('tab', 'Download');
        const picture = visit.find('form', 'A picture of this view');
        await visit.choose('Size', '2', picture);
        await visit.choose('Background', 'white', picture);
        assert.deepEqual(await visit.assertSaves(picture, 'Download picture'), ['out/rig.png']);
        const gif = visit.find('form', 'A moving GIF');
        await visit.choose('Size', '200', gif);
        for (const [motion, flag] of [
            ['turn', /--turntable/],
            ['clip', /--animate/],
        ]) {
            await visit.choose('Motion', String(motion), gif);
            assert.deepEqual(await visit.assertSaves(gif, 'Download GIF'), ['out/rig.gif']);
            assert.match(await visit.commandIn(gif), RegExp(flag));
        }
    },

    async 'long work shows its progress, leaves the page alive, and can be stopped'(visit) {
        const page = await visit.arrive();
        let downloads = 0;
        page.on('download', () => downloads++);
        await visit.drop(visit.take(['samples/hourglass.gltf', 'samples/hourglass.bin']));
        await visit.click('tab', 'Download');
        await visit.choose('Size', '800', visit.find('form', 'A moving GIF'));
        await visit.find('button', 'Download GIF').click();
        await page.waitForFunction(() => (document.querySelector('progress')?.position ?? 0) > 0);
        await visit.click('button', 'Stop');
        await page.getByText('Drawing the GIF was stopped').waitFor();
        await visit.assertSaves(visit.find('form', 'Convert'), 'Download file');
        assert.equal(downloads, 1);
    },
};
