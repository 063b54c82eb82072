#include "formats/binary/patching.h"

/* ---- Dictionaries ---- */

void mr_append_item(mr_arena *arena, mr_items *items, const char *name, size_t place)
{
    if (MR_APPEND(arena, items->at, items->count))
        items->at[items->count - 1] = (mr_item){name, place};
}

int mr_find_item(mr_items items, const char *name)
{
    for (int at = 0; at < items.count; at++)
        if (mr_same(items.at[at].name, name))
            return at;
    return MR_NONE;
}

/* ---- Bind poses ---- */

bool mr_is_same_bind(mat4s found, mat4s wanted)
{
    bool agrees = true;
    for (int cell = 0; cell < 16; cell++) {
        float value = wanted.raw[cell / 4][cell % 4];
        agrees &= fabsf(found.raw[cell / 4][cell % 4] - value) <= 1e-3F * (1 + fabsf(value));
    }
    return agrees;
}

const mat4s **mr_find_binds(mr_record file, const mr_submodel *submodel, const mr_rest *rest)
{
    const marrow_model *model = file.reader->model;
    const mat4s **binds = MR_NEW(model->arena, const mat4s *, submodel->bones.count);
    for (int index = 0; binds && index < submodel->shapes.count; index++) {
        const mr_shape *shape = &model->shapes[submodel->shapes.first + index];
        for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++) {
            for (int entry = 0; set->skinning == MR_SKIN_SMOOTH && entry < set->bone_count;
                 entry++) {
                int bone = set->bones[entry];
                const mat4s **bind = &binds[bone - submodel->bones.first],
                            *wanted = set->inverse_binds ? &set->inverse_binds[entry]
                                                         : &rest->pose->bone_from_bind[bone];
                if (*bind && !mr_is_same_bind(**bind, *wanted))
                    mr_record_fault(file, 0, "bad-replacement",
                                    "can hold one bind pose for bone \"%.200s\", and the meshes "
                                    "have two; bind them all in one pose",
                                    model->bones[bone].name);
                *bind = wanted;
            }
        }
    }
    return binds;
}

/* ---- Clips ---- */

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

mr_edited_clips mr_find_edited_clips(const marrow_model *model)
{
    mr_edited_clips found = {MR_NEW(model->arena, mr_clip, model->clip_count),
                             MR_NEW(model->arena, unsigned, model->clip_count)};
    for (int at = 0; found.clips && found.kept_parts && at < model->clip_count; at++)
        if (mr_edit_of(&model->origin, MR_EDITED_CLIP, at))
            found.clips[found.count++] = model->clips[at];
    return found;
}

void mr_find_kept_parts(const marrow_model *model, const marrow_model *stored,
                        mr_edited_clips *edited)
{
    for (int at = 0; at < edited->count; at++)
        for (int old = 0; old < stored->clip_count; old++)
            for (mr_part_kind part = 0; part < MR_PART_COUNT; part++)
                if (mr_same(stored->clips[old].name, edited->clips[at].name) &&
                    has_same_part(model, &stored->clips[old], &edited->clips[at], part))
                    edited->kept_parts[at] |= 1U << part;
}

bool mr_replace_animations(mr_arena *arena, mr_items *items, const mr_edited_clips *edited,
                           mr_part_kind part, mr_animation_writer *write, void *patch)
{
    bool has_changed = false;
    for (int at = 0; at < edited->count && mr_arena_state(arena) == MR_MEMORY_FINE; at++) {
        const mr_clip *clip = &edited->clips[at];
        int found = mr_find_item(*items, clip->name);
        bool is_present = clip->parts[part].is_present;
        if (edited->kept_parts[at] >> part & 1 || (found == MR_NONE && !is_present))
            continue;
        has_changed = true;
        if (found == MR_NONE)
            mr_append_item(arena, items, clip->name, write(patch, clip, part, 0));
        else
            items->at[found].place =
                is_present ? write(patch, clip, part, items->at[found].place) : 0;
    }
    int count = 0;
    for (int at = 0; at < items->count; at++)
        if (items->at[at].place)
            items->at[count++] = items->at[at];
    items->count = count;
    return has_changed;
}

/* ---- The result ---- */

void mr_write_patched(mr_export *job, mr_bytes file)
{
    fwrite(file.bytes, 1, file.size, job->stream);
    mr_note(job->context, (mr_place){job->path}, "patched",
            "all else is kept byte for byte, even what Marrow does not read");
}
