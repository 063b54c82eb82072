/* What the kernels share. In the order of the pipeline:
 *
 *   vertices.c   skins and projects a cluster, and works out its varyings
 *   triangles.c  culls and bins it
 *   tile.c       takes a tile through the rest:
 *   plane_table.c  keeps the varyings of large triangles as planes
 *   raster.c     finds the samples that each triangle covers, from edges.h
 *   specks.h     does so for opaque ones of a few samples each
 *   visible.c    shades the opaque pixels that are still visible, once each
 *   shade.c      calls interpolate.c, texture.c, light.c, combine.c and fog.c
 *   physical.c   takes the place of those last four for a physically based material, with maps.c,
 *                lobes.c and surroundings.c
 *   shadows.c    finds how much of the key light reaches them, and the unseen ground
 *   merge.c      tests and blends all other pixels, in order
 *   layers.c     blends a modelling program's surfaces by depth instead
 *   spots.c      gives the shading fragments in texture space, in place of a tile's
 */
#ifndef MR_KERNELS_STAGES_H
#define MR_KERNELS_STAGES_H

#include "render/clip.h"
#include "render/kernels.h"
#include "render/kernels/colors.h"

#define place_vertices KERNEL(place_vertices)
#define compute_varyings KERNEL(compute_varyings)
#define bin_cluster KERNEL(bin_cluster)
#define rasterize KERNEL(rasterize)
#define shade_visible KERNEL(shade_visible)
#define merge_queue KERNEL(merge_queue)
#define shade KERNEL(shade)
#define shade_interpolated KERNEL(shade_interpolated)
#define merge_alone KERNEL(merge_alone)
#define record_cluster KERNEL(record_cluster)
#define shade_spots KERNEL(shade_spots)
#define tabulate_planes KERNEL(tabulate_planes)
#define interpolate_fields KERNEL(interpolate_fields)
#define sample_texture KERNEL(sample_texture)
#define light_fragments KERNEL(light_fragments)
#define run_combiner KERNEL(run_combiner)
#define apply_fog KERNEL(apply_fog)
#define combine_colors KERNEL(combine_colors)
#define read_texels KERNEL(read_texels)
#define shade_physically KERNEL(shade_physically)
#define find_lobes KERNEL(find_lobes)
#define fetch_maps KERNEL(fetch_maps)
#define fetch_sample_alphas KERNEL(fetch_sample_alphas)
#define fetch_behind KERNEL(fetch_behind)
#define gather_irradiance KERNEL(gather_irradiance)
#define gather_radiance KERNEL(gather_radiance)
#define blur_light KERNEL(blur_light)
#define find_shadows KERNEL(find_shadows)
#define dim_by_shadow KERNEL(dim_by_shadow)
#define shade_ground KERNEL(shade_ground)
#define add_to_layers KERNEL(add_to_layers)
#define mark_glass KERNEL(mark_glass)
#define blend_layers KERNEL(blend_layers)

enum {
    SHADED_TOGETHER = MR_SPOTS_TOGETHER,
    /* When either of these runs out, the visible pixels are shaded early. */
    TILE_TRIANGLES = 8192,
    TILE_PROGRAMS = 64,
    PROGRAM_SHIFT = 16,   /* an owner is a triangle, and above that its waiting program */
    WAITING_SPECKS = 256, /* past this many, they are settled */
    QUEUED_SPANS = 64,
    SORTED_LAYERS = 8,
    PIXELS_OF_A_LARGE_TRIANGLE = 8,
    TABULATED_TRIANGLES = MR_TILE_SAMPLES / PIXELS_OF_A_LARGE_TRIANGLE,
    /* A fragment's place is its pixel in the tile, plus the mark of each sample that it covers. */
    SAMPLES_SHIFT = 12,
    COUNT_SHIFT = 16,
    ACROSS_SHIFT = 19,
    DOWN_SHIFT = 24,
    PIXEL_BITS = (1 << SAMPLES_SHIFT) - 1,
    /* Keeps the buffers from lying a multiple of 4 KiB apart, which slows some processors. */
    STAGGER = 80
};

typedef struct {
    _Alignas(64) mr_posed_cluster posed;
    float normals[3][MR_CLUSTER_VERTICES];
    int32_t places[MR_CLUSTER_VERTICES][2];
    int32_t least[2], greatest[2]; /* of those places */
    struct triangle_list {
        uint32_t corners[MR_CLUSTER_TRIANGLES + MR_BLOCK], tiles[MR_CLUSTER_TRIANGLES + MR_BLOCK];
    } kept, in_row;
} cluster_state;

/* Fragments of one program, an array for each quantity. */
typedef struct {
    int count;            /* a multiple of W */
    bool is_magnified;    /* in every texture, so that the slopes are left out */
    uint32_t flat_fields; /* a bit for each that is known to be the same in all of them */
    /* X and Y are the point that is shaded, and Q its distance if the lighting or fog needs that.
     */
    _Alignas(64) float fields[MR_MAX_FIELDS][SHADED_TOGETHER];
    float slopes[MR_MAX_FIELDS][2][SHADED_TOGETHER]; /* per subpixel, across and down */
    uint32_t margin[MR_BLOCK]; /* merge.c reads a little before a register, and after */
    uint32_t registers[MR_MAX_STEPS + 1][SHADED_TOGETHER];
} fragment_batch;

/* An array for each component. */
typedef float batch_vectors[3][SHADED_TOGETHER];
typedef float batch_texels[4][SHADED_TOGETHER];

/* The same fragments, as a physically based material needs them. */
typedef struct {
    _Alignas(64) batch_texels texels[MR_DRAWN_MAPS]; /* of each fetch: linear, from 0 to 1 */
    float key_light[SHADED_TOGETHER];                /* the share of it that is in no shadow */
    batch_vectors eye, irradiance; /* the studio's light is grey, and fills only the first array */
    struct lobe {
        batch_vectors normal, radiance;
        float roughness[SHADED_TOGETHER], n_dot_v[SHADED_TOGETHER];
    } base, coat;
    batch_texels behind;
    float sample_alphas[4][SHADED_TOGETHER];
} surface_batch;

/* W samples in a row that one triangle may cover. */
typedef struct {
    vi covered, depth;
    int sample, fragment; /* those of lane 0 */
    int slack;            /* depths that are this close may be of one plane */
} span;

typedef struct {
    const mr_program *program;
    int span_count, fragment_count;
    span spans[QUEUED_SPANS];
    uint32_t triangles[SHADED_TOGETHER + MR_BLOCK], places[SHADED_TOGETHER + MR_BLOCK];
} span_queue;

/* A pixel's samples lie side by side, and its rows from the top. */
typedef struct {
    int32_t depth[MR_TILE_SAMPLES + STAGGER];
    uint32_t owner[MR_TILE_SAMPLES + STAGGER]; /* the opaque triangle not shaded yet, or 0 */
    uint32_t color[MR_TILE_SAMPLES + STAGGER]; /* premultiplied, with coverage for alpha */
    uint32_t alpha[MR_TILE_SAMPLES + STAGGER]; /* the console's own, in the top byte */
    int32_t stencil[MR_TILE_SAMPLES + STAGGER];
    fragment_batch batch;
    span_queue queue;

    const mr_frame *frame;
    int left, top; /* in pixels */

    /* What is waiting in `owner`. */
    int first_row, end_row;
    const mr_program *programs[TILE_PROGRAMS];
    int program_count;

    uint32_t visible_owners[MR_TILE_SAMPLES + MR_BLOCK], visible_places[MR_TILE_SAMPLES + MR_BLOCK];
    struct {
        uint32_t triangles[SHADED_TOGETHER + MR_BLOCK], places[SHADED_TOGETHER + MR_BLOCK];
    } by_program[TILE_PROGRAMS];
    int plane_stride; /* 0 if there is no table */
    uint32_t
        minified_up_to[1 + TABULATED_TRIANGLES + MR_BLOCK]; /* how many of its triangles may be */
    _Alignas(64) float planes[(1 + TABULATED_TRIANGLES + MR_BLOCK) * 4 * MR_MAX_FIELDS];
    mr_bin_reader reader;
    mr_triangle triangles[1 + TILE_TRIANGLES + MR_BLOCK]; /* from 1 */

    surface_batch surface;
    /* Blended samples that are still waiting, nearest first. A nearness of 0 is none. */
    bool has_layers;
    _Alignas(64) int32_t layer_nearness[SORTED_LAYERS][MR_TILE_SAMPLES + STAGGER];
    uint32_t layer_colors[SORTED_LAYERS][MR_TILE_SAMPLES + STAGGER];

    /* Samples of small opaque triangles, whose depths are not tested yet. */
    int speck_count;
    int32_t speck_depths[WAITING_SPECKS + 33 * W];
    uint32_t speck_places[WAITING_SPECKS + 33 * W]; /* the sample, and above it the triangle */
} tile_state;

typedef struct {
    tile_state tile;
    cluster_state cluster;
} scratch_memory;

/* The usual rotated grid, in subpixels from a pixel's centre. */
#define SAMPLE_ACROSS(k) ((k) == 0 ? -2 : (k) == 1 ? 6 : (k) == 2 ? -6 : 2)
#define SAMPLE_DOWN(k) (4 * (k)-6)
#define SAMPLE_OFFSET(k)                                                                           \
    {                                                                                              \
        SAMPLE_ACROSS(k), SAMPLE_DOWN(k)                                                           \
    }
static const int sample_offsets[4][2] = {SAMPLE_OFFSET(0), SAMPLE_OFFSET(1), SAMPLE_OFFSET(2),
                                         SAMPLE_OFFSET(3)};

/* Marks add up to a bit for each sample, their number, and the sums of their offsets. */
#define MARK(k)                                                                                    \
    ((1 << (SAMPLES_SHIFT + (k))) + (1 << COUNT_SHIFT) + SAMPLE_ACROSS(k) * (1 << ACROSS_SHIFT) +  \
     SAMPLE_DOWN(k) * (1 << DOWN_SHIFT))

/* The first and last sample columns, or rows, that lie from `low` to `high` subpixels. */
INLINE vi first_sample_from(vi low, int shift)
{
    return (low + ((1 << shift) / 2 - 1)) >> shift;
}

INLINE vi last_sample_to(vi high, int shift)
{
    return (high - (1 << shift) / 2) >> shift;
}

INLINE vi least_of(const vi three[3])
{
    return minimum_int(three[0], minimum_int(three[1], three[2]));
}

INLINE vi greatest_of(const vi three[3])
{
    return maximum_int(three[0], maximum_int(three[1], three[2]));
}

/* samples[k] gets sample k of each of W pixels. */
INLINE void load_samples(const uint32_t *buffer, ptrdiff_t first_pixel, vf samples[4])
{
    const void *pixels[W];
    UNROLLED for (int lane = 0; lane < W; lane++) pixels[lane] = buffer + 4 * (first_pixel + lane);
    load_fields(pixels, 0, samples);
}

INLINE v3 toward_eye(const mr_projection *projection, v3 position)
{
    if (!projection->perspective)
        return (v3){splat(0), splat(0), splat(1)};
    return normalize3((v3){-position.x, -position.y, -position.z});
}

/* Not yet snapped; Z is Q. */
INLINE v3 project(const mr_projection *lens, v3 view)
{
    vf shrink = lens->perspective ? 1 / -view.z : splat(1);
    return (v3){lens->center[0] + lens->scale[0] * view.x * shrink,
                lens->center[1] + lens->scale[1] * view.y * shrink,
                lens->perspective ? shrink : -view.z};
}

INLINE v3 position_in_view(const fragment_batch *batch, ptrdiff_t fragment,
                           const mr_projection *lens)
{
    v3 screen = load3(&batch->fields[MR_FIELD_X][fragment], SHADED_TOGETHER);
    vf grow = lens->perspective ? screen.z : splat(1);
    return (v3){(screen.x - lens->center[0]) * (1 / lens->scale[0]) * grow,
                (screen.y - lens->center[1]) * (1 / lens->scale[1]) * grow, -screen.z};
}

INLINE vf row_times(const float row[3], v3 v)
{
    return row[0] * v.x + row[1] * v.y + row[2] * v.z;
}

/* One row of a texture matrix. */
INLINE vf through_matrix(const float row[3], vf u, vf v)
{
    return row[0] * u + row[1] * v + row[2];
}

void place_vertices(cluster_state *state, const mr_frame *frame, const mr_draw *draw,
                    const mr_cluster *cluster);
/* Also writes the vertices' records, unless that is NULL. */
void compute_varyings(cluster_state *state, const mr_frame *frame, const mr_draw *draw,
                      const mr_cluster *cluster, float *records);
void bin_cluster(void *scratch, const mr_frame *frame, const mr_draw *draw,
                 const mr_cluster *cluster, mr_binner *binner);

/* Triangles 1 to `count`. Leaves nothing waiting. */
void rasterize(tile_state *tile, int count);
void shade_visible(tile_state *tile);
void merge_queue(tile_state *tile);
/* What the alpha test and the blend make of each colour, over a plain backdrop. The test may
 * be NULL. */
void merge_alone(const mr_blend *blend, const mr_alpha_test *test, const uint32_t *colors,
                 int count, uint32_t backdrop, uint32_t *results);

void record_cluster(void *scratch, const mr_frame *frame, const mr_draw *draw,
                    const mr_cluster *cluster, float *records);
void shade_spots(void *scratch, const mr_frame *frame, const mr_triangle *triangles,
                 const struct mr_spot *spots, int count, mr_shaded_spots *shaded);

/* Up to SHADED_TOGETHER fragments. Both lists are read up to a multiple of W, and must name real
 * triangles that far. Returns their colours. */
const uint32_t *shade(tile_state *tile, const mr_program *program, const uint32_t *triangles,
                      const uint32_t *places, int count);
/* The same for a batch whose fields are filled. */
const uint32_t *shade_interpolated(tile_state *tile, const mr_program *program);
/* Of triangles 1 to `count`, before any of them is shaded. */
void tabulate_planes(tile_state *tile, int count);
void interpolate_fields(tile_state *tile, const mr_program *program, const uint32_t *triangles,
                        const uint32_t *places);
void sample_texture(fragment_batch *batch, const mr_frame *frame, const mr_program *program,
                    int unit);
void light_fragments(fragment_batch *batch, const mr_frame *frame, const mr_program *program);
void run_combiner(fragment_batch *batch, const mr_combiner *combiner);
/* Returns the colours, whose alphas it keeps. */
const uint32_t *apply_fog(fragment_batch *batch, const mr_fog_plan *fog, const uint32_t *colors);
void combine_colors(const mr_combiner *combiner, const uint32_t *const *inputs, int count,
                    uint32_t *colors);
void read_texels(const mr_sampler *sampler, const vec2s *places, int count, uint32_t *texels);

/* Leaves the colours in the first register. */
void shade_physically(tile_state *tile, const mr_program *program);
void fetch_maps(tile_state *tile, const mr_program *program);
/* The base map's, at each of a pixel's four samples. */
void fetch_sample_alphas(tile_state *tile, const mr_program *program);
/* In place: from a U, a V and a level of the picture behind glass to its texels. */
void fetch_behind(tile_state *tile);
void find_lobes(tile_state *tile, const mr_program *program);
/* The second also sets the lobe's `n_dot_v`. */
void gather_irradiance(tile_state *tile);
void gather_radiance(tile_state *tile, struct lobe *lobe);
void blur_light(const mr_light_pyramid *source, float alpha, const vec3s axes[MR_BLURRED_TOGETHER],
                vec3s lights[MR_BLURRED_TOGETHER]);

/* Sets the surface's `key_light`. */
void find_shadows(tile_state *tile, const mr_program *program);
/* For a console material. Returns the colours. */
const uint32_t *dim_by_shadow(tile_state *tile, const mr_program *program, const uint32_t *colors);
/* Fills the tile's colours with the background, and the shadow that falls on the ground. */
void shade_ground(tile_state *tile);

/* The queue's spans, in those colours. */
void add_to_layers(tile_state *tile, const uint32_t *colors);
void mark_glass(tile_state *tile);
void blend_layers(tile_state *tile);

/* What is left of light that includes the key, where that cannot be told from the rest. */
INLINE vf left_in_shadow(const mr_shadow_map *map, v3 normal, vf key_light)
{
    vf key = maximum(row_times(map->toward, normal), splat(0));
    return 1 - (1 - key_light) * key / (map->fill + key);
}

#endif
