// What a file holds, and the choice among its models, variants and clips.
import { isClips } from '../collection.js';
import { showCommands } from '../commands.js';
import { find, make } from '../dom.js';
import { open } from '../opening.js';
import { Rows } from '../rows.js';
import { titlesOf, treeWords } from '../subject.js';
import { viewing } from '../viewing.js';
import { rigRows } from './rig.js';

/** @typedef {import('../subject.js').Subject} Subject */

const rows = new Rows(find('div', 'rig-rows'), find('input', 'rig-filter'));
viewing.addEventListener('shading', () => rows.draw());

/** @param {import('../subject.js').Tree} tree */
function factsOf(tree) {
    const { shapes, sound, textures } = tree;
    const lone = shapes.length === 0 && textures.length === 1 ? textures[0] : undefined;
    const titles = titlesOf(tree);
    return Object.entries({
        Triangles: shapes.reduce((sum, { triangles }) => sum + triangles, 0),
        Vertices: shapes.reduce((sum, { vertices }) => sum + vertices, 0),
        Bones: tree.bones.length,
        Materials: tree.materials.length,
        Textures: lone || titles ? 0 : textures.length,
        Clips: tree.clips.length,
        'Table sets': tree.lookup_tables.length,
        Pixels: lone && `${lone.width} × ${lone.height}`,
        Format: lone?.format,
        Sound: sound && `${sound.seconds.toFixed(2)} s`,
        ...(sound &&
            shapes.length === 0 && {
                Rate: `${sound.rate} Hz`,
                Channels: sound.channels,
                Encoding: sound.encoding,
            }),
        Title: titles?.title,
        Description: titles?.description,
        Publisher: titles?.publisher,
    }).flatMap(([term, value]) =>
        !value
            ? []
            : make(
                  'div',
                  { className: titles ? 'wide' : '' },
                  make('dt', {}, term),
                  make('dd', {}, value.toLocaleString('en')),
              ),
    );
}

/**
 * The tree of one chosen model does not name the others, so they are remembered.
 * @type {{path: string, models: string[]}}
 */
const offered = { path: '', models: [] };

/** @param {Subject} subject */
function choicesOf({ collection, entry, choices, tree, viewer }) {
    if (!choices['--model'] || offered.path !== entry.path) {
        offered.path = entry.path;
        offered.models = (tree.banner?.slots ?? tree.models).map(({ name }) => name);
    }
    const models = offered.models.length > 1 ? offered.models : [];
    const clips = viewer ? collection.entries.filter(isClips).map(({ path }) => path) : [];
    /** @type {[string, string, string, string[]][]} */
    const kinds = [
        tree.banner
            ? ['--model', 'Language', models[0] ?? '', models.slice(1)]
            : ['--model', 'Model', 'All of them', models],
        ['--variant', 'Variant', 'Its own materials', tree.variants.map(({ name }) => name)],
        ['--anim', 'Clips from', 'No other file', clips],
    ];
    return kinds
        .filter(([, , , values]) => values.length)
        .map(([flag, label, none, values]) => {
            const select = make('select', { name: flag }, new Option(none, ''));
            for (const value of values) select.add(new Option(value, value));
            select.value = choices[flag] ?? '';
            select.onchange = async () => {
                await open({ collection, entry, choices: { ...choices, [flag]: select.value } });
                select.value = choices[flag] ?? '';
                if (document.activeElement === document.body)
                    document.getElementsByName(flag)[0]?.focus();
            };
            return make('label', {}, label, select);
        });
}

/** @param {Subject} subject */
export function show(subject) {
    find('dl', 'facts').replaceChildren(...factsOf(subject.tree));
    find('div', 'choices').replaceChildren(...choicesOf(subject));
    find('div', 'rig').hidden = !subject.viewer;
    rows.show(rigRows(subject.tree), false);
    showCommands(find('div', 'inspect-command'), treeWords(subject.input));
}
