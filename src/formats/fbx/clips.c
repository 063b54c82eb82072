/* Each stack becomes a clip. Its channels are traced from the properties that make them up. */
#include "formats/fbx/reader.h"

#include "anim/clips.h"

/* One channel of one node. */
typedef struct {
    mr_fbx_reader *reader;
    const mr_fbx_stack *stack;
    mr_clip *clip;
    const mr_fbx_node *node;
    mr_fbx_chain chain;
    mr_fbx_animated *inputs; /* what the channel is made from */
    int input_count;
} tracing;

/* Rounding makes a key's time exact again. */
static double ticks_at(const tracing *state, double seconds, bool just_before)
{
    return state->stack->start + nearbyint(seconds * state->reader->fbx->ticks_a_second) -
           (just_before ? 0.5 : 0);
}

static void give_translation(void *user, double seconds, bool just_before, double *value)
{
    const tracing *state = user;
    mr_fbx_translation_at(&state->chain, ticks_at(state, seconds, just_before), value);
}

static void give_rotation(void *user, double seconds, bool just_before, double *value)
{
    const tracing *state = user;
    mr_fbx_turn turn = mr_fbx_rotation_at(&state->chain, ticks_at(state, seconds, just_before));
    memcpy(value, turn.raw, sizeof turn.raw);
}

static void give_scale(void *user, double seconds, bool just_before, double *value)
{
    const tracing *state = user;
    value[0] = value[1] = value[2] = 1;
    for (int at = 0; at < state->input_count; at++) {
        double factors[3];
        mr_fbx_evaluate(&state->inputs[at], ticks_at(state, seconds, just_before), factors);
        for (int axis = 0; axis < 3; axis++)
            value[axis] *= factors[axis];
    }
}

static void give_weights(void *user, double seconds, bool just_before, double *value)
{
    const tracing *state = user;
    const mr_fbx_sliders *morphs = &state->node->morphs;
    memset(value, 0, (size_t)morphs->target_count * sizeof *value);
    for (int at = 0; at < state->input_count; at++) {
        double percent[3];
        mr_fbx_evaluate(&state->inputs[at], ticks_at(state, seconds, just_before), percent);
        mr_fbx_weigh_targets(&morphs->sliders[at], percent[0], value);
    }
}

static void give_visibility(void *user, double seconds, bool just_before, double *value)
{
    const tracing *state = user;
    *value = 1;
    for (int at = 0; at < state->input_count; at++) {
        double shown[3];
        mr_fbx_evaluate(&state->inputs[at], ticks_at(state, seconds, just_before), shown);
        *value = shown[0] == 0 ? 0 : *value;
    }
}

static void add_input(tracing *state, mr_fbx_animated input)
{
    if (MR_APPEND(state->reader->import->scratch, state->inputs, state->input_count))
        state->inputs[state->input_count - 1] = input;
}

static mr_fbx_animated input_from(const tracing *state, mr_fbx_object *object, mr_bytes name,
                                  double otherwise)
{
    return mr_fbx_animated_property(state->reader->fbx, state->stack, object, name, otherwise);
}

/* Makes a channel of the inputs so far, if any of them is driven, and forgets them. */
static void trace(tracing *state, mr_property property, int item, mr_motion motion,
                  const float *rest)
{
    mr_import *import = state->reader->import;
    mr_fbx_moments moments = {state->stack->start, state->stack->stop};
    int layers = 0;
    for (int at = 0; at < state->input_count && layers != MR_NONE; at++) {
        int more = mr_fbx_add_moments_of(import, &state->inputs[at], &moments);
        layers = more == MR_NONE ? MR_NONE : layers + more;
    }
    if (mr_import_allows_samples(import, state->input_count) && layers > 0 &&
        MR_RESERVE(import->scratch, moments.seconds, moments.count + 2)) {
        motion.user = state;
        motion.times = moments.seconds;
        motion.time_count =
            mr_tidy_times(moments.seconds, moments.count,
                          (moments.stop - moments.start) / state->reader->fbx->ticks_a_second);
        motion.cost = fmax(1, (layers + state->input_count + motion.components) / 16.0);
        mr_import_motion(import, state->clip, property, item, &motion, rest);
    }
    mr_release(import->scratch, moments.seconds);
    state->input_count = 0;
}

static void trace_bone(tracing *state)
{
    const mr_fbx_node *node = state->node;
    const mr_transform *rest = &state->reader->model->bones[node->bone].rest;
    state->chain = mr_fbx_chain_of(state->reader->fbx, state->stack, node->object);
    bool has_pivots = mr_fbx_has_pivots(&state->chain);
    for (int part = 0; part < MR_FBX_CHAIN; part++)
        if (has_pivots || part == MR_FBX_TRANSLATION || part == MR_FBX_ROTATION_OFFSET)
            add_input(state, state->chain.parts[part]);
    trace(state, MR_ANIMATES_TRANSLATION, node->bone,
          (mr_motion){give_translation, .components = 3}, rest->translate.raw);

    for (int part = MR_FBX_ROTATION; part <= MR_FBX_POST_ROTATION; part++)
        add_input(state, state->chain.parts[part]);
    trace(state, MR_ANIMATES_ROTATION, node->bone,
          (mr_motion){give_rotation, .components = 4, true},
          mr_quaternion_from_rotation(mr_transform_rotation(rest)).raw);

    for (const mr_fbx_node *at = node; at; at = at->scaled_by) {
        mr_fbx_animated scaling =
            input_from(state, at->object, mr_fbx_word(mr_fbx_chain_property(MR_FBX_SCALING)), 1);
        scaling.meaning = MR_FBX_FACTORS;
        add_input(state, scaling);
    }
    trace(state, MR_ANIMATES_SCALE, node->bone, (mr_motion){give_scale, .components = 3},
          rest->scale.raw);
}

static void trace_mesh(tracing *state)
{
    const mr_fbx_node *node = state->node;
    const marrow_model *model = state->reader->model;
    for (int at = 0; at < node->morphs.slider_count && node->morphs.target_count; at++) {
        const mr_fbx_slider *slider = &node->morphs.sliders[at];
        add_input(state, input_from(state, slider->owner, slider->property, slider->rest));
    }
    if (state->input_count)
        trace(state, MR_ANIMATES_WEIGHTS, node->morph_bone,
              (mr_motion){give_weights, .components = node->morphs.target_count},
              model->weights + model->bones[node->morph_bone].weights.first);

    for (const mr_fbx_node *at = node; at; at = at->inherits_visibility ? at->parent : NULL)
        add_input(state, at->is_in_hidden_layer
                             ? (mr_fbx_animated){0}
                             : input_from(state, at->object, mr_fbx_word("Visibility"), 1));
    trace(state, MR_ANIMATES_NODE_VISIBILITY, node->mesh_node,
          (mr_motion){give_visibility, .components = 1}, &(float){!node->is_hidden});
}

void mr_fbx_read_clips(mr_fbx_reader *reader)
{
    enum { COST_OF_A_NODE = 20 };
    mr_import *import = reader->import;
    tracing state = {reader};
    for (int index = 0; index < reader->stack_count; index++) {
        state.stack = &reader->stacks[index];
        state.clip =
            mr_import_clip(import, state.stack->name,
                           (state.stack->stop - state.stack->start) / reader->fbx->ticks_a_second);
        for (int at = 0;
             state.clip && state.stack->driver_count && at < reader->node_count &&
             mr_import_has_memory(import) && mr_import_allows_samples(import, COST_OF_A_NODE);
             at++) {
            state.node = reader->nodes[at];
            trace_bone(&state);
            if (state.node->mesh_node != MR_NONE)
                trace_mesh(&state);
        }
        if (state.clip && state.clip->channel_count &&
            mr_import_allows_samples(import, (double)COST_OF_A_NODE *
                                                 (reader->model->bone_count - reader->node_count)))
            mr_share_with_copies(import->arena, reader->model, state.clip);
    }
}
