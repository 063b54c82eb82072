/* Replaces the animations of edited clips. */
#include "anim/clips.h"
#include "formats/bch/layout_clips.h"
#include "formats/bch/patcher.h"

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
    mr_find_kept_parts(job->model, patch->stored, &edited);
    ready_clips(job, &edited);
    for (mr_part_kind part = 0; part < MR_PART_COUNT && mr_export_is_sound(job); part++) {
        const mr_bch_slot slot = MR_BCH_SKELETAL_CLIPS + part;
        mr_items items = mr_bch_items_in(patch, slot, MR_BCH_ANIMATION_NAME);
        if (mr_replace_animations(job->arena, &items, &edited, part, write_animation, patch))
            mr_bch_relist(patch, slot, items);
    }
}
