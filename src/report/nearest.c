/* The Hausdorff distance, through a k-d tree that is only an order of the points. */
#include <stdlib.h>

#include "base/sort.h"
#include "report/difference.h"

enum { LEAF = 8 };

static int by_axis(const vec3s *left, const vec3s *right, int axis)
{
    return (left->raw[axis] > right->raw[axis]) - (left->raw[axis] < right->raw[axis]);
}

static int by_x(const void *left, const void *right)
{
    return by_axis(left, right, 0);
}

static int by_y(const void *left, const void *right)
{
    return by_axis(left, right, 1);
}

static int by_z(const void *left, const void *right)
{
    return by_axis(left, right, 2);
}

static mr_box box_around(const vec3s *points, size_t count)
{
    mr_box box = mr_empty_box();
    for (size_t at = 0; at < count; at++)
        mr_box_add(&box, points[at]);
    return box;
}

static int longest_axis(const mr_box *box)
{
    vec3s size = glms_vec3_sub(box->max, box->min);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

/* A cell is cut across its longest side, at its middle point. */
static void arrange(vec3s *points, size_t count, mr_box cell, int sorted_by)
{
    int axis = longest_axis(&cell);
    if (count <= LEAF)
        return;
    if (axis != sorted_by)
        mr_sort(points, count, sizeof *points, (mr_comparison *[]){by_x, by_y, by_z}[axis]);
    mr_box low = cell, high = cell;
    low.max.raw[axis] = high.min.raw[axis] = points[count / 2].raw[axis];
    arrange(points, count / 2, low, axis);
    arrange(points + count / 2 + 1, count - count / 2 - 1, high, axis);
}

typedef struct {
    vec3s point;
    double nearest, enough; /* squared. A point that is near enough cannot be the farthest. */
} search;

static double squared_gap(vec3s a, vec3s b)
{
    double x = (double)a.x - b.x, y = (double)a.y - b.y, z = (double)a.z - b.z;
    return x * x + y * y + z * z;
}

static void look_in(search *self, const vec3s *points, size_t count, mr_box cell)
{
    if (self->nearest <= self->enough ||
        squared_gap(self->point, glms_vec3_minv(glms_vec3_maxv(self->point, cell.min), cell.max)) >=
            self->nearest)
        return;
    for (size_t at = count <= LEAF ? 0 : count / 2; at < (count <= LEAF ? count : count / 2 + 1);
         at++)
        self->nearest = fmin(self->nearest, squared_gap(self->point, points[at]));
    if (count <= LEAF)
        return;
    int axis = longest_axis(&cell);
    mr_box halves[2] = {cell, cell};
    halves[0].max.raw[axis] = halves[1].min.raw[axis] = points[count / 2].raw[axis];
    for (int turn = 0, high = self->point.raw[axis] > points[count / 2].raw[axis]; turn < 2;
         turn++, high = !high)
        look_in(self, high ? points + count / 2 + 1 : points,
                high ? count - count / 2 - 1 : count / 2, halves[high]);
}

static double farthest_from(vec3s *points, size_t count, const vec3s *others, size_t other_count,
                            double so_far)
{
    mr_box cell = box_around(points, count);
    arrange(points, count, cell, MR_NONE);
    /* In a scattered order, the farthest so far soon rules out most searches. */
    for (size_t stride = 4096; stride > 0; stride /= 64) {
        for (size_t at = 0; at < other_count; at += stride) {
            search self = {others[at], INFINITY, so_far};
            look_in(&self, points, count, cell);
            so_far = fmax(so_far, self.nearest);
        }
    }
    return so_far;
}

double mr_farthest_gap(vec3s *first, size_t first_count, vec3s *second, size_t second_count)
{
    if (first_count == 0 || second_count == 0)
        return first_count == second_count ? 0 : INFINITY;
    if (first_count == second_count && mr_same_bytes(first, second, first_count * sizeof *first))
        return 0;
    return sqrt(farthest_from(second, second_count, first, first_count,
                              farthest_from(first, first_count, second, second_count, 0)));
}
