// The model's canvas and the controls under it: the camera, the clips and the shadings.
import { find, make, paint } from './dom.js';
import { listenForGestures } from './gestures.js';
import { Player } from './player.js';
import { capitalised } from './words.js';

/** @typedef {import('./engine.js').Viewer} Viewer */

const canvas = find('canvas', 'canvas');
const clip = find('select', 'clip');
const time = find('input', 'time');
const shading = find('select', 'shading');
const skeleton = find('input', 'skeleton');
const legend = find('p', 'legend');

/** The scrubber's steps are the console's frames. */
const RATE = 60;
const MOST_PIXELS = 2_500_000;
/** A model that takes longer to draw is drawn coarsely while it moves. */
const SMOOTH_MILLISECONDS = 40;
/** @type {Record<string, string | undefined>} */
const MEANINGS = {
    clay: 'The shape alone. A hole is often a face that is turned over.',
    normals: 'Red points right, green up, and blue toward you.',
    uv: 'Uneven checks show stretching. Magenta has no UVs.',
    bones: 'Each bone has a colour, mixed by weight.',
    wire: 'Edges without clay belong to faces that are turned away.',
    console: 'The model as it is once converted for the console.',
};

/** @type {Viewer | null} */
let viewer = null;
let seconds = 0;
let bone = '';
let millisecondsPerPixel = 0;
let sharpening = 0;
let patience = 0;

/** Tells of each "frame" that is painted, and of each change of "shading". */
export const viewing = new EventTarget();

/** The bone whose weights are shown, if any. */
export const shownBone = () => (shading.value === 'weights' ? bone : null);

/** The pixels that fill the canvas. @param {boolean} isMoving */
export function sizeFor(isMoving) {
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width || !height) return {};
    const affordable = isMoving ? SMOOTH_MILLISECONDS / millisecondsPerPixel : Infinity;
    const pixels = Math.min(MOST_PIXELS, Math.max(affordable, 90_000));
    const scale = Math.min(devicePixelRatio, Math.sqrt(pixels / (width * height)));
    return { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
}

function stopWaiting() {
    clearTimeout(patience);
    patience = 0;
    find('p', 'drawing').hidden = true;
}

/**
 * Makes a change, and marks the canvas as busy until a sharp picture shows it.
 * @param {(viewer: Viewer) => void} act
 * @param {boolean} [isMoving]
 */
async function change(act, isMoving = false) {
    if (!viewer) return;
    const size = sizeFor(isMoving);
    const isCoarse = size.width !== sizeFor(false).width;
    viewer.set(size);
    act(viewer);
    canvas.setAttribute('aria-busy', 'true');
    patience ||= window.setTimeout(() => (find('p', 'drawing').hidden = false), 600);
    clearTimeout(sharpening);
    sharpening = isCoarse ? window.setTimeout(() => change(() => {}), 200) : 0;
    const changed = viewer;
    await changed.settled();
    if (changed !== viewer || sharpening) return;
    stopWaiting();
    canvas.setAttribute('aria-busy', 'false');
}

function clipLength() {
    return viewer?.clips[Math.max(0, Number(clip.value))]?.seconds ?? 0;
}

/** @param {number} moment */
function showTime(moment) {
    seconds = Math.round(moment * 1e4) / 1e4;
    time.max = String(Math.ceil(clipLength() * RATE));
    time.value = String(Math.round(seconds * RATE));
    time.setAttribute('aria-valuetext', `${seconds.toFixed(2)} seconds`);
    find('span', 'clock').textContent = `${seconds.toFixed(2)} / ${clipLength().toFixed(2)} s`;
}

/** At rest, it takes the first clip. @param {number} moment */
function goTo(moment) {
    if (clip.value === '-1') clip.value = '0';
    showTime(Math.min(moment, clipLength()));
    change((it) => it.set({ clip: Number(clip.value), seconds }), true);
}

const player = new Player(find('button', 'play'), (passed) =>
    goTo((seconds + passed) % clipLength() || 0),
);

export const pause = () => player.play(false);

function applyShading() {
    const isWeights = shading.value === 'weights';
    legend.replaceChildren(
        ...(isWeights
            ? [make('b', {}, bone), 'none', make('i', { className: 'ramp' }), 'full weight']
            : [MEANINGS[shading.value] ?? '']),
    );
    legend.hidden = !legend.textContent;
    change((it) => it.set({ shading: isWeights ? `weights:${bone}` : shading.value }));
    viewing.dispatchEvent(new Event('shading'));
}

/** @param {string | null} name Null goes back to the materials. */
export function showWeights(name) {
    bone = name ?? bone;
    shading.value = name === null ? 'material' : 'weights';
    applyShading();
}

/** @param {string[]} choices Those of --shading. */
export function offerShadings(choices) {
    shading.replaceChildren(
        ...choices
            .map((choice) => choice.replace(/:.*/, ''))
            .map((word) => new Option(word === 'uv' ? 'UV' : capitalised(word), word)),
    );
}

/** @param {Viewer | null} next */
export function view(next) {
    pause();
    stopWaiting();
    viewer = next;
    paint(canvas, null);
    if (!next) return;
    const { settings } = next.frame;
    next.onFrame = ({ picture, milliseconds }) => {
        stopWaiting();
        paint(canvas, picture);
        if (picture && !sharpening)
            millisecondsPerPixel = milliseconds / (picture.width * picture.height);
        viewing.dispatchEvent(new Event('frame'));
    };
    clip.replaceChildren(
        new Option('Rest pose', '-1'),
        ...next.clips.map(({ name }, at) => new Option(name || `Clip ${at}`, String(at))),
    );
    clip.value = String(settings.clip);
    find('div', 'timeline').hidden = next.clips.length === 0;
    showTime(settings.seconds);
    for (const option of shading.options)
        option.disabled = option.value === 'weights' && next.bones.length === 0;
    skeleton.checked = settings.skeleton;
    bone = next.bones[0] ?? '';
    showWeights(null);
    change((it) => it.reframe());
}

listenForGestures(canvas, (move) => change(move, true));
new ResizeObserver(() => canvas.clientWidth && change(() => {})).observe(canvas);
canvas.addEventListener('keydown', (event) => {
    if (event.key !== ' ') return;
    event.preventDefault();
    if (viewer?.clips.length) find('button', 'play').click();
});
clip.onchange = () => {
    if (clip.value === '-1') pause();
    showTime(0);
    change((it) => it.set({ clip: Number(clip.value), seconds }));
};
time.oninput = () => {
    pause();
    goTo(time.valueAsNumber / RATE);
};
shading.onchange = applyShading;
skeleton.onchange = () => change((it) => it.set({ skeleton: skeleton.checked }));
find('button', 'reframe').onclick = () => change((it) => it.reframe());
