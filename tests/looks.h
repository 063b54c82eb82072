/* Small glTF files for the tests of the console's look, and pictures of what they become. */
#ifndef TESTS_LOOKS_H
#define TESTS_LOOKS_H

#include "model/pbr.h"
#include "support.h"

#define GOLD "'baseColorFactor':[1,0.766,0.336,1],'roughnessFactor':0.2"
#define PAINT "'metallicFactor':0"
#define FLAT_VIEW "--eye 0,0,10 --target 0,0,0 --ortho 2 --size 64 --background 000000"

/* Writes source.gltf: a square from -1 to 1 that faces +Z, on node 0. Its second UV set is its
 * first mirrored. Textures 0 to 2 are a.png, b.png and c.png, which are white unless they are
 * there. Accessor 6 is the times 0 and 1, and 7 is `values`, if given. `nodes` and `root` begin
 * with commas. */
void write_square(const char *materials, const char *nodes, const char *root, const char *values);
/* Its left half is one colour, and its right half another. */
void save_halves(const char *name, uint32_t left, uint32_t right);

/* Writes out.cgfx with those words, and returns what that said. */
char *to_console(const char *words);
/* The same as a framed banner. */
char *to_banner(const char *words);
marrow_image picture_of(const char *words);
/* Of out.cgfx, in FLAT_VIEW. */
uint32_t seen_at(int x, int y, const char *words);

#endif
