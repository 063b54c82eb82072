/* Adds bones, and changes the billboards and bind poses of those that are there. */
#include "formats/bch/patcher.h"

static size_t add_bones(mr_bch_patcher *patch, mr_record old, mr_records stored,
                        const mr_submodel *submodel)
{
    mr_bch_writer *out = &patch->out;
    mr_items items = {0};
    for (int at = 0; at < submodel->bones.count; at++)
        mr_append_item(out->draft.arena, &items,
                       out->draft.model->bones[submodel->bones.first + at].name, 0);
    size_t array = mr_bch_rename(patch, mr_bch_field_of_model(out, old.at, MR_BCH_MODEL_BONES),
                                 items, MR_BCH_BONE_SIZE);
    mr_bch_copy(out, array, stored.slots.at, (size_t)stored.count * MR_BCH_BONE_SIZE);
    mr_bch_fill_bones(out, array, submodel, stored.count, &patch->rest);
    mr_set_byte(&out->draft, old.at + MR_BCH_MODEL_FLAGS,
                mr_u8(old, MR_BCH_MODEL_FLAGS) | MR_BCH_MODEL_HAS_SKELETON);
    return array;
}

static bool is_bound_by(mr_record bone, mat4s bind)
{
    const size_t field = MR_BCH_BONE_INVERSE_BIND_MATRIX;
    return mr_bch_are_finite(bone, field, MR_MATRIX_COMPONENTS) &&
           mr_is_same_bind(mr_record_matrix(bone, field), bind);
}

/* An old bone keeps its matrix if that will do. */
static void bind_bones(mr_bch_patcher *patch, size_t array, mr_records stored,
                       const mr_submodel *submodel)
{
    const mat4s **binds = mr_find_binds(patch->root, submodel, &patch->rest);
    for (int at = 0; binds && at < submodel->bones.count; at++)
        if (binds[at] &&
            (at >= stored.count || !is_bound_by(mr_element_at(stored, at), *binds[at])))
            mr_set_matrix(&patch->out.draft,
                          array + MR_BCH_BONE_SIZE * (size_t)at + MR_BCH_BONE_INVERSE_BIND_MATRIX,
                          *binds[at]);
}

void mr_bch_patch_bones(mr_bch_patcher *patch, mr_record old, int submodel)
{
    mr_bch_writer *out = &patch->out;
    const marrow_model *model = out->draft.model;
    const mr_submodel *owner = &model->submodels[submodel];
    const mr_records stored =
        mr_array(old, mr_bch_field_of_model(out, 0, MR_BCH_MODEL_BONES), MR_BCH_BONE_SIZE, "bone");
    for (int at = 0; at < MR_MIN(stored.count, owner->bones.count); at++) {
        const mr_record bone = mr_element_at(stored, at);
        if (mr_edit_of(&model->origin, MR_EDITED_BILLBOARD, owner->bones.first + at))
            mr_set_word(&out->draft, bone.at + MR_BCH_BONE_FLAGS,
                        mr_bch_with_billboard(mr_u32(bone, MR_BCH_BONE_FLAGS),
                                              model->bones[owner->bones.first + at].billboard));
    }
    if (mr_edit_of(&model->origin, MR_EDITED_GEOMETRY, submodel) &&
        mr_find_rest(out->draft.arena, model, &patch->rest))
        bind_bones(patch,
                   owner->bones.count > stored.count ? add_bones(patch, old, stored, owner)
                                                     : stored.slots.at,
                   stored, owner);
}
