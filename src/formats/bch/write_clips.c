/* Clips, as one animation for each of their parts. They must have been readied for the console. */
#include "anim/curves.h"
#include "anim/sampling.h"
#include "formats/bch/layout_clips.h"
#include "formats/bch/writer.h"
#include "formats/binary/write_curves.h"
#include "formats/binary/writing.h"

typedef struct {
    mr_channels channels;
    int number; /* of its target */
    mr_bch_value_type type;
    /* Those of a transform are in the row of each of its values, and any others in the first. */
    const mr_curve *curves[MR_NODE_VALUES][MR_MATRIX_COMPONENTS];
} member;

typedef struct {
    mr_export *job;
    mr_bch_writer *out;
    const mr_clip *clip;
    mr_part_kind part;
    int curve_count;
    const char **textures; /* what its members switch between */
    int texture_count;
    const mr_clip_channel *last_swap;
    int first_texture; /* of that one */
} animation;

/* ---- Curves ---- */

static void set_head(animation *state, size_t at, const mr_curve *curve)
{
    mr_set_extent(&state->out->draft, at, curve);
    mr_set_half_word(&state->out->draft, at + MR_BCH_CURVE_NUMBER, (uint16_t)state->curve_count);
    state->curve_count += state->curve_count < UINT16_MAX;
}

static void write_keys(mr_bch_writer *out, size_t at, const mr_bch_keys_layout *layout,
                       const mr_curve *curve)
{
    mr_draft *draft = &out->draft;
    const mr_segment *keys = curve->segments;
    mr_set_byte(draft, at + layout->form + MR_BCH_KEYS_INTERPOLATION, (uint8_t)keys->interpolation);
    mr_set_byte(draft, at + layout->form + MR_BCH_KEYS_FORMAT, (uint8_t)mr_key_format_for(keys));
    mr_set_half_word(draft, at + layout->form + MR_BCH_KEYS_COUNT, (uint16_t)keys->key_count);
    mr_set_float(draft, at + layout->scales + MR_SCALES_VALUE, 1);
    mr_set_float(draft, at + layout->scales + MR_SCALES_FRAME, 1);
    mr_set_inverse_span(draft, at + layout->inverse_span, curve->start, curve->end);
    mr_set_keys(draft, mr_bch_new_child(out, at + layout->keys, mr_size_of_keys(keys)), keys);
}

/* In the disputed version it is the form that the model's own file had. */
static bool has_old_curves(const animation *state)
{
    const int version = state->out->version;
    return version < MR_BCH_NEW_CURVES_VERSION ||
           (version == MR_BCH_NEW_CURVES_VERSION && state->job->model->origin.has_old_curves);
}

static void write_curve(animation *state, size_t field, const mr_curve *given)
{
    mr_bch_writer *out = state->out;
    const mr_curve curve = mr_curve_of_one_segment(out->draft.arena, *given);
    if (!curve.segment_count)
        return;
    if (curve.segments->key_count > MR_BCH_MOST_KEYS && mr_export_is_sound(state->job))
        mr_error(state->job->context, mr_model_place(state->job->model), "clip-length",
                 "clip \"%s\" has a curve of %d keys, and a BCH's limit is 65,535; shorten it",
                 state->clip->name, curve.segments->key_count);
    const bool is_old = has_old_curves(state);
    size_t at =
        mr_bch_new_child(out, field, is_old ? MR_BCH_SAMPLED_CURVE_SIZE : mr_bch_new_keys.size);
    set_head(state, at, &curve);
    if (is_old) {
        at = mr_bch_new_array(out, at + MR_BCH_CURVE_BODY, 1, mr_bch_old_keys.size);
        mr_set_float(&out->draft, at + MR_CURVE_START, MR_MIN(curve.start, *curve.segments->times));
        mr_set_float(&out->draft, at + MR_CURVE_END, curve.end);
    }
    write_keys(out, at, is_old ? &mr_bch_old_keys : &mr_bch_new_keys, &curve);
}

/* Of a value that has a sample for each frame from 0. Those that repeat are written out in full. */
static size_t count_frames(const mr_clip_part *part, const mr_curve *const *curves, int count)
{
    float last = 0;
    for (int at = 0; at < count; at++) {
        const mr_curve *curve = curves[at];
        if (!curve || mr_curve_is_constant(curve))
            continue;
        last = fmaxf(last, curve->after == MR_HOLD ? fmaxf(curve->end, mr_last_key_time(curve))
                                                   : INFINITY);
    }
    return (size_t)ceilf(fminf(last, part->frames)) + 1;
}

static size_t begin_frames(animation *state, size_t at, const mr_curve *const *curves, int count)
{
    const size_t frames = count_frames(&state->clip->parts[state->part], curves, count);
    set_head(state, at, &(mr_curve){0, (float)(frames - 1)});
    return frames;
}

static void write_switches(animation *state, size_t at, const mr_curve *curve)
{
    if (!curve)
        return;
    const size_t frames = begin_frames(state, at, &curve, 1);
    mr_set_switches(&state->out->draft, mr_bch_new_bits(state->out, at + MR_BCH_CURVE_BODY, frames),
                    curve, 0, frames);
}

/* `plain` gives the numbers that have no curve. */
static void set_samples(mr_draft *draft, size_t at, const mr_curve *const *curves,
                        const float *plain, int components, size_t frames)
{
    for (size_t frame = 0; frame < frames; frame++)
        for (int axis = 0; axis < components; axis++, at += sizeof(float))
            mr_set_float(draft, at,
                         curves[axis] ? mr_curve_value(curves[axis], (float)frame) : plain[axis]);
}

static void write_samples(animation *state, size_t at, const mr_curve *const *curves,
                          const float *plain, int components)
{
    const size_t frames = begin_frames(state, at, curves, components);
    at = mr_bch_new_array(state->out, at + MR_BCH_CURVE_BODY, frames,
                          sizeof(float) * (size_t)components);
    set_samples(&state->out->draft, at, curves, plain, components, frames);
}

/* ---- Members ---- */

static void write_baked(animation *state, size_t value, const member *item)
{
    mr_bch_writer *out = state->out;
    const int bone = item->channels.first->target.item;
    const mr_transform rest =
        bone == MR_NONE ? mr_identity_transform() : state->job->model->bones[bone].rest;
    const float *const plain[MR_NODE_VALUES] = {rest.scale.raw, (const float[]){0, 0, 0, 1},
                                                rest.translate.raw};
    uint32_t flags = 0;
    for (size_t at = 0; at < MR_NODE_VALUES; at++) {
        const struct mr_bch_baked_slot *slot = &mr_bch_baked_slots[at];
        const mr_curve *const *curves = item->curves[at];
        const int components = mr_components_of(slot->property);
        const size_t field = value + MR_BCH_VALUE_SLOTS + MR_BCH_SLOT_SIZE * at;
        if (!curves[0] && !curves[1] && !curves[2]) {
            flags |= slot->absent;
        } else if (count_frames(&state->clip->parts[state->part], curves, components) == 1) {
            flags |= slot->constant;
            set_samples(&out->draft,
                        mr_bch_new_child(out, field, sizeof(float) * (size_t)components), curves,
                        plain[at], components, 1);
        } else {
            write_samples(state, mr_bch_new_child(out, field, MR_BCH_SAMPLED_CURVE_SIZE), curves,
                          plain[at], components);
        }
    }
    mr_set_word(&out->draft, value + MR_BCH_VALUE_FLAGS, flags);
}

static void write_slots(animation *state, size_t value, const member *item)
{
    const mr_bch_value_type type = item->type;
    uint32_t flags = 0;
    for (int slot = 0; slot < mr_bch_components_of(type); slot++) {
        const mr_curve *curve =
            type == MR_BCH_TRANSFORM ? item->curves[slot / 3][slot % 3] : item->curves[0][slot];
        const size_t field = value + MR_BCH_VALUE_SLOTS + MR_BCH_SLOT_SIZE * (size_t)slot;
        if (!curve) {
            flags |= mr_bch_absent_flag(type, slot);
        } else if (mr_curve_is_constant(curve)) {
            flags |= mr_bch_constant_flag(type, slot);
            mr_set_float(&state->out->draft, field, mr_curve_value(curve, 0));
        } else {
            write_curve(state, field, curve);
        }
    }
    mr_set_word(&state->out->draft, value + MR_BCH_VALUE_FLAGS, flags);
}

/* A swap has a list of its own, and an animation has one for all. Returns where the swap's starts.
 */
static int list_textures(animation *state, const mr_clip_channel *swap)
{
    bool is_listed = state->last_swap && state->last_swap->texture_count == swap->texture_count;
    for (int at = 0; is_listed && at < swap->texture_count; at++)
        is_listed = mr_same(state->textures[state->first_texture + at],
                            mr_name_of_texture(state->job->model, &swap->textures[at]));
    if (is_listed)
        return state->first_texture;
    state->first_texture = state->texture_count;
    for (int at = 0; at < swap->texture_count; at++)
        if (MR_APPEND(state->out->draft.arena, state->textures, state->texture_count))
            state->textures[state->texture_count - 1] =
                mr_name_of_texture(state->job->model, &swap->textures[at]);
    const bool is_whole = state->texture_count - state->first_texture == swap->texture_count;
    state->last_swap = is_whole ? swap : NULL;
    return state->first_texture;
}

static void write_swap(animation *state, size_t value, member item)
{
    const mr_clip_channel *swap = item.channels.first;
    const mr_curve choices = mr_shifted_choices(state->out->draft.arena, swap->curve,
                                                swap->texture_count, list_textures(state, swap));
    item.curves[0][0] = choices.segment_count ? &choices : NULL;
    write_slots(state, value, &item);
}

static const char *name_of(const animation *state, const mr_clip_target *target)
{
    const marrow_model *model = state->job->model;
    const mr_owner owner = mr_owner_of(target->property);
    if (owner == MR_OF_MESH)
        return mr_format(state->out->draft.arena, MR_BCH_MESH_MEMBER_PREFIX "%d]", target->slot);
    if (owner == MR_OF_SUBMODEL && target->item != MR_NONE)
        return model->submodels[target->item].name;
    return mr_is_of_staging(target->property) ? target->name : mr_target_name(model, target);
}

static void write_member(animation *state, size_t field, const member *item)
{
    static const float identity[MR_MATRIX_COMPONENTS] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    mr_draft *draft = &state->out->draft;
    const mr_bch_value_type type = item->type;
    const size_t slots =
        type == MR_BCH_BAKED_TRANSFORM ? MR_NODE_VALUES : (size_t)mr_bch_components_of(type);
    const size_t size = type == MR_BCH_SWITCH || type == MR_BCH_BAKED_MATRICES
                            ? MR_BCH_SAMPLED_CURVE_SIZE
                            : MR_BCH_VALUE_SLOTS + MR_BCH_SLOT_SIZE * slots,
                 at = mr_bch_new_child(state->out, field, MR_BCH_MEMBER_VALUE + size),
                 value = at + MR_BCH_MEMBER_VALUE;
    mr_set_string(draft, at + MR_BCH_MEMBER_NAME, name_of(state, &item->channels.first->target));
    mr_set_half_word(draft, at + MR_BCH_MEMBER_TARGET, (uint16_t)item->number);
    mr_set_half_word(draft, at + MR_BCH_MEMBER_TYPE, (uint16_t)type);
    if (type == MR_BCH_SWITCH)
        write_switches(state, value, item->curves[0][0]);
    else if (type == MR_BCH_BAKED_MATRICES)
        write_samples(state, value, item->curves[0], identity, MR_MATRIX_COMPONENTS);
    else if (type == MR_BCH_BAKED_TRANSFORM)
        write_baked(state, value, item);
    else if (type == MR_BCH_TEXTURE_CHOICE)
        write_swap(state, value, *item);
    else
        write_slots(state, value, item);
}

static int row_of(const mr_clip_target *target)
{
    return mr_places_a_node(target)                      ? target->slot
           : target->property == MR_ANIMATES_TRANSLATION ? MR_NODE_TRANSLATION
           : target->property == MR_ANIMATES_ROTATION || target->property == MR_ANIMATES_EULER
               ? MR_NODE_ROTATION
               : 0;
}

/* Its number is MR_NONE if the version lacks its target. */
static member member_for(int version, mr_channels channels)
{
    const mr_clip_target *first = &channels.first->target;
    member item = {channels, mr_bch_number_of_target(version, first), MR_BCH_SWITCH};
    if (item.number != MR_NONE && mr_part_with(first->property) != MR_VISIBILITY_PART)
        item.type = mr_bch_target_numbered(version, item.number)->type;
    for (const mr_clip_channel *channel = channels.first; channel < channels.end; channel++) {
        const mr_clip_target *target = &channel->target;
        if (!channel->curve.segment_count)
            continue;
        item.curves[row_of(target)][target->component] = &channel->curve;
        item.type = target->property == MR_ANIMATES_MATRIX     ? MR_BCH_BAKED_MATRICES
                    : target->property == MR_ANIMATES_ROTATION ? MR_BCH_BAKED_TRANSFORM
                                                               : item.type;
    }
    return item;
}

/* ---- Animations ---- */

#define EACH_ENTRY(entry, clip)                                                                    \
    for (mr_channels entry = mr_entry_at(clip, (clip)->channels); (entry).first != (entry).end;    \
         (entry) = mr_entry_at(clip, (entry).end))

/* Of the part's members that have a sample for each frame, one for each frame. */
static double count_samples(const mr_clip *clip, mr_part_kind part, int version)
{
    double samples = 0;
    EACH_ENTRY(entry, clip)
    {
        if (mr_part_with(entry.first->target.property) != part)
            continue;
        const member item = member_for(version, entry);
        for (int row = 0; item.type >= MR_BCH_BAKED_TRANSFORM && row < MR_NODE_VALUES; row++)
            samples +=
                (double)count_frames(&clip->parts[part], item.curves[row], MR_MATRIX_COMPONENTS);
    }
    return samples;
}

/* Says what the version cannot hold, or no game play. */
static size_t count_members(const animation *state)
{
    const mr_export *job = state->job;
    size_t count = 0;
    bool lacks = false, switches_mesh = false;
    EACH_ENTRY(entry, state->clip)
    {
        const mr_clip_target *target = &entry.first->target;
        if (mr_part_with(target->property) != state->part)
            continue;
        const bool is_held = mr_bch_number_of_target(state->out->version, target) != MR_NONE;
        count += is_held;
        lacks |= !is_held;
        switches_mesh |= target->property == MR_ANIMATES_MESH_VISIBILITY;
    }
    if (lacks)
        mr_warn(
            job->context, mr_model_place(job->model), "dropped-animation",
            "what clip \"%s\" does to a hemisphere light's colours and blend is left out, since "
            "a BCH has a place for that only from version 0x22; keep the clip's own file",
            state->clip->name);
    if (switches_mesh)
        mr_warn(job->context, mr_model_place(job->model), "dropped-animation",
                "clip \"%s\" shows and hides single meshes, which it does here in a form that only "
                "tools are known to read; switch their mesh nodes instead",
                state->clip->name);
    return count;
}

/* The numbers of the targets that a light's or a camera's tail lists. */
static mr_range listed_targets(int version, mr_part_kind part)
{
    mr_range range = {0};
    const mr_bch_target *target = NULL;
    for (int number = 0;
         mr_bch_made_for_size(part) && (target = mr_bch_target_numbered(version, number)); number++)
        if (mr_part_with(target->property) == part && range.count++ == 0)
            range.first = number;
    return range;
}

static void write_members(animation *state, size_t at, mr_range listed)
{
    mr_bch_writer *out = state->out;
    const size_t slots = mr_bch_new_array(out, at + MR_BCH_ANIMATION_MEMBERS, count_members(state),
                                          sizeof(uint32_t)),
                 indices = at + MR_BCH_ANIMATION_TAIL + mr_bch_made_for_size(state->part);
    for (size_t target = 0; target < (size_t)listed.count; target++)
        mr_set_byte(&out->draft, indices + target, UINT8_MAX);
    size_t index = 0;
    EACH_ENTRY(entry, state->clip)
    {
        if (mr_part_with(entry.first->target.property) != state->part)
            continue;
        const member item = member_for(out->version, entry);
        if (item.number == MR_NONE)
            continue;
        if (listed.count && index <= INT8_MAX)
            mr_set_byte(&out->draft, indices + (size_t)(item.number - listed.first),
                        (uint8_t)index);
        write_member(state, slots + sizeof(uint32_t) * index++, &item);
    }
}

size_t mr_bch_write_animation(mr_export *job, mr_bch_writer *out, size_t field, const mr_clip *clip,
                              mr_part_kind part)
{
    if (!mr_export_is_sound(job) ||
        !mr_allow_samples(job->context, job->model, count_samples(clip, part, out->version),
                          MR_MOST_SAMPLES_KEPT))
        return 0;
    mr_draft *draft = &out->draft;
    const mr_clip_part *own = &clip->parts[part];
    const mr_range listed = listed_targets(out->version, part);
    const size_t tail = part == MR_MATERIAL_PART
                            ? MR_BCH_ARRAY_SIZE
                            : mr_bch_made_for_size(part) + (size_t)listed.count,
                 at = mr_bch_new_child(out, field, MR_BCH_ANIMATION_TAIL + tail);
    animation state = {job, out, clip, part};
    write_members(&state, at, listed);
    mr_set_string(draft, at + MR_BCH_ANIMATION_NAME, clip->name);
    mr_set_byte(draft, at + MR_BCH_ANIMATION_FLAGS,
                (own->loops ? MR_BCH_ANIMATION_LOOPS : 0) |
                    (state.curve_count ? 0 : MR_BCH_ANIMATION_IS_STILL));
    mr_set_byte(draft, at + MR_BCH_ANIMATION_PART, (uint8_t)part);
    mr_set_half_word(draft, at + MR_BCH_ANIMATION_CURVE_COUNT, (uint16_t)state.curve_count);
    mr_set_float(draft, at + MR_BCH_ANIMATION_FRAMES, own->frames);
    mr_bch_set_metadata(out, at + MR_BCH_ANIMATION_METADATA, &own->extras);
    mr_set_bytes(draft, at + MR_BCH_ANIMATION_TAIL, own->made_for, mr_bch_made_for_size(part));
    const size_t names = state.texture_count
                             ? mr_bch_new_array(out, at + MR_BCH_ANIMATION_TAIL,
                                                (size_t)state.texture_count, sizeof(uint32_t))
                             : 0;
    for (int index = 0; index < state.texture_count; index++)
        mr_set_string(draft, names + sizeof(uint32_t) * (size_t)index, state.textures[index]);
    mr_release(draft->arena, (void *)state.textures);
    return at;
}

void mr_bch_write_clips(mr_export *job, mr_bch_writer *out)
{
    const marrow_model *model = job->model;
    mr_clip *clips = MR_NEW(out->draft.arena, mr_clip, model->clip_count);
    double samples = 0;
    for (mr_part_kind part = 0; clips && part < MR_PART_COUNT; part++) {
        int count = 0;
        for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
            if (!clip->parts[part].is_present)
                continue;
            clips[count++] = *clip;
            samples += count_samples(clip, part, out->version);
        }
        if (count == 0)
            continue;
        if (!mr_allow_samples(job->context, model, samples, MR_MOST_SAMPLES_KEPT))
            return;
        const size_t slots =
            MR_BCH_DICTIONARY_OF(out, mr_bch_root_field(out, MR_BCH_SKELETAL_CLIPS + part), clips,
                                 count, sizeof(uint32_t));
        for (int at = 0; at < count; at++)
            mr_bch_write_animation(job, out, slots + sizeof(uint32_t) * (size_t)at, &clips[at],
                                   part);
    }
    mr_release(out->draft.arena, clips);
}
