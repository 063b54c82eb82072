// The large part of the page. It shows a model, or what stands in for one, or a banner's preview.
import { showCommands } from './commands.js';
import { find, make, paint, pictureOf } from './dom.js';
import { distinct, showMessages, tally } from './messages.js';
import { Player } from './player.js';
import { pause, view, viewing } from './viewing.js';
import { nameOf, stemOf } from './words.js';

/** @typedef {import('./subject.js').Subject} Subject */

/**
 * A finished banner, as the HOME menu shows it.
 * @typedef {object} Menu
 * @property {import('./engine.js').Viewer} viewer
 * @property {Blob | undefined} icon
 * @property {import('./subject.js').Titles | undefined} titles
 */

const gallery = find('div', 'gallery');
const remarks = find('details', 'remarks');

/** @type {Subject | null} */
let subject = null;
/** @type {Menu | null} */
let menu = null;
let menuSeconds = 0;
let shownRemarks = '';

const spinner = new Player(find('button', 'menu-play'), (passed) => {
    menuSeconds += passed;
    menu?.viewer.set({ seconds: Math.round(menuSeconds * 1000) / 1000 });
});

/** Shows the command of the present picture, and all that loading and drawing it have to say. */
function annotate() {
    const frame = (menu ?? subject)?.viewer?.frame;
    const output = menu ? 'preview.png' : `${stemOf(subject?.entry.path ?? '')}-view.png`;
    const words = frame ? [...frame.words, '-o', output] : subject?.preview?.words;
    showCommands(find('div', 'view-command'), ...(words ? [words] : []));

    const messages = distinct([
        ...(menu ? [] : (subject?.messages ?? [])),
        ...(frame?.messages ?? []),
    ]);
    const key = JSON.stringify(messages);
    if (key === shownRemarks) return;
    shownRemarks = key;
    showMessages(find('div', 'remarks-messages'), messages);
    find('summary', 'remarks-count').textContent = `${tally(messages)} about this file`;
    remarks.hidden = messages.length === 0;
    remarks.open = messages.some(({ severity }) => severity !== 'note');
}

function arrange() {
    const isDrawn = !menu && Boolean(subject?.viewer);
    find('figure', 'menu').hidden = !menu;
    find('div', 'viewer').hidden = find('div', 'controls').hidden = !isDrawn;
    gallery.hidden = isDrawn || Boolean(menu);
    annotate();
}

/** @param {[string, Blob]} file */
function exhibit([path, blob]) {
    const content = path.endsWith('.wav')
        ? make('audio', { controls: true, src: URL.createObjectURL(blob) })
        : Object.assign(pictureOf(blob), { alt: stemOf(path) });
    const caption = content instanceof Audio ? nameOf(subject?.entry.name ?? '') : stemOf(path);
    return make('figure', {}, content, make('figcaption', {}, caption));
}

/** @param {Subject | null} next */
export function showOnStage(next) {
    subject = next;
    gallery.querySelectorAll('audio').forEach(({ src }) => URL.revokeObjectURL(src));
    const exhibits = Array.from(next?.preview?.written ?? [], exhibit);
    const excuse = next
        ? 'This file has nothing to draw. Open the model that it belongs to.'
        : 'Choose a file from the list.';
    gallery.replaceChildren(...(exhibits.length ? exhibits : [make('p', {}, excuse)]));
    arrange();
    view(next?.viewer ?? null);
}

/** @param {Menu | null} next Null goes back to the subject. */
export function showMenu(next) {
    menu = next;
    menuSeconds = 0;
    spinner.play(Boolean(next) && !matchMedia('(prefers-reduced-motion: reduce)').matches);
    if (next) {
        pause();
        next.viewer.onFrame = ({ picture }) => {
            paint(find('canvas', 'menu-canvas'), picture);
            annotate();
        };
        next.viewer.set({ seconds: 0 });
        if (next.icon) pictureOf(next.icon, find('img', 'menu-icon'));
        const { title = '', description = '', publisher = '' } = next.titles ?? {};
        find('b', 'menu-title').textContent = title;
        find('span', 'menu-description').textContent = description === title ? '' : description;
        find('span', 'menu-publisher').textContent = publisher;
    }
    arrange();
}

viewing.addEventListener('frame', annotate);
