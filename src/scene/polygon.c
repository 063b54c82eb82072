/* Cuts a polygon into triangles, ear by ear. Debian's only tessellator, GLU's, would bring OpenGL.
 */
#include "scene/forms.h"

typedef struct {
    double x, y;
    int previous, next;
    bool is_ear;
} corner;

/* Twice the area, above 0 if they run anticlockwise. */
static double turn_of(const corner *a, const corner *b, const corner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const corner *a, const corner *b)
{
    return a->x == b->x && a->y == b->y;
}

static bool is_ear(const corner *corners, int at)
{
    const corner *b = &corners[at], *a = &corners[b->previous], *c = &corners[b->next];
    if (turn_of(a, b, c) <= 0)
        return turn_of(a, b, c) == 0;
    for (const corner *other = &corners[c->next]; other != a; other = &corners[other->next])
        if (turn_of(a, b, other) >= 0 && turn_of(b, c, other) >= 0 && turn_of(c, a, other) >= 0 &&
            !coincide(other, a) && !coincide(other, b) && !coincide(other, c))
            return false;
    return true;
}

/* Newell's sum, which is right for a concave polygon too. */
static vec3s normal_of(const vec3s *points, int count)
{
    double sum[3] = {0}, unit[3];
    for (int at = 1; at + 1 < count; at++) {
        vec3s a = glms_vec3_sub(points[at], points[0]),
              b = glms_vec3_sub(points[at + 1], points[0]);
        for (int axis = 0; axis < 3; axis++)
            sum[axis] += (double)a.raw[(axis + 1) % 3] * b.raw[(axis + 2) % 3] -
                         (double)a.raw[(axis + 2) % 3] * b.raw[(axis + 1) % 3];
    }
    double length = hypot(hypot(sum[0], sum[1]), sum[2]);
    for (int axis = 0; axis < 3; axis++)
        unit[axis] = length > 0 ? sum[axis] / length : axis == 2;
    return mr_narrow(unit);
}

static void lay_flat(const mr_form *form, vec3s normal, corner *corners)
{
    int count = form->vertices.count, across = 0;
    for (int axis = 1; axis < 3; axis++)
        across = fabsf(normal.raw[axis]) > fabsf(normal.raw[across]) ? axis : across;
    for (int at = 0; at < count; at++)
        corners[at] = (corner){
            form->positions[at].raw[(across + 1) % 3] * (normal.raw[across] < 0 ? -1.0 : 1),
            form->positions[at].raw[(across + 2) % 3], (at + count - 1) % count, (at + 1) % count};
    for (int at = 0; at < count; at++)
        corners[at].is_ear = is_ear(corners, at);
}

void mr_fill_polygon(mr_arena *arena, mr_form *form)
{
    int count = form->vertices.count;
    corner *corners = MR_NEW(arena, corner, count);
    if (!corners)
        return;
    vec3s normal = normal_of(form->positions, count);
    for (int at = 0; at < count; at++)
        form->normals[at] = normal;
    lay_flat(form, normal, corners);
    for (int at = 0; count > 2; count--) {
        /* One that crosses itself may have no ear; then any corner goes. */
        for (int tried = 0; tried < count && !corners[at].is_ear; tried++)
            at = corners[at].next;
        int a = corners[at].previous, c = corners[at].next;
        if (turn_of(&corners[a], &corners[at], &corners[c]) != 0) {
            memcpy(form->indices + form->stream.index_count, (const int[]){a, at, c},
                   sizeof(int[3]));
            form->stream.index_count += 3;
        }
        corners[a].next = c;
        corners[c].previous = a;
        corners[a].is_ear = count > 3 && is_ear(corners, a);
        corners[c].is_ear = count > 3 && is_ear(corners, c);
        at = corners[c].next;
    }
    mr_release(arena, corners);
}
