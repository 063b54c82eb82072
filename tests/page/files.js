// Making the files that the tests drop, and reading those that come back.
import assert from 'node:assert/strict';
import zlib from 'node:zlib';

export const OCTOPUS = [
    'octopus.cmdl',
    'octopus_face.ctex',
    'octopus_arm.ctex',
    'octopus_shine.clts',
].map((name) => `samples/${name}`);
/** Its clip "sway" is a second long. */
export const FLAG = 'tests/fixtures/fbx/rig.fbx';

/** A wedge in one material. @param {string} material */
export const wedge = (material = 'plain') =>
    `v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 1\nusemtl ${material}\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n`;

/** @param {number[]} numbers */
const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);

/** @param {Record<string, Buffer>} members */
export function sarc(members) {
    /** @param {Buffer} bytes @param {number} step */
    const padded = (bytes, step) => Buffer.concat([bytes], Math.ceil(bytes.length / step) * step);
    /** @param {string} name */
    const hash = (name) => Buffer.from(name).reduce((sum, byte) => (sum * 101 + byte) >>> 0, 0);
    let [nodes, names, data] = [Buffer.alloc(0), Buffer.alloc(0), Buffer.alloc(0)];
    const sorted = Object.entries(members).sort(([a], [b]) => hash(a) - hash(b));
    for (const [name, bytes] of sorted) {
        data = Buffer.concat([padded(data, 128), bytes]);
        const node = words(
            hash(name),
            (1 << 24) | (names.length / 4),
            data.length - bytes.length,
            data.length,
        );
        nodes = Buffer.concat([nodes, node]);
        names = Buffer.concat([names, padded(Buffer.from(`${name}\0`), 4)]);
    }
    const head = padded(
        Buffer.concat([
            Buffer.from('SARC'),
            words(0xfeff0014, 0, 0, 0x100),
            Buffer.from('SFAT'),
            words((sorted.length << 16) | 12, 101),
            nodes,
            Buffer.from('SFNT'),
            words(8),
            names,
        ]),
        128,
    );
    head.set(words(head.length + data.length, head.length), 8);
    return Buffer.concat([head, data]);
}

/** @param {number} left @param {number} above @param {number} corner */
function paeth(left, above, corner) {
    const a = Math.abs(above - corner);
    const b = Math.abs(left - corner);
    const c = Math.abs(left + above - 2 * corner);
    return a <= b && a <= c ? left : b <= c ? above : corner;
}

/** The RGBA bytes of a PNG that has eight bits of each colour. @param {Buffer} png */
export function decodePng(png) {
    const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
    const channels = { 2: 3, 6: 4 }[png[25]];
    assert.ok(channels && png[24] === 8, 'the PNG is RGB or RGBA');
    const chunks = [];
    for (let at = 8; at < png.length; at += 12 + png.readUInt32BE(at))
        if (png.toString('latin1', at + 4, at + 8) === 'IDAT')
            chunks.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
    const filtered = zlib.inflateSync(Buffer.concat(chunks));
    const pixels = Buffer.alloc(width * height * 4, 255);
    for (let y = 0, from = 0; y < height; y++) {
        const filter = filtered[from++];
        for (let x = 0; x < width; x++)
            for (let at = (y * width + x) * 4, end = at + channels; at < end; at++) {
                const left = x ? pixels[at - 4] : 0;
                const above = y ? pixels[at - width * 4] : 0;
                const corner = x && y ? pixels[at - width * 4 - 4] : 0;
                pixels[at] =
                    filtered[from++] +
                    (filter === 4
                        ? paeth(left, above, corner)
                        : filter === 3
                          ? (left + above) >> 1
                          : filter === 2
                            ? above
                            : filter
                              ? left
                              : 0);
            }
    }
    return { width, height, pixels };
}
