/* Ear clipping. Only a corner that is not convex can spoil an ear, so those are kept in a tree of
 * boxes. Ears are cut in the order in which they arose, which keeps them small. */
#include "mesh/triangulate.h"

#include "base/sort.h"

typedef struct {
    double x, y;
} point;

static const float *position_of(const mr_polygon *polygon, uint32_t corner)
{
    return polygon->positions + 3 * (size_t)(polygon->points ? polygon->points[corner] : corner);
}

void mr_polygon_normal(const mr_polygon *polygon, double normal[3])
{
    double a[3] = {0}, b[3];
    normal[0] = normal[1] = normal[2] = 0;
    for (uint32_t at = 1; at < polygon->count; at++) {
        for (int axis = 0; axis < 3; axis++)
            b[axis] = (double)position_of(polygon, at)[axis] - position_of(polygon, 0)[axis];
        normal[0] += a[1] * b[2] - a[2] * b[1];
        normal[1] += a[2] * b[0] - a[0] * b[2];
        normal[2] += a[0] * b[1] - a[1] * b[0];
        memcpy(a, b, sizeof a);
    }
}

/* Two directions across the normal. For a normal along an axis they are axes, and so exact. */
typedef struct {
    double right[3], up[3];
} plane;

static plane plane_of(const mr_polygon *polygon)
{
    double n[3];
    mr_polygon_normal(polygon, n);
    int most = fabs(n[0]) > fabs(n[1]) ? 0 : 1;
    most = fabs(n[most]) > fabs(n[2]) ? most : 2;
    int u = (most + 1) % 3, v = (most + 2) % 3;
    plane flat = {0};
    flat.right[u] = n[most] < 0 ? -1 : 1;
    flat.up[v] = 1;
    if (n[most] != 0) {
        flat.right[most] = -flat.right[u] * n[u] / n[most];
        flat.up[most] = -n[v] / n[most];
    }
    return flat;
}

static point flat_corner(const mr_polygon *polygon, const plane *flat, uint32_t corner)
{
    const float *p = position_of(polygon, corner);
    return (point){p[0] * flat->right[0] + p[1] * flat->right[1] + p[2] * flat->right[2],
                   p[0] * flat->up[0] + p[1] * flat->up[1] + p[2] * flat->up[2]};
}

/* Twice the area, above 0 if they run anticlockwise. */
static double turn_of(point a, point b, point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* The diagonal from the first corner serves unless it leaves a worse half than the other does. */
static void cut_quad(const mr_polygon *polygon, const plane *flat, uint32_t *triangles)
{
    static const uint32_t halves[2][6] = {{0, 1, 2, 2, 3, 0}, {1, 2, 3, 3, 0, 1}};
    point p[4];
    for (uint32_t at = 0; at < 4; at++)
        p[at] = flat_corner(polygon, flat, at);
    double first = fmin(turn_of(p[0], p[1], p[2]), turn_of(p[0], p[2], p[3]));
    bool turns = first <= 0 && fmin(turn_of(p[1], p[2], p[3]), turn_of(p[1], p[3], p[0])) > first;
    memcpy(triangles, halves[turns], sizeof *halves);
}

typedef struct {
    point at;
    uint32_t previous, next;
    uint32_t place;   /* among the tree's leaves */
    uint32_t version; /* it rises whenever a neighbour changes, and when the corner is cut off */
    bool blocks;
} corner;

typedef struct {
    point low, high;
} box;

/* When no true ear is left, as in a polygon that crosses itself, the next best thing is cut. */
typedef enum { UNTRIED, STRAIGHT, BLOCKED, REFLEX, RANKS } rank;

typedef struct {
    struct candidate {
        uint32_t corner, version;
    } * items;
    int first, count;
} queue;

enum { CORNERS_A_LEAF = 8 };

typedef struct {
    mr_arena *arena;
    corner *corners;
    uint64_t *order; /* each a place along a space-filling curve, and then a corner */
    box *boxes;      /* around the corners that block; node n has the children 2n and 2n + 1 */
    uint32_t count, leaves;
    queue queues[RANKS];
} clipper;

static const box no_box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

static box joined(box a, box b)
{
    return (box){{MR_MIN(a.low.x, b.low.x), MR_MIN(a.low.y, b.low.y)},
                 {MR_MAX(a.high.x, b.high.x), MR_MAX(a.high.y, b.high.y)}};
}

static const corner *corner_at(const clipper *state, uint32_t place)
{
    return place < state->count ? &state->corners[(uint32_t)state->order[place]] : NULL;
}

static void fit_box(clipper *state, uint32_t node)
{
    box around = node < state->leaves
                     ? joined(state->boxes[2 * (size_t)node], state->boxes[2 * (size_t)node + 1])
                     : no_box;
    for (uint32_t at = 0; node >= state->leaves && at < CORNERS_A_LEAF; at++) {
        const corner *own = corner_at(state, (node - state->leaves) * CORNERS_A_LEAF + at);
        around = own && own->blocks ? joined(around, (box){own->at, own->at}) : around;
    }
    state->boxes[node] = around;
}

static uint64_t curve_place(point at, box all)
{
    double side = fmax(fmax(all.high.x - all.low.x, all.high.y - all.low.y), 1e-300);
    uint64_t x = (uint64_t)((at.x - all.low.x) / side * UINT16_MAX),
             y = (uint64_t)((at.y - all.low.y) / side * UINT16_MAX), place = 0;
    for (int bit = 0; bit < 16; bit++)
        place |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << (2 * bit + 1);
    return place;
}

static int compare_places(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static double turn_at(const clipper *state, const corner *own)
{
    return turn_of(state->corners[own->previous].at, own->at, state->corners[own->next].at);
}

static void build_tree(clipper *state)
{
    box all = no_box;
    for (corner *own = state->corners; own < state->corners + state->count; own++) {
        own->blocks = turn_at(state, own) <= 0;
        all = joined(all, (box){own->at, own->at});
    }
    for (uint32_t at = 0; at < state->count; at++)
        state->order[at] = curve_place(state->corners[at].at, all) << 32 | at;
    mr_sort(state->order, state->count, sizeof *state->order, compare_places);
    for (uint32_t place = 0; place < state->count; place++)
        state->corners[(uint32_t)state->order[place]].place = place;
    for (uint32_t node = 2 * state->leaves - 1; node > 0; node--)
        fit_box(state, node);
}

static void set_blocking(clipper *state, corner *own, bool blocks)
{
    uint32_t node = own->blocks == blocks ? 0 : state->leaves + own->place / CORNERS_A_LEAF;
    for (own->blocks = blocks; node > 0; node /= 2)
        fit_box(state, node);
}

/* Where a polygon touches itself, the other visit to an ear's corner is no obstacle. */
static bool may_intrude(box around, const point ear[3])
{
    box hull = no_box;
    for (int at = 0; at < 3; at++)
        hull = joined(hull, (box){ear[at], ear[at]});
    if (around.low.x > hull.high.x || around.high.x < hull.low.x || around.low.y > hull.high.y ||
        around.high.y < hull.low.y)
        return false;
    for (int at = 0; at < 3; at++) {
        point a = ear[at], b = ear[(at + 1) % 3];
        point inmost = {b.y > a.y ? around.low.x : around.high.x,
                        b.x > a.x ? around.high.y : around.low.y};
        if (turn_of(a, b, inmost) < 0 || (around.low.x == a.x && around.high.x == a.x &&
                                          around.low.y == a.y && around.high.y == a.y))
            return false;
    }
    return true;
}

static bool is_blocked(const clipper *state, const point ear[3])
{
    uint32_t waiting[32] = {1};
    for (int count = 1; count > 0;) {
        uint32_t node = waiting[--count];
        if (!may_intrude(state->boxes[node], ear))
            continue;
        if (node < state->leaves) {
            waiting[count++] = 2 * node;
            waiting[count++] = 2 * node + 1;
            continue;
        }
        for (uint32_t at = 0; at < CORNERS_A_LEAF; at++) {
            const corner *own = corner_at(state, (node - state->leaves) * CORNERS_A_LEAF + at);
            if (own && own->blocks && may_intrude((box){own->at, own->at}, ear))
                return true;
        }
    }
    return false;
}

/* UNTRIED if it can be cut now. A repeated corner or a spike can, since it has no area. */
static rank rank_of(const clipper *state, const corner *own)
{
    const point ear[] = {state->corners[own->previous].at, own->at, state->corners[own->next].at};
    double turn = turn_at(state, own), onward = (ear[1].x - ear[0].x) * (ear[2].x - ear[1].x) +
                                                (ear[1].y - ear[0].y) * (ear[2].y - ear[1].y);
    if (turn == 0)
        return onward > 0 ? STRAIGHT : UNTRIED;
    return turn < 0 ? REFLEX : is_blocked(state, ear) ? BLOCKED : UNTRIED;
}

static bool enqueue(clipper *state, rank which, uint32_t at)
{
    queue *line = &state->queues[which];
    if (!MR_APPEND(state->arena, line->items, line->count))
        return false;
    line->items[line->count - 1] = (struct candidate){at, state->corners[at].version};
    return true;
}

/* NULL if memory is short. */
static corner *next_ear(clipper *state)
{
    for (rank which = UNTRIED; which < RANKS; which++) {
        for (queue *line = &state->queues[which]; line->first < line->count;) {
            struct candidate next = line->items[line->first++];
            corner *own = &state->corners[next.corner];
            if (own->version != next.version)
                continue;
            rank found = which == UNTRIED ? rank_of(state, own) : UNTRIED;
            if (found == UNTRIED)
                return own;
            if (!enqueue(state, found, next.corner))
                return NULL;
        }
    }
    return NULL;
}

static bool clip_ears(clipper *state, uint32_t *triangles)
{
    build_tree(state);
    /* Corners without area go first, since they hide how their neighbours turn. */
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t at = 1; at <= state->count; at++)
            if ((turn_at(state, &state->corners[at % state->count]) != 0) == pass &&
                !enqueue(state, UNTRIED, at % state->count))
                return false;
    corner *ear = state->corners;
    for (uint32_t left = state->count; left > 2; left--) {
        ear = left > 3 ? next_ear(state) : &state->corners[state->corners[ear->next].next];
        if (!ear)
            return false;
        *triangles++ = ear->previous;
        *triangles++ = (uint32_t)(ear - state->corners);
        *triangles++ = ear->next;
        ear->version++;
        set_blocking(state, ear, false);
        state->corners[ear->previous].next = ear->next;
        state->corners[ear->next].previous = ear->previous;
        for (int side = 0; side < 2; side++) {
            uint32_t at = side ? ear->next : ear->previous;
            state->corners[at].version++;
            set_blocking(state, &state->corners[at], turn_at(state, &state->corners[at]) <= 0);
            if (!enqueue(state, UNTRIED, at))
                return false;
        }
    }
    return true;
}

bool mr_triangulate(mr_arena *arena, const mr_polygon *polygon, uint32_t *triangles)
{
    uint32_t count = polygon->count;
    if (count == 3) {
        memcpy(triangles, (const uint32_t[]){0, 1, 2}, sizeof(uint32_t[3]));
        return true;
    }
    plane flat = plane_of(polygon);
    if (count == 4) {
        cut_quad(polygon, &flat, triangles);
        return true;
    }
    clipper state = {mr_scratch_of(arena), .count = count, .leaves = 1};
    if (!state.arena)
        return false;
    while (state.leaves * CORNERS_A_LEAF < count)
        state.leaves *= 2;
    state.corners = MR_NEW(state.arena, corner, count);
    state.order = MR_NEW(state.arena, uint64_t, count);
    state.boxes = MR_NEW(state.arena, box, 2 * (size_t)state.leaves);
    for (uint32_t at = 0; state.corners && at < count; at++)
        state.corners[at] =
            (corner){flat_corner(polygon, &flat, at), (at + count - 1) % count, (at + 1) % count};
    bool is_done = state.corners && state.order && state.boxes && clip_ears(&state, triangles);
    mr_arena_free(state.arena);
    return is_done;
}
