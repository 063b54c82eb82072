#include "mesh/places.h"

/* Cells are several reaches wide, so that most searches look into few. */
enum { REACHES_IN_A_CELL = 4 };

bool mr_begin_places(mr_arena *arena, mr_places *places, size_t most, float reach)
{
    *places = (mr_places){fmaxf(reach, 1e-30F), MR_NEW(arena, struct mr_point_place, most), 0,
                          MR_NEW(arena, int, most + 1), most + 1};
    return places->places && places->buckets;
}

void mr_release_places(mr_arena *arena, mr_places *places)
{
    mr_release(arena, places->places);
    mr_release(arena, places->buckets);
}

static int64_t cell_at(const mr_places *places, double coordinate)
{
    double cell = floor(coordinate / (REACHES_IN_A_CELL * (double)places->reach));
    return fabs(cell) < 1e15 ? (int64_t)cell : 0;
}

static int *bucket_of(const mr_places *places, const int64_t cell[3])
{
    uint64_t sum = 0;
    for (int axis = 0; axis < 3; axis++)
        sum = (sum + (uint64_t)cell[axis]) * 0x9E3779B97F4A7C15;
    return &places->buckets[(sum >> 24) % places->bucket_count];
}

int mr_find_place(const mr_places *places, vec3s point)
{
    int nearest = MR_NONE;
    float least = places->reach;
    int64_t low[3], high[3], cell[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = cell_at(places, (double)point.raw[axis] - places->reach);
        high[axis] = cell_at(places, (double)point.raw[axis] + places->reach);
    }
    for (int way = 0; way < 8; way++) {
        bool is_new = true;
        for (int axis = 0; axis < 3; axis++) {
            cell[axis] = low[axis] + (way >> axis & 1);
            is_new &= cell[axis] <= high[axis];
        }
        for (int at = is_new ? *bucket_of(places, cell) - 1 : MR_NONE; at != MR_NONE;
             at = places->places[at].next_plus_one - 1) {
            float gap = glms_vec3_distance(point, places->places[at].point);
            nearest = gap <= least ? at : nearest;
            least = fminf(gap, least);
        }
    }
    return nearest;
}

int mr_take_place(mr_places *places, vec3s point)
{
    int found = mr_find_place(places, point);
    if (found != MR_NONE)
        return found;
    int *bucket =
        bucket_of(places, (const int64_t[]){cell_at(places, point.x), cell_at(places, point.y),
                                            cell_at(places, point.z)});
    places->places[places->count] = (struct mr_point_place){point, *bucket};
    *bucket = ++places->count;
    return places->count - 1;
}

int mr_find_near_place(const mr_places *places, vec3s point)
{
    enum { MOST_TRIED = 4096 };
    int nearest = 0;
    float least = INFINITY;
    for (int at = 0; at < places->count; at += places->count / MOST_TRIED + 1) {
        const float gap = glms_vec3_distance2(point, places->places[at].point);
        nearest = gap < least ? at : nearest;
        least = fminf(gap, least);
    }
    return nearest;
}
