// What Emscripten makes of the C. src/cli/page/page.h describes the functions.
interface Compiled {
    HEAPU8: Uint8Array;
    HEAPU32: Uint32Array;
    HEAPF64: Float64Array;
    _page_main(count: number, words: number): number;
    _malloc(size: number): number;
    _free(address: number): void;
    _fflush(stream: number): number;
    _marrow_version(): number;
    _page_formats(): void;
    _page_flags(): void;
    _page_probe(count: number, paths: number): number;
    _page_zip(count: number, paths: number): number;
    _page_open(count: number, words: number): number;
    _page_clips(): void;
    _page_bones(): void;
    _page_turn(right: number, down: number): void;
    _page_pan(right: number, down: number): void;
    _page_zoom(notches: number): void;
    _page_reframe(): void;
    _page_settings(): void;
    _page_set(
        width: number,
        height: number,
        clip: number,
        seconds: number,
        shading: number,
        skeleton: boolean,
    ): void;
    _page_draw(): number;
}

export default function start(settings: {
    host: Record<string, (...values: number[]) => number | void>;
    instantiateWasm(
        imports: WebAssembly.Imports,
        done: (made: WebAssembly.Instance) => void,
    ): object;
}): Promise<Compiled>;
