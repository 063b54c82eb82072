// Ties the page together: files come in, one is opened, and the stage and the panels show it.
import { isChanged } from './collection.js';
import { find } from './dom.js';
import { listenForFiles } from './drops.js';
import { tables } from './engine.js';
import { listeners, receive, showTrouble } from './opening.js';
import * as banner from './panels/banner.js';
import * as check from './panels/check.js';
import * as download from './panels/download.js';
import { showFiles } from './panels/files.js';
import * as inspect from './panels/inspect.js';
import * as replace from './panels/replace.js';
import { showOnStage } from './stage.js';
import { enableTabs, listenForTabs, markTab } from './tabs.js';
import { offerShadings, pause } from './viewing.js';
import { nameOf } from './words.js';

/** @typedef {import('./subject.js').Subject} Subject */

/**
 * A panel is filled when it is first seen, and cleared of its work when the subject goes.
 * @type {Record<string, {show: (subject: Subject) => void, clear?: () => void} | undefined>}
 */
const PANELS = { inspect, check, replace, banner, download };

const home = find('button', 'home');
const workspace = find('div', 'workspace');
/** @type {Subject | null} */
let subject = null;
let panel = 'inspect';
/** @type {Set<string>} */
const filled = new Set();

/** @param {string} name */
function showPanel(name) {
    panel = name;
    markTab(name);
    if (subject && !filled.has(name)) PANELS[name]?.show(subject);
    filled.add(name);
    banner.setSeen(name === 'banner');
}

/** @param {boolean} isWelcome */
function showWelcome(isWelcome) {
    const welcome = find('section', 'welcome');
    const losesFocus = welcome.contains(document.activeElement);
    welcome.hidden = !isWelcome;
    workspace.hidden = isWelcome;
    find('nav', 'openers').hidden = false;
    home.textContent = isWelcome ? 'Back' : 'Samples';
    if (isWelcome) pause();
    banner.setSeen(!isWelcome && panel === 'banner');
    if (losesFocus) scrollTo(0, 0);
    return losesFocus;
}

listeners.opened = (next, arrival) => {
    const { collection, entry } = (subject = next);
    for (const each of Object.values(PANELS)) each?.clear?.();
    filled.clear();
    document.title = `${nameOf(entry.name)} – Marrow`;
    find('p', 'name').textContent = entry.name + (isChanged(collection, entry) ? ' (changed)' : '');
    const losesFocus = showWelcome(false);
    showOnStage(next);
    enableTabs(true);
    showPanel(arrival === 'many' ? 'files' : arrival && panel === 'files' ? 'inspect' : panel);
    showFiles(collection, entry, !arrival);
    if (losesFocus) find('button', `${panel}-tab`).focus({ preventScroll: true });
};

listeners.listed = (collection) => {
    showWelcome(false);
    if (!subject) showOnStage(null);
    enableTabs(Boolean(subject));
    showPanel('files');
    showFiles(collection, null, false);
};

const ready = tables().then(({ version, formats, flags }) => {
    find('span', 'version').textContent = version;
    offerShadings(flags['--shading']?.choices ?? []);
    check.offerProfiles(flags['--profile']?.choices ?? []);
    download.offerFormats(formats);
});
ready.catch((error) => showTrouble(error.messages));

home.onclick = () => showWelcome(!workspace.hidden);
listenForTabs(showPanel);
listenForFiles((gather) => receive((signal) => ready.then(() => gather(signal))));
