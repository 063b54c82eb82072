/* The triangles of a polygon cover it once: none is turned over, and their areas sum to its own. */
#include "mesh/triangulate.h"
#include "support.h"

/* The outline is in the XY plane, and is tilted into another. Returns the triangles' area. */
static double covered_area(const float *outline, uint32_t count, bool may_turn_over)
{
    float *positions = zeroed(count, sizeof(vec3s));
    uint32_t *corners = zeroed(count - 2, sizeof(uint32_t[3]));
    int *uses = zeroed(count, sizeof *uses);
    for (size_t at = 0; at < count; at++)
        memcpy(positions + 3 * at, mr_vec3(outline[2 * at + 1], 5, outline[2 * at]).raw,
               sizeof(vec3s));
    mr_arena *arena = mr_arena_new(SIZE_MAX);
    ck_assert(mr_triangulate(arena, &(mr_polygon){positions, NULL, count}, corners));
    mr_arena_free(arena);
    double area = 0, normal[3];
    bool turns_over = false, misses = false;
    for (size_t at = 0; at < 3 * (size_t)(count - 2); at += 3) {
        mr_polygon_normal(&(mr_polygon){positions, corners + at, 3}, normal);
        turns_over |= normal[1] < 0;
        area += normal[1] / 2;
        for (size_t k = at; k < at + 3; k++)
            uses[corners[k]]++;
    }
    for (size_t at = 0; at < count; at++)
        misses |= uses[at] == 0;
    ck_assert(!misses && (may_turn_over || !turns_over));
    return area;
}

static const struct {
    uint32_t count;
    float outline[24];
    double area;
} polygons[] = {
    {4, {0, 0, 2, 1, 4, 0, 2, 3}, 4}, /* a dart, notched at each corner in turn */
    {4, {2, 1, 4, 0, 2, 3, 0, 0}, 4},
    {6, {0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2}, 3},             /* an L */
    {8, {0, 0, 1, 0, 2, 0, 2, 1, 2, 2, 1, 2, 0, 2, 0, 1}, 4}, /* with corners along its sides */
    {7, {0, 0, 2, 0, 2, 0, 2, 2, 5, 5, 2, 2, 0, 2}, 4},       /* with a repeat and a spike */
    {10, {0, 0, 4, 0, 4, 4, 0, 4, 0, 0, 1, 1, 1, 3, 3, 3, 3, 1, 1, 1}, 12}, /* a bridged hole */
    {8, {0, 0, 1, 0, 1, 1, 2, 1, 2, 2, 1, 2, 1, 1, 0, 1}, 2}, /* two squares that touch */
    {5, {0, 0, 1, 1, 2, 2, 3, 3, 1, 1}, 0},                   /* a line */
};

TEST_EACH(a_polygon_is_covered_once, MR_COUNT(polygons))
{
    for (uint32_t start = 0, count = polygons[_i].count; start < count; start++) {
        float outline[24];
        for (uint32_t at = 0; at < 2 * count; at++)
            outline[at] = polygons[_i].outline[(at + 2 * start) % (2 * count)];
        ck_assert_double_eq(covered_area(outline, count, false), polygons[_i].area);
    }
}

/* Teeth 1 wide at their feet and 100 high, on a bar 1 high. */
TEST(a_comb_of_a_hundred_thousand_teeth_is_covered_once)
{
    enum { TEETH = 100000, COUNT = 2 * TEETH + 3 };
    float *outline = zeroed(COUNT, sizeof(float[2]));
    outline[2] = TEETH;
    for (size_t at = 0; at <= 2 * (size_t)TEETH; at++) {
        outline[4 + 2 * at] = TEETH - (float)at / 2;
        outline[5 + 2 * at] = at % 2 ? 101 : 1;
    }
    ck_assert_double_eq(covered_area(outline, COUNT, false), 51.0 * TEETH);
}

TEST_EACH(a_random_star_is_covered_once_and_a_scribble_ends, 20)
{
    seed_random(_i);
    uint32_t count = 5 + (uint32_t)random_below(3000);
    float *outline = zeroed(count, sizeof(float[2]));
    for (size_t at = 0; at < count; at++) {
        double angle = _i % 4 ? 2 * M_PI * (double)at / count : random_between(0, 7),
               radius = random_between(1, 9);
        outline[2 * at] = (float)(radius * cos(angle));
        outline[2 * at + 1] = (float)(radius * sin(angle));
    }
    double shoelace = 0;
    for (size_t at = 0, before = count - 1; at < count; before = at++)
        shoelace += ((double)outline[2 * before] * outline[2 * at + 1] -
                     (double)outline[2 * at] * outline[2 * before + 1]) /
                    2;
    ck_assert_double_eq_tol(covered_area(outline, count, _i % 4 == 0), shoelace, 1e-6);
}
