/* One picture in the making: what the two stages, geometry and tiles, both know. */
#ifndef MR_RENDER_FRAME_H
#define MR_RENDER_FRAME_H

#include "render/cluster.h"
#include "render/program.h"

enum {
    MR_SUBPIXEL_BITS = 4, /* as on the console */
    MR_SUBPIXELS = 1 << MR_SUBPIXEL_BITS,
    /* Triangles are clipped only this far from the picture's centre. Edges are then shorter than
     * 2^19 subpixels, and their functions change by less than 2^30 across a tile. */
    MR_GUARD_BAND = 16000 * MR_SUBPIXELS,
    MR_TILE_SAMPLES = 4096,
    MR_FARTHEST_DEPTH = (1 << 24) - 1
};

/* View space has the eye at the origin, looking down -Z. The screen is in subpixels, Y down. */
typedef struct {
    bool perspective;
    float scale[2], center[2]; /* screen = center + scale * position, over the distance or not */
    float near;
    float depth_origin, depth_scale; /* depth = (Q - origin) * scale */
} mr_projection;

typedef struct {
    float position[3][4], normal[3][3]; /* to view space, by rows */
    float hidden;                       /* 1 or 0 */
} mr_palette_entry;

/* One primitive set, with its material. */
typedef struct {
    const mr_geometry *geometry;
    const mr_program *program;
    const mr_palette_entry *palette;
    mr_culling culling;
    bool hides_some;
} mr_draw;

typedef struct mr_binner mr_binner;

typedef struct {
    mr_projection projection;
    int width, height, samples;
    int tile_shift; /* a tile's side is 2 to this power, in pixels */
    int tiles_across, tiles_down;
    uint32_t background; /* premultiplied */
    bool keeps_alpha, uses_stencil;
    mr_binner *const *binners; /* of the workers that took part */
    int binner_count;
    uint32_t *pixels;
    bool *blank_tiles; /* those whose pixels hold only the background already */
} mr_frame;

/* Sample positions repeat every 2 to this power of subpixels, along either axis. */
static inline int mr_sample_shift(const mr_frame *frame)
{
    return frame->samples == 1 ? MR_SUBPIXEL_BITS : MR_SUBPIXEL_BITS - 2;
}

#endif
