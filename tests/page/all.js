// Runs the page's tests, or those with one of the given words in their name or file.
import { test } from 'node:test';
import { openSite } from './site.js';
import { Visit } from './visit.js';

const GROUPS = 'hosting opening viewing checking downloading making access sizes'.split(' ');
const words = process.argv.slice(2);

await test('the page', async (all) => {
    const site = await openSite();
    try {
        for (const group of GROUPS) {
            /** @type {{default: import('./visit.js').Tests}} */
            const { default: tests } = await import(`./test_${group}.js`);
            for (const [name, run] of Object.entries(tests)) {
                const title = `${group}: ${name}`;
                if (words.length && !words.some((word) => title.includes(word))) continue;
                await all.test(title, async () => {
                    const visit = new Visit(site);
                    try {
                        await run(visit);
                        visit.assertBlameless();
                    } finally {
                        await visit.leave();
                    }
                });
            }
        }
    } finally {
        await site.close();
    }
});
