#include "mesh/atlas.h"

#include <stdlib.h>

#include "base/sort.h"

enum {
    GUTTER = 4, /* texels around a chart; a bilinear filter needs only the first */
    MOST_CHARTS_WITH_GUTTERS = 4096,
    SIDE_STEP = 4
};

/* In texels: a bilinear filter takes in none that is farther from a triangle than this. */
#define REACH 1.5F
/* What rounding may add to a whole number. */
#define SLACK 0.01F

/* ---- Packing ---- */

typedef struct {
    mr_chart **charts;
    int count, side, gutter;
    bool is_blocky;
} packer;

static void size_cell(const packer *state, mr_chart *chart, int axis, float share)
{
    const float size = chart->size.raw[axis],
                most = (float)(state->side - 2 * state->gutter - 2) / size;
    float scale = fminf(chart->wished.raw[axis], most) * share, inset = 0;
    if (chart->follows_map && scale >= 1 - SLACK && most >= 1) {
        scale = fminf(share < 1 ? floorf(scale + SLACK) : ceilf(scale - SLACK), floorf(most));
        const double start = (chart->low.raw[axis] - (state->is_blocky ? 0 : 0.5)) * scale +
                             (state->is_blocky ? 0 : 0.5);
        inset = (float)(start - floor(start));
    }
    chart->scale.raw[axis] = scale;
    chart->offset.raw[axis] = (float)state->gutter + inset;
    chart->sides[axis] = MR_MAX((int)ceilf(inset + size * scale), 1) + 2 * state->gutter;
}

/* Returns their area. */
static double size_cells(const packer *state, float share)
{
    double area = 0;
    for (int at = 0; at < state->count; at++) {
        mr_chart *chart = state->charts[at];
        size_cell(state, chart, 0, share);
        size_cell(state, chart, 1, share);
        chart->corner[0] = at; /* it breaks ties, until the cell is placed */
        area += (double)chart->sides[0] * chart->sides[1];
    }
    return area;
}

static int tallest_first(const void *left, const void *right)
{
    const mr_chart *a = *(mr_chart *const *)left, *b = *(mr_chart *const *)right;
    return a->sides[1] != b->sides[1] ? b->sides[1] - a->sides[1] : a->corner[0] - b->corner[0];
}

/* Lays the cells on shelves of that length, or of one cell if that is longer. */
static mr_atlas shelve(const packer *state, int length)
{
    mr_atlas atlas = {.detail = 1};
    for (int at = 0, x = 0, y = 0; at < state->count && atlas.height <= state->side; at++) {
        mr_chart *chart = state->charts[at];
        if (x + chart->sides[0] > length) {
            x = 0;
            y = atlas.height;
        }
        chart->corner[0] = x;
        chart->corner[1] = y;
        x += chart->sides[0];
        atlas.width = MR_MAX(atlas.width, x);
        atlas.height = MR_MAX(atlas.height, y + chart->sides[1]);
    }
    return atlas;
}

static mr_atlas shrink_to_fit(const packer *state)
{
    const double room = (double)state->side * state->side;
    for (float share = 1;;) {
        const double area = size_cells(state, share);
        if (area <= room) {
            mr_sort(state->charts, (size_t)state->count, sizeof(mr_chart *), tallest_first);
            mr_atlas atlas = shelve(state, MR_MIN((int)(1.1 * sqrt(area)), state->side));
            if (atlas.height > state->side)
                atlas = shelve(state, state->side);
            if (atlas.height <= state->side)
                return atlas;
        }
        share *= fminf((float)sqrt(room / area), 0.9F);
    }
}

mr_atlas mr_pack_charts(mr_chart **charts, int count, int side, bool is_blocky)
{
    packer state = {charts, count, side, count <= MOST_CHARTS_WITH_GUTTERS ? GUTTER : 1, is_blocky};
    const int usual_cell = 2 * state.gutter + 6;
    while (state.side < MR_LONGEST_ATLAS_SIDE && state.side < usual_cell * sqrt(count))
        state.side *= 2;
    mr_atlas atlas = shrink_to_fit(&state);
    for (int at = 0; at < count; at++) {
        for (int axis = 0; axis < 2; axis++) {
            mr_chart *chart = charts[at];
            chart->offset.raw[axis] += (float)chart->corner[axis];
            if (chart->needed.raw[axis] > chart->scale.raw[axis] * (1 + 2 * SLACK))
                atlas.detail =
                    fminf(atlas.detail, chart->scale.raw[axis] / chart->needed.raw[axis]);
        }
    }
    atlas.width = mr_divide_up(atlas.width, SIDE_STEP) * SIDE_STEP;
    atlas.height = mr_divide_up(atlas.height, SIDE_STEP) * SIDE_STEP;
    return atlas;
}

/* ---- Texels ---- */

typedef struct {
    int number;
    vec2s corners[3]; /* in the cell */
    float steps[2][2];
    bool has_area;
} cell_triangle;

static vec3s weights_at(const cell_triangle *triangle, vec2s point)
{
    const vec2s from = glms_vec2_sub(point, triangle->corners[0]);
    const float second = triangle->steps[0][0] * from.x + triangle->steps[1][0] * from.y,
                third = triangle->steps[0][1] * from.x + triangle->steps[1][1] * from.y;
    return mr_vec3(1 - second - third, second, third);
}

/* Gives the weights of the nearest point on an edge, and returns the square of its distance. */
static float nearest_on_edges(const cell_triangle *triangle, vec2s point, vec3s *weights)
{
    float least = INFINITY;
    for (int at = 0; at < 3; at++) {
        const vec2s edge = glms_vec2_sub(triangle->corners[(at + 1) % 3], triangle->corners[at]),
                    offset = glms_vec2_sub(point, triangle->corners[at]);
        const float along = fminf(fmaxf(glms_vec2_dot(offset, edge) / glms_vec2_norm2(edge), 0), 1),
                    distance = glms_vec2_distance2(offset, glms_vec2_scale(edge, along));
        if (distance < least) {
            least = distance;
            *weights = glms_vec3_zero();
            weights->raw[at] = 1 - along;
            weights->raw[(at + 1) % 3] = along;
        }
    }
    return least;
}

/* Beyond its edges a triangle goes on, so that the filter gives the right colour on them. It does
 * so for no more than its own width, since a sliver's values soon run wild. */
static float locate(const cell_triangle *triangle, vec2s point, vec3s *weights)
{
    const vec3s beyond = weights_at(triangle, point);
    const float least = glms_vec3_min(beyond);
    *weights = beyond;
    if (least >= 0 && triangle->has_area)
        return 0;
    const float distance = nearest_on_edges(triangle, point, weights);
    if (triangle->has_area)
        *weights = glms_vec3_lerp(*weights, beyond, 1 / fmaxf(-least, 1));
    return distance;
}

/* The least and greatest X of the triangle, within reach of that height. */
static vec2s span_near(const cell_triangle *triangle, float y)
{
    vec2s span = {{INFINITY, -INFINITY}};
    for (int at = 0; at < 3; at++) {
        const vec2s from = triangle->corners[at], to = triangle->corners[(at + 1) % 3];
        if (fminf(from.y, to.y) > y + REACH || fmaxf(from.y, to.y) < y - REACH)
            continue;
        for (int end = 0; end < 2; end++) {
            const float along = from.y == to.y
                                    ? (float)end
                                    : (y + (end ? REACH : -REACH) - from.y) / (to.y - from.y);
            const float x = glm_lerpc(from.x, to.x, along);
            span = (vec2s){{fminf(span.x, x), fmaxf(span.y, x)}};
        }
    }
    return span;
}

static bool claim(mr_cell_spots *cell, int texel, const cell_triangle *triangle, vec2s centre)
{
    if (cell->distances[texel] == 0)
        return true;
    vec3s weights;
    const float distance = locate(triangle, centre, &weights);
    if (!(distance < cell->distances[texel]))
        return true;
    if (cell->spot_of[texel] == MR_NONE) {
        if (!MR_RESERVE(cell->arena, cell->spots, (size_t)cell->count + 1))
            return false;
        cell->queue[cell->count] = texel;
        cell->spot_of[texel] = cell->count++;
    }
    cell->distances[texel] = distance;
    mr_spot *spot = &cell->spots[cell->spot_of[texel]];
    *spot = (mr_spot){(uint32_t)triangle->number, {weights.y, weights.z}};
    memcpy(spot->steps, triangle->steps, sizeof spot->steps);
    return true;
}

static bool claim_texels(mr_cell_spots *cell, const int sides[2], const cell_triangle *triangle)
{
    const vec3s heights =
        mr_vec3(triangle->corners[0].y, triangle->corners[1].y, triangle->corners[2].y);
    const int top = MR_MIN((int)(glms_vec3_max(heights) + REACH), sides[1] - 1);
    for (int y = MR_MAX((int)(glms_vec3_min(heights) - REACH), 0); y <= top; y++) {
        const vec2s span = span_near(triangle, (float)y + 0.5F);
        if (span.x > span.y)
            continue;
        const int right = MR_MIN((int)(span.y + REACH), sides[0] - 1);
        for (int x = MR_MAX((int)(span.x - REACH), 0); x <= right; x++)
            if (!claim(cell, y * sides[0] + x, triangle,
                       (vec2s){{(float)x + 0.5F, (float)y + 0.5F}}))
                return false;
    }
    return true;
}

/* The rest of the cell repeats its neighbours, for viewers that make smaller levels. */
static void spread(mr_cell_spots *cell, const int sides[2])
{
    for (int next = 0, end = cell->count; next < end; next++) {
        const int texel = cell->queue[next], x = texel % sides[0], y = texel / sides[0];
        const int neighbours[] = {texel - (x > 0), texel + (x + 1 < sides[0]),
                                  y > 0 ? texel - sides[0] : texel,
                                  y + 1 < sides[1] ? texel + sides[0] : texel};
        for (int at = 0; at < MR_COUNT(neighbours); at++) {
            if (cell->spot_of[neighbours[at]] == MR_NONE) {
                cell->spot_of[neighbours[at]] = cell->spot_of[texel];
                cell->queue[end++] = neighbours[at];
            }
        }
    }
}

bool mr_find_cell_spots(const mr_charts *charts, const mr_chart *chart, mr_cell_spots *cell)
{
    const size_t area = (size_t)chart->sides[0] * (size_t)chart->sides[1];
    if (!MR_RESERVE(cell->arena, cell->spot_of, area) ||
        !MR_RESERVE(cell->arena, cell->distances, area) ||
        !MR_RESERVE(cell->arena, cell->queue, area))
        return false;
    cell->count = 0;
    for (size_t at = 0; at < area; at++) {
        cell->spot_of[at] = MR_NONE;
        cell->distances[at] = REACH * REACH;
    }
    const vec2s origin = {{(float)chart->corner[0], (float)chart->corner[1]}};
    for (int at = chart->first; at < chart->first + chart->count; at++) {
        cell_triangle triangle = {charts->order[at]};
        for (int corner = 0; corner < 3; corner++)
            triangle.corners[corner] = glms_vec2_sub(
                mr_place_in_atlas(chart, charts->flat[triangle.number][corner]), origin);
        triangle.has_area = isnormal(mr_weight_steps(triangle.corners, triangle.steps));
        if (!claim_texels(cell, chart->sides, &triangle))
            return false;
    }
    spread(cell, chart->sides);
    return true;
}
