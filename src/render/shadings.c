/* The shadings that answer "why is my model wrong?". Each set becomes a mesh of its own, whose
 * material keeps only the original's culling. */
#include <libdeflate.h>
#include <stdlib.h>

#include "base/sort.h"
#include "image/picture.h"
#include "render/debug_view.h"

enum { CHART_SIDE = 256, CHART_CELLS = 16, RAMP_SIDE = 64 };

typedef enum {
    CLAY,
    NORMALS,
    CHART,
    NO_UV,
    EDGES,
    BONE_MIX,
    WEIGHT_RAMP,
    NO_WEIGHT,
    FULL_WEIGHT,
    FIRST_HUE,
    PAINTS = FIRST_HUE + MR_HUES
} paint;

typedef struct {
    mr_debug_view *debug;
    marrow_shading shading;
    int bone;
    int materials[PAINTS][MR_CULL_NONE + 1]; /* one more than the index; 0 until it is needed */
} shader;

/* From blue through green to red, as in modelling programs. */
static mr_color heat(double weight)
{
    return mr_color_from_hsv(240 * (1 - weight), 1, 1);
}

/* Red rises with U and green with V, cell by cell, and blue makes checks. */
static uint32_t chart_texel(int x, int y)
{
    unsigned u = (unsigned)x * CHART_CELLS / CHART_SIDE,
             v = (unsigned)(CHART_SIDE - 1 - y) * CHART_CELLS / CHART_SIDE;
    return mr_rgba(17 * u, 17 * v, (u + v) % 2 ? 160 : 32, 255);
}

static uint32_t ramp_texel(int x, int y)
{
    (void)y;
    return mr_pack_color(heat((double)x / (RAMP_SIDE - 1)));
}

static mr_pbr_texture add_texture(mr_debug_view *debug, marrow_image image,
                                  uint32_t (*texel)(int x, int y))
{
    static const char textures = 0;
    mr_cache *cache = debug->cache;
    const mr_cache_key key = {&textures, .details = {(uint32_t)image.width}};
    const mr_texture *found = mr_cache_get(cache, &key);
    mr_texture *made = found ? NULL : MR_NEW(cache->arena, mr_texture, 1);
    image.pixels = made ? MR_NEW(cache->arena, uint32_t, mr_pixel_count(&image)) : NULL;
    for (int at = 0; image.pixels && at < image.width * image.height; at++)
        image.pixels[at] = texel(at % image.width, at / image.width);
    if (image.pixels && mr_texture_from_image(cache->arena, &image, made))
        found = mr_cache_put(cache, &key, made);
    marrow_model *model = &debug->model;
    if (!found || !MR_APPEND(model->arena, model->textures, model->texture_count))
        return (mr_pbr_texture){0};
    model->textures[model->texture_count - 1] = *found;
    return mr_pbr_texture_of("", model->texture_count - 1);
}

static mr_pbr pbr_of(mr_debug_view *debug, paint kind)
{
    mr_pbr pbr = mr_default_pbr();
    pbr.unlit = kind == CHART || kind == EDGES;
    pbr.vertex_colors = kind == BONE_MIX;
    if (kind == CLAY) {
        pbr.base = (mr_color){0.8F, 0.8F, 0.8F, 1};
    } else if (kind == NO_UV) {
        pbr.base = (mr_color){1, 0, 1, 1};
    } else if (kind == EDGES) {
        pbr.base = (mr_color){0.1F, 0.1F, 0.15F, 1};
    } else if (kind == CHART) {
        pbr.maps[MR_BASE_MAP] =
            add_texture(debug, (marrow_image){CHART_SIDE, CHART_SIDE}, chart_texel);
    } else if (kind == WEIGHT_RAMP) {
        pbr.maps[MR_BASE_MAP] = add_texture(debug, (marrow_image){RAMP_SIDE, 1}, ramp_texel);
        pbr.maps[MR_BASE_MAP].mapper.minify = MR_FILTER_LINEAR;
        pbr.maps[MR_BASE_MAP].mapper.wrap[0] = MR_WRAP_EDGE;
    } else if (kind >= NO_WEIGHT) {
        pbr.base =
            kind >= FIRST_HUE ? mr_color_of_hue((int)kind - FIRST_HUE) : heat(kind == FULL_WEIGHT);
    }
    return pbr;
}

static void add_mesh(shader *state, mr_shape shape, paint kind, mr_culling culling)
{
    int *known = &state->materials[kind][culling];
    mr_material *material =
        *known ? NULL : mr_add_debug_material(state->debug, pbr_of(state->debug, kind));
    if (material) {
        material->culling = culling;
        material->shows_normals = kind == NORMALS;
        material->line_width = kind == EDGES;
        if (!material->fragment_lit) { /* which would take the vertices' own colours */
            material->colors[MR_COLOR_CONSTANT0] = material->colors[MR_COLOR_DIFFUSE];
            material->stages[0].rgb.sources[0] = MR_SOURCE_CONSTANT;
        }
        *known = state->debug->model.material_count;
    }
    if (shape.vertices)
        mr_add_debug_mesh(state->debug, shape, *known - 1);
}

/* As a colour, or as a place on the ramp. */
static void paint_vertex(const shader *state, const mr_vertices *vertices, const mr_set *set,
                         uint32_t vertex, float value[3])
{
    mr_influence influences[MR_MAX_INFLUENCES];
    value[0] = value[1] = value[2] = 0;
    for (int at = mr_vertex_influences(vertices, set, vertex, influences); at-- > 0;) {
        int bone = set->bones[influences[at].entry];
        mr_color color = state->shading == MARROW_SHADING_BONES
                             ? mr_color_of_hue(mr_hue_of_bone(bone))
                             : (mr_color){bone == state->bone};
        value[0] += color.r * influences[at].weight;
        value[1] += color.g * influences[at].weight;
        value[2] += color.b * influences[at].weight;
    }
}

/* The renderer empties the cache when the shading or its bone changes. NULL if memory is short. */
static const mr_vertices *painted_vertices(const shader *state, const mr_shape *shape)
{
    mr_cache *cache = state->debug->cache;
    mr_cache_key key = {
        shape->vertices, shape->sets->streams, {UINT32_MAX}}; /* unlike a geometry's */
    for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++)
        if (set->bone_count)
            key.details[1] =
                libdeflate_crc32(key.details[1], set->bones, sizeof(int) * (size_t)set->bone_count);
    const mr_vertices *found = mr_cache_get(cache, &key);
    if (found)
        return found;
    mr_vertices *painted = mr_copy(cache->arena, shape->vertices, 1, sizeof *painted);
    float *values = MR_NEW(cache->arena, float, 3 * (size_t)shape->vertices->count);
    if (!painted || !values)
        return NULL;
    for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++)
        for (const mr_stream *stream = set->streams;
             mr_is_skinned(set) && stream < set->streams + set->stream_count; stream++)
            for (int at = 0; at < stream->index_count; at++)
                paint_vertex(state, shape->vertices, set, stream->indices[at],
                             values + 3 * (size_t)stream->indices[at]);
    painted->attributes[state->shading == MARROW_SHADING_BONES ? MR_VERTEX_COLOR : MR_UV0] =
        (mr_attribute){values, 3, .scale = 1};
    return mr_cache_put(cache, &key, painted);
}

static int by_ends(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(uint32_t[2]));
}

/* Each edge once. */
static const mr_stream *edges_of(mr_cache *cache, const mr_set *set)
{
    const mr_cache_key key = {set->streams, .details = {(uint32_t)set->stream_count}};
    const mr_stream *found = mr_cache_get(cache, &key);
    if (found)
        return found;
    size_t count = 0, kept = 0, most = 3 * mr_count_triangles(set);
    uint32_t(*ends)[2] =
        mr_alloc(cache->arena, most <= INT32_MAX / 2 ? most : SIZE_MAX, sizeof *ends);
    if (!ends)
        return NULL;
    for (mr_triangle_walk walk = {.set = set}; mr_next_triangle(&walk);) {
        for (int corner = 0; corner < 3; corner++, count++) {
            ends[count][0] = MR_MIN(walk.corners[corner], walk.corners[(corner + 1) % 3]);
            ends[count][1] = MR_MAX(walk.corners[corner], walk.corners[(corner + 1) % 3]);
        }
    }
    mr_sort(ends, count, sizeof *ends, by_ends);
    for (size_t at = 0; at < count; at++)
        if (kept == 0 || by_ends(ends[at], ends[kept - 1]) != 0)
            memmove(ends[kept++], ends[at], sizeof *ends);
    return mr_cache_put(
        cache, &key,
        mr_copy(cache->arena, &(mr_stream){MR_LINES, *ends, 2 * (int)kept, 4}, 1, sizeof *found));
}

static void add_edges(shader *state, mr_shape shape)
{
    mr_set lines = *shape.sets;
    lines.streams = edges_of(state->debug->cache, shape.sets);
    lines.stream_count = 1;
    shape.sets = lines.streams ? mr_copy(state->debug->model.arena, &lines, 1, sizeof lines) : NULL;
    if (shape.sets)
        add_mesh(state, shape, EDGES, MR_CULL_NONE);
}

static paint paint_of(const shader *state, const mr_vertices *vertices, const mr_set *set)
{
    int bone = set->bone_count ? set->bones[0] : MR_NONE;
    const mr_bone *bones = state->debug->model.bones;
    while (bone != MR_NONE && bone != state->bone && bones[bone].only_places)
        bone = bones[bone].parent;
    switch (state->shading) {
    case MARROW_SHADING_NORMALS:
        return NORMALS;
    case MARROW_SHADING_UV:
        return mr_has_attribute(vertices, MR_UV0) ? CHART : NO_UV;
    case MARROW_SHADING_BONES:
        return mr_is_skinned(set) ? BONE_MIX
               : bone == MR_NONE  ? CLAY
                                  : FIRST_HUE + (paint)mr_hue_of_bone(bone);
    case MARROW_SHADING_WEIGHTS:
        return mr_is_skinned(set)                       ? WEIGHT_RAMP
               : bone == state->bone && bone != MR_NONE ? FULL_WEIGHT
                                                        : NO_WEIGHT;
    default:
        return CLAY;
    }
}

static void shade_shape(shader *state, const mr_shape *shape, mr_culling culling)
{
    const mr_vertices *painted = NULL;
    for (int at = 0; at < shape->set_count; at++) {
        mr_shape part = *shape;
        part.sets += at;
        part.set_count = 1;
        paint kind = paint_of(state, shape->vertices, part.sets);
        if (kind == BONE_MIX || kind == WEIGHT_RAMP)
            part.vertices = painted = painted ? painted : painted_vertices(state, shape);
        add_mesh(state, part, kind, culling);
        if (state->shading == MARROW_SHADING_WIRE && mr_corners_in(part.sets) == 3)
            add_edges(state, part);
    }
}

void mr_shade_debug_view(mr_debug_view *debug, const marrow_pose *original, marrow_shading shading,
                         int bone)
{
    const marrow_model *model = original->model;
    shader state = {debug, shading, bone};
    debug->model.mesh_count = debug->model.shape_count = debug->model.material_count = 0;
    for (int at = 0; at < model->mesh_count; at++)
        if (mr_mesh_is_shown(original, at))
            shade_shape(&state, &model->shapes[model->meshes[at].shape],
                        model->materials[model->meshes[at].material].culling);
}
