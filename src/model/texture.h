/* Textures, with their texels as they were encoded, and lookup tables. */
#ifndef MR_MODEL_TEXTURE_H
#define MR_MODEL_TEXTURE_H

#include "base/bytes.h"
#include "model/curve.h"
#include "model/extras.h"
#include "os/files.h"

/* Numbered as the GPU numbers them. */
typedef enum {
    MR_RGBA8,
    MR_RGB8,
    MR_RGBA5551,
    MR_RGB565,
    MR_RGBA4,
    MR_LA8,
    MR_HILO8,
    MR_L8,
    MR_A8,
    MR_LA4,
    MR_L4,
    MR_A4,
    MR_ETC1,
    MR_ETC1A4,
    MR_TEXEL_FORMAT_COUNT
} mr_texel_format;

enum { MR_TEXEL_TILE = 8, MR_CUBE_FACES = 6 };

/* How a picture's smaller levels are made from its first. */
typedef enum {
    MR_AVERAGE_STORED_BY_ALPHA, /* the bytes as they are, as for the console */
    MR_AVERAGE_STORED,          /* four unrelated numbers */
    MR_AVERAGE_LIGHT_BY_ALPHA,  /* the light that sRGB bytes stand for */
    MR_AVERAGE_LIGHT
} mr_averaging;

typedef struct {
    const char *name;
    int width, height; /* of level 0; in `texels`, every level's sides are multiples of 8 */
    int level_count;
    bool is_cube; /* six faces, +X -X +Y -Y +Z -Z, each with all its levels */
    mr_texel_format format;
    const uint8_t *texels; /* tiled; the levels follow one another, largest first */
    /* In place of `texels`, for a picture from elsewhere: of any size, with every level down to
     * 1 x 1, laid out as image/mip_chain.h says for a texture that repeats. `file` is the PNG,
     * JPEG or WebP that it was, or empty. */
    const uint32_t *pixels;
    mr_bytes file;
    const char *source_path; /* on its author's machine: never opened; may be NULL */
    mr_extras extras;
    mr_averaging averaging; /* of `pixels` */
    os_identity found_in;   /* a file on the disk other than the model's; or zeroed */
    const char *lender;     /* the neighbour that it came from; NULL for the model's own */
} mr_texture;

/* One face of a cube as a flat texture, which shares its texels. A flat one is its own face 0. */
mr_texture mr_face_of(const mr_texture *texture, int face);

/* The GPU's usual name, such as "ETC1A4". */
const char *mr_texel_format_name(mr_texel_format format);
int mr_texel_bits(mr_texel_format format);
bool mr_format_has_color(mr_texel_format format);
bool mr_format_has_alpha(mr_texel_format format);

static inline int mr_level_side(int side, int level)
{
    return MR_MAX(side >> level, 1);
}

size_t mr_level_bytes(const mr_texture *texture, int level);
/* Where a level starts within a face. Level `level_count` gives the size of a face. */
size_t mr_level_offset(const mr_texture *texture, int level);
static inline int mr_face_count(const mr_texture *texture)
{
    return texture->is_cube ? MR_CUBE_FACES : 1;
}

static inline size_t mr_texture_bytes(const mr_texture *texture)
{
    return mr_level_offset(texture, texture->level_count) * (size_t)mr_face_count(texture);
}

/* The nearest side that the console takes, and the larger where it is close. */
int mr_console_side(int side);
/* The longest chain whose every level is made of whole tiles. */
int mr_most_levels(int width, int height);

enum { MR_TABLE_ENTRIES = 256 };

typedef struct {
    const char *name;
    bool absolute; /* the input runs from 0 to 1, not from -1 */
    bool size_doubled, mipmapped;
    mr_curve curve; /* its frame is 256 times the input */
} mr_table;

typedef struct {
    const char *name, *alias; /* the XML names a set twice, and a reference may use either */
    mr_table *tables;
    int table_count;
    mr_extras extras;
    const char *lender; /* as of a texture */
} mr_table_set;

/* The table at 257 even steps over its whole input, each within 0 to 1. */
void mr_sample_table(const mr_table *table, float values[MR_TABLE_ENTRIES + 1]);

#endif
