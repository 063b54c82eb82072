/* What a clip does to PBR materials, said in the console's terms. Its colours are as displayed, and
 * its texture matrices are made in another order, so both are sampled. */
#include "anim/clips.h"
#include "anim/map_motions.h"
#include "anim/reduce.h"
#include "anim/sampling.h"
#include "model/pbr.h"
#include "pose/channels.h"

#define COLOR_TOLERANCE 1e-3F
#define UV_TOLERANCE 1e-4F

/* A colour has four numbers. A placement has a scale, a rotation and a translation. */
enum { MOST_NUMBERS = 5 };

typedef struct {
    marrow_context *context;
    marrow_model *model;
    mr_clip *clip;
    double samples;
    mr_map_motions *motions; /* of each material */
    const char *lossy;       /* the first clip that loses something */
} converter;

/* The channels that change one colour of a material, or the placement of one map. */
typedef struct {
    struct {
        int material, is_color, slot;
    } key;
    mr_clip alone;
} subject;

static bool has_counterpart(const mr_clip_target *target)
{
    return target->property == MR_ANIMATES_PBR_VALUE
               ? target->slot == MR_PBR_BASE || target->slot == MR_PBR_EMISSION ||
                     target->slot == MR_PBR_EMISSION_STRENGTH
               : mr_is_of_pbr(target->property) && target->slot < MR_CONSOLE_MAPS;
}

/* A further map that moves with the base is baked into that, or is given its motion. */
static bool moves_with_base(const converter *state, const mr_clip_target *target)
{
    return MR_MAP_MOTION >> target->property & 1 && target->item != MR_NONE &&
           target->slot < MR_DRAWN_MAPS &&
           state->motions[target->item][target->slot] == state->motions[target->item][MR_BASE_MAP];
}

/* The console turns and then scales, which is the same only for an even scale or no turn. */
static bool place_as_maya(const mr_coordinator *given, float numbers[MOST_NUMBERS])
{
    float m[2][3], scale[2];
    mr_texture_matrix(given, m);
    for (int axis = 0; axis < 2; axis++)
        scale[axis] = copysignf(fmaxf(fabsf(given->scale[axis]), UV_TOLERANCE), given->scale[axis]);
    float angle = scale[0] * scale[1] < 0 ? -given->rotate : given->rotate, c = cosf(angle),
          s = sinf(angle);
    const float placed[] = {scale[0], scale[1], angle, (s - c + 1) / 2 - m[0][2] / scale[0],
                            (1 - s - c) / 2 - m[1][2] / scale[1]};
    memcpy(numbers, placed, sizeof placed);
    return mr_are_finite(placed, MOST_NUMBERS) &&
           fabsf((fabsf(scale[0]) - fabsf(scale[1])) * s) <= 5e-6F * fabsf(scale[1]);
}

static bool evaluate(const subject *own, mr_pbr *pbr, float seconds, float numbers[MOST_NUMBERS])
{
    MR_EACH_VALUE(value, &own->alone)
        mr_change_pbr(value, seconds * mr_ticks_a_second(&own->alone), pbr);
    if (!own->key.is_color)
        return place_as_maya(&pbr->maps[own->key.slot].coordinator, numbers);
    const mr_color color = own->key.slot == MR_PBR_BASE ? pbr->base : mr_shown_emission(pbr);
    memcpy(numbers, &color, sizeof color);
    return true;
}

/* False if the console cannot follow. */
static bool sample(converter *state, const subject *own, mr_curve curves[MOST_NUMBERS])
{
    mr_arena *arena = state->model->arena;
    mr_pbr pbr = *state->model->materials[own->key.material].pbr;
    mr_moments moments = mr_moments_of(arena, &own->alone, MR_FRAMES_A_SECOND);
    size_t count = (size_t)moments.count;
    mr_key *keys = count ? MR_NEW(arena, mr_key, MOST_NUMBERS * count) : NULL;
    float numbers[MOST_NUMBERS] = {0};
    /* Fitting bakes a placement into the UVs if the console cannot hold it at rest. */
    bool follows = keys && (own->key.is_color ||
                            pbr.maps[own->key.slot].coordinator.matrix_mode != MR_MATRIX_GLTF ||
                            place_as_maya(&pbr.maps[own->key.slot].coordinator, numbers));
    for (size_t key = 0; follows && key < count; key++) {
        follows = evaluate(own, &pbr, moments.times[key], numbers);
        for (size_t at = 0; at < MOST_NUMBERS; at++)
            keys[at * count + key] =
                (mr_key){moments.times[key] * mr_ticks_a_second(&own->alone), numbers[at]};
    }
    for (size_t at = 0; follows && at < MOST_NUMBERS; at++)
        curves[at] = mr_reduce_keys(arena, keys + at * count, moments.count,
                                    own->key.is_color ? COLOR_TOLERANCE : UV_TOLERANCE);
    mr_release(arena, keys);
    mr_release(arena, moments.times);
    return follows;
}

static void add_curves(converter *state, mr_clip_target target, const mr_curve *curves, int count)
{
    target.name = state->model->materials[target.item].name;
    for (; target.component < count; target.component++)
        mr_add_channel(state->model->arena, state->clip, target, curves[target.component]);
}

/* It follows mr_apply_pbr. */
static void add_subject(converter *state, const subject *own, const mr_curve curves[MOST_NUMBERS])
{
    int item = own->key.material, slot = own->key.slot;
    mr_material *material = &state->model->materials[item];
    if (slot == (own->key.is_color ? (int)MR_PBR_EMISSION : (int)MR_EMISSION_MAP))
        mr_make_room_for_emission(material);
    if (!own->key.is_color) {
        int unit = slot == MR_BASE_MAP     ? 0
                   : slot == MR_NORMAL_MAP ? material->lighting.bump_unit
                                           : material->coordinator_count - 1;
        add_curves(state, (mr_clip_target){MR_ANIMATES_UV_SCALE, item, unit}, curves, 2);
        add_curves(state, (mr_clip_target){MR_ANIMATES_UV_ROTATION, item, unit}, curves + 2, 1);
        add_curves(state, (mr_clip_target){MR_ANIMATES_UV_TRANSLATION, item, unit}, curves + 3, 2);
    } else if (slot == MR_PBR_EMISSION) {
        add_curves(state, (mr_clip_target){MR_ANIMATES_COLOR, item, MR_COLOR_CONSTANT1}, curves, 3);
    } else if (material->pbr->vertex_colors) {
        add_curves(state, (mr_clip_target){MR_ANIMATES_COLOR, item, MR_COLOR_CONSTANT0}, curves, 4);
    } else {
        add_curves(state, (mr_clip_target){MR_ANIMATES_COLOR, item, MR_COLOR_DIFFUSE}, curves, 4);
        add_curves(state, (mr_clip_target){MR_ANIMATES_COLOR, item, MR_COLOR_AMBIENT}, curves, 3);
    }
}

/* Leaves in the clip the channels that need nothing done. Returns how many subjects there are. */
static int take_subjects(converter *state, subject *subjects)
{
    mr_arena *arena = state->model->arena;
    const mr_clip given = *state->clip;
    mr_map by_key = {0};
    int count = 0;
    *state->clip = mr_without_channels(&given);
    for (int at = 0; at < given.channel_count; at++) {
        const mr_clip_target *target = &given.channels[at].target;
        mr_clip *home = state->clip;
        if (target->property >= MR_ANIMATES_PBR_VALUE && target->property <= MR_ANIMATES_CAMERA) {
            if (!has_counterpart(target) || target->item == MR_NONE) {
                if (!state->lossy && !moves_with_base(state, target))
                    state->lossy = given.name;
                continue;
            }
            subject *own = &subjects[count];
            const bool is_color = target->property == MR_ANIMATES_PBR_VALUE;
            *own = (subject){{target->item, is_color,
                              is_color && target->slot == MR_PBR_EMISSION_STRENGTH ? MR_PBR_EMISSION
                                                                                   : target->slot},
                             {"", given.seconds, .counts_frames = given.counts_frames}};
            int found = mr_map_get(&by_key, &own->key, sizeof own->key);
            if (found == MR_NONE)
                mr_map_put(arena, &by_key, &own->key, sizeof own->key, found = count++);
            home = &subjects[found].alone;
        }
        mr_keep_channel(arena, home, &given.channels[at]);
    }
    mr_map_release(arena, &by_key);
    return count;
}

static bool convert_clip(converter *state)
{
    marrow_model *model = state->model;
    subject *subjects = MR_NEW(model->arena, subject, state->clip->channel_count);
    int count = subjects ? take_subjects(state, subjects) : 0;
    state->samples += (double)count * state->clip->seconds * MR_FRAMES_A_SECOND;
    bool is_allowed = mr_allow_samples(state->context, model, state->samples, MR_MOST_SAMPLES_KEPT);
    for (int at = 0; is_allowed && at < count; at++) {
        const subject *own = &subjects[at];
        mr_curve curves[MOST_NUMBERS];
        if (!own->key.is_color &&
            !model->materials[own->key.material].pbr->maps[own->key.slot].present)
            continue;
        if (sample(state, own, curves))
            add_subject(state, own, curves);
        else if (!state->lossy)
            state->lossy = state->clip->name;
    }
    mr_release(model->arena, subjects);
    return is_allowed;
}

void mr_animate_console_materials(marrow_context *context, marrow_model *model)
{
    converter state = {context, model,
                       .motions = mr_find_map_motions(model->arena, model->clips, model->clip_count,
                                                      model->material_count)};
    for (int at = 0; state.motions && at < model->clip_count; at++) {
        state.clip = &model->clips[at];
        if (!convert_clip(&state))
            return;
    }
    if (state.lossy)
        mr_warn(context, mr_model_place(model), "dropped-animation",
                "clip \"%s\" changes lights, cameras or materials in ways that the console cannot "
                "follow, and is written without those; a .glb keeps them",
                state.lossy);
}
