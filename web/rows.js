// A list or a tree of any length. Only the rows near those in view are elements.
import { make } from './dom.js';

/**
 * @typedef {object} Row
 * @property {string} text
 * @property {string} detail
 * @property {string} kind A class, which gives the row its mark.
 * @property {number} depth A row's children follow it, one deeper.
 * @property {() => void} [choose]
 * @property {() => boolean} [isChosen]
 */

/** In rem, as in panels.css. */
const ROW_HEIGHT = 2;
const SPARE_ROWS = 60;
const DEEPEST_INDENT = 12;
/** @type {Record<string, number | undefined>} */
const STEPS = {
    ArrowUp: -1,
    ArrowDown: 1,
    PageUp: -10,
    PageDown: 10,
    Home: -Infinity,
    End: Infinity,
};

export class Rows {
    #box;
    #filter;
    #sheet = make('div', {});
    /** @type {Row[]} */
    #all = [];
    /** @type {Row[]} Those that pass the filter, and are not folded away. */
    #listed = [];
    /** @type {Set<Row>} */
    #parents = new Set();
    /** @type {Set<Row>} */
    #folded = new Set();
    #active = 0;
    #first = 0;

    /**
     * @param {HTMLElement} box With the role of a listbox or a tree.
     * @param {HTMLInputElement} filter
     */
    constructor(box, filter) {
        this.#box = box;
        this.#filter = filter;
        box.append(this.#sheet);
        box.onscroll = () => Math.abs(this.#top() - this.#first) > SPARE_ROWS / 3 && this.draw();
        box.onkeydown = (event) => this.#press(event);
        filter.oninput = () => {
            this.#list();
            this.#goTo(0);
        };
    }

    /** @param {Row[]} rows @param {boolean} keepsFilter */
    show(rows, keepsFilter) {
        if (!keepsFilter) this.#filter.value = '';
        this.#all = rows;
        this.#parents = new Set(rows.filter((row, at) => (rows[at + 1]?.depth ?? 0) > row.depth));
        this.#folded.clear();
        this.#list();
        this.#goTo(this.#listed.findIndex((row) => row.isChosen?.()));
    }

    draw() {
        this.#first = this.#top();
        const start = Math.max(0, this.#first - SPARE_ROWS);
        const near = this.#listed.slice(start, this.#first + 2 * SPARE_ROWS);
        this.#sheet.replaceChildren(...near.map((row, at) => this.#elementOf(row, start + at)));
        this.#box.setAttribute('aria-activedescendant', `${this.#box.id}-${this.#active}`);
    }

    #rowPixels() {
        return ROW_HEIGHT * parseFloat(getComputedStyle(document.documentElement).fontSize);
    }

    #top() {
        return Math.floor(this.#box.scrollTop / this.#rowPixels());
    }

    #list() {
        const sought = this.#filter.value.trim().toLowerCase();
        let foldedAt = Infinity;
        this.#listed = this.#all.filter((row) => {
            if (sought) return row.text.toLowerCase().includes(sought);
            if (row.depth > foldedAt) return false;
            foldedAt = this.#folded.has(row) ? row.depth : Infinity;
            return true;
        });
        this.#sheet.style.height = `${this.#listed.length * ROW_HEIGHT}rem`;
    }

    /** @param {number} at */
    #goTo(at) {
        this.#active = Math.max(0, Math.min(at, this.#listed.length - 1));
        const { scrollTop, clientHeight } = this.#box;
        const top = this.#active * this.#rowPixels();
        const least = top + this.#rowPixels() - clientHeight;
        this.#box.scrollTop = Math.min(top, Math.max(scrollTop, least));
        this.draw();
    }

    /** @param {Row} row */
    #canFold(row) {
        return this.#parents.has(row) && !this.#filter.value.trim();
    }

    /** @param {Row} row */
    #toggle(row) {
        if (!this.#folded.delete(row)) this.#folded.add(row);
        this.#list();
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        const row = this.#listed[this.#active];
        if (!row) return;
        const { key } = event;
        const step = STEPS[key];
        let next = this.#active;
        if (step) next += step;
        else if (key === 'Enter' || key === ' ') row.choose?.();
        else if (key !== 'ArrowLeft' && key !== 'ArrowRight') return;
        else if (this.#canFold(row) && this.#folded.has(row) === (key === 'ArrowRight'))
            this.#toggle(row);
        else if (key === 'ArrowRight') next += Number(this.#canFold(row));
        else while (row.depth && (this.#listed[next]?.depth ?? 0) >= row.depth) next--;
        event.preventDefault();
        this.#goTo(next);
    }

    /** @param {Row} row @param {number} at */
    #elementOf(row, at) {
        const isTree = this.#box.getAttribute('role') === 'tree';
        const mark = make('i', {});
        const element = make(
            'div',
            { id: `${this.#box.id}-${at}`, title: row.text },
            mark,
            make('span', {}, make('bdi', {}, row.text)),
            ' ',
            make('small', {}, row.detail),
        );
        element.className = `row ${row.kind} ${at === this.#active ? 'active' : ''}`;
        element.style.top = `${at * ROW_HEIGHT}rem`;
        const indent = this.#filter.value.trim() ? 0 : Math.min(row.depth, DEEPEST_INDENT);
        element.style.setProperty('--depth', String(indent));
        const states = {
            role: isTree ? 'treeitem' : 'option',
            'aria-selected': row.isChosen?.(),
            'aria-expanded': this.#canFold(row) ? !this.#folded.has(row) : undefined,
            ...(isTree
                ? { 'aria-level': row.depth + 1 }
                : { 'aria-posinset': at + 1, 'aria-setsize': this.#listed.length }),
        };
        for (const [name, value] of Object.entries(states))
            if (value !== undefined) element.setAttribute(name, String(value));
        element.onclick = ({ target }) => {
            if (target === mark && this.#canFold(row)) this.#toggle(row);
            else row.choose?.();
            this.#goTo(at);
        };
        return element;
    }
}
