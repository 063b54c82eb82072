#include "model/origin.h"

bool mr_record_edit(mr_arena *arena, mr_origin *origin, mr_model_edit edit)
{
    mr_model_edit *added = MR_APPEND(arena, origin->edits, origin->edit_count);
    if (added)
        *added = edit;
    return added != NULL;
}

const mr_model_edit *mr_edit_of(const mr_origin *origin, mr_model_edit_kind kind, int item)
{
    for (int at = origin->edit_count - 1; at >= 0; at--)
        if (origin->edits[at].kind == kind && origin->edits[at].item == item)
            return &origin->edits[at];
    return NULL;
}
