// Work that takes time: its progress, its Stop button, and what becomes of its failures.
import { find } from './dom.js';
import { EngineError, run } from './engine.js';

/** @typedef {import('./messages.js').Remark} Remark */
/** @typedef {Required<import('./engine.js').Options>} Options */

const bar = find('div', 'working');
const label = find('span', 'working-label');
const progress = find('progress', 'progress');
/** @type {Map<AbortController, {text: string, share: number | null}>} */
const running = new Map();
const STOPPED = new Error('The user has stopped it.');

/** A job cannot go on, for the reasons in its messages. */
export class Failure extends Error {
    /** @param {Remark[]} messages */
    constructor(messages) {
        super(messages[0]?.text);
        this.messages = messages;
    }
}

function showProgress() {
    const latest = [...running.values()].pop();
    bar.hidden = !latest;
    if (label.textContent !== latest?.text) label.textContent = latest?.text ?? '';
    if (typeof latest?.share === 'number') progress.value = latest.share;
    else progress.removeAttribute('value');
}

/** One kind of work. Starting it ends its last run, so an old result never follows a new one. */
export class Job {
    #controller = new AbortController();
    #report;

    /** @param {(remarks: Remark[]) => void} report Gets none at each start, and any failure. */
    constructor(report) {
        this.#report = report;
    }

    /**
     * @param {string} text Such as "Converting".
     * @param {(options: Options) => Promise<void>} work Passes the options to all that it awaits.
     */
    async start(text, work) {
        this.cancel();
        const controller = (this.#controller = new AbortController());
        const { signal } = controller;
        /** @type {Options['onProgress']} */
        const onProgress = ({ done, total }) => {
            running.set(controller, { text: `${text}…`, share: total ? done / total : null });
            showProgress();
        };
        onProgress({ done: 0, total: 0, label: '' });
        try {
            await work({ signal, onProgress });
        } catch (error) {
            if (signal.reason === STOPPED)
                this.#report([{ severity: 'note', text: `${text} was stopped.` }]);
            else if (signal.aborted) return;
            else if (error instanceof Failure || error instanceof EngineError)
                this.#report(error.messages);
            else this.#report([{ severity: 'error', text: `${text} failed: ${error}` }]);
        } finally {
            running.delete(controller);
            showProgress();
        }
    }

    /** Ends it in silence, and clears what it has reported. */
    cancel() {
        this.#controller.abort();
        this.#report([]);
    }
}

/**
 * Runs a command, and throws a Failure unless it succeeds.
 * @type {typeof run}
 */
export async function demand(words, files, options) {
    const outcome = await run(words, files, options);
    if (outcome.status !== 0) throw new Failure(outcome.messages);
    return outcome;
}

const stopAll = () => running.forEach((_, job) => job.abort(STOPPED));
find('button', 'stop').onclick = stopAll;
addEventListener('keydown', ({ key }) => key === 'Escape' && stopAll());
