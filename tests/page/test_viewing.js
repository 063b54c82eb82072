// Looking at a model. After each act, the canvas must equal the command that is shown under it.
import assert from 'node:assert/strict';
import { FLAG, OCTOPUS } from './files.js';
import { PHONE } from './visit.js';

/** @typedef {import('./visit.js').Visit} Visit */

/** Where the shown command has the camera. @param {Visit} visit */
async function cameraOf(visit) {
    await visit.assertPicture();
    const [, ...points] = /--eye (\S+) --target (\S+)/.exec(await visit.viewCommand()) ?? [];
    const [eye, target] = points.map((point) => point.split(',').map(Number));
    const back = eye.map((value, axis) => value - target[axis]);
    return { target, distance: Math.hypot(...back), azimuth: Math.atan2(back[0], back[2]) };
}

/** @param {number} value @param {number} expected */
const assertNear = (value, expected) =>
    assert.ok(
        Math.abs(value - expected) < 0.01 * Math.abs(expected),
        `${value} is not ${expected}`,
    );

/** @type {import('./visit.js').Tests} */
export default {
    async 'the mouse turns, moves and zooms'(visit) {
        const { mouse } = await visit.arrive();
        await visit.drop(visit.take(OCTOPUS));
        const canvas = visit.find('application', 'Model');
        const { x, y } = await visit.centreOf(canvas);
        /** @param {'left' | 'right'} button @param {number} right @param {number} down */
        const drag = async (button, right, down) => {
            await mouse.move(x, y);
            await mouse.down({ button });
            await mouse.move(x + right, y + down, { steps: 3 });
            await mouse.up({ button });
            return cameraOf(visit);
        };
        const first = await cameraOf(visit);
        const height = await canvas.evaluate((it) => it.clientHeight);

        // A drag as long as the picture is high is half a turn.
        const turned = await drag('left', 60, 0);
        assertNear(first.azimuth - turned.azimuth, (Math.PI * 60) / height);
        const moved = await drag('right', 0, 30);
        assert.ok(moved.target[1] > turned.target[1]);
        assertNear(moved.azimuth, turned.azimuth);
        await mouse.wheel(0, -200);
        assertNear((await cameraOf(visit)).distance, moved.distance * 0.85 ** 2);
        await visit.click('button', 'Reset view');
        assert.deepEqual(await cameraOf(visit), first);
    },

    async 'one finger turns, and two move and zoom'(visit) {
        await visit.arrive(PHONE);
        await visit.drop(visit.take(['samples/windmill.cmdl']));
        const canvas = visit.find('application', 'Model');
        const { x, y } = await visit.centreOf(canvas);
        /** Each stage has the places of all the fingers. @param {number[][][]} stages */
        const touch = async (...stages) => {
            for (const [at, fingers] of [...stages, []].entries())
                await visit.devTools.send('Input.dispatchTouchEvent', {
                    type: at === 0 ? 'touchStart' : fingers.length ? 'touchMove' : 'touchEnd',
                    touchPoints: fingers.map(([right, down], id) => ({
                        x: x + right,
                        y: y + down,
                        id,
                    })),
                });
            return cameraOf(visit);
        };
        const first = await cameraOf(visit);
        const turned = await touch([[0, 0]], [[25, 0]], [[50, 0]]);
        assertNear(
            first.azimuth - turned.azimuth,
            (Math.PI * 50) / (await canvas.evaluate((it) => it.clientHeight)),
        );
        const pinched = await touch(
            [
                [-40, 0],
                [40, 0],
            ],
            [
                [-60, 0],
                [60, 0],
            ],
            [
                [-80, 0],
                [80, 0],
            ],
        );
        assertNear(pinched.distance, turned.distance / 2);
        const moved = await touch(
            [
                [-40, 0],
                [40, 0],
            ],
            [
                [-40, 20],
                [40, 20],
            ],
            [
                [-40, 40],
                [40, 40],
            ],
        );
        assert.ok(moved.target[1] > pinched.target[1]);
        assertNear(moved.azimuth, turned.azimuth);

        await touch([[0, 0]], [[30, 0]], [[60, 0]], [[90, 0]], [[120, 0]]);
        await visit.find('tab', 'Check').tap();
        await visit.find('tabpanel', 'Check').waitFor();
    },

    async 'a clip plays, and is scrubbed both ways'(visit) {
        const page = await visit.arrive();
        for (const model of visit.take([
            'tests/fixtures/mods/arm-blender.glb',
            'samples/horse.lua',
        ])) {
            await visit.drop([model]);
            const rest = await visit.assertPicture();
            const scrubber = visit.find('slider', 'Time');
            const { width = 0, height = 0 } = (await scrubber.boundingBox()) ?? {};
            const pictures = [];
            for (const share of [0.6, 0.3]) {
                await scrubber.click({ position: { x: width * share, y: height / 2 } });
                pictures.push(await visit.assertPicture());
                const [, seconds] = /--time (\S+)/.exec(await visit.viewCommand()) ?? [];
                assertNear(Number(seconds), Number(await scrubber.inputValue()) / 60);
            }
            assert.ok(!pictures[0].equals(pictures[1]));

            const paused = await visit.viewCommand();
            await visit.find('button', 'Play').click();
            await page.getByText(paused).waitFor({ state: 'detached' });
            await visit.click('button', 'Pause');
            await visit.assertPicture();
            await visit.choose('Clip', '-1');
            assert.ok((await visit.assertPicture()).equals(rest));
        }
    },

    async "every shading, the skeleton, and a chosen bone's weights"(visit) {
        await visit.arrive();
        await visit.drop(visit.take(OCTOPUS));
        const [, choices = ''] =
            /--shading (\S+)/.exec(visit.shell('marrow render --help').output) ?? [];
        const seen = new Set();
        /** @param {RegExp} flags */
        const assertNew = async (flags) => {
            const pixels = (await visit.assertPicture()).toString('latin1');
            assert.match(await visit.viewCommand(), flags);
            assert.ok(!seen.has(pixels), `${flags} changes the picture`);
            seen.add(pixels);
        };
        await assertNew(/--size \d+x\d+ -o/);
        for (const shading of choices.replace(':BONE', '').split('|').slice(1)) {
            await visit.choose('Shading', shading);
            // The octopus is a console's model already.
            if (shading === 'console') seen.clear();
            await assertNew(new RegExp(`--shading ${shading}`));
        }
        await visit.click('checkbox', 'Skeleton');
        await assertNew(/--skeleton/);

        const tree = visit.shell(await visit.commandIn(visit.find('tabpanel', 'Inspect'))).output;
        const names = await visit.find('tree').locator('.bone bdi').allTextContents();
        assert.deepEqual(
            names.sort(),
            JSON.parse(tree)
                .bones.map((/** @type {{name: string}} */ { name }) => name)
                .sort(),
        );
        assert.equal(await visit.find('treeitem', /skin ·|shape ·/).count(), 3);
        await visit.click('treeitem', /^arm8_2/);
        await assertNew(/--shading weights:arm8_2/);
    },

    async "what the console's shading has to say stays while it is chosen"(visit) {
        await visit.arrive();
        await visit.drop(visit.take([FLAG]));
        const remarks = () => visit.page.locator('#remarks').textContent();
        await visit.choose('Shading', 'console');
        await visit.find('application', 'Model').press('ArrowLeft');
        await visit.idle();
        assert.match(visit.shell(await visit.viewCommand()).errors, /console-losses/);
        assert.match(String(await remarks()), /console-losses/);
        await visit.choose('Shading', 'clay');
        assert.doesNotMatch(String(await remarks()), /console-losses/);
    },

    async 'a fog that would hide the model is left out, by the shown command too'(visit) {
        const [name] = visit.take(['tests/fixtures/six-animations.bch']);
        const bytes = visit.read(name);
        // These are its material's flag for fog, and the far end of that fog.
        bytes[560] |= 0x10;
        bytes.writeFloatLE(0.01, 1584);
        assert.match(visit.shell(`marrow render ${visit.write(name, bytes)}`).errors, /would hide/);
        await visit.arrive();
        await visit.drop([name]);
        assert.ok((await visit.assertPicture()).some((value, at) => at % 4 < 3 && value > 0));
    },
};
