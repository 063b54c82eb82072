/* One picture in the making: what the two stages, geometry and tiles, both know. */
#ifndef MR_RENDER_FRAME_H
#define MR_RENDER_FRAME_H

#include "render/cluster.h"
#include "render/illumination.h"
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
    float side;       /* -1 where backs are drawn as fronts, and otherwise 1 */
    float handedness; /* -1 where it is mirrored, and otherwise 1 */
} mr_draw;

typedef struct mr_binner mr_binner;

enum { MR_SEARCHED_TAPS = 24, MR_FILTERED_TAPS = 48, MR_SHADOW_CELLS = 64 };

/* How far a shadow's edge spreads at most, as a share of the map's side. */
#define MR_WIDEST_EDGE 0.045F

/* A place on a disc, as a direction and a share of the radius. */
typedef struct {
    float way[2], radius, weight;
} mr_shadow_tap;

/* What the key light sees. Its space has X and Y in texels, and Z in as many away from the light.
 */
typedef struct {
    const float *depths; /* MR_NO_CASTER where there is nothing */
    int side;
    /* The map is cut into MR_SHADOW_CELLS squares a side. Each has the least depth that a search
     * from within it could meet. */
    const float *least_depths;
    float cells_a_texel;
    mr_shadow_tap searched[MR_SEARCHED_TAPS], filtered[MR_FILTERED_TAPS];
    float from_view[3][4];
    float toward[3]; /* the light, in view space */
    float nearest;   /* of the casters */
    float fill;      /* the other light as a share of the key, where the two cannot be told apart */
    float ground[4]; /* its upward normal in view space, and the eye's height above it */
} mr_shadow_map;

#define MR_NO_CASTER 1e30F

/* The picture behind glass holds this share of its light, so that little of it is cut off. */
#define MR_SHARE_BEHIND 0.25F

typedef struct {
    mr_pass_kind pass;
    mr_projection projection;
    int width, height, samples;
    int tile_shift; /* a tile's side is 2 to this power, in pixels */
    int tiles_across, tiles_down;
    uint32_t background; /* premultiplied */
    bool keeps_alpha, uses_stencil;
    const mr_illumination *illumination;
    const mr_shadow_map *shadow; /* may be NULL */
    const mr_sampler *behind;    /* where there is glass */
    mr_binner *const *binners;   /* of the workers that took part */
    int binner_count;
    uint32_t *pixels;  /* of a shadow map, its depths */
    bool *blank_tiles; /* those whose pixels hold only the background already */
} mr_frame;

/* Sample positions repeat every 2 to this power of subpixels, along either axis. */
static inline int mr_sample_shift(const mr_frame *frame)
{
    return frame->samples == 1 ? MR_SUBPIXEL_BITS : MR_SUBPIXEL_BITS - 2;
}

#endif
