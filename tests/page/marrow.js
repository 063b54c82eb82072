#!/usr/bin/env node
// The page's program as a command, on the real disk. It reads no standard input.
import fs from 'node:fs';

const site = new URL('../../build/web/', import.meta.url);
/** @type {import('../../web/program.js')} */
const { Program } = await import(new URL('program.js', site).href);
const module = await WebAssembly.compile(fs.readFileSync(new URL('marrow.wasm', site)));
const program = await Program.start(module, fs);
process.exitCode = program.run(process.argv.slice(2));
