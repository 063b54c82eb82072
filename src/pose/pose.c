#include "pose/pose.h"

#include "base/text.h"
#include "pose/bones.h"

/* The format stores no inverse bind matrices: its skeleton is the bind pose. */
static void invert_bind_pose(marrow_context *context, marrow_pose *pose)
{
    const marrow_model *model = pose->model;
    mr_placed_bone *bind = MR_NEW(pose->arena, mr_placed_bone, model->bone_count);
    bool *skins = MR_NEW(pose->arena, bool, model->bone_count);
    if (!bind || !skins)
        return;
    for (const mr_shape *shape = model->shapes; shape < model->shapes + model->shape_count; shape++)
        for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++)
            for (int entry = 0; entry < set->bone_count && set->skinning == MR_SKIN_SMOOTH; entry++)
                skins[set->bones[entry]] = true;

    mr_place_bones_in_model(pose, bind);
    for (int bone = 0; bone < model->bone_count; bone++)
        if (skins[bone] && !mr_invert(&bind[bone].world_from_bone, &pose->bone_from_bind[bone]))
            mr_warn(context, mr_model_place(model, model->bones[bone].annex.line), "singular-bone",
                    "bone \"%s\" has a scale of zero at rest, so its skin cannot be bound to it "
                    "and collapses; give it and its ancestors scales other than zero",
                    model->bones[bone].name);
    mr_release(pose->arena, bind);
    mr_release(pose->arena, skins);
}

static void fill_rest_pose(marrow_context *context, marrow_pose *pose)
{
    const marrow_model *model = pose->model;
    pose->locals = MR_NEW(pose->arena, mr_local, model->bone_count);
    pose->bone_from_bind = MR_NEW(pose->arena, mat4s, model->bone_count);
    pose->hidden_bones = MR_NEW(pose->arena, bool, model->bone_count);
    pose->hidden_meshes = MR_NEW(pose->arena, bool, model->mesh_count);
    if (!pose->locals || !pose->bone_from_bind)
        return;
    for (int bone = 0; bone < model->bone_count; bone++) {
        const mr_transform *rest = &model->bones[bone].rest;
        pose->locals[bone] = (mr_local){rest->scale, rest->translate, mr_transform_rotation(rest)};
    }
    invert_bind_pose(context, pose);
}

marrow_status marrow_pose_new(marrow_context *context, const marrow_model *model,
                              marrow_pose **pose)
{
    mr_begin(context);
    mr_arena *arena = mr_arena_new(context->memory_limit);
    *pose = arena ? MR_NEW(arena, marrow_pose, 1) : NULL;
    if (*pose) {
        **pose = (marrow_pose){.arena = arena, .model = model};
        fill_rest_pose(context, *pose);
    }
    marrow_status status = mr_finish(context, arena, model->path);
    if (status != MARROW_OK) {
        mr_arena_free(arena);
        *pose = NULL;
    }
    return status;
}

void marrow_pose_free(marrow_pose *pose)
{
    if (pose)
        mr_arena_free(pose->arena);
}

static void suggest_bones(const marrow_model *model, mr_suggestion *nearest)
{
    for (int bone = 0; bone < model->bone_count; bone++)
        mr_suggest(nearest, model->bones[bone].name);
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
    bool found = false;
    for (int at = 0; at < model->bone_count; at++) {
        if (mr_same(model->bones[at].name, bone)) {
            pose->locals[at].rotation = glms_mat3_mul(pose->locals[at].rotation, turn);
            found = true;
        }
    }
    if (found)
        return MARROW_OK;
    mr_suggestion nearest = {.word = bone};
    suggest_bones(model, &nearest);
    return mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model, 0), "no-such-bone",
                   "there is no bone \"%s\" to bend; %s", bone,
                   mr_advise(&nearest, "marrow tree lists the bones").text);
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

marrow_status marrow_pose_hide(marrow_context *context, marrow_pose *pose, const char *name)
{
    mr_begin(context);
    const marrow_model *model = pose->model;
    bool is_bone = hide_bones(pose, name);
    if (hide_meshes(pose, name) || is_bone)
        return MARROW_OK;
    mr_suggestion nearest = {.word = name};
    suggest_bones(model, &nearest);
    for (int at = 0; at < model->mesh_count; at++)
        mr_suggest(&nearest, model->meshes[at].node_name);
    for (int at = 0; at < model->material_count; at++)
        mr_suggest(&nearest, model->materials[at].name);
    return mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model, 0), "no-such-name",
                   "there is no bone, mesh node or material \"%s\" to hide; %s", name,
                   mr_advise(&nearest, "marrow tree lists them").text);
}

bool mr_mesh_is_shown(const marrow_pose *pose, int mesh)
{
    const marrow_model *model = pose->model;
    const mr_mesh *item = &model->meshes[mesh];
    const mr_submodel *submodel = &model->submodels[model->shapes[item->shape].submodel];
    return item->visible && !pose->hidden_meshes[mesh] && submodel->visible &&
           submodel->branch_visible &&
           (item->node == MR_NONE || model->mesh_nodes[item->node].visible);
}
