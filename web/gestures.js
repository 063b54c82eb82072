// Moving the camera by mouse, touch and keys.

/** @typedef {Pick<import('./engine.js').Viewer, 'turn' | 'pan' | 'zoom' | 'reframe'>} Camera */

/** What a notch of zoom leaves in view. */
const NOTCH = 0.85;
/** What a key moves, in heights of the picture. */
const STEP = 0.04;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {HTMLCanvasElement} canvas
 * @param {(move: (camera: Camera) => void) => void} act
 */
export function listenForGestures(canvas, act) {
    /** @type {Map<number, PointerEvent>} The last event of each pointer that is down. */
    const held = new Map();

    canvas.onpointerdown = (event) => {
        if (held.size === 2) return;
        canvas.setPointerCapture(event.pointerId);
        canvas.classList.add('handled');
        held.set(event.pointerId, event);
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => held.delete(event.pointerId);
    canvas.oncontextmenu = (event) => event.preventDefault();
    // Chromium would take a flick for a fling, and the next tap for the end of that.
    canvas.addEventListener('touchmove', (event) => event.preventDefault(), { passive: false });

    canvas.onpointermove = (event) => {
        const last = held.get(event.pointerId);
        if (!last) return;
        held.set(event.pointerId, event);
        const right = (event.x - last.x) / canvas.clientHeight;
        const down = (event.y - last.y) / canvas.clientHeight;
        const other = [...held.values()].find(({ pointerId }) => pointerId !== event.pointerId);
        act((camera) => {
            if (other) {
                /** @param {PointerEvent} at */
                const spread = (at) => Math.max(1, Math.hypot(at.x - other.x, at.y - other.y));
                camera.pan(right / held.size, down / held.size);
                camera.zoom(Math.log(spread(last) / spread(event)) / Math.log(NOTCH));
            } else if (event.buttons > 1 || event.shiftKey) camera.pan(right, down);
            else camera.turn(right, down);
        });
    };

    canvas.addEventListener(
        'wheel',
        (event) => {
            event.preventDefault();
            // A pinch on a touchpad comes as a wheel with Ctrl, in small steps.
            const perNotch =
                event.deltaMode !== event.DOM_DELTA_PIXEL ? 3 : event.ctrlKey ? 20 : 100;
            act((camera) => camera.zoom(-event.deltaY / perNotch));
        },
        { passive: false },
    );

    canvas.addEventListener('keydown', (event) => {
        const { key } = event;
        const arrow = ARROWS[key];
        if (event.ctrlKey || event.metaKey || event.altKey) return;
        if (arrow)
            act((camera) =>
                camera[event.shiftKey ? 'pan' : 'turn'](arrow[0] * STEP, arrow[1] * STEP),
            );
        else if (['+', '=', '-'].includes(key)) act((camera) => camera.zoom(key === '-' ? -1 : 1));
        else if (key.toLowerCase() === 'f') act((camera) => camera.reframe());
        else return;
        event.preventDefault();
    });
}
