/* Joins each hole of a polygon to its outline by a cut of no width, for the triangulator. */
#include "base/sort.h"
#include "formats/dae/reader.h"
#include "mesh/triangulate.h"

typedef struct {
    double x, y;
} spot;

typedef struct {
    uint32_t first, count, rightmost;
    double right;
} hole;

typedef struct {
    const spot *spots; /* for each corner; the outline runs anticlockwise */
    uint32_t *order;
    size_t count;
} outline;

/* Above 0 if they run anticlockwise. */
static double turn(spot a, spot b, spot c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static spot spot_at(const outline *ring, size_t place)
{
    return ring->spots[ring->order[place < ring->count ? place : place - ring->count]];
}

/* A corner that a cut has doubled opens to a different side each time. */
static bool opens_toward(const outline *ring, size_t place, spot target)
{
    spot before = spot_at(ring, place + ring->count - 1), own = spot_at(ring, place),
         after = spot_at(ring, place + 1);
    bool first = turn(before, own, target) >= 0, second = turn(own, after, target) >= 0;
    return turn(before, own, after) >= 0 ? first && second : first || second;
}

/* A ray to the right meets an edge. That edge's end can be seen, unless corners stand in the way,
 * and then the one nearest to the ray can. */
static size_t visible_corner(const outline *ring, spot from)
{
    spot hit = {INFINITY, from.y};
    size_t best = 0;
    for (size_t at = 0; at < ring->count; at++) {
        spot a = spot_at(ring, at), b = spot_at(ring, at + 1);
        if (a.y > from.y || b.y < from.y || a.y == b.y)
            continue;
        double x = a.x + (from.y - a.y) * (b.x - a.x) / (b.y - a.y);
        if (x >= from.x && x < hit.x) {
            hit.x = x;
            best = b.x <= a.x ? at : at + 1 < ring->count ? at + 1 : 0;
        }
    }
    spot end = spot_at(ring, best);
    double side = end.y < from.y ? -1 : 1, least_slope = INFINITY, least_x = INFINITY;
    for (size_t at = 0; isfinite(hit.x) && at < ring->count; at++) {
        spot own = spot_at(ring, at);
        if (own.x < from.x || own.x > end.x || side * (own.y - from.y) < 0 ||
            side * turn(hit, end, own) < 0 || side * turn(end, from, own) < 0 ||
            !opens_toward(ring, at, from))
            continue;
        double slope = own.y == from.y ? 0 : fabs(own.y - from.y) / fmax(own.x - from.x, 1e-100);
        if (slope < least_slope || (slope == least_slope && own.x < least_x)) {
            best = at;
            least_slope = slope;
            least_x = own.x;
        }
    }
    return best;
}

static void join(outline *ring, const hole *own)
{
    const spot *spots = ring->spots + own->first;
    double area = 0;
    for (uint32_t at = 2; at < own->count; at++)
        area += turn(spots[0], spots[at - 1], spots[at]);
    size_t place = visible_corner(ring, spots[own->rightmost]);
    memmove(ring->order + place + own->count + 2, ring->order + place,
            (ring->count - place) * sizeof *ring->order);
    for (uint32_t at = 0; at <= own->count; at++)
        ring->order[place + 1 + at] =
            own->first + (own->rightmost + (area > 0 ? own->count - at : at)) % own->count;
    ring->count += own->count + 2;
}

static int compare_holes(const void *first, const void *second)
{
    const hole *a = first, *b = second;
    return a->right != b->right ? (a->right < b->right) - (a->right > b->right)
                                : (a->first > b->first) - (a->first < b->first);
}

static void project(const mr_polygon *outer, size_t count, spot *spots)
{
    double normal[3];
    mr_polygon_normal(outer, normal);
    int axis = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    axis = fabs(normal[2]) >= fabs(normal[axis]) ? 2 : axis;
    for (size_t at = 0; at < count; at++) {
        const float *position = outer->positions + 3 * (size_t)outer->points[at];
        spots[at] = (spot){position[(axis + 1) % 3],
                           normal[axis] < 0 ? -position[(axis + 2) % 3] : position[(axis + 2) % 3]};
    }
}

uint32_t *mr_dae_join_holes(mr_dae_reader *self, const float *positions, const uint32_t *points,
                            const uint32_t *ends, size_t ring_count)
{
    size_t count = ends[ring_count - 1], hole_count = ring_count - 1;
    self->steps += count * hole_count;
    if (!mr_dae_goes_on(self))
        return NULL;
    spot *spots = MR_NEW(self->scratch, spot, count);
    hole *holes = MR_NEW(self->scratch, hole, hole_count);
    outline ring = {spots, MR_NEW(self->scratch, uint32_t, count + 2 * hole_count), ends[0]};
    if (!spots || !holes || !ring.order)
        return NULL;
    project(&(mr_polygon){positions, points, ends[0]}, count, spots);
    for (uint32_t at = 0; at < ends[0]; at++)
        ring.order[at] = at;
    for (size_t at = 0; at < hole_count; at++) {
        hole *own = &holes[at];
        *own = (hole){ends[at], ends[at + 1] - ends[at], 0, -INFINITY};
        for (uint32_t corner = 0; corner < own->count; corner++) {
            own->rightmost = spots[own->first + corner].x > own->right ? corner : own->rightmost;
            own->right = spots[own->first + own->rightmost].x;
        }
    }
    /* From the right, so that no hole that is still to come can lie across a cut. */
    mr_sort(holes, hole_count, sizeof *holes, compare_holes);
    for (size_t at = 0; at < hole_count; at++)
        join(&ring, &holes[at]);
    mr_release(self->scratch, spots);
    mr_release(self->scratch, holes);
    return ring.order;
}
