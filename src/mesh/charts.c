#include "mesh/charts.h"

#include "base/map.h"

/* Each new triangle is tested against all the others of its chart. */
enum { MOST_TRIANGLES = 256 };

/* Of the angle by which a triangle may lean from the plane that it is projected on. */
#define LEAST_COSINE 0.7F
#define COPLANAR_COSINE 0.99999F
/* Texels across a triangle, for colours that change from vertex to vertex. */
#define TEXELS_A_TRIANGLE 3

typedef struct {
    mr_arena *arena;
    const mr_uncut_surface *surface;
    mr_charts *result;
    uint32_t (*edges)[2];
    mr_map triangles_by_edge;
    bool *is_taken;
    int taken;

    /* Of the chart that is growing. */
    mr_chart *chart;
    vec3s origin, axes[2], normal;
    vec2s boxes[MOST_TRIANGLES][2];
} cutter;

static float turn(vec2s from, vec2s to, vec2s point)
{
    return glms_vec2_cross(glms_vec2_sub(to, from), glms_vec2_sub(point, from));
}

float mr_weight_steps(const vec2s corners[3], float steps[2][2])
{
    const vec2s first = glms_vec2_sub(corners[1], corners[0]),
                second = glms_vec2_sub(corners[2], corners[0]);
    const float area = glms_vec2_cross(first, second), share = isnormal(area) ? 1 / area : 0;
    steps[0][0] = second.y * share;
    steps[0][1] = -first.y * share;
    steps[1][0] = -second.x * share;
    steps[1][1] = first.x * share;
    return area;
}

static vec3s unit_of(vec3s vector)
{
    return glms_vec3_divs(vector, glms_vec3_norm(vector));
}

/* Not finite for one that has no area. */
static vec3s normal_of(const mr_facet *facet)
{
    return unit_of(glms_vec3_cross(glms_vec3_sub(facet->places[1], facet->places[0]),
                                   glms_vec3_sub(facet->places[2], facet->places[0])));
}

/* Whether it is thick enough for the rounding of its coordinates not to matter. */
static bool has_area(const vec2s corners[3])
{
    float longest = 0, farthest = 0;
    for (int at = 0; at < 3; at++) {
        longest = fmaxf(longest, glms_vec2_distance(corners[at], corners[(at + 1) % 3]));
        farthest = fmaxf(farthest, glms_vec2_norm(corners[at]));
    }
    const float area = fabsf(turn(corners[0], corners[1], corners[2]));
    return isnormal(area) && area > longest * farthest * 1e-4F;
}

static bool lies_on_map(const cutter *state, const mr_facet *facet)
{
    return state->surface->map_count && has_area(facet->texels[0]);
}

static void flatten(const cutter *state, const mr_facet *facet, vec2s flat[3])
{
    for (int at = 0; at < 3; at++) {
        const vec3s offset = glms_vec3_sub(facet->places[at], state->origin);
        flat[at] = state->chart->follows_map ? facet->texels[0][at]
                                             : (vec2s){{glms_vec3_dot(offset, state->axes[0]),
                                                        glms_vec3_dot(offset, state->axes[1])}};
    }
}

/* Whether one of its edges has all of the other triangle outside it, or on it. */
static bool fends_off(const vec2s own[3], const vec2s other[3])
{
    const float area = turn(own[0], own[1], own[2]);
    for (int edge = 0; edge < 3; edge++) {
        int inside = 0;
        for (int at = 0; at < 3; at++)
            inside += turn(own[edge], own[(edge + 1) % 3], other[at]) / area > 1e-4F;
        if (!inside)
            return true;
    }
    return false;
}

static void box_of(const vec2s corners[3], vec2s box[2])
{
    box[0] = glms_vec2_minv(corners[0], glms_vec2_minv(corners[1], corners[2]));
    box[1] = glms_vec2_maxv(corners[0], glms_vec2_maxv(corners[1], corners[2]));
}

static bool overlaps_chart(const cutter *state, const vec2s flat[3])
{
    vec2s box[2];
    box_of(flat, box);
    for (int at = 0; at < state->chart->count; at++) {
        const vec2s *near = state->boxes[at],
                    *other = state->result->flat[state->result->order[state->chart->first + at]];
        if (box[0].x < near[1].x && near[0].x < box[1].x && box[0].y < near[1].y &&
            near[0].y < box[1].y && !fends_off(flat, other) && !fends_off(other, flat))
            return true;
    }
    return false;
}

static void take(cutter *state, int triangle)
{
    box_of(state->result->flat[triangle], state->boxes[state->chart->count++]);
    state->result->order[state->taken++] = triangle;
    state->is_taken[triangle] = true;
}

static void try_to_take(cutter *state, int triangle)
{
    if (triangle == MR_NONE || state->is_taken[triangle] || state->chart->count == MOST_TRIANGLES)
        return;
    const mr_facet *facet = &state->surface->facets[triangle];
    const float cosine = glms_vec3_dot(normal_of(facet), state->normal);
    const bool is_level = state->surface->is_faceted
                              ? cosine >= COPLANAR_COSINE
                              : state->chart->follows_map || cosine >= LEAST_COSINE;
    if (!is_level || lies_on_map(state, facet) != state->chart->follows_map)
        return;
    vec2s *flat = state->result->flat[triangle];
    flatten(state, facet, flat);
    if (has_area(flat) && !overlaps_chart(state, flat))
        take(state, triangle);
}

/* The plane's first axis runs along the longest edge, which keeps a thin triangle's box small. */
static void choose_plane(cutter *state, const mr_facet *facet)
{
    vec3s longest = glms_vec3_zero();
    for (int at = 0; at < 3; at++) {
        const vec3s edge = glms_vec3_sub(facet->places[(at + 1) % 3], facet->places[at]);
        longest = glms_vec3_norm2(edge) > glms_vec3_norm2(longest) ? edge : longest;
    }
    state->chart->follows_map = lies_on_map(state, facet);
    state->origin = facet->places[0];
    state->normal = normal_of(facet);
    state->axes[0] = unit_of(longest);
    state->axes[1] = glms_vec3_cross(state->normal, state->axes[0]);
}

/* A triangle without area may be a line, or may open out in a clip. It gets a chart to itself. */
static void grow_from(cutter *state, int seed)
{
    vec2s *flat = state->result->flat[seed];
    choose_plane(state, &state->surface->facets[seed]);
    flatten(state, &state->surface->facets[seed], flat);
    const bool grows = has_area(flat);
    if (!grows)
        memcpy(flat, (vec2s[3]){{{0, 0}}, {{1, 0}}, {{0, 1}}}, 3 * sizeof *flat);
    take(state, seed);
    for (int next = state->chart->first; grows && next < state->taken; next++) {
        for (int at = 0; at < 3; at++) {
            const uint32_t *edge = state->edges[3 * state->result->order[next] + at];
            const uint32_t reversed[] = {edge[1], edge[0]};
            try_to_take(state, mr_map_get(&state->triangles_by_edge, reversed, sizeof reversed));
        }
    }
}

/* The square of how fast a value changes along an axis, given the steps of the weights. */
static float squared_rate(vec3s a, vec3s b, vec3s c, const float steps[2])
{
    return glms_vec3_norm2(glms_vec3_add(glms_vec3_scale(glms_vec3_sub(b, a), steps[0]),
                                         glms_vec3_scale(glms_vec3_sub(c, a), steps[1])));
}

static vec3s lifted(vec2s point)
{
    return mr_vec3(point.x, point.y, 0);
}

/* The rates are means over the chart's area, so that one sliver does not decide them. */
static void measure_axis(const cutter *state, int axis)
{
    mr_chart *chart = state->chart;
    double area = 0, of_maps = 0, of_places = 0;
    for (int at = chart->first; at < chart->first + chart->count; at++) {
        const int triangle = state->result->order[at];
        const mr_facet *facet = &state->surface->facets[triangle];
        float steps[2][2], fastest = 0;
        const double weight = fabsf(mr_weight_steps(state->result->flat[triangle], steps));
        for (int map = 0; map < state->surface->map_count; map++) {
            const vec2s *texels = facet->texels[map];
            fastest = fmaxf(fastest, squared_rate(lifted(texels[0]), lifted(texels[1]),
                                                  lifted(texels[2]), steps[axis]));
        }
        area += weight;
        of_maps += weight * fastest;
        of_places += weight * squared_rate(facet->places[0], facet->places[1], facet->places[2],
                                           steps[axis]);
    }
    const double for_vertices = TEXELS_A_TRIANGLE * sqrt(chart->count) / chart->size.raw[axis];
    chart->needed.raw[axis] = (float)fmin(sqrt(of_maps / area), 1e30);
    /* A texel between two of a map's holds the console's mixture, which other viewers' is not. */
    const double for_maps = 2.0 * chart->needed.raw[axis];
    chart->wished.raw[axis] =
        (float)fmin(fmax(fmax(for_maps, for_vertices), sqrt(of_places / area)), 1e30);
}

static void measure(const cutter *state)
{
    mr_chart *chart = state->chart;
    vec2s high = state->boxes[0][1];
    chart->low = state->boxes[0][0];
    for (int at = 1; at < chart->count; at++) {
        chart->low = glms_vec2_minv(chart->low, state->boxes[at][0]);
        high = glms_vec2_maxv(high, state->boxes[at][1]);
    }
    chart->size = glms_vec2_sub(high, chart->low);
    measure_axis(state, 0);
    measure_axis(state, 1);
}

/* Only triangles that share their vertices are neighbours, as the colour may jump between others.
 */
static bool find_edges(cutter *state)
{
    for (int at = 0; at < 3 * state->surface->count; at++) {
        const uint32_t *vertices = state->surface->facets[at / 3].vertices;
        state->edges[at][0] = vertices[at % 3];
        state->edges[at][1] = vertices[(at + 1) % 3];
        if (!mr_map_put(state->arena, &state->triangles_by_edge, state->edges[at],
                        sizeof *state->edges, at / 3))
            return false;
    }
    return true;
}

bool mr_cut_into_charts(mr_arena *arena, const mr_uncut_surface *surface, mr_charts *result)
{
    const size_t count = (size_t)surface->count;
    *result = (mr_charts){.order = MR_NEW(arena, int, count),
                          .flat = mr_alloc(arena, count, sizeof *result->flat)};
    cutter state = {arena, surface, result, mr_alloc(arena, 3 * count, sizeof *state.edges),
                    .is_taken = MR_NEW(arena, bool, count)};
    if (!result->order || !result->flat || !state.edges || !state.is_taken || !find_edges(&state))
        return false;
    for (int seed = 0; seed < surface->count; seed++) {
        if (state.is_taken[seed])
            continue;
        state.chart = MR_APPEND(arena, result->charts, result->count);
        if (!state.chart)
            return false;
        state.chart->first = state.taken;
        grow_from(&state, seed);
        measure(&state);
    }
    mr_map_release(arena, &state.triangles_by_edge);
    mr_release(arena, state.edges);
    mr_release(arena, state.is_taken);
    return true;
}
