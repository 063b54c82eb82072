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

static bool are_same_curves(const mr_curve *a, const mr_curve *b)
{
    bool agree = a->segment_count == b->segment_count && a->start == b->start && a->end == b->end &&
                 a->before == b->before && a->after == b->after;
    for (int at = 0; agree && at < a->segment_count; at++) {
        const mr_segment *one = &a->segments[at], *other = &b->segments[at];
        agree = one->interpolation == other->interpolation && one->key_count == other->key_count &&
                one->components == other->components &&
                mr_same_bytes(one->times, other->times, sizeof(float) * (size_t)one->key_count) &&
                mr_same_bytes(one->values, other->values, sizeof(float) * mr_value_count(one));
    }
    return agree;
}

static bool are_same_channels(const marrow_model *model, const mr_clip_channel *old,
                              const mr_clip_channel *given)
{
    const char *name = mr_target_name(model, &given->target);
    bool agree = old->target.property == given->target.property &&
                 old->target.slot == given->target.slot &&
                 old->target.component == given->target.component && name &&
                 mr_same(old->target.name, name) && old->texture_count == given->texture_count &&
                 are_same_curves(&old->curve, &given->curve);
    for (int at = 0; agree && at < old->texture_count; at++)
        agree =
            given->textures[at].name && mr_same(old->textures[at].name, given->textures[at].name);
    return agree;
}

/* The first channel of that part from there on, or the count. */
static int next_of_part(const mr_clip *clip, mr_part_kind part, int at)
{
    while (at < clip->channel_count && mr_part_with(clip->channels[at].target.property) != part)
        at++;
    return at;
}

static bool has_same_part(const marrow_model *model, const mr_clip *old, const mr_clip *given,
                          mr_part_kind part)
{
    const mr_clip_part *before = &old->parts[part], *after = &given->parts[part];
    bool agree = given->counts_frames && before->is_present && after->is_present &&
                 before->loops == after->loops && before->frames == after->frames;
    int one = next_of_part(old, part, 0), other = next_of_part(given, part, 0);
    while (agree && one < old->channel_count && other < given->channel_count) {
        agree = are_same_channels(model, &old->channels[one], &given->channels[other]);
        one = next_of_part(old, part, one + 1);
        other = next_of_part(given, part, other + 1);
    }
    return agree && one == old->channel_count && other == given->channel_count;
}

/* The edited clips, readied for the console. */
typedef struct {
    mr_clip *clips;
    unsigned *kept_parts; /* a bit for each that is as the original has it, and keeps its bytes */
    int count;
} replacements;

static replacements find_replacements(mr_patcher *patch)
{
    marrow_model edited = *patch->job->model, original = {edited.arena};
    const mr_clip *clips = edited.clips;
    int count = edited.clip_count;
    replacements found = {MR_NEW(edited.arena, mr_clip, count),
                          MR_NEW(edited.arena, unsigned, count)};
    for (int at = 0; found.clips && found.kept_parts && at < count; at++)
        if (mr_edit_of(&edited.origin, MR_EDITED_CLIP, at))
            found.clips[found.count++] = clips[at];
    if (found.count == 0)
        return found;
    mr_binary quiet = {&mr_cgfx_dialect,   NULL,      &original, edited.path,
                       patch->before.file, UINT64_MAX};
    mr_cgfx_read_clips((mr_record){&quiet, MR_DATA_BLOCK, "file"});
    for (int at = 0; at < found.count && mr_is_sound(&quiet); at++)
        for (const mr_clip *old = original.clips; old < original.clips + original.clip_count; old++)
            for (mr_part_kind part = 0; part < MR_PART_COUNT; part++)
                if (mr_same(old->name, found.clips[at].name) &&
                    has_same_part(&edited, old, &found.clips[at], part))
                    found.kept_parts[at] |= 1U << part;
    edited.clips = found.clips;
    edited.clip_count = found.count;
    mr_animate_console_materials(patch->job->context, &edited);
    mr_ready_clips_for_console(patch->job->context, &edited, patch->job->original);
    found.clips = edited.clips;
    return found;
}

/* A game reads the revision that its other animations have. */
static uint32_t revision_in(const mr_patcher *patch)
{
    for (mr_part_kind part = 0; part < MR_PART_COUNT; part++) {
        mr_records old = mr_cgfx_contents(patch->data, MR_SLOT_SKELETAL_CLIPS + part);
        if (old.count)
            return mr_u32(mr_record_at(old, 0), MR_CANM_REVISION);
    }
    return MR_CANM_WRITTEN_REVISION;
}

/* `old` is the place of the animation that it replaces, or 0. Returns its own. */
static size_t write_animation(mr_patcher *patch, const mr_clip *clip, mr_part_kind part, size_t old)
{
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

static void patch_part(mr_patcher *patch, const replacements *given, mr_part_kind part)
{
    mr_cgfx_slot slot = MR_SLOT_SKELETAL_CLIPS + part;
    mr_items items = mr_items_in(patch, mr_cgfx_contents(patch->data, slot));
    bool has_changed = false;
    for (int at = 0; at < given->count && mr_is_sound(patch->data.reader); at++) {
        const mr_clip *clip = &given->clips[at];
        int found = mr_find_item(items, clip->name);
        bool is_present = clip->parts[part].is_present;
        if (given->kept_parts[at] >> part & 1 || (found == MR_NONE && !is_present))
            continue;
        has_changed = true;
        if (found == MR_NONE)
            mr_append_item(patch, &items, clip->name, write_animation(patch, clip, part, 0));
        else
            items.at[found].place =
                is_present ? write_animation(patch, clip, part, items.at[found].place) : 0;
    }
    int count = 0;
    for (int at = 0; at < items.count; at++)
        if (items.at[at].place)
            items.at[count++] = items.at[at];
    if (has_changed)
        mr_relist(patch, mr_slot_field(slot), (mr_items){items.at, count});
}

void mr_patch_clips(mr_patcher *patch)
{
    replacements given = find_replacements(patch);
    for (mr_part_kind part = 0; part < MR_PART_COUNT && mr_export_is_sound(patch->job); part++)
        patch_part(patch, &given, part);
}
