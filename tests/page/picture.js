#!/usr/bin/env node
// Remakes docs/pictures/page.png from the built page.
import { execFileSync } from 'node:child_process';
import { openSite, TOP } from './site.js';
import { Visit } from './visit.js';

const site = await openSite();
const visit = new Visit(site);
try {
    const page = await visit.arrive({ viewport: { width: 1280, height: 720 } });
    await visit.click('button', /^Octopus/);
    await visit.find('application', 'Model').press('ArrowRight');
    await visit.find('application', 'Model').blur();
    await visit.idle();
    // The browser dithers a gradient, which would double the size of the file.
    await page.locator('.screen').evaluate(({ style }) => (style.background = 'var(--paper)'));
    const shot = visit.write('shot.png', await page.screenshot());
    execFileSync(`${TOP}build/marrow`, ['convert', shot, '--compression', 'best',
        '-o', `${TOP}docs/pictures/page.png`], { cwd: visit.folder, stdio: 'inherit' });
} finally {
    await visit.leave();
    await site.close();
}
