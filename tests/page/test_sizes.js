// The page's size_t has 32 bits. Each file here has a count that would wrap it to a size that fits.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { TOP } from './site.js';

const WRAP = 2 ** 32;

/** Three points, 16 bytes apart, which claim to be so many. @param {number} count */
const gltf = (count) =>
    JSON.stringify({
        asset: { version: '2.0' },
        nodes: [{ mesh: 0 }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
        accessors: [{ bufferView: 0, componentType: 5126, type: 'VEC3', count }],
        bufferViews: [{ buffer: 0, byteLength: 48, byteStride: 16 }],
        buffers: [{ byteLength: 48, uri: `data:application/gltf-buffer;base64,${'A'.repeat(64)}` }],
    });

/** @param {string} id @param {string} type @param {string} items @param {number} stride */
function source(id, type, items, stride) {
    const count = items.split(' ').length;
    return `<source id="${id}"><${type}_array id="${id}s" count="${count}">${items}</${type}_array>
        <technique_common><accessor source="#${id}s" count="${count / stride}" stride="${stride}"/>
        </technique_common></source>`;
}

/** A skinned triangle. Three corners and three weights follow the counts.
 * @param {string} cornerCounts @param {string} weightCounts */
const collada = (cornerCounts, weightCounts) => `
    <COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
    <library_geometries><geometry id="shape"><mesh>
        ${source('point', 'float', '0 0 0 1 0 0 0 1 0', 3)}
        <vertices id="vertices"><input semantic="POSITION" source="#point"/></vertices>
        <polylist count="${cornerCounts.split(' ').length}">
        <input semantic="VERTEX" source="#vertices" offset="0"/>
        <vcount>${cornerCounts}</vcount><p>0 1 2</p></polylist>
    </mesh></geometry></library_geometries>
    <library_controllers><controller id="skin"><skin source="#shape">
        ${source('joint', 'Name', 'bone', 1)} ${source('weight', 'float', '1', 1)}
        ${source('bind', 'float', '1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1', 16)}
        <joints><input semantic="JOINT" source="#joint"/>
        <input semantic="INV_BIND_MATRIX" source="#bind"/></joints>
        <vertex_weights count="3"><input semantic="JOINT" source="#joint" offset="0"/>
        <input semantic="WEIGHT" source="#weight" offset="1"/>
        <vcount>${weightCounts}</vcount><v>0 0 0 0 0 0</v></vertex_weights>
    </skin></controller></library_controllers>
    <library_visual_scenes><visual_scene id="scene"><node id="bone" sid="bone" type="JOINT"/>
        <node><instance_controller url="#skin"/></node></visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#scene"/></scene></COLLADA>`;

const HALF = WRAP / 2 - 1;
const FILES = [
    ['points.gltf', gltf(WRAP / 16 + 3), `end at byte ${WRAP + 44}, but their view has 48`],
    ['corners.dae', collada(`${HALF} ${HALF} 5`, '1 1 1'), `adds up to ${WRAP + 3} corners`],
    ['weights.dae', collada('3', `${HALF} ${HALF} 5`), `and needs ${WRAP + 3};`],
];

/** @type {import('./visit.js').Tests} */
export default {
    async 'a count that would wrap 32 bits is refused, with its true size'(visit) {
        for (const [name, text] of FILES) visit.write(name, text);
        const { status, stdout, stderr } = spawnSync(
            process.execPath,
            [path.join(TOP, 'tests/page/marrow.js'), 'validate', ...FILES.map(([name]) => name)],
            { cwd: visit.folder, encoding: 'utf8', timeout: 60_000 },
        );
        for (const [name, , words] of FILES)
            assert.match(stdout + stderr, new RegExp(`^${name}:.* error: .*${words}`, 'm'));
        assert.equal(status, 1);
    },
};
