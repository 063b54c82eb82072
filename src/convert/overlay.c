#include "convert/overlay.h"

#include <cglm/struct/vec2.h>
#include <stdlib.h>

#include "image/picture.h"

enum { LARGEST_SIDE = 1024 };

/* How far outside a triangle the filter reads, in texels. */
#define REACH 1.5F

mr_pbr_texture mr_map_of_unit(const mr_material *material, int unit)
{
    const int index = mr_coordinator_of_unit(material, unit);
    if (unit >= material->mapper_count || material->mappers[unit].texture.index == MR_NONE)
        return (mr_pbr_texture){0};
    mr_pbr_texture map = {true, material->mappers[unit],
                          index < material->coordinator_count
                              ? material->coordinators[index]
                              : mr_pbr_texture_of("", 0).coordinator};
    map.present = map.coordinator.mapping == MR_MAP_UV;
    return map;
}

/* From a place in the space to one in the map. Between two UV sets only the triangles can tell. */
static void relate(const mr_pbr_texture *space, const mr_pbr_texture *map, float result[2][3])
{
    float a[2][3], b[2][3];
    mr_texture_matrix(&space->coordinator, a);
    mr_texture_matrix(&map->coordinator, b);
    const float area = a[0][0] * a[1][1] - a[0][1] * a[1][0];
    memcpy(result, (const float[2][3]){{1, 0, 0}, {0, 1, 0}}, sizeof a);
    if (space->coordinator.uv_set != map->coordinator.uv_set || !(fabsf(area) > 1e-12F) ||
        mr_same_bytes(a, b, sizeof a))
        return;
    for (int row = 0; row < 2; row++) {
        result[row][0] = (b[row][0] * a[1][1] - b[row][1] * a[1][0]) / area;
        result[row][1] = (b[row][1] * a[0][0] - b[row][0] * a[0][1]) / area;
        result[row][2] = b[row][2] - result[row][0] * a[0][2] - result[row][1] * a[1][2];
    }
}

static bool lie_alike(const mr_pbr_texture *a, const mr_pbr_texture *b)
{
    float first[2][3], second[2][3];
    mr_texture_matrix(&a->coordinator, first);
    mr_texture_matrix(&b->coordinator, second);
    return a->coordinator.uv_set == b->coordinator.uv_set &&
           mr_same_bytes(first, second, sizeof first) &&
           mr_same_bytes(a->mapper.wrap, b->mapper.wrap, sizeof a->mapper.wrap);
}

/* Doubles its sides until they have as many texels as the map has there. */
static void make_room(mr_overlay *overlay, const mr_pbr_texture *map, const mr_texture *texture)
{
    float m[2][3];
    relate(&overlay->space, map, m);
    const int largest = MR_MAX(LARGEST_SIDE, MR_MAX(texture->width, texture->height));
    for (int axis = 0; axis < 2; axis++) {
        int *side = axis ? &overlay->height : &overlay->width;
        const float wanted =
            fabsf(m[0][axis]) * (float)texture->width + fabsf(m[1][axis]) * (float)texture->height;
        while ((float)*side < wanted - 0.5F && 2 * *side <= largest)
            *side *= 2;
    }
}

typedef struct {
    const mr_overlay *overlay;
    vec2s *places;    /* in the map, for each of the overlay's texels */
    bool *is_covered; /* by a triangle's inside */
    double budget;    /* of texels that may still be visited */
} canvas;

/* MR_NONE past an edge that does not repeat. */
static int wrapped(int at, int size, mr_wrap wrap)
{
    if (at >= 0 && at < size)
        return at;
    if (wrap < MR_WRAP_REPEAT)
        return MR_NONE;
    const int period = wrap == MR_WRAP_MIRROR ? 2 * size : size,
              within = (at % period + period) % period;
    return within < size ? within : period - 1 - within;
}

/* Its corners are in texels of the overlay, upward, and `places` are theirs in the map. */
typedef struct {
    vec2s corners[3], places[3];
    float area, reaches[3]; /* beyond the edge that faces each corner, times that edge's length */
} laid_triangle;

static vec2s edge_facing(const laid_triangle *triangle, int corner)
{
    return glms_vec2_sub(triangle->corners[(corner + 2) % 3], triangle->corners[(corner + 1) % 3]);
}

static void paint_texel(canvas *state, const laid_triangle *triangle, int x, int y)
{
    vec2s place = {0};
    bool is_inside = true;
    for (int at = 0; at < 3; at++) {
        const vec2s from = triangle->corners[(at + 1) % 3], edge = edge_facing(triangle, at);
        const float weight =
            (edge.x * ((float)y + 0.5F - from.y) - edge.y * ((float)x + 0.5F - from.x)) /
            triangle->area;
        if (weight * fabsf(triangle->area) < -triangle->reaches[at])
            return;
        is_inside &= weight >= 0;
        place = glms_vec2_muladds(triangle->places[at], weight, place);
    }
    const mr_overlay *overlay = state->overlay;
    const int column = wrapped(x, overlay->width, overlay->space.mapper.wrap[0]),
              row = wrapped(y, overlay->height, overlay->space.mapper.wrap[1]);
    const int texel = (overlay->height - 1 - row) * overlay->width + column;
    if (column == MR_NONE || row == MR_NONE || state->is_covered[texel])
        return;
    state->places[texel] = place;
    state->is_covered[texel] = is_inside;
}

static void paint_triangle(canvas *state, const mr_pbr_texture *map, const mr_surface_walk *walk)
{
    const mr_overlay *overlay = state->overlay;
    const vec2s size = {{(float)overlay->width, (float)overlay->height}};
    laid_triangle triangle;
    vec2s *corners = triangle.corners, low = {{INFINITY, INFINITY}},
          high = {{-INFINITY, -INFINITY}};
    for (int at = 0; at < 3; at++) {
        const uint32_t vertex = walk->triangle.corners[at];
        corners[at] =
            glms_vec2_mul(mr_place_of_vertex(&overlay->space, walk->vertices, vertex), size);
        triangle.places[at] = mr_place_of_vertex(map, walk->vertices, vertex);
        low = glms_vec2_minv(low, glms_vec2_subs(corners[at], REACH));
        high = glms_vec2_maxv(high, glms_vec2_adds(corners[at], REACH));
    }
    for (int at = 0; at < 3; at++)
        triangle.reaches[at] = REACH * glms_vec2_norm(edge_facing(&triangle, at));
    triangle.area = glms_vec2_cross(glms_vec2_sub(corners[1], corners[0]),
                                    glms_vec2_sub(corners[2], corners[0]));
    const double work = (double)(high.x - low.x + 1) * (high.y - low.y + 1);
    state->budget += 64;
    if (!(fabsf(triangle.area) > 1e-6F && work <= state->budget && glms_vec2_norm(low) < 1e7F))
        return;
    state->budget -= work;
    for (int y = (int)floorf(low.y); y <= (int)floorf(high.y); y++)
        for (int x = (int)floorf(low.x); x <= (int)floorf(high.x); x++)
            paint_texel(state, &triangle, x, y);
}

static int gap_between(uint32_t a, uint32_t b)
{
    int gap = 0;
    for (int channel = 0; channel < 4; channel++)
        gap = MR_MAX(gap, abs(mr_channel(a, channel) - mr_channel(b, channel)));
    return gap;
}

/* Whether the surface's spots get from those pixels about what they get from the map. Laying blurs
 * sharp edges a little, so a few may not. */
static bool agrees(mr_surveyor *surveyor, int spots, const mr_overlay *overlay,
                   const uint32_t *pixels, const mr_pbr_texture *map)
{
    uint32_t truths[MR_SURVEYED_SPOTS];
    int contrast = 0, wrong = 0;
    for (int at = 0; at < spots; at++) {
        const vec2s place = mr_place_of_spot(map, &surveyor->spots[at]);
        mr_read_map_texels(surveyor, map, &place, 1, &truths[at]);
        contrast = MR_MAX(contrast, gap_between(truths[at], truths[0]));
    }
    for (int at = 0; at < spots; at++) {
        const vec2s place = mr_place_of_spot(&overlay->space, &surveyor->spots[at]);
        int texel[2];
        for (int axis = 0; axis < 2; axis++) {
            const int size = axis ? overlay->height : overlay->width,
                      whole = (int)floorf(fminf(fmaxf(place.raw[axis] * (float)size, -1e7F), 1e7F));
            texel[axis] = wrapped(whole, size, overlay->space.mapper.wrap[axis]);
            texel[axis] = texel[axis] == MR_NONE ? MR_CLAMP(whole, 0, size - 1) : texel[axis];
        }
        wrong += gap_between(pixels[(overlay->height - 1 - texel[1]) * overlay->width + texel[0]],
                             truths[at]) > MR_MAX(6, contrast / 3);
    }
    return wrong <= spots / 25;
}

/* By the matrices, and if that is wrong somewhere, by the triangles. False if that is too. */
static bool resample(mr_surveyor *surveyor, int material, const mr_pbr_texture *map, canvas *state,
                     uint32_t *pixels)
{
    const mr_overlay *overlay = state->overlay;
    const int count = overlay->width * overlay->height;
    float m[2][3];
    relate(&overlay->space, map, m);
    vec2s *place = state->places;
    for (int row = 0; row < overlay->height; row++) {
        const float v = 1 - ((float)row + 0.5F) / (float)overlay->height;
        for (int column = 0; column < overlay->width; column++) {
            const float u = ((float)column + 0.5F) / (float)overlay->width;
            *place++ =
                (vec2s){{m[0][0] * u + m[0][1] * v + m[0][2], m[1][0] * u + m[1][1] * v + m[1][2]}};
        }
    }
    mr_read_map_texels(surveyor, map, state->places, count, pixels);
    if (lie_alike(&overlay->space, map))
        return true;
    const int spots = mr_spread_spots(surveyor, material);
    if (overlay->space.coordinator.uv_set == map->coordinator.uv_set &&
        agrees(surveyor, spots, overlay, pixels, map))
        return true;
    for (mr_surface_walk walk = {surveyor, surveyor->first_mesh[material]};
         mr_next_on_surface(&walk);)
        paint_triangle(state, map, &walk);
    mr_read_map_texels(surveyor, map, state->places, count, pixels);
    return agrees(surveyor, spots, overlay, pixels, map);
}

static uint32_t *lay(mr_surveyor *surveyor, int material, const mr_overlay *overlay,
                     const mr_pbr_texture *map)
{
    mr_arena *arena = surveyor->model->arena;
    const mr_texture *texture = &surveyor->model->textures[map->mapper.texture.index];
    if (lie_alike(&overlay->space, map) && texture->width == overlay->width &&
        texture->height == overlay->height)
        return mr_image_of_texture(arena, texture).pixels;
    const size_t count = (size_t)overlay->width * (size_t)overlay->height;
    canvas state = {overlay, MR_NEW(arena, vec2s, count), MR_NEW(arena, bool, count),
                    16.0 * (double)count};
    uint32_t *pixels = MR_NEW(arena, uint32_t, count);
    const bool is_laid = pixels && state.places && state.is_covered &&
                         resample(surveyor, material, map, &state, pixels);
    mr_release(arena, state.places);
    mr_release(arena, state.is_covered);
    if (!is_laid)
        mr_release(arena, pixels);
    return is_laid ? pixels : NULL;
}

mr_overlay mr_lay_over(mr_surveyor *surveyor, int material, unsigned units,
                       const mr_pbr_texture *space)
{
    const marrow_model *model = surveyor->model;
    const mr_texture *own = &model->textures[space->mapper.texture.index];
    mr_overlay overlay = {*space, own->width, own->height};
    mr_pbr_texture maps[MR_TEXTURE_UNITS];
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        maps[unit] = mr_map_of_unit(&model->materials[material], unit);
        if (units >> unit & 1)
            make_room(&overlay, &maps[unit], &model->textures[maps[unit].mapper.texture.index]);
    }
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        if (units >> unit & 1)
            overlay.pixels[unit] = lay(surveyor, material, &overlay, &maps[unit]);
        overlay.units |= overlay.pixels[unit] ? 1U << unit : 0;
    }
    if (!overlay.units || overlay.units == units)
        return overlay;
    /* It need not be as large without the others. */
    mr_release_overlay(model->arena, &overlay);
    return mr_lay_over(surveyor, material, overlay.units, space);
}

void mr_release_overlay(mr_arena *arena, mr_overlay *overlay)
{
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        mr_release(arena, overlay->pixels[unit]);
        overlay->pixels[unit] = NULL;
    }
}
