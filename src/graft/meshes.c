/* Lists the result's meshes. The original's keep their order, since clips name them by number. */
#include "graft/graft.h"

typedef struct {
    mr_graft *graft;
    int submodel;
    bool is_given;     /* the donor has faces for some material of the submodel */
    int last_animated; /* the highest number by which a clip names a mesh; or MR_NONE */
    int *shape_places; /* for each of the original's shapes: the result's, plus one */
    bool *is_replaced; /* for each of those: whether one of the result's has its location */
    bool *is_switched; /* for each of its meshes: whether a clip shows and hides it */
    struct late_mesh {
        mr_mesh mesh;
        mr_shape shape;
    } * late; /* those that go after the original's */
    int late_count;
} lister;

static int add_shape(lister *state, mr_shape shape)
{
    marrow_model *result = &state->graft->result;
    if (MR_APPEND(result->arena, result->shapes, result->shape_count))
        result->shapes[result->shape_count - 1] = shape;
    return result->shape_count - 1;
}

static void add_mesh(lister *state, mr_mesh mesh, int shape)
{
    marrow_model *result = &state->graft->result;
    mesh.shape = shape;
    if (MR_APPEND(result->arena, result->meshes, result->mesh_count))
        result->meshes[result->mesh_count - 1] = mesh;
}

static mr_extras user_data_of(const mr_extras *extras)
{
    return (mr_extras){.user_data = extras->user_data, .user_data_count = extras->user_data_count};
}

/* Meshes may have shared the former shape, whose place only one shape can take. */
static int replace_shape(lister *state, int former, mr_shape shape)
{
    const mr_extras *extras = &state->graft->original->shapes[former].extras;
    shape.extras = state->is_replaced[former] ? user_data_of(extras) : *extras;
    state->is_replaced[former] = true;
    return add_shape(state, shape);
}

static void keep_mesh(lister *state, const mr_mesh *mesh)
{
    int *place = &state->shape_places[mesh->shape];
    if (!*place)
        *place = 1 + replace_shape(state, mesh->shape, state->graft->original->shapes[mesh->shape]);
    add_mesh(state, *mesh, *place - 1);
}

/* One triangle without area, made of its first vertex, holds the mesh's number. */
static void empty_mesh(lister *state, int index)
{
    mr_graft *graft = state->graft;
    const mr_mesh *mesh = &graft->original->meshes[index];
    mr_shape shape = graft->original->shapes[mesh->shape];
    const mr_set *set = graft->old.pieces[graft->meshes[index].pieces.first].set;
    mr_triangle_walk walk = {.set = set};
    mr_next_triangle(&walk);
    static const uint32_t corners[3] = {0};
    mr_stream stream = mr_stream_of(3, corners, 3);
    stream.index_bytes = 1;
    mr_vertices *vertices = mr_copy(graft->result.arena, shape.vertices, 1, sizeof *vertices);
    shape.sets = mr_copy(graft->result.arena, set, 1, sizeof *set);
    if (!vertices || !shape.sets)
        return;
    vertices->count = 1;
    for (mr_attribute *at = vertices->attributes; at < vertices->attributes + MR_USAGE_COUNT; at++)
        at->numbers = at->numbers ? mr_stored_numbers(at, walk.corners[0]) : NULL;
    shape.vertices = vertices;
    shape.sets->streams = mr_copy(graft->result.arena, &stream, 1, sizeof stream);
    shape.sets->stream_count = shape.set_count = 1;
    shape.stored_box.present = false;
    add_mesh(state, *mesh, replace_shape(state, mesh->shape, shape));
}

static void list_faceless(lister *state, int index)
{
    mr_graft *graft = state->graft;
    mr_graft_mesh *own = &graft->meshes[index];
    const bool is_unseen = own->is_hidden || !state->is_given;
    if (is_unseen)
        mr_remark(graft, MR_KEPT_UNSEEN, index);
    if (graft->fitted && state->is_given && state->is_switched[index])
        mr_remark(graft, MR_LOST_SWITCH, index);
    own->is_drawn = is_unseen || own->pieces.count == 0;
    if (own->is_drawn) {
        keep_mesh(state, &graft->original->meshes[index]);
        return;
    }
    graft->tally.removed++;
    if (index - graft->original->submodels[state->submodel].meshes.first <= state->last_animated)
        empty_mesh(state, index);
}

static void list_mesh(lister *state, int index)
{
    mr_graft *graft = state->graft;
    const bool is_new = index >= graft->original->mesh_count;
    const mr_reading reading = mr_choose_reading(graft, index);
    if (!is_new)
        mr_compare_faces(graft, index, &reading);
    mr_mesh mesh = is_new ? (mr_mesh){.material = mr_material_of_graft_mesh(graft, index),
                                      .visible = true,
                                      .node_name = "",
                                      .node = MR_NONE}
                          : graft->original->meshes[index];
    graft->meshes[index].is_drawn = true;
    if (!graft->meshes[index].is_changed) {
        graft->tally.unchanged++;
        keep_mesh(state, &mesh);
        return;
    }
    mr_shape *shapes = NULL;
    int count = 0;
    mr_build_shapes(graft, index, &reading, &shapes, &count);
    if (count && !is_new)
        add_mesh(state, mesh, replace_shape(state, mesh.shape, *shapes));
    graft->tally.changed += !is_new;
    mesh.extras = user_data_of(&mesh.extras);
    for (int at = !is_new; at < count && MR_APPEND(graft->scratch, state->late, state->late_count);
         at++)
        state->late[state->late_count - 1] = (struct late_mesh){mesh, shapes[at]};
}

/* Returns whether any is other than it was. */
static bool list_submodel(lister *state)
{
    mr_graft *graft = state->graft;
    const marrow_model *original = graft->original;
    const mr_range meshes = original->submodels[state->submodel].meshes;
    const mr_graft_tally before = graft->tally;
    state->is_given = false;
    for (int at = 0; at < graft->given.count; at++)
        state->is_given |= graft->submodel_of[graft->given.pieces[at].material] == state->submodel;
    for (int at = meshes.first; at < meshes.first + meshes.count && mr_graft_is_sound(graft); at++)
        (graft->meshes[at].faces.count ? list_mesh : list_faceless)(state, at);
    for (int at = original->mesh_count; at < graft->mesh_count && mr_graft_is_sound(graft); at++)
        if (graft->meshes[at].faces.count &&
            graft->submodel_of[mr_material_of_graft_mesh(graft, at)] == state->submodel)
            list_mesh(state, at);
    for (int at = 0; at < state->late_count; at++)
        add_mesh(state, state->late[at].mesh, add_shape(state, state->late[at].shape));
    graft->tally.added += state->late_count;
    state->late_count = 0;
    return graft->tally.added + graft->tally.changed + graft->tally.removed >
           before.added + before.changed + before.removed;
}

/* Its shapes then keep their order too, with any that no mesh draws. */
static void restore_submodel(lister *state, const mr_submodel *listed)
{
    const marrow_model *original = state->graft->original;
    const mr_submodel *former = &original->submodels[state->submodel];
    state->graft->result.shape_count = listed->shapes.first;
    state->graft->result.mesh_count = listed->meshes.first;
    for (int at = 0; at < former->shapes.count; at++)
        add_shape(state, original->shapes[former->shapes.first + at]);
    for (int at = 0; at < former->meshes.count; at++) {
        const mr_mesh *mesh = &original->meshes[former->meshes.first + at];
        add_mesh(state, *mesh, mesh->shape - former->shapes.first + listed->shapes.first);
    }
}

static int find_last_animated(const marrow_model *model)
{
    int last = MR_NONE;
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++)
        for (int at = 0; at < clip->channel_count; at++)
            if (mr_owner_of(clip->channels[at].target.property) == MR_OF_MESH)
                last = MR_MAX(last, clip->channels[at].target.slot);
    return last;
}

static bool *find_switched(mr_arena *arena, const marrow_model *model)
{
    bool *meshes = MR_NEW(arena, bool, model->mesh_count),
         *nodes = MR_NEW(arena, bool, model->mesh_node_count);
    if (!meshes || !nodes)
        return NULL;
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        for (int at = 0; at < clip->channel_count; at++) {
            const mr_clip_target *target = &clip->channels[at].target;
            if (target->item != MR_NONE && target->property == MR_ANIMATES_MESH_VISIBILITY)
                meshes[target->item] = true;
            else if (target->item != MR_NONE && target->property == MR_ANIMATES_NODE_VISIBILITY)
                nodes[target->item] = true;
        }
    }
    for (int at = 0; at < model->mesh_count; at++)
        meshes[at] |= model->meshes[at].node != MR_NONE && nodes[model->meshes[at].node];
    return meshes;
}

static bool has_new_bones(const mr_graft *graft, int submodel)
{
    for (int at = graft->original->bone_count; at < graft->result.bone_count; at++)
        if (graft->result.bones[at].submodel == submodel)
            return true;
    return false;
}

void mr_build_meshes(mr_graft *graft)
{
    marrow_model *result = &graft->result;
    lister state = {graft, .last_animated = find_last_animated(graft->original),
                    MR_NEW(graft->scratch, int, graft->original->shape_count),
                    MR_NEW(graft->scratch, bool, graft->original->shape_count),
                    find_switched(graft->scratch, graft->original)};
    for (; state.submodel < result->submodel_count && mr_graft_is_sound(graft); state.submodel++) {
        mr_submodel *submodel = &result->submodels[state.submodel];
        submodel->shapes.first = result->shape_count;
        submodel->meshes.first = result->mesh_count;
        if (!list_submodel(&state))
            restore_submodel(&state, submodel);
        if (state.is_given || has_new_bones(graft, state.submodel))
            mr_record_edit(result->arena, &result->origin,
                           (mr_model_edit){MR_EDITED_GEOMETRY, state.submodel});
        submodel->shapes.count = result->shape_count - submodel->shapes.first;
        submodel->meshes.count = result->mesh_count - submodel->meshes.first;
    }
}
