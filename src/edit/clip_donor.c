#include "edit/clip_donor.h"

#include "edit/bone_map.h"
#include "formats/load.h"

marrow_model *mr_load_clip_donor(marrow_context *context, const marrow_model *model,
                                 const char *path)
{
    marrow_model *donor = mr_model_new(context, path);
    if (donor) {
        donor->keeps_skins = true; /* for the pose in which they were bound */
        mr_read_model(context, donor, NULL);
    }
    if (mr_finish(context, donor ? donor->arena : NULL, path) != MARROW_OK || !donor) {
        marrow_model_free(donor);
        return NULL;
    }
    if (model->script || donor->script)
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model->script ? model : donor),
                "scene-clips", "a scene neither takes nor lends clips; convert it to .glb first");
    else if (donor->clip_count == 0)
        mr_error(context, mr_model_place(donor), "no-clips",
                 "this file has no clips that can be read; give a CGFX, BCH, glTF, FBX or COLLADA "
                 "file with animation");
    else
        return donor;
    marrow_model_free(donor);
    return NULL;
}

/* The root that a reader invents takes its name from any bone that had it, which gets a number. */
static void pass_over_invented_root(const mr_bone_pairs *pairs, const marrow_model *donor)
{
    if (!donor->conventions.has_invented_root || donor->bone_count == 0)
        return;
    const int root = donor->bone_order[0], partner = pairs->bone_of[root];
    const char *name = donor->bones[root].name;
    for (int bone = 0; partner != MR_NONE && bone < donor->bone_count; bone++) {
        const char *own = donor->bones[bone].name;
        if (pairs->bone_of[bone] != MR_NONE || !mr_starts_with(own, name))
            continue;
        own += strlen(name);
        if (*own == '_' && own[1] >= '2' && own[1] <= '9' && !own[2]) {
            pairs->bone_of[root] = MR_NONE;
            mr_pair_bones(pairs, bone, partner);
            return;
        }
    }
}

mr_borrowed mr_take_clips(marrow_context *context, mr_arena *arena, mr_clip_request request)
{
    mr_arena *scratch = mr_scratch_of(arena);
    const marrow_model *named = scratch ? mr_with_named_bones(scratch, request.donor) : NULL;
    const mr_bone_pairs pairs =
        named ? mr_match_bones(context, scratch, request.model, request.bones, named)
              : (mr_bone_pairs){0};
    mr_borrowed taken = {0};
    if (pairs.bone_of) {
        pass_over_invented_root(&pairs, request.donor);
        taken = mr_borrow_clips(context, arena, &pairs, request.donor, request.clips,
                                context->retargets ? MR_ALWAYS_RETARGET : request.otherwise);
    }
    mr_arena_free(scratch);
    return taken;
}

static mr_texture copy_of(mr_arena *arena, const mr_texture *given)
{
    mr_texture copy = *given;
    copy.name = mr_copy_string(arena, given->name);
    copy.texels = mr_copy(arena, given->texels, mr_texture_bytes(given), 1);
    copy.lender = given->lender ? mr_copy_string(arena, given->lender) : NULL;
    copy.source_path = NULL;
    copy.extras = (mr_extras){.file = copy.lender};
    return copy;
}

typedef struct {
    mr_arena *arena;
    const marrow_model *model, *donor;
    mr_map offered, taken; /* by name: to the donor's textures, and to the list's */
    mr_texture_list list;
} texture_taking;

static int take_texture(texture_taking *state, const char *name)
{
    mr_texture_list *list = &state->list;
    const int known = mr_map_get_name(&state->taken, name),
              given = mr_map_get_name(&state->offered, name), own = state->model->texture_count;
    if (known != MR_NONE || given == MR_NONE)
        return known;
    mr_texture *textures = list->count > own ? list->textures : NULL;
    if (!MR_RESERVE(state->arena, textures, list->count + 1))
        return MR_NONE;
    for (int at = 0; list->count == own && at < own; at++)
        textures[at] = state->model->textures[at];
    textures[list->count] = copy_of(state->arena, &state->donor->textures[given]);
    list->textures = textures;
    mr_map_put_name(state->arena, &state->taken, name, list->count);
    return list->count++;
}

mr_texture_list mr_take_clip_textures(marrow_context *context, mr_arena *arena,
                                      const marrow_model *model, const marrow_model *donor,
                                      mr_clip *clips, int count)
{
    texture_taking state = {arena, model, donor, .list = {model->textures, model->texture_count}};
    if (count == 0 || context->status != MARROW_OK || mr_arena_state(arena) != MR_MEMORY_FINE)
        return state.list;
    for (int at = donor->texture_count - 1; at >= 0; at--)
        if (donor->textures[at].texels && !donor->textures[at].pixels)
            mr_map_put_name(arena, &state.offered, donor->textures[at].name, at);
    for (mr_clip *clip = clips; clip < clips + count; clip++) {
        for (int index = 0; index < clip->channel_count; index++) {
            const mr_clip_channel *channel = &clip->channels[index];
            for (int at = 0; channel->target.item != MR_NONE && at < channel->texture_count; at++)
                if (channel->textures[at].index == MR_NONE)
                    channel->textures[at].index = take_texture(&state, channel->textures[at].name);
        }
    }
    mr_map_release(arena, &state.offered);
    mr_map_release(arena, &state.taken);
    mr_warn_of_clip_textures(context, donor, clips, count);
    return state.list;
}
