/* Replaces the animations of edited clips. */
#include "anim/clips.h"
#include "formats/bch/layout_clips.h"
#include "formats/bch/patcher.h"

static bool is_for_copy(const mr_bch_writer *out, const mr_clip_target *target)
{
    const marrow_model *model = out->draft.model;
    for (int at = 0; mr_owner_of(target->property) == MR_OF_MATERIAL && at < model->submodel_count;
         at++) {
        const mr_range own = model->submodels[at].materials;
        if (target->item >= own.first && target->item < own.first + own.count)
            return mr_bch_original_of_copy(out, &model->submodels[at], target->item) != MR_NONE;
    }
    return false;
}

/* The file has no such materials: their meshes follow the originals. */
static void leave_out_copies(const mr_bch_writer *out, mr_clip *clip)
{
    mr_clip_channel *kept = MR_NEW(out->draft.arena, mr_clip_channel, clip->channel_count + 1);
    int count = 0;
    for (int at = 0; kept && at < clip->channel_count; at++)
        if (!is_for_copy(out, &clip->channels[at].target))
            kept[count++] = clip->channels[at];
    clip->channels = kept;
    clip->channel_count = count;
}

static void ready_clips(const mr_export *job, mr_edited_clips *edited)
{
    marrow_model model = *job->model;
    model.clips = edited->clips;
    model.clip_count = edited->count;
    mr_animate_console_materials(job->context, &model);
    mr_ready_clips_for_console(job->context, &model, job->original);
    edited->clips = model.clips;
}

/* It keeps the old one's metadata, of whatever kind. */
static size_t write_animation(void *user, const mr_clip *clip, mr_part_kind part, size_t old)
{
    mr_bch_patcher *patch = user;
    mr_bch_writer *out = &patch->out;
    size_t at = mr_bch_write_animation(patch->job, out, mr_bch_new_block(out, sizeof(uint32_t)),
                                       clip, part);
    if (at && old && mr_bch_target_of(out, old + MR_BCH_ANIMATION_METADATA))
        mr_bch_copy(out, at + MR_BCH_ANIMATION_METADATA, old + MR_BCH_ANIMATION_METADATA,
                    sizeof(uint32_t));
    return at;
}

void mr_bch_patch_clips(mr_bch_patcher *patch)
{
    mr_export *job = patch->job;
    mr_edited_clips edited = mr_find_edited_clips(job->model);
    if (edited.count == 0)
        return;
    for (int at = 0; at < edited.count; at++)
        leave_out_copies(&patch->out, &edited.clips[at]);
    mr_find_kept_parts(job->model, patch->stored, &edited);
    ready_clips(job, &edited);
    for (mr_part_kind part = 0; part < MR_PART_COUNT && mr_export_is_sound(job); part++) {
        const mr_bch_slot slot = MR_BCH_SKELETAL_CLIPS + part;
        mr_items items = mr_bch_items_in(patch, slot, MR_BCH_ANIMATION_NAME);
        if (mr_replace_animations(job->arena, &items, &edited, part, write_animation, patch))
            mr_bch_relist(patch, slot, items);
    }
}
