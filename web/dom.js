// Finding and making elements. Strings only ever become text, so no name from a file is markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} id
 */
export function find(tag, id) {
    const element = document.querySelector(`${tag}#${id}`);
    if (!element) throw new Error(`The page has no ${tag}#${id}.`);
    return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {(Node | string)[]} children
 * @returns {NoInfer<HTMLElementTagNameMap[Tag]>}
 */
export function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}

/**
 * A picture whose address is given up once it is read.
 * @param {Blob} png
 * @param {HTMLImageElement} [image]
 */
export function pictureOf(png, image = make('img', { alt: '' })) {
    const address = URL.createObjectURL(png);
    image.onload = image.onerror = () => URL.revokeObjectURL(address);
    image.src = address;
    return image;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {ImageData | null} picture
 */
export function paint(canvas, picture) {
    if (!picture || canvas.width !== picture.width || canvas.height !== picture.height) {
        canvas.width = picture?.width ?? 1;
        canvas.height = picture?.height ?? 1;
    }
    if (picture) canvas.getContext('2d')?.putImageData(picture, 0, 0);
}
