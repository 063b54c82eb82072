/* Bending and hiding by name. */
#include "base/text.h"
#include "pose/pose.h"

static bool bend_bones(marrow_pose *pose, const char *name, mat3s turn)
{
    const marrow_model *model = pose->model;
    if (!pose->bends) {
        pose->bends = MR_NEW(pose->arena, mat3s, model->bone_count);
        for (int at = 0; pose->bends && at < model->bone_count; at++)
            pose->bends[at] = glms_mat3_identity();
    }
    bool found = false;
    for (int at = 0; pose->bends && at < model->bone_count; at++) {
        int original = model->bones[at].copy_of;
        if (mr_same(model->bones[at].name, name) ||
            (original && mr_same(model->bones[original].name, name))) {
            pose->bends[at] = glms_mat3_mul(pose->bends[at], turn);
            pose->locals[at].rotation = glms_mat3_mul(pose->locals[at].rotation, turn);
            found = true;
        }
    }
    return found;
}

static bool hide_bones(marrow_pose *pose, const char *name)
{
    const marrow_model *model = pose->model;
    bool found = false;
    for (int at = 0; at < model->bone_count; at++) {
        int bone = model->bone_order[at], parent = model->bones[bone].parent;
        bool named = mr_same(model->bones[bone].name, name);
        pose->hidden_bones[bone] |= named || (parent != MR_NONE && pose->hidden_bones[parent]);
        found |= named;
    }
    return found;
}

static bool hide_meshes(marrow_pose *pose, const char *name)
{
    const marrow_model *model = pose->model;
    bool found = false;
    for (int at = 0; at < model->mesh_count; at++) {
        const mr_mesh *mesh = &model->meshes[at];
        if ((*name && mr_same(mesh->node_name, name)) ||
            mr_same(model->materials[mesh->material].name, name))
            pose->hidden_meshes[at] = found = true;
    }
    for (int at = 0; at < model->material_count; at++)
        found |= mr_same(model->materials[at].name, name);
    for (int at = 0; at < model->mesh_node_count; at++)
        found |= mr_same(model->mesh_nodes[at].name, name);
    return found;
}

bool mr_make_edit(marrow_pose *pose, const mr_edit *edit)
{
    if (!edit->hides)
        return bend_bones(pose, edit->name, edit->turn);
    bool is_bone = hide_bones(pose, edit->name);
    return hide_meshes(pose, edit->name) || is_bone;
}

/* False if nothing has that name. */
static bool keep_edit(marrow_pose *pose, mr_edit edit)
{
    if (!mr_make_edit(pose, &edit))
        return mr_arena_state(pose->arena) != MR_MEMORY_FINE;
    edit.name = mr_copy_string(pose->arena, edit.name);
    if (edit.name && MR_APPEND(pose->arena, pose->edits, pose->edit_count))
        pose->edits[pose->edit_count - 1] = edit;
    return true;
}

marrow_status marrow_pose_bend(marrow_context *context, marrow_pose *pose, const char *bone,
                               const double degrees[3])
{
    mr_begin(context);
    const marrow_model *model = pose->model;
    if (!isfinite(degrees[0]) || !isfinite(degrees[1]) || !isfinite(degrees[2]))
        return mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                       "the angles to bend \"%s\" by are not finite; give degrees", bone);
    mat3s turn = mr_rotation_from_euler(degrees[0] * MR_RADIANS_PER_DEGREE,
                                        degrees[1] * MR_RADIANS_PER_DEGREE,
                                        degrees[2] * MR_RADIANS_PER_DEGREE);
    if (keep_edit(pose, (mr_edit){bone, .turn = turn}))
        return mr_finish(context, pose->arena, model->path);
    mr_find_bone(context, model, bone, "to bend");
    return context->status;
}

marrow_status marrow_pose_hide(marrow_context *context, marrow_pose *pose, const char *name)
{
    mr_begin(context);
    const marrow_model *model = pose->model;
    if (keep_edit(pose, (mr_edit){name, true}))
        return mr_finish(context, pose->arena, model->path);
    mr_suggestion nearest = {.word = name};
    for (int at = 0; at < model->bone_count; at++)
        mr_suggest(&nearest, model->bones[at].name);
    for (int at = 0; at < model->mesh_count; at++)
        mr_suggest(&nearest, model->meshes[at].node_name);
    for (int at = 0; at < model->material_count; at++)
        mr_suggest(&nearest, model->materials[at].name);
    return mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "no-such-name",
                   "there is no bone, mesh node or material \"%s\" to hide; %s", name,
                   mr_advise(&nearest, "the model's tree lists them").text);
}
