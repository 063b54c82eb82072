/* Replaces the animations of edited clips. */
#include "anim/clips.h"
#include "formats/cgfx/layout_clips.h"
#include "formats/cgfx/patcher.h"

/* Those of the submodel in which a clip of that name finds its targets. */
static mr_map *paths_animated_by(const mr_patcher *patch, const char *clip)
{
    const marrow_model *model = patch->out.model;
    int submodel = 0;
    while (submodel < model->submodel_count && !mr_same(model->submodels[submodel].name, clip))
        submodel++;
    return &patch->animated[submodel];
}

/* The edited clips, readied for the console. */
static mr_edited_clips find_replacements(mr_patcher *patch)
{
    marrow_model edited = *patch->job->model, original = {edited.arena};
    mr_edited_clips found = mr_find_edited_clips(&edited);
    if (found.count == 0)
        return found;
    mr_binary quiet = {&mr_cgfx_dialect,   NULL,      &original, edited.path,
                       patch->before.file, UINT64_MAX};
    mr_cgfx_read_clips((mr_record){&quiet, MR_DATA_BLOCK, "file"});
    if (mr_is_sound(&quiet))
        mr_find_kept_parts(&edited, &original, &found);
    edited.clips = found.clips;
    edited.clip_count = found.count;
    mr_drop_staging_tracks(patch->job->context, &edited);
    found.count = mr_split_matrices(patch->job->context, &edited) ? found.count : 0;
    mr_animate_console_materials(patch->job->context, &edited);
    mr_ready_clips_for_console(patch->job->context, &edited, patch->job->original);
    found.clips = edited.clips;
    return found;
}

/* A game reads the revision that its other animations have. */
static uint32_t revision_in(const mr_patcher *patch)
{
    for (mr_part_kind part = 0; part < MR_MODEL_PARTS; part++) {
        mr_records old = mr_cgfx_contents(patch->data, MR_SLOT_SKELETAL_CLIPS + part);
        if (old.count)
            return mr_u32(mr_record_at(old, 0), MR_CANM_REVISION);
    }
    return MR_CANM_WRITTEN_REVISION;
}

static size_t write_animation(void *user, const mr_clip *clip, mr_part_kind part, size_t old)
{
    mr_patcher *patch = user;
    mr_cgfx_writer *out = &patch->out;
    size_t at = mr_cgfx_write_animation(out, mr_new_block(out, 4), clip, part,
                                        old ? mr_word_in(patch->before.file, old + MR_CANM_REVISION)
                                            : revision_in(patch));
    if (old)
        mr_copy_old(patch, at + MR_CANM_USER_DATA, old + MR_CANM_USER_DATA, MR_COUNTED_SIZE);
    mr_map *animated = paths_animated_by(patch, clip->name);
    for (mr_channels entry = mr_entry_at(clip, clip->channels); entry.first != entry.end;
         entry = mr_entry_at(clip, entry.end)) {
        const mr_clip_target *target = &entry.first->target;
        const char *path =
            mr_part_with(target->property) == part ? mr_path_of_target(out, target) : NULL;
        if (path)
            mr_map_put_name(out->arena, animated, path, 0);
    }
    return at;
}

static void patch_part(mr_patcher *patch, const mr_edited_clips *given, mr_part_kind part)
{
    mr_cgfx_slot slot = MR_SLOT_SKELETAL_CLIPS + part;
    mr_items items = mr_items_in(patch, mr_cgfx_contents(patch->data, slot));
    if (mr_is_sound(patch->data.reader) &&
        mr_replace_animations(patch->out.arena, &items, given, part, write_animation, patch))
        mr_relist(patch, mr_slot_field(slot), items);
}

void mr_patch_clips(mr_patcher *patch)
{
    mr_edited_clips given = find_replacements(patch);
    for (mr_part_kind part = 0; part < MR_MODEL_PARTS && mr_export_is_sound(patch->job); part++)
        patch_part(patch, &given, part);
}
