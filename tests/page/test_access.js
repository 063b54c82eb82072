// The page without a mouse, and on a phone.
import assert from 'node:assert/strict';
import { OCTOPUS } from './files.js';
import { PHONE } from './visit.js';

/** @type {import('./visit.js').Tests} */
export default {
    async 'a sample is opened, turned, inspected and downloaded by keyboard alone'(visit) {
        const { keyboard } = await visit.arrive();
        visit.take(OCTOPUS);
        /** @param {import('playwright-core').Locator} target @param {string[]} keys */
        const reach = async (target, ...keys) => {
            for (
                let tabs = 0;
                !(await target.evaluate((it) => it === document.activeElement));
                tabs++
            ) {
                assert.ok(tabs < 40, `Tab reaches ${target}`);
                await keyboard.press('Tab');
            }
            for (const key of keys) await keyboard.press(key);
            await visit.idle();
        };
        await reach(visit.find('button', /^Octopus/), 'Enter');
        await reach(visit.find('tree'), 'ArrowDown', 'Home', 'Enter');
        const before = await visit.viewCommand();
        await reach(visit.find('application', 'Model'), 'ArrowLeft', 'Shift+ArrowUp', '+');
        assert.notEqual(await visit.viewCommand(), before);
        await reach(visit.find('checkbox', 'Skeleton'), 'Space');
        assert.match(await visit.viewCommand(), /--skeleton/);
        await visit.assertPicture();
        await reach(visit.find('tab', 'Inspect'), 'End');
        const download = await visit.download(() =>
            reach(visit.find('button', 'Download file'), 'Enter'),
        );
        visit.assertDownload(
            download,
            visit.shell(await visit.commandIn(visit.find('form', 'Convert'))).written,
        );
    },

    async "no screen scrolls sideways at a phone's width"(visit) {
        const page = await visit.arrive(PHONE);
        /** @param {string} screen */
        const assertFits = async (screen) => {
            await visit.idle();
            assert.equal(
                await page.evaluate(() => document.documentElement.scrollWidth),
                PHONE.viewport.width,
                screen,
            );
        };
        await assertFits('welcome');
        const folder = `${'long'.repeat(30)}/`;
        visit.take(OCTOPUS, folder);
        await visit.drop([folder]);
        for (const name of ['Files', 'Inspect', 'Check', 'Replace', 'Download', 'Banner']) {
            await visit.find('tab', name).tap();
            await assertFits(name);
        }
        await visit.find('button', 'Make the banner').tap();
        await visit.find('button', 'Download banner').waitFor();
        await assertFits('the finished banner');
        await visit.drop([visit.write(`${'bad'.repeat(40)}.obj`, 'v 0 0 0\nf 1 2 3\n')]);
        await visit.find('button', 'Dismiss').waitFor();
        await assertFits('an error');
    },
};
