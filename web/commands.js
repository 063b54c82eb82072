// The boxes that show the command of each action, for the user's shell.
import { find, make } from './dom.js';
import { quotedWords } from './quoting.js';

const shell = find('select', 'shell');
/** @type {WeakMap<Element, string[][]>} */
const commandsIn = new WeakMap();

/** @param {Element} code */
function write(code) {
    const chosen = /** @type {import('./quoting.js').Shell} */ (shell.value);
    const lines = commandsIn.get(code)?.map((words) => quotedWords(words, chosen)) ?? [];
    // Each word is an element, so that no line breaks at a flag's hyphens.
    code.replaceChildren(
        ...lines
            .flatMap((words) =>
                words.flatMap((word, at) => [at ? ' ' : '\n', make('span', {}, word)]),
            )
            .slice(1),
    );
}

/** @param {HTMLElement} code @param {HTMLButtonElement} button */
async function copy(code, button) {
    try {
        await navigator.clipboard.writeText(code.textContent ?? '');
        button.textContent = 'Copied';
    } catch {
        // A page that is served without HTTPS has no clipboard.
        getSelection()?.selectAllChildren(code);
        button.textContent = 'Press Ctrl+C';
    }
    setTimeout(() => (button.textContent = 'Copy'), 2000);
}

/** @param {HTMLElement} box */
function furnish(box) {
    const code = make('code', {});
    const button = make('button', { type: 'button', className: 'plain' }, 'Copy');
    button.onclick = () => copy(code, button);
    box.className = 'command';
    box.append(make('span', {}, 'The same in a terminal'), code, button);
    return code;
}

/**
 * @param {HTMLElement} box
 * @param {string[][]} commands With none, the box is hidden.
 */
export function showCommands(box, ...commands) {
    const code = box.querySelector('code') ?? furnish(box);
    commandsIn.set(code, commands);
    write(code);
    box.hidden = commands.length === 0;
    return box;
}

/**
 * A flag with its value, or nothing if that is empty.
 * @param {string} name
 * @param {string} value
 */
export function flag(name, value) {
    return value ? [name, value] : [];
}

shell.value = navigator.userAgent.includes('Windows') ? 'powershell' : 'sh';
shell.onchange = () => document.querySelectorAll('.command code').forEach(write);
