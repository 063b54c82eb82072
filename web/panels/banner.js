// Making a HOME menu banner and its icon from the subject.
import { beside } from '../collection.js';
import { flag, showCommands } from '../commands.js';
import { find } from '../dom.js';
import { takeFiles } from '../drops.js';
import { openViewer, pathWord } from '../engine.js';
import { demand, Failure, Job } from '../jobs.js';
import { distinct, showMessages, unsaid } from '../messages.js';
import { save } from '../saving.js';
import { showMenu } from '../stage.js';
import { titlesOf, treeWords } from '../subject.js';
import { freeFolder, nameOf, stemOf } from '../words.js';
import { isBudget, showBudget } from './budget.js';
import { validate, validateWords } from './check.js';

/** @typedef {import('../subject.js').Subject} Subject */
/** @typedef {import('../engine.js').Files} Files */

const form = find('form', 'banner-form');
const result = find('div', 'banner-result');
const audio = find('audio', 'banner-sound');
const box = find('div', 'banner-messages');
const job = new Job((remarks) => {
    showMessages(box, remarks);
    if (remarks.length) box.scrollIntoView({ block: 'nearest' });
});

/** @type {Subject | null} */
let subject = null;
/** @type {import('../stage.js').Menu | null} */
let menu = null;
let isSeen = false;
/** @type {Record<'sound' | 'icon', Files>} */
const chosen = { sound: new Map(), icon: new Map() };
/** @type {{name?: string, sound?: Blob}} What the form was last set for. */
const offered = {};

/** @param {string} id */
const field = (id) => find('input', id);

/** The two commands that the form asks for, and their files. @param {Subject} of */
function plan({ collection, input, entry, viewer }) {
    const {
        files: withSound,
        paths: [sound = ''],
    } = beside(collection.files, chosen.sound);
    const {
        files,
        paths: [picture],
    } = beside(withSound, chosen.icon);
    const folder = freeFolder('out', files);
    const [banner, icon] = [`${folder}/banner.bnr`, `${folder}/icon.icn`];
    const fitting = !viewer
        ? []
        : [
              ...['fit', 'rigid', 'quantize']
                  .filter((id) => field(id).checked)
                  .map((id) => `--${id}`),
              ...flag('--turn', String(field('turn').valueAsNumber || '')),
          ];
    const portrait = picture ? [pathWord(picture)] : viewer ? [...input, '--view', 'front'] : input;
    const titles = [
        '--title',
        field('title').value || stemOf(entry.name),
        ...flag('--description', field('description').value),
        ...flag('--publisher', field('publisher').value),
    ];
    return {
        files,
        folder,
        banner,
        icon,
        bannerWords: [
            'convert',
            ...input,
            ...fitting,
            ...flag('--sound', pathWord(sound)),
            '-o',
            banner,
        ],
        iconWords: ['convert', ...portrait, ...titles, '-o', icon],
    };
}

/** @param {import('../stage.js').Menu | null} next */
function setMenu(next) {
    if (menu) menu.viewer.close();
    if (menu || next) showMenu(isSeen ? next : null);
    menu = next;
}

/** What was made no longer answers to the form, so it is neither shown nor offered. */
function refresh() {
    job.cancel();
    setMenu(null);
    audio.pause();
    result.hidden = true;
    if (!subject) return;
    const { bannerWords, iconWords } = plan(subject);
    showCommands(find('div', 'banner-command'), ...(form.hidden ? [] : [bannerWords, iconWords]));
}

/** @param {Subject} from @param {import('../jobs.js').Options} options */
async function makeBanner(from, options) {
    const { files, folder, banner, icon, bannerWords, iconWords } = plan(from);
    const made = [
        await demand(bannerWords, files, options),
        await demand(iconWords, files, options),
    ];
    const written = new Map(made.flatMap((outcome) => [...outcome.written]));
    const [{ findings }, tree, pictures, sounds] = await Promise.all([
        validate(validateWords([banner], 'banner'), written, options),
        demand(treeWords([icon]), written, options),
        demand(['convert', icon, '-o', `${folder}/icon.png`], written, options),
        chosen.sound.size ? demand(['convert', banner, '-o', 'sound.wav'], written, options) : null,
    ]);
    const slot = Math.max(
        0,
        from.tree.banner?.slots.findIndex(({ name }) => name === from.choices['--model']) ?? 0,
    );
    const language = flag('--model', slot ? (from.choices['--model'] ?? '') : '');
    const preview = [banner, ...language, '--view', 'banner', '--spin', '--size', '800x480'];
    const { viewer, messages } = await openViewer(preview, written, options);
    // What an icon leaves out of a model goes without saying, and would seem to be of the banner.
    const said = distinct([
        ...made[0].messages,
        ...made[1].messages.filter(({ code }) => code !== 'dropped-parts'),
    ]);
    if (!viewer) throw new Failure([...messages, ...said]);

    const [picture] = pictures.written.values();
    setMenu({ viewer, icon: picture, titles: titlesOf(JSON.parse(tree.output)) });
    const [sound] = sounds?.written.values() ?? [];
    URL.revokeObjectURL(audio.src);
    audio.hidden = !sound;
    if (sound) audio.src = URL.createObjectURL(sound);
    showBudget(findings, slot);
    showMessages(box, [...said, ...unsaid(findings, said).filter((found) => !isBudget(found))]);
    for (const [path, blob] of written)
        find('button', path === banner ? 'save-banner' : 'save-icon').onclick = () =>
            save(nameOf(path), blob);
    result.hidden = false;
    result.focus({ preventScroll: true });
    result.scrollIntoView();
}

/** @param {keyof chosen} id @param {[string, Blob][]} files The first is taken. */
function choose(id, files) {
    chosen[id] = new Map(files.slice(0, 1));
    find('span', `${id}-name`).textContent = files[0]?.[0] ?? '';
    find('button', `${id}-remove`).hidden = files.length === 0;
    refresh();
}

for (const id of /** @type {const} */ (['sound', 'icon'])) {
    const picker = field(id);
    picker.onchange = () => picker.files?.length && choose(id, [...takeFiles(picker)]);
    find('button', `${id}-remove`).onclick = () => {
        choose(id, []);
        picker.focus();
    };
}
form.oninput = refresh;
form.addEventListener('submit', (event) => {
    event.preventDefault();
    const from = subject;
    refresh();
    if (from) job.start('Making the banner', (options) => makeBanner(from, options));
});

/** The preview has the stage while the panel is seen. @param {boolean} seen */
export function setSeen(seen) {
    if (menu && seen !== isSeen) showMenu(seen ? menu : null);
    isSeen = seen;
}

/** @param {Subject} next */
export function show(next) {
    subject = next;
    const { tree, viewer, entry, collection } = next;
    const name = nameOf(entry.name);
    form.hidden = !viewer && tree.textures.length !== 1;
    find('p', 'banner-source').textContent = form.hidden
        ? 'Open a model or a picture first. It becomes the banner.'
        : `The ${viewer ? 'banner' : 'flat banner'} is made from ${name}. So is the icon, unless ` +
          'you choose a picture.';
    find('fieldset', 'fitting').hidden = !viewer;
    field('title').placeholder = stemOf(name);
    if (offered.name !== entry.name) field('fit').checked = !tree.banner;
    offered.name = entry.name;
    // One sound that came with the model is surely meant for it, and for no later one.
    const paths = new Set(
        collection.entries.filter(({ holds }) => holds[0] === 'sound').map(({ path }) => path),
    );
    const sounds = [...collection.files].filter(([path]) => paths.has(path));
    const own = sounds.length === 1 && !tree.banner ? sounds : [];
    const [now] = chosen.sound.values();
    if (own[0]?.[1] !== offered.sound && (own.length || now === offered.sound))
        choose('sound', own);
    offered.sound = own[0]?.[1];
    refresh();
}

export function clear() {
    subject = null;
    refresh();
}
