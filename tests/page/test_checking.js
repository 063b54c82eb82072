// The validator's findings.
import assert from 'node:assert/strict';
import { FLAG } from './files.js';

/** @type {import('./visit.js').Tests} */
export default {
    async "each of the command's findings is shown, with what to do"(visit) {
        await visit.arrive();
        await visit.drop(visit.take([FLAG]));
        await visit.click('tab', 'Check');
        const panel = visit.find('tabpanel', 'Check');
        let advised = 0;
        for (const profile of ['Its format', 'The console', 'The HOME menu']) {
            await panel.getByText(profile, { exact: true }).click();
            await visit.idle();
            /** @type {{files: {messages: {message: string, code: string}[]}[]}} */
            const { files } = JSON.parse(
                visit.shell(`${await visit.commandIn(panel)} || test $? = 1`).output,
            );
            const shown = await panel.getByRole('listitem').allTextContents();
            assert.equal(shown.length, files[0].messages.length);
            for (const { message, code } of files[0].messages) {
                const parts = [...message.trim().split('; '), code];
                assert.ok(
                    shown.some((item) => parts.every((part) => item.includes(part))),
                    message,
                );
            }
            advised += await panel.locator('.advice').count();
        }
        assert.ok(advised > 0);
    },
};
