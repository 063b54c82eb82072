#include "report/difference.h"

static const char *name_at(mr_name_list list, int index)
{
    return *(const char *const *)((const char *)list.names + (size_t)index * list.stride);
}

bool mr_pair_names(mr_arena *arena, mr_name_list first, mr_name_list second, int *partners[2])
{
    partners[0] = MR_NEW(arena, int, first.count);
    partners[1] = MR_NEW(arena, int, second.count);
    int *next = MR_NEW(arena, int, second.count); /* of the same name */
    if (!partners[0] || !partners[1] || !next)
        return false;
    mr_map waiting = {0};
    for (int at = second.count - 1; at >= 0; at--) {
        partners[1][at] = MR_NONE;
        next[at] = mr_map_get_name(&waiting, name_at(second, at));
        mr_map_put_name(arena, &waiting, name_at(second, at), at);
    }
    for (int at = 0; at < first.count; at++) {
        int partner = partners[0][at] = mr_map_get_name(&waiting, name_at(first, at));
        if (partner != MR_NONE) {
            partners[1][partner] = at;
            mr_map_put_name(arena, &waiting, name_at(first, at), next[partner]);
        }
    }
    return mr_arena_state(arena) == MR_MEMORY_FINE;
}

bool mr_pair_or_note(marrow_difference *self, mr_aspect aspect, const char *kind,
                     mr_name_list first, mr_name_list second, int *partners[2])
{
    if (!mr_pair_names(self->arena, first, second, partners))
        return false;
    for (int side = 0; side < 2; side++)
        for (int at = 0; at < (side ? second : first).count; at++)
            if (partners[side][at] == MR_NONE)
                mr_note_change(self, aspect, "%s\"%s\" is only in the %s", kind,
                               name_at(side ? second : first, at), mr_side_name(side));
    return true;
}
