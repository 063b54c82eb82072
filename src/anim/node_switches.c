/* A BCH's clips switch only mesh nodes and models. A mesh's own switch therefore joins its node's
 * in a new node, and the two switches of a model become one. */
#include "anim/clips.h"
#include "anim/sampling.h"
#include "base/names.h"

/* Two switches, which must both be on. */
typedef struct {
    bool is_needed, rests_on[2];
    int old_node; /* of a mesh, in the new list */
} joint;

typedef struct {
    marrow_model *model;
    joint *joints;  /* of the meshes, and then of the submodels */
    int *new_nodes; /* where each of the mesh nodes now is */
    int joint_count;
    /* In the clip at hand: of the meshes, the branches, the models and the mesh nodes. */
    const mr_curve **curves;
} joiner;

/* In the list of curves; MR_NONE unless it works a switch. */
static int place_of(const joiner *state, const mr_clip_target *target)
{
    const marrow_model *model = state->model;
    if (target->item == MR_NONE)
        return MR_NONE;
    switch (target->property) {
    case MR_ANIMATES_MESH_VISIBILITY:
        return target->item;
    case MR_ANIMATES_BRANCH_VISIBILITY:
        return model->mesh_count + target->item;
    case MR_ANIMATES_MODEL_VISIBILITY:
        return state->joint_count + target->item;
    case MR_ANIMATES_NODE_VISIBILITY:
        return state->joint_count + model->submodel_count + target->item;
    default:
        return MR_NONE;
    }
}

static void give_node(joiner *state, mr_namer *names, int index, int submodel, mr_mesh_node *node)
{
    marrow_model *model = state->model;
    mr_mesh *mesh = &model->meshes[index];
    joint *own = &state->joints[index];
    own->rests_on[0] = mesh->visible;
    own->rests_on[1] = mesh->node == MR_NONE || model->mesh_nodes[mesh->node].visible;
    const char *name = mr_format(model->arena, "mesh%d", index);
    *node = (mr_mesh_node){name ? mr_unique_name(names, name) : "",
                           own->rests_on[0] && own->rests_on[1], submodel, .bone = MR_NONE};
    mesh->visible = true;
    mesh->node_name = node->name;
}

/* Each submodel's new nodes follow its old ones. */
static void give_nodes(joiner *state, mr_mesh_node *nodes)
{
    marrow_model *model = state->model;
    mr_namer names = {model->arena};
    for (int at = 0; at < model->mesh_node_count; at++)
        mr_unique_name(&names, model->mesh_nodes[at].name);
    int count = 0;
    for (int index = 0; index < model->submodel_count; index++) {
        mr_submodel *submodel = &model->submodels[index];
        const mr_range old = submodel->mesh_nodes, meshes = submodel->meshes;
        const int first = count;
        for (int at = old.first; at < old.first + old.count; at++)
            nodes[state->new_nodes[at] = count++] = model->mesh_nodes[at];
        for (int at = meshes.first; at < meshes.first + meshes.count; at++) {
            mr_mesh *mesh = &model->meshes[at];
            joint *own = &state->joints[at];
            own->old_node = mesh->node == MR_NONE ? MR_NONE : state->new_nodes[mesh->node];
            if (own->is_needed)
                give_node(state, &names, at, index, &nodes[count++]);
            mesh->node = own->is_needed ? count - 1 : own->old_node;
        }
        submodel->mesh_nodes = (mr_range){first, count - first};
        joint *own = &state->joints[model->mesh_count + index];
        *own = (joint){own->is_needed, {submodel->branch_visible, submodel->visible}};
        submodel->visible &= submodel->branch_visible || !own->is_needed;
        submodel->branch_visible |= own->is_needed;
    }
    model->mesh_nodes = nodes;
    model->mesh_node_count = count;
}

static mr_curve join(mr_arena *arena, const joint *own, const mr_curve *const curves[2], float last)
{
    mr_key *keys = NULL;
    int count = 0;
    for (int frame = 0; frame <= (int)ceilf(last); frame++) {
        bool is_on = true;
        for (int at = 0; at < 2; at++)
            is_on &= curves[at] ? mr_curve_value(curves[at], (float)frame) != 0 : own->rests_on[at];
        if ((!keys || is_on != (keys[count - 1].value != 0)) && MR_APPEND(arena, keys, count))
            keys[count - 1] = (mr_key){(float)frame, is_on};
    }
    const mr_curve steps = mr_curve_of(arena, mr_segment_of(arena, MR_STEP, keys, count));
    mr_release(arena, keys);
    return steps;
}

static void add_joined(const joiner *state, int index, mr_clip *clip)
{
    const marrow_model *model = state->model;
    const joint *own = &state->joints[index];
    const int submodel = index - model->mesh_count;
    const mr_clip_target other = submodel >= 0
                                     ? (mr_clip_target){MR_ANIMATES_MODEL_VISIBILITY, submodel}
                                     : (mr_clip_target){MR_ANIMATES_NODE_VISIBILITY, own->old_node};
    const mr_curve *const curves[2] = {
        state->curves[index],
        other.item == MR_NONE ? NULL : state->curves[place_of(state, &other)]};
    if (curves[0] || curves[1])
        mr_add_channel(model->arena, clip,
                       submodel >= 0 ? other
                                     : (mr_clip_target){other.property, model->meshes[index].node},
                       join(model->arena, own, curves, clip->parts[MR_VISIBILITY_PART].frames));
}

static void convert_clip(joiner *state, mr_clip *clip, size_t places)
{
    const marrow_model *model = state->model;
    const mr_clip given = *clip;
    *clip = mr_without_channels(&given);
    for (size_t at = 0; at < places; at++)
        state->curves[at] = NULL;
    for (const mr_clip_channel *at = given.channels; at < given.channels + given.channel_count;
         at++) {
        mr_clip_channel channel = *at;
        mr_clip_target *target = &channel.target;
        if (target->property == MR_ANIMATES_NODE_VISIBILITY && target->item != MR_NONE)
            target->item = state->new_nodes[target->item];
        const int place = place_of(state, target);
        if (place != MR_NONE && at->curve.segment_count)
            state->curves[place] = &at->curve;
        const bool is_joined =
            place != MR_NONE && (place < state->joint_count ||
                                 (target->property == MR_ANIMATES_MODEL_VISIBILITY &&
                                  state->joints[model->mesh_count + target->item].is_needed));
        if (!is_joined)
            mr_keep_channel(model->arena, clip, &channel);
    }
    for (int at = 0; at < state->joint_count; at++)
        if (state->joints[at].is_needed)
            add_joined(state, at, clip);
}

void mr_switch_by_nodes(marrow_context *context, marrow_model *model)
{
    const int count = model->mesh_count + model->submodel_count;
    joiner state = {model, MR_NEW(model->arena, joint, count), .joint_count = count};
    int needed = 0;
    double frames = 0;
    for (int index = 0; state.joints && index < model->clip_count; index++) {
        const mr_clip *clip = &model->clips[index];
        frames += 1 + clip->parts[MR_VISIBILITY_PART].frames;
        for (int at = 0; at < clip->channel_count; at++) {
            const int place = place_of(&state, &clip->channels[at].target);
            if (place == MR_NONE || place >= count)
                continue;
            needed += !state.joints[place].is_needed;
            state.joints[place].is_needed = true;
        }
    }
    const size_t nodes = (size_t)model->mesh_node_count + (size_t)needed,
                 places = (size_t)count + (size_t)model->submodel_count + nodes;
    if (!needed ||
        !mr_allow_samples(context, model, frames * needed + (double)places * model->clip_count,
                          MR_MOST_SAMPLES_PLAYED))
        return;
    mr_mesh_node *all = MR_NEW(model->arena, mr_mesh_node, nodes);
    state.new_nodes = MR_NEW(model->arena, int, model->mesh_node_count);
    state.curves = MR_NEW(model->arena, const mr_curve *, places);
    if (!all || !state.new_nodes || !state.curves)
        return;
    give_nodes(&state, all);
    for (int at = 0; at < model->clip_count; at++)
        convert_clip(&state, &model->clips[at], places);
}
