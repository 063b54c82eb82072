// The rows of the bone and shape tree.
import { showWeights, shownBone } from '../viewing.js';
import { counted } from '../words.js';

/** @typedef {import('../rows.js').Row} Row */
/** @typedef {Omit<Row, 'depth'> & {children: Node[]}} Node */

/**
 * A shape hangs under its bone, or stands at the top if several bones move it.
 * @param {import('../subject.js').Tree} tree
 * @returns {Node[]}
 */
function rootsOf(tree) {
    /** @type {Map<number, string>} */
    const materials = new Map(
        tree.meshes.map(({ shape, material, visible }) => [
            shape,
            material + (visible ? '' : ' (hidden)'),
        ]),
    );
    /** @type {Node[]} */
    const roots = [];
    let firstBone = 0;
    let firstShape = 0;
    // A bone's name is its own only within its model.
    for (const model of tree.models) {
        const bones = tree.bones.slice(firstBone, (firstBone += model.bones));
        /** @type {Map<string | null, Node>} */
        const nodes = new Map(
            bones.map(({ name }) => [
                name,
                {
                    text: name,
                    detail: '',
                    kind: 'bone',
                    children: [],
                    choose: () => showWeights(shownBone() === name ? null : name),
                    isChosen: () => shownBone() === name,
                },
            ]),
        );
        tree.shapes.slice(firstShape, firstShape + model.shapes).forEach(({ sets, triangles }) => {
            const at = firstShape++;
            const movers = new Set(sets.flatMap((set) => set.bones));
            const [mover = null] = movers.size === 1 ? movers : [];
            (nodes.get(mover)?.children ?? roots).push({
                text: materials.get(at) ?? `Shape ${at}`,
                detail: `${movers.size > 1 ? 'skin' : 'shape'} · ${counted(triangles, 'triangle')}`,
                kind: 'shape',
                children: [],
            });
        });
        for (const { name, parent } of bones) {
            const node = nodes.get(name);
            if (node) (nodes.get(parent)?.children ?? roots).push(node);
        }
    }
    return roots;
}

/**
 * It does not recurse, as one chain may have 65,535 bones.
 * @param {import('../subject.js').Tree} tree
 */
export function rigRows(tree) {
    /** @type {Row[]} */
    const rows = [];
    const stack = rootsOf(tree)
        .reverse()
        .map((node) => ({ ...node, depth: 0 }));
    for (let row = stack.pop(); row; row = stack.pop()) {
        rows.push(row);
        for (const child of row.children.reverse()) stack.push({ ...child, depth: row.depth + 1 });
    }
    return rows;
}
