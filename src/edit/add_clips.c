/* Gives a model the clips of another file. */
#include "edit/clip_donor.h"
#include "edit/edit.h"

/* The donor's clips, and then the model's. */
static mr_clip *gather_clips(marrow_context *context, mr_arena *draft, const marrow_model *model,
                             const marrow_model *donor)
{
    const mr_clip_request request = {
        model, donor, {0, model->bone_count}, {0, donor->clip_count}, MR_NEVER_RETARGET};
    mr_clip *clips = mr_take_clips(context, draft, request).clips;
    if (!clips || !MR_RESERVE(draft, clips, (size_t)donor->clip_count + (size_t)model->clip_count))
        return NULL;
    for (int at = 0; at < model->clip_count; at++)
        clips[donor->clip_count + at] = model->clips[at];
    return clips;
}

marrow_status marrow_model_add_clips(marrow_context *context, marrow_model *model, const char *path)
{
    mr_begin(context);
    marrow_model *donor = mr_load_clip_donor(context, model, path);
    if (!donor)
        return context->status;
    mr_arena *draft = mr_draft_of(model->arena);
    mr_clip *clips = draft ? gather_clips(context, draft, model, donor) : NULL;
    const mr_texture_list textures =
        mr_take_clip_textures(context, draft, model, donor, clips, clips ? donor->clip_count : 0);
    if (mr_finish(context, draft, model->path) == MARROW_OK) {
        mr_keep_draft(model->arena, draft);
        model->textures = textures.textures;
        model->texture_count = textures.count;
        model->clips = clips;
        model->clip_count += donor->clip_count;
        model->origin.is_outgrown = true;
    } else {
        mr_arena_free(draft);
    }
    marrow_model_free(donor);
    return mr_finish_editing(context, model);
}
