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
