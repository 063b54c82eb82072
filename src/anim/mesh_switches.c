/* The console draws a mesh while four switches are on: its own, its mesh node's, and two of its
 * model's. Elsewhere a mesh has just one, so they are combined. */
#include "anim/clips.h"
#include "anim/curves.h"
#include "anim/sampling.h"

enum { SWITCHES_A_MESH = 4 };

/* Those of one mesh, as places in the list of all switches. One that is absent, or on for good, is
 * MR_NONE, so that meshes which are always shown together have equal chains. */
typedef struct {
    int places[SWITCHES_A_MESH];
} chain;

typedef struct {
    bool is_on, is_animated;
    mr_curve steps; /* in the clip at hand; empty if that leaves it alone */
} console_switch;

/* What meshes with one chain do. */
typedef struct {
    chain chain;
    bool is_on, can_be_on, can_be_off;
    int node;
} group;

typedef struct {
    marrow_model *model;
    console_switch *switches; /* those of the meshes, the mesh nodes, the models and the branches */
    group *groups;
    int *group_of; /* for each mesh; MR_NONE if no clip touches it */
    int switch_count, group_count;
    double samples;
} combiner;

static bool is_switch(const mr_clip_channel *channel)
{
    return mr_part_with(channel->target.property) == MR_VISIBILITY_PART &&
           channel->target.property != MR_ANIMATES_BONE_VISIBILITY;
}

static int place_of(const marrow_model *model, mr_property property, int item)
{
    const int models = model->mesh_count + model->mesh_node_count;
    return item == MR_NONE                            ? MR_NONE
           : property == MR_ANIMATES_MESH_VISIBILITY  ? item
           : property == MR_ANIMATES_NODE_VISIBILITY  ? model->mesh_count + item
           : property == MR_ANIMATES_MODEL_VISIBILITY ? models + item
                                                      : models + model->submodel_count + item;
}

/* MR_NONE unless it works a switch. */
static int place_for(const marrow_model *model, const mr_clip_channel *channel)
{
    return is_switch(channel) && channel->curve.segment_count
               ? place_of(model, channel->target.property, channel->target.item)
               : MR_NONE;
}

/* Returns whether a clip works any of them. */
static bool chain_of(const combiner *state, int index, chain *found)
{
    const marrow_model *model = state->model;
    const mr_mesh *mesh = &model->meshes[index];
    const int submodel = model->shapes[mesh->shape].submodel;
    *found = (chain){{place_of(model, MR_ANIMATES_NODE_VISIBILITY, mesh->node),
                      place_of(model, MR_ANIMATES_MESH_VISIBILITY, index),
                      place_of(model, MR_ANIMATES_MODEL_VISIBILITY, submodel),
                      place_of(model, MR_ANIMATES_BRANCH_VISIBILITY, submodel)}};
    const bool are_on[] = {mesh->node == MR_NONE || model->mesh_nodes[mesh->node].visible,
                           mesh->visible, model->submodels[submodel].visible,
                           model->submodels[submodel].branch_visible};
    bool is_animated = false;
    for (int at = 0; at < SWITCHES_A_MESH; at++) {
        if (found->places[at] == MR_NONE)
            continue;
        console_switch *own = &state->switches[found->places[at]];
        own->is_on = are_on[at];
        is_animated |= own->is_animated;
        if (own->is_on && !own->is_animated &&
            (at || model->mesh_nodes[mesh->node].bone == MR_NONE))
            found->places[at] = MR_NONE;
    }
    return is_animated;
}

static void find_groups(combiner *state)
{
    const marrow_model *model = state->model;
    mr_map by_chain = {0};
    for (int at = 0; at < model->mesh_count; at++) {
        group *next = &state->groups[state->group_count];
        state->group_of[at] = MR_NONE;
        if (!chain_of(state, at, &next->chain))
            continue;
        state->group_of[at] = mr_map_get(&by_chain, &next->chain, sizeof next->chain);
        if (state->group_of[at] != MR_NONE)
            continue;
        state->group_of[at] = state->group_count++;
        mr_map_put(model->arena, &by_chain, &next->chain, sizeof next->chain, state->group_of[at]);
        next->is_on = true;
        for (const int *place = next->chain.places; place < next->chain.places + SWITCHES_A_MESH;
             place++)
            next->is_on &= *place == MR_NONE || state->switches[*place].is_on;
        next->can_be_on = next->is_on;
        next->can_be_off = !next->is_on;
    }
    mr_map_release(model->arena, &by_chain);
}

/* No later than the frame, or a step would come one frame late. */
static float time_of_frame(int frame)
{
    const float seconds = (float)frame / MR_FRAMES_A_SECOND;
    return (double)seconds * MR_FRAMES_A_SECOND > frame ? nextafterf(seconds, 0) : seconds;
}

static double last_frame(const mr_clip *clip, const mr_curve *curve)
{
    return mr_curve_is_constant(curve) ? 0 : floor(clip->seconds * MR_FRAMES_A_SECOND + 0.01);
}

/* Over seconds, with a key wherever it changes. */
static mr_curve steps_of(mr_arena *arena, const mr_clip *clip, const mr_curve *curve)
{
    float *times = NULL, *values = NULL;
    int count = 0;
    for (int frame = 0, last = (int)last_frame(clip, curve); frame <= last; frame++) {
        const float time =
            mr_curve_time(clip, MR_VISIBILITY_PART, (double)frame / MR_FRAMES_A_SECOND);
        const float value = mr_curve_value(curve, time) != 0;
        if (count && value == values[count - 1])
            continue;
        if (!MR_RESERVE(arena, times, (size_t)count + 1) || !MR_APPEND(arena, values, count))
            return (mr_curve){0};
        times[count - 1] = time_of_frame(frame);
        values[count - 1] = value;
    }
    return mr_curve_of(arena, (mr_segment){MR_STEP, 1, count, times, values});
}

/* Empty if the clip at hand leaves the group as it is at rest. */
static mr_curve combine(combiner *state, const group *meshes)
{
    mr_curve steps = {0};
    for (int at = 0; at < SWITCHES_A_MESH; at++) {
        if (meshes->chain.places[at] == MR_NONE)
            continue;
        const console_switch *own = &state->switches[meshes->chain.places[at]];
        if (!own->steps.segment_count && !own->is_on)
            return (mr_curve){0};
        if (!own->steps.segment_count)
            continue;
        state->samples += own->steps.segments->key_count;
        steps = steps.segment_count
                    ? mr_both_switches(state->model->arena, steps.segments, own->steps.segments)
                    : own->steps;
    }
    return steps;
}

/* The channels of `taken` are aimed at groups. */
static void take_from_clip(combiner *state, mr_clip *clip, mr_clip *taken)
{
    mr_arena *arena = state->model->arena;
    for (int at = 0; at < state->switch_count; at++)
        state->switches[at].steps = (mr_curve){0};
    mr_clip_channel *kept = MR_NEW(arena, mr_clip_channel, clip->channel_count);
    int count = 0;
    for (int at = 0; kept && at < clip->channel_count; at++) {
        const mr_clip_channel *channel = &clip->channels[at];
        const int place = place_for(state->model, channel);
        if (place != MR_NONE)
            state->switches[place].steps = steps_of(arena, clip, &channel->curve);
        if (!is_switch(channel))
            kept[count++] = *channel;
    }
    clip->channels = kept;
    clip->channel_count = count;
    for (int at = 0; at < state->group_count && state->samples <= MR_MOST_SAMPLES_KEPT; at++) {
        group *meshes = &state->groups[at];
        const mr_curve steps = combine(state, meshes);
        if (!steps.segment_count)
            continue;
        for (int key = 0; key < steps.segments->key_count; key++)
            *(steps.segments->values[key] != 0 ? &meshes->can_be_on : &meshes->can_be_off) = true;
        mr_add_channel(arena, taken, (mr_clip_target){MR_ANIMATES_NODE_VISIBILITY, at}, steps);
    }
}

/* A group that is sometimes shown and sometimes hidden gets a mesh node of its own. */
static void give_nodes(combiner *state)
{
    marrow_model *model = state->model;
    for (group *meshes = state->groups; meshes < state->groups + state->group_count; meshes++) {
        meshes->node = MR_NONE;
        if (!meshes->can_be_on || !meshes->can_be_off ||
            !MR_APPEND(model->arena, model->mesh_nodes, model->mesh_node_count))
            continue;
        meshes->node = model->mesh_node_count - 1;
        const int place = meshes->chain.places[0];
        model->mesh_nodes[meshes->node] = (mr_mesh_node){
            "", meshes->is_on,
            .bone = place == MR_NONE ? MR_NONE : model->mesh_nodes[place - model->mesh_count].bone};
    }
    for (int at = 0; at < model->mesh_count; at++) {
        if (state->group_of[at] == MR_NONE)
            continue;
        const group *meshes = &state->groups[state->group_of[at]];
        mr_mesh *mesh = &model->meshes[at];
        mesh->visible = meshes->can_be_on;
        mesh->node = meshes->node == MR_NONE ? mesh->node : meshes->node;
    }
}

/* Marks the switches that clips work. Returns how many frames their curves have together. */
static double survey_clips(combiner *state)
{
    const marrow_model *model = state->model;
    double frames = 0;
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        for (int at = 0; at < clip->channel_count; at++) {
            const int place = place_for(model, &clip->channels[at]);
            if (place == MR_NONE)
                continue;
            state->switches[place].is_animated = true;
            frames += 1 + last_frame(clip, &clip->channels[at].curve);
        }
    }
    return frames;
}

mr_clip *mr_take_mesh_switches(marrow_context *context, marrow_model *model)
{
    bool has_any = false;
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++)
        for (int at = 0; at < clip->channel_count; at++)
            has_any |= is_switch(&clip->channels[at]);
    if (!has_any)
        return NULL;
    mr_arena *arena = model->arena;
    const int count = model->mesh_count + model->mesh_node_count + 2 * model->submodel_count;
    combiner state = {model, MR_NEW(arena, console_switch, count),
                      MR_NEW(arena, group, model->mesh_count),
                      MR_NEW(arena, int, model->mesh_count), count};
    mr_clip *taken = MR_NEW(arena, mr_clip, model->clip_count);
    if (mr_arena_state(arena) != MR_MEMORY_FINE ||
        !mr_allow_samples(context, model, survey_clips(&state) + (double)model->clip_count * count,
                          MR_MOST_SAMPLES_PLAYED))
        return NULL;
    find_groups(&state);
    for (int at = 0; at < model->clip_count; at++)
        take_from_clip(&state, &model->clips[at], &taken[at]);
    if (!mr_allow_samples(context, model, state.samples, MR_MOST_SAMPLES_KEPT))
        return NULL;
    give_nodes(&state);
    for (const mr_clip *clip = taken; clip < taken + model->clip_count; clip++)
        for (int at = 0; at < clip->channel_count; at++)
            clip->channels[at].target.item = state.groups[clip->channels[at].target.item].node;
    return taken;
}

void mr_return_mesh_switches(marrow_model *model, const mr_clip *taken)
{
    for (int index = 0; taken && index < model->clip_count; index++) {
        mr_clip *clip = &model->clips[index];
        clip->channels = mr_copy(model->arena, clip->channels, (size_t)clip->channel_count,
                                 sizeof *clip->channels);
        clip->channel_count = clip->channels ? clip->channel_count : 0;
        for (int at = 0; at < taken[index].channel_count; at++)
            if (taken[index].channels[at].target.item != MR_NONE)
                mr_add_channel(model->arena, clip, taken[index].channels[at].target,
                               taken[index].channels[at].curve);
    }
}
