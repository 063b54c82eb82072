#include "pose/pose.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "pose/bones.h"
#include "pose/channels.h"
#include "pose/player.h"

/* The console's formats store no inverse bind matrices: their skeleton is the bind pose. */
static void invert_bind_pose(marrow_pose *pose)
{
    const marrow_model *model = pose->model;
    mr_placed_bone *bind = MR_NEW(pose->arena, mr_placed_bone, model->bone_count);
    if (!bind)
        return;
    mr_place_bones_in_model(pose, bind);
    for (int bone = 0; bone < model->bone_count; bone++)
        pose->singular[bone] = !mr_invert(&bind[bone].world_from_bone, &pose->bone_from_bind[bone]);
    mr_release(pose->arena, bind);
}

static void warn_of_singular_bones(marrow_context *context, marrow_pose *pose)
{
    const marrow_model *model = pose->model;
    for (int shape = 0; shape < model->shape_count; shape++) {
        for (int at = 0; at < model->shapes[shape].set_count; at++) {
            const mr_set *set = &model->shapes[shape].sets[at];
            bool binds_at_rest = set->skinning == MR_SKIN_SMOOTH && !set->inverse_binds;
            for (int entry = 0; entry < set->bone_count && binds_at_rest; entry++) {
                const mr_bone *bone = &model->bones[set->bones[entry]];
                if (pose->singular[set->bones[entry]])
                    mr_warn(context, mr_place_at(model, bone->extras.location), "singular-bone",
                            "bone \"%s\" has a scale of zero at rest, so its skin cannot be bound "
                            "to it "
                            "and collapses; give it and its ancestors scales other than zero",
                            bone->name);
                pose->singular[set->bones[entry]] = false;
            }
        }
    }
}

void mr_apply_bends(marrow_pose *pose)
{
    for (int bone = 0; pose->bends && bone < pose->model->bone_count; bone++)
        pose->locals[bone].rotation = glms_mat3_mul(pose->locals[bone].rotation, pose->bends[bone]);
}

static void inherit_visibility(marrow_pose *pose)
{
    const marrow_model *model = pose->model;
    bool is_needed = false;
    for (int bone = 0; bone < model->bone_count; bone++)
        is_needed |= pose->invisible_bones[bone] = model->bones[bone].is_invisible;
    for (int at = 0; is_needed && at < model->bone_count; at++) {
        int bone = model->bone_order[at], parent = model->bones[bone].parent;
        pose->invisible_bones[bone] |= parent != MR_NONE && pose->invisible_bones[parent];
    }
}

void mr_pose_by(marrow_pose *pose, const mr_clip *clip, double seconds)
{
    if (pose->model == &pose->changed)
        pose->model = pose->source;
    const marrow_model *model = pose->model;
    for (int bone = 0; bone < model->bone_count; bone++) {
        const mr_transform *rest = &model->bones[bone].rest;
        pose->locals[bone] = (mr_local){rest->scale, rest->translate, mr_transform_rotation(rest)};
    }
    for (int at = 0; at < model->weight_count; at++)
        pose->weights[at] = model->weights[at];
    if (clip)
        mr_play_clip(pose, clip, seconds);
    inherit_visibility(pose);
    mr_apply_bends(pose);
}

void mr_pose_at(marrow_pose *pose, int clip, double seconds)
{
    pose->clip = clip;
    pose->seconds = seconds;
    mr_pose_by(pose, clip == MR_NONE ? NULL : &pose->model->clips[clip], seconds);
}

bool mr_seek(marrow_context *context, marrow_pose *pose, int clip, double seconds)
{
    if (!pose->player) {
        mr_pose_at(pose, clip, seconds);
        return mr_arena_state(pose->arena) == MR_MEMORY_FINE ||
               mr_finish(context, pose->arena, pose->source->path) == MARROW_OK;
    }
    bool found = pose->source->script->calls->seek(context, pose, seconds);
    pose->clip = clip;
    pose->seconds = seconds;
    return found;
}

static void *renewed(mr_arena *arena, void *old, int count, size_t size)
{
    mr_release(arena, old);
    return mr_alloc(arena, (size_t)count, size);
}

bool mr_pose_onto(marrow_pose *pose, const marrow_model *model)
{
    mr_arena *arena = pose->arena;
    pose->model = model;
#define RENEW(array, count)                                                                        \
    pose->array = renewed(arena, pose->array, model->count, sizeof *pose->array)
    RENEW(locals, bone_count);
    RENEW(bone_from_bind, bone_count);
    RENEW(singular, bone_count);
    RENEW(hidden_bones, bone_count);
    RENEW(invisible_bones, bone_count);
    RENEW(hidden_meshes, mesh_count);
    RENEW(weights, weight_count);
    mr_release(arena, pose->bends);
    pose->bends = NULL;
    mr_release(arena, pose->matrices);
    pose->matrices = NULL;
    if (mr_arena_state(arena) != MR_MEMORY_FINE)
        return false;
    mr_pose_at(pose, MR_NONE, 0);
    invert_bind_pose(pose);
    for (int at = 0; at < pose->edit_count; at++)
        mr_make_edit(pose, &pose->edits[at]);
    return mr_arena_state(arena) == MR_MEMORY_FINE;
}

marrow_pose *mr_pose_in(mr_arena *arena, const marrow_model *model)
{
    marrow_pose *pose = mr_copy(arena, &(marrow_pose){arena, model}, 1, sizeof *pose);
    return pose && mr_pose_onto(pose, model) ? pose : NULL;
}

marrow_status marrow_pose_new(marrow_context *context, const marrow_model *model,
                              marrow_pose **pose)
{
    mr_begin(context);
    mr_arena *arena = mr_arena_new(context->memory_limit);
    *pose = arena ? mr_pose_in(arena, model) : NULL;
    if (*pose && model->script && model->script->calls->attach(context, *pose))
        mr_seek(context, *pose, MR_NONE, 0);
    else if (*pose)
        warn_of_singular_bones(context, *pose);
    marrow_status status = mr_finish(context, arena, model->path);
    if (status != MARROW_OK) {
        mr_arena_free(arena);
        *pose = NULL;
    }
    return status;
}

int mr_clip_named(const marrow_model *model, const char *name, mr_suggestion *nearest)
{
    for (int at = 0; at < model->clip_count; at++) {
        if (!name || mr_same(model->clips[at].name, name))
            return at;
        mr_suggest(nearest, model->clips[at].name);
    }
    if (name && *name && !name[strspn(name, "0123456789")] &&
        strtoll(name, NULL, 10) < model->clip_count)
        return (int)strtol(name, NULL, 10);
    return MR_NONE;
}

int marrow_model_find_clip(const marrow_model *model, const char *word)
{
    return mr_clip_named(model, word, &(mr_suggestion){.word = word});
}

int mr_find_clip(marrow_context *context, const marrow_model *model, const char *name)
{
    mr_suggestion nearest = {.word = name};
    int found = mr_clip_named(model, name, &nearest);
    if (found != MR_NONE)
        return found;
    if (model->clip_count == 0)
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "no-such-clip",
                "the model has no clips; add another file's clips");
    else
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "no-such-clip",
                "there is no clip \"%s\"; %s", name,
                mr_advise(&nearest, "the model's tree lists the clips").text);
    return MR_NONE;
}

marrow_status marrow_pose_play(marrow_context *context, marrow_pose *pose, const char *clip,
                               double seconds)
{
    mr_begin(context);
    if (!isfinite(seconds))
        return mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                       "the time is not finite; give seconds");
    /* So that one command suits a batch in which some models are still. */
    if (pose->model->clip_count == 0 && (!clip || mr_same(clip, "0"))) {
        mr_warn(context, mr_model_place(pose->model), "no-clips",
                "the model has no clips, so it stays at rest; add another file's clips");
        return context->status;
    }
    int index = mr_find_clip(context, pose->model, clip);
    if (index != MR_NONE)
        mr_seek(context, pose, index, seconds);
    return context->status;
}

void marrow_pose_free(marrow_pose *pose)
{
    if (pose)
        mr_arena_free(pose->arena);
}

const char *marrow_pose_bone_name(const marrow_pose *pose, size_t index)
{
    return index < (size_t)pose->model->bone_count ? pose->model->bones[index].name : NULL;
}

static bool node_is_shown(const marrow_pose *pose, const mr_mesh_node *node)
{
    return node->visible && (node->bone == MR_NONE || !pose->invisible_bones[node->bone]);
}

bool mr_mesh_is_shown(const marrow_pose *pose, int mesh)
{
    const marrow_model *model = pose->model;
    const mr_mesh *item = &model->meshes[mesh];
    const mr_submodel *submodel = &model->submodels[model->shapes[item->shape].submodel];
    return item->visible && !pose->hidden_meshes[mesh] && submodel->visible &&
           submodel->branch_visible &&
           (item->node == MR_NONE || node_is_shown(pose, &model->mesh_nodes[item->node]));
}

bool mr_lamp_is_shown(const marrow_pose *pose, int lamp)
{
    int bone = pose->model->lamps[lamp].bone;
    return bone < 0 || bone >= pose->model->bone_count ||
           !(pose->invisible_bones[bone] || pose->hidden_bones[bone]);
}
