/* Gives a model its meshes anew. Those whose geometry has not changed keep it, with their culling
 * data and metadata. */
#include "formats/bch/patcher.h"
#include "formats/pica/vertices.h"

/* Some games want this box, as its least corner and its greatest, on a model and on each mesh. */
static const char corners_key[] = "BBoxMinMax";
enum { CORNER_FLOATS = 6 };

typedef struct {
    const mr_mesh *mesh;    /* NULL for a silhouette, which the model does not have */
    mr_record old, culling; /* either may be null */
    bool is_kept;           /* its geometry is the old one's */
    int layer;
} entry;

typedef struct {
    mr_bch_patcher *patch;
    mr_record old;
    const mr_submodel *submodel, *stored; /* the second is NULL unless the geometry was edited */
    const int *material_numbers;
    mr_records meshes, culling;
    entry *entries;
    int entry_count, node_count;
    mr_record corners; /* the model's; may be null */
} lister;

/* ---- Which meshes have changed ---- */

static bool are_same_vertices(const mr_vertices *a, const mr_vertices *b)
{
    bool agree = a->count == b->count && glms_vec3_eqv(a->position_offset, b->position_offset);
    for (mr_usage usage = 0; agree && usage < MR_CONSOLE_USAGES; usage++) {
        const mr_attribute *one = &a->attributes[usage], *other = &b->attributes[usage];
        size_t count = (size_t)(one->constant ? 1 : a->count) * (size_t)one->components;
        agree = one->numbers && other->numbers
                    ? one->constant == other->constant && one->components == other->components &&
                          one->scale == other->scale &&
                          mr_same_bytes(one->numbers, other->numbers, count * sizeof(float))
                    : one->numbers == other->numbers;
    }
    return agree;
}

static bool are_same_sets(const lister *state, const mr_set *old, const mr_set *given)
{
    bool agree = old->skinning == given->skinning && old->bone_count == given->bone_count &&
                 old->stream_count == given->stream_count;
    for (int at = 0; agree && at < old->bone_count; at++)
        agree = old->bones[at] - state->stored->bones.first ==
                given->bones[at] - state->submodel->bones.first;
    for (int at = 0; agree && at < old->stream_count; at++) {
        const mr_stream *one = &old->streams[at], *other = &given->streams[at];
        agree = one->topology == other->topology && one->index_count == other->index_count &&
                (one->index_count == 0 ||
                 mr_same_bytes(one->indices, other->indices,
                               sizeof *one->indices * (size_t)one->index_count));
    }
    return agree;
}

static bool is_as_stored(const lister *state, const mr_shape *old, const mr_shape *given)
{
    bool agrees =
        old->set_count == given->set_count && are_same_vertices(old->vertices, given->vertices);
    for (int at = 0; agrees && at < old->set_count; at++)
        agrees = are_same_sets(state, &old->sets[at], &given->sets[at]);
    return agrees;
}

/* Meshes may share a buffer from different starts, and one of the others may be about to go. */
static void join_geometry(const lister *state, mr_record old, const mr_shape *shape)
{
    mr_bch_writer *out = &state->patch->out;
    mr_bch_commands commands;
    mr_pica_vertex_format format;
    mr_bch_run(old, MR_BCH_MESH_SET_UP, "mesh's set-up", &commands);
    mr_pica_decode_vertex_format(&commands.state.registers, &format);
    size_t sizes[MR_PICA_SLOTS] = {0};
    for (const mr_pica_slot *slot = format.slots; slot < format.slots + format.slot_count; slot++) {
        if (slot->buffer == MR_NONE || shape->vertices->count == 0)
            continue;
        size_t end = slot->stride * (size_t)(shape->vertices->count - 1) + slot->offset +
                     (size_t)mr_facts_of_storage(slot->storage).bytes * (size_t)slot->components;
        sizes[slot->buffer] = MR_MAX(sizes[slot->buffer], end);
    }
    for (int buffer = 0; buffer < MR_PICA_SLOTS; buffer++)
        mr_bch_join(
            state->patch,
            mr_bch_target_of(out, mr_bch_register(&commands, mr_pica_buffer_start(buffer)).at),
            sizes[buffer]);
    for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++)
        for (const mr_stream *at = set->streams; at && at < set->streams + set->stream_count; at++)
            mr_bch_join(state->patch, mr_bch_target_of(out, at->location.offset),
                        (size_t)at->index_count * (size_t)at->index_bytes);
}

/* `turn` is the mesh's among those that were read, for one that lies outside the array. */
static mr_record culling_of(const lister *state, size_t place, int turn)
{
    size_t index = (place - state->meshes.slots.at) / MR_BCH_MESH_SIZE;
    index = index < (size_t)state->meshes.count ? index : (size_t)turn;
    return index < (size_t)state->culling.count ? mr_element_at(state->culling, (int)index)
                                                : (mr_record){state->old.reader};
}

static void add_entry(lister *state, entry added)
{
    if (MR_APPEND(state->patch->job->arena, state->entries, state->entry_count))
        state->entries[state->entry_count - 1] = added;
}

/* `turns` leads from the place of each old mesh to its turn among those that were read. */
static void list_mesh(lister *state, const mr_mesh *mesh, int turn, const mr_map *turns)
{
    const marrow_model *model = state->patch->job->model, *stored = state->patch->stored;
    const mr_shape *shape = &model->shapes[mesh->shape];
    const uint32_t *place = &mesh->extras.location.offset;
    entry added = {mesh,
                   mr_bch_former(&state->patch->out, &mesh->extras),
                   {state->old.reader},
                   .is_kept = true,
                   mr_bch_layer_of(model, mesh)};
    if (state->stored) {
        turn = mr_map_get(turns, place, sizeof *place);
        const mr_shape *old =
            turn == MR_NONE
                ? NULL
                : &stored->shapes[stored->meshes[state->stored->meshes.first + turn].shape];
        added.is_kept = old && is_as_stored(state, old, shape);
        if (added.is_kept)
            join_geometry(state, added.old, old);
    }
    if (added.old.kind)
        added.culling = culling_of(state, added.old.at, turn);
    if (added.is_kept || mr_bch_has_triangles(shape))
        add_entry(state, added);
}

static void list_entries(lister *state)
{
    const marrow_model *model = state->patch->job->model;
    mr_map turns = {0};
    for (int at = 0; state->stored && at < state->stored->meshes.count; at++) {
        const mr_mesh *old = &state->patch->stored->meshes[state->stored->meshes.first + at];
        mr_map_put(model->arena, &turns, &old->extras.location.offset, sizeof(uint32_t), at);
    }
    bool hides = false;
    for (int at = 0; at < state->submodel->meshes.count; at++) {
        const mr_mesh *mesh = &model->meshes[state->submodel->meshes.first + at];
        hides |= !mesh->visible;
        list_mesh(state, mesh, at, &turns);
    }
    state->node_count = state->submodel->mesh_nodes.count + hides;
    MR_EACH(at, state->meshes) {
        const mr_record old = mr_element_at(state->meshes, at);
        if (mr_bch_is_silhouette(old))
            add_entry(state, (entry){NULL, old, culling_of(state, old.at, at), true,
                                     mr_u8(old, MR_BCH_MESH_LAYER) % MR_BCH_LAYERS});
    }
}

static int material_of(const lister *state, const mr_mesh *mesh)
{
    return state->material_numbers[mesh->material - state->submodel->materials.first];
}

/* Tools differ in what they write for a mesh without a node. */
static bool has_same_node(const lister *state, const entry *item)
{
    const int node = mr_u16(item->old, MR_BCH_MESH_NODE);
    return item->mesh->visible &&
           (item->mesh->node == MR_NONE
                ? node >= state->node_count
                : node == item->mesh->node - state->submodel->mesh_nodes.first);
}

static bool is_unchanged(const lister *state, const entry *item)
{
    return !item->mesh ||
           (item->is_kept && has_same_node(state, item) &&
            mr_u16(item->old, MR_BCH_MESH_MATERIAL) == material_of(state, item->mesh) &&
            mr_u8(item->old, MR_BCH_MESH_LAYER) % MR_BCH_LAYERS == item->layer);
}

/* ---- Meshes that keep their geometry ---- */

static void set_switches(const lister *state, mr_record switches, const mr_material *material)
{
    if (switches.kind)
        mr_set_half_word(&state->patch->out.draft, switches.at,
                         (uint16_t)mr_bch_switches_with(mr_u16(switches, 0), material));
}

/* The stock shader is told again what a new material needs. And a table that meant nothing while
 * the model had no bones must not come to mean its first. */
static void update_in_place(const lister *state, const entry *item)
{
    mr_draft *draft = &state->patch->out.draft;
    const mr_material *material = &draft->model->materials[item->mesh->material];
    const bool has_new_switches =
        !material->shader.name &&
        mr_edit_of(&draft->model->origin, MR_EDITED_MATERIAL, item->mesh->material);
    const bool gains_bones =
        state->stored && !state->stored->bones.count && state->submodel->bones.count;
    mr_records submeshes =
        mr_array(item->old, MR_BCH_MESH_SUBMESHES, MR_BCH_SUBMESH_SIZE, "submesh");
    MR_EACH(at, submeshes) {
        const mr_record submesh = mr_element_at(submeshes, at);
        if (gains_bones)
            mr_set_word(draft, submesh.at + MR_BCH_SUBMESH_SKINNING, 0);
        if (!has_new_switches)
            continue;
        mr_bch_commands commands;
        mr_bch_run(submesh, MR_BCH_SUBMESH_COMMANDS, "submesh's list of commands", &commands);
        set_switches(state, mr_bch_register(&commands, MR_PICA_SWITCHES), material);
    }
    if (gains_bones && item->culling.kind)
        mr_set_half_word(draft, item->culling.at + MR_BCH_CULLING_BONE, UINT16_MAX);
    if (has_new_switches)
        set_switches(state, mr_record_within(item->culling, MR_BCH_CULLING_SWITCHES, "switches"),
                     material);
}

/* ---- Meshes that get new geometry ---- */

static mr_records metadata_of(mr_record record, size_t field)
{
    return mr_array(mr_optional(record, field, "metadata"), 0, MR_BCH_DATUM_SIZE, "metadata");
}

static mr_record corners_of_model(const lister *state)
{
    mr_records data = metadata_of(
        state->old, mr_bch_field_of_model(&state->patch->out, 0, MR_BCH_MODEL_METADATA));
    MR_EACH(at, data) {
        const mr_record datum = mr_element_at(data, at);
        const char *name = mr_string(datum, MR_BCH_DATUM_NAME);
        if (mr_same(name + (*name == MR_BCH_ARTISTS_MARK), corners_key) &&
            mr_u16(datum, MR_BCH_DATUM_TYPE) == MR_BCH_FLOATS &&
            mr_u16(datum, MR_BCH_DATUM_COUNT) == CORNER_FLOATS)
            return mr_optional(datum, MR_BCH_DATUM_VALUES, "metadata");
    }
    return (mr_record){state->old.reader};
}

static void widen_model(const lister *state, const mr_datum_value corners[CORNER_FLOATS])
{
    mr_draft *draft = &state->patch->out.draft;
    float known[CORNER_FLOATS];
    if (!mr_record_bytes(state->corners, 0, sizeof known))
        return;
    memcpy(known, draft->bytes + state->corners.at, sizeof known);
    for (int at = 0; at < CORNER_FLOATS; at++)
        known[at] = (at < 3 ? mr_fminf : mr_fmaxf)(known[at], corners[at].number);
    mr_set_floats(draft, state->corners.at, known, sizeof known);
}

/* Only where the mesh or its model had them. */
static void renew_corners(const lister *state, mr_mesh *mesh)
{
    mr_arena *arena = state->patch->job->arena;
    mr_extras *extras = &mesh->extras;
    int found = 0;
    while (found < extras->user_data_count && !mr_same(extras->user_data[found].key, corners_key))
        found++;
    if (found == extras->user_data_count && !state->corners.kind)
        return;
    mr_datum *data = MR_NEW(arena, mr_datum, extras->user_data_count + 1);
    mr_datum_value *corners = MR_NEW(arena, mr_datum_value, CORNER_FLOATS);
    if (!data || !corners)
        return;
    for (int at = 0; at < extras->user_data_count; at++)
        data[at] = extras->user_data[at];
    const mr_oriented_box box =
        mr_box_of_shape(&state->patch->job->model->shapes[mesh->shape], state->patch->rest.placed);
    for (int at = 0; at < CORNER_FLOATS; at++)
        corners[at].number = box.center.raw[at % 3] + box.size.raw[at % 3] * (at < 3 ? -.5F : .5F);
    data[found] = (mr_datum){corners_key, MR_DATUM_FLOATS, NULL,
                             corners,     CORNER_FLOATS,   data[found].is_converters};
    extras->user_data = data;
    extras->user_data_count = MR_MAX(extras->user_data_count, found + 1);
    widen_model(state, corners);
}

static void report_stale_parts(const lister *state, const entry *item)
{
    const mr_export *job = state->patch->job;
    const mr_place place = mr_place_at(job->model, item->mesh->extras.location);
    if (mr_u32(item->culling, MR_BCH_CULLING_RANGES + MR_BCH_ARRAY_COUNT))
        mr_warn(job->context, place, "dropped-culling",
                "the mesh's culling data is left out, since it was made for its old triangles; a "
                "game draws all of the new ones all the time");
    mr_records data = metadata_of(item->old, MR_BCH_MESH_METADATA);
    MR_EACH(at, data)
        if (mr_u16(mr_element_at(data, at), MR_BCH_DATUM_TYPE) > MR_BCH_BOXES)
            mr_warn(job->context, place, "dropped-user-data",
                    "the mesh's notes \"%.200s\" are left out, since they describe its old "
                    "geometry; the game may need them",
                    mr_string(mr_element_at(data, at), MR_BCH_DATUM_NAME));
}

static void give_geometry(const lister *state, size_t at, const entry *item)
{
    mr_bch_writer *out = &state->patch->out;
    mr_mesh mesh = *item->mesh;
    report_stale_parts(state, item);
    renew_corners(state, &mesh);
    mr_bch_fill_geometry(out, at, &mesh, &state->patch->rest);
}

/* ---- The array ---- */

static void put_entry(const lister *state, size_t at, const entry *item)
{
    mr_bch_writer *out = &state->patch->out;
    if (item->old.kind)
        mr_bch_copy(out, at, item->old.at, MR_BCH_MESH_SIZE);
    if (is_unchanged(state, item))
        return;
    mr_bch_describe_mesh(out, at, state->old.at, state->submodel, item->mesh);
    mr_bch_set_count(out, at + MR_BCH_MESH_MATERIAL, material_of(state, item->mesh));
    if (item->old.kind && has_same_node(state, item))
        mr_bch_copy(out, at + MR_BCH_MESH_NODE, item->old.at + MR_BCH_MESH_NODE, sizeof(uint16_t));
    if (!item->is_kept)
        give_geometry(state, at, item);
}

static void write_entries(const lister *state)
{
    mr_bch_writer *out = &state->patch->out;
    const entry *end = state->entries + state->entry_count;
    int counts[MR_BCH_LAYERS] = {0};
    size_t next[MR_BCH_LAYERS] = {0};
    for (const entry *item = state->entries; item < end; item++)
        counts[item->layer]++;
    mr_bch_new_layers(out, state->old.at, counts, next);
    const size_t first = next[0],
                 culling = state->culling.count
                               ? mr_bch_new_array(out, state->old.at + MR_BCH_MODEL_CULLING,
                                                  (size_t)state->entry_count, MR_BCH_CULLING_SIZE)
                               : 0;
    for (const entry *item = state->entries; item < end && mr_export_is_sound(state->patch->job);
         item++) {
        const size_t at = next[item->layer],
                     own = culling + (at - first) / MR_BCH_MESH_SIZE * MR_BCH_CULLING_SIZE;
        next[item->layer] += MR_BCH_MESH_SIZE;
        put_entry(state, at, item);
        if (culling && item->is_kept && item->culling.kind)
            mr_bch_copy(out, own, item->culling.at, MR_BCH_CULLING_SIZE);
        else if (culling)
            mr_set_half_word(&out->draft, own + MR_BCH_CULLING_BONE, UINT16_MAX);
    }
}

static int count_old_nodes(const lister *state)
{
    const mr_bch_writer *out = &state->patch->out;
    return (int)MR_MAX(mr_u32(state->old, mr_bch_field_of_model(out, 0, MR_BCH_MODEL_NODE_COUNT)),
                       mr_u32(state->old, mr_bch_field_of_model(out, 0, MR_BCH_MODEL_NODE_BITS) +
                                              MR_BCH_ARRAY_COUNT));
}

void mr_bch_patch_meshes(mr_bch_patcher *patch, mr_record old, int submodel,
                         const int *material_numbers)
{
    const marrow_model *model = patch->job->model;
    const bool is_edited = mr_edit_of(&model->origin, MR_EDITED_GEOMETRY, submodel) &&
                           submodel < patch->stored->submodel_count;
    lister state = {patch,
                    old,
                    &model->submodels[submodel],
                    is_edited ? &patch->stored->submodels[submodel] : NULL,
                    material_numbers,
                    mr_array(old, MR_BCH_MODEL_MESHES, MR_BCH_MESH_SIZE, "mesh")};
    if (patch->out.has_culling_array)
        state.culling = mr_array(old, MR_BCH_MODEL_CULLING, MR_BCH_CULLING_SIZE, "culling data");
    state.corners = corners_of_model(&state);
    list_entries(&state);
    bool has_changed = state.stored && state.stored->meshes.count != state.submodel->meshes.count,
         has_new_geometry = has_changed, has_silhouettes = false;
    for (int at = 0; at < state.entry_count; at++) {
        const entry *item = &state.entries[at];
        has_changed |= !is_unchanged(&state, item);
        has_new_geometry |= !item->is_kept;
        has_silhouettes |= !item->mesh;
        if (item->mesh && item->is_kept)
            update_in_place(&state, item);
    }
    if (state.node_count > count_old_nodes(&state))
        mr_bch_write_mesh_nodes(&patch->out, old.at, state.submodel);
    if (has_changed && mr_export_is_sound(patch->job))
        write_entries(&state);
    if (has_new_geometry && has_silhouettes)
        mr_warn(patch->job->context, mr_place_at(model, mr_location_of(old)), "kept-silhouettes",
                "the model's silhouettes keep the old shape, since Marrow does not read them; "
                "expect them not to fit the new one");
}
