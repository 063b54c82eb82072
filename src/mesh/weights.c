/* A skin's weights, from a loose list to so many for each control point. */
#include "mesh/polygons.h"

static bool counts(const mr_point_weight *weight)
{
    return weight->weight > 0 && isfinite(weight->weight);
}

/* Keeps them heaviest first. Returns whether one fell off the end. */
static bool insert(float *joints, float *shares, size_t room, const mr_point_weight *added)
{
    bool overflows = shares[room - 1] > 0;
    size_t place = room;
    for (; place > 0 && shares[place - 1] < added->weight; place--) {
        if (place < room) {
            joints[place] = joints[place - 1];
            shares[place] = shares[place - 1];
        }
    }
    if (place < room) {
        joints[place] = (float)added->joint;
        shares[place] = added->weight;
    }
    return overflows;
}

mr_weighing mr_weigh_points(mr_arena *arena, mr_polygons *mesh, const mr_point_weight *weights,
                            size_t count, int fallback)
{
    mr_weighing result = {0};
    size_t room = 1;
    uint8_t *uses = MR_NEW(arena, uint8_t, mesh->point_count);
    for (const mr_point_weight *at = weights; uses && count && at < weights + count; at++) {
        uses[at->point] = (uint8_t)MR_MIN(uses[at->point] + counts(at), MR_MAX_INFLUENCES);
        room = MR_MAX(room, uses[at->point]);
        result.has_negative |= at->weight < -1e-4F;
    }
    mr_release(arena, uses);
    float *joints = MR_NEW(arena, float, room * mesh->point_count),
          *shares = MR_NEW(arena, float, room * mesh->point_count);
    if (!uses || !joints || !shares)
        return result;
    for (const mr_point_weight *at = weights; count && at < weights + count; at++)
        if (counts(at))
            result.has_excess |=
                insert(joints + at->point * room, shares + at->point * room, room, at);
    for (size_t first = 0; first < room * mesh->point_count; first += room) {
        if (shares[first] == 0) {
            joints[first] = (float)fallback;
            shares[first] = 1;
            result.has_unweighted = true;
        }
        double total = 0;
        for (size_t at = first; at < first + room; at++)
            total += shares[at];
        for (size_t at = first; at < first + room; at++)
            shares[at] = (float)(shares[at] / total);
    }
    mesh->layers[MR_BONE_INDEX] = (mr_layer){joints, (int)room, mesh->point_count};
    mesh->layers[MR_BONE_WEIGHT] = (mr_layer){shares, (int)room, mesh->point_count};
    return result;
}
