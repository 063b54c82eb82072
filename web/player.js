// A clock with a button that plays and pauses it.

export class Player {
    #button;
    #advance;
    #request = 0;

    /**
     * @param {HTMLButtonElement} button
     * @param {(seconds: number) => void} advance Gets the time since its last call.
     */
    constructor(button, advance) {
        this.#button = button;
        this.#advance = advance;
        button.onclick = () => this.play(!this.#request);
    }

    /** @param {boolean} isPlaying */
    play(isPlaying) {
        cancelAnimationFrame(this.#request);
        this.#button.setAttribute('aria-label', isPlaying ? 'Pause' : 'Play');
        let last = NaN;
        /** @param {number} now */
        const tick = (now) => {
            this.#request = requestAnimationFrame(tick);
            this.#advance((now - last) / 1000 || 0);
            last = now;
        };
        this.#request = isPlaying ? requestAnimationFrame(tick) : 0;
    }
}
