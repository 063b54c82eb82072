// The tabs, of which the arrow keys choose the next.
import { find } from './dom.js';

const tabs = [...find('div', 'tabs').querySelectorAll('button')];

/** @param {Element} tab */
const panelOf = (tab) => tab.getAttribute('aria-controls') ?? '';

/** Without a subject, only the files can be seen. @param {boolean} hasSubject */
export function enableTabs(hasSubject) {
    for (const tab of tabs) tab.disabled = !hasSubject && panelOf(tab) !== 'files';
}

/** @param {string} panel */
export function markTab(panel) {
    for (const tab of tabs) {
        const isChosen = panelOf(tab) === panel;
        tab.setAttribute('aria-selected', String(isChosen));
        tab.tabIndex = isChosen ? 0 : -1;
        find('section', panelOf(tab)).hidden = !isChosen;
    }
}

/** @param {(panel: string) => void} choose */
export function listenForTabs(choose) {
    tabs.forEach((tab, at) => {
        tab.onclick = () => choose(panelOf(tab));
        tab.onkeydown = (event) => {
            const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
            if (to === undefined) return;
            event.preventDefault();
            tabs.at(to % tabs.length)?.focus();
            tabs.at(to % tabs.length)?.click();
        };
    });
}
