/* Gives a model new shapes and meshes, and the bones and mesh nodes that they bring. */
#include "formats/cgfx/patcher.h"

/* ---- Bones ---- */

/* A bone keeps its matrix if that will do, and never loses a flag. */
static void ready_old_bone(mr_patcher *patch, mr_record old, const mr_bone *bone, const mat4s *bind)
{
    mr_set_word(&patch->out, old.at + MR_BONE_FLAGS,
                mr_u32(old, MR_BONE_FLAGS) | bone->needed_for_rendering * MR_BONE_NEEDED |
                    bone->has_skinning_matrix * MR_BONE_SKINS);
    if (bind && !mr_is_same_bind(mr_record_matrix(old, MR_BONE_INVERSE_BIND_MATRIX), *bind))
        mr_set_matrix(&patch->out, old.at + MR_BONE_INVERSE_BIND_MATRIX, *bind);
}

static void patch_skeleton(mr_patcher *patch, size_t skeleton, mr_records old,
                           const mr_submodel *submodel)
{
    const mr_bone *bones = patch->out.model->bones + submodel->bones.first;
    const mat4s **binds = mr_find_binds(patch->data, submodel, &patch->rest);
    size_t *places = MR_NEW(patch->out.arena, size_t, submodel->bones.count);
    if (!binds || !places)
        return;
    mr_items items = mr_items_in(patch, old);
    for (int at = 0; at < submodel->bones.count; at++) {
        if (at < old.count) {
            places[at] = mr_record_at(old, at).at;
            ready_old_bone(patch, mr_record_at(old, at), &bones[at], binds[at]);
        } else {
            mr_append_item(patch->out.arena, &items, bones[at].name, 0);
        }
    }
    size_t dictionary =
        items.count > old.count ? mr_relist(patch, skeleton + MR_SKELETON_BONES, items) : 0;
    if (!dictionary)
        return;
    mr_cgfx_write_bones(&patch->out, skeleton, dictionary, submodel, patch->rest.pose, places);
    for (int at = old.count; at < submodel->bones.count; at++)
        if (binds[at])
            mr_set_matrix(&patch->out, places[at] + MR_BONE_INVERSE_BIND_MATRIX, *binds[at]);
}

/* ---- Meshes and shapes ---- */

/* The old meshes or shapes, whose structures serve those that take their places. */
static mr_map stock_of(mr_patcher *patch, mr_records old)
{
    mr_map is_free = {0};
    uint32_t *places = MR_NEW(patch->out.arena, uint32_t, old.count);
    for (int at = 0; places && at < old.count; at++) {
        places[at] = (uint32_t)mr_record_at(old, at).at;
        mr_map_put(patch->out.arena, &is_free, &places[at], sizeof *places, true);
    }
    return is_free;
}

/* Points the field at the item's old structure, and returns that. It has no kind if the item is
 * new, or another has taken its place. */
static mr_record inherit(mr_patcher *patch, mr_map *stock, size_t field, const mr_extras *item,
                         const char *kind)
{
    const uint32_t *place = &item->location.offset;
    if (mr_map_get(stock, place, sizeof *place) != true)
        return (mr_record){patch->data.reader};
    mr_map_put(patch->out.arena, stock, place, sizeof *place, false);
    mr_set_pointer(&patch->out, field, *place);
    return (mr_record){patch->data.reader, *place, kind};
}

/* Returns the first of that many slots, which are the old ones if they will do. */
static size_t renew_list(mr_patcher *patch, size_t field, mr_records old, int count)
{
    if (count == old.count && mr_is_unshared(patch, old))
        return old.slots.at;
    MR_SET_WORDS(&patch->out, field, 0, 0);
    mr_align_next(&patch->out, MR_MESH_ALIGNMENT);
    return mr_new_array(&patch->out, field, (size_t)count, 4);
}

/* Tools differ in what they write for a mesh without a node. */
static bool has_same_node(mr_record old, const mr_submodel *submodel, const mr_mesh *mesh)
{
    int node = mr_u16(old, MR_MESH_INDEX_OF_NODE);
    if (mesh->node != MR_NONE)
        return node == mesh->node - submodel->mesh_nodes.first;
    return node >= submodel->mesh_nodes.count &&
           mr_same(mesh->node_name, mr_string(old, MR_MESH_NAME_OF_NODE));
}

static void write_meshes(mr_patcher *patch, size_t owner, mr_records old,
                         const mr_submodel *submodel)
{
    mr_cgfx_writer *out = &patch->out;
    mr_map stock = stock_of(patch, old);
    size_t field = renew_list(patch, owner + MR_MODEL_MESHES, old, submodel->meshes.count);
    for (int index = 0; index < submodel->meshes.count; index++, field += 4) {
        const mr_mesh *mesh = &out->model->meshes[submodel->meshes.first + index];
        mr_record former = inherit(patch, &stock, field, &mesh->extras, "mesh");
        if (!former.kind) {
            mr_cgfx_write_mesh(out, field, owner, submodel, mesh);
            continue;
        }
        mr_cgfx_describe_mesh(out, former.at, owner, submodel, mesh);
        if (!has_same_node(former, submodel, mesh))
            mr_cgfx_set_node_of_mesh(out, former.at, submodel, mesh);
    }
}

static mr_bytes written_alone(mr_arena *arena, const marrow_model *model, const mr_shape *shape,
                              const mr_placed_bone *placed)
{
    mr_cgfx_writer out = {arena, model};
    mr_cgfx_fill_shape(&out, mr_new_block(&out, MR_SHAPE_SIZE), shape, placed);
    mr_place_blobs(&out);
    return (mr_bytes){out.bytes, out.size};
}

/* Whether the old structure says just what the shape does, so that its bytes can stay. */
static bool is_as_stored(mr_patcher *patch, mr_record old, const mr_shape *shape)
{
    const marrow_model *model = patch->out.model;
    mr_submodel submodel = model->submodels[shape->submodel];
    marrow_model stored = {mr_scratch_of(patch->out.arena), .submodels = &submodel,
                           .submodel_count = 1};
    if (!stored.arena)
        return false;
    mr_binary quiet = {&mr_cgfx_dialect,   NULL,      &stored, model->path,
                       patch->before.file, UINT64_MAX};
    mr_cgfx_read_shape((mr_record){&quiet, old.at, old.kind}, NULL);
    bool agrees = mr_is_sound(&quiet);
    if (agrees) {
        mr_bytes before = written_alone(stored.arena, &stored, stored.shapes, patch->rest.placed),
                 after = written_alone(stored.arena, model, shape, patch->rest.placed);
        agrees = mr_is_sound(&quiet) && before.size == after.size &&
                 mr_same_bytes(before.bytes, after.bytes, after.size);
    }
    mr_arena_free(stored.arena);
    return agrees;
}

static void refill_shape(mr_patcher *patch, mr_record old, const mr_shape *shape)
{
    MR_SET_WORDS(&patch->out, old.at + MR_SHAPE_PRIMITIVE_SETS, 0, 0);
    mr_cgfx_fill_shape(&patch->out, old.at, shape, patch->rest.placed);
    if (!mr_u32(mr_optional(old, MR_SHAPE_BLEND_SHAPE, "blend shape"), MR_BLEND_SHAPE_FIRST_LIST))
        return;
    mr_set_word(&patch->out, old.at + MR_SHAPE_BLEND_SHAPE, 0);
    mr_warn(patch->job->context, mr_place_at(patch->out.model, shape->extras.location),
            "dropped-morphs",
            "the shape's blend shapes are left out, since they were made for its old vertices");
}

static void write_shapes(mr_patcher *patch, size_t owner, mr_records old,
                         const mr_submodel *submodel)
{
    mr_cgfx_writer *out = &patch->out;
    mr_map stock = stock_of(patch, old);
    size_t field = renew_list(patch, owner + MR_MODEL_SHAPES, old, submodel->shapes.count);
    for (int index = 0; index < submodel->shapes.count; index++, field += 4) {
        const mr_shape *shape = &out->model->shapes[submodel->shapes.first + index];
        mr_record former = inherit(patch, &stock, field, &shape->extras, "shape");
        if (!former.kind)
            mr_cgfx_write_shape(out, field, shape, patch->rest.placed);
        else if (!is_as_stored(patch, former, shape))
            refill_shape(patch, former, shape);
    }
}

static void add_mesh_nodes(mr_patcher *patch, size_t owner, mr_record old,
                           const mr_submodel *submodel)
{
    const mr_mesh_node *nodes = patch->out.model->mesh_nodes + submodel->mesh_nodes.first;
    mr_items items = mr_items_in(patch, mr_dictionary(old, MR_MODEL_MESH_NODES, "mesh node"));
    int first = items.count, count = submodel->mesh_nodes.count;
    for (int at = first; at < count; at++)
        mr_append_item(patch->out.arena, &items, nodes[at].name, 0);
    size_t dictionary = count > first ? mr_relist(patch, owner + MR_MODEL_MESH_NODES, items) : 0;
    for (int at = first; dictionary && at < count; at++)
        mr_cgfx_write_mesh_node(&patch->out, mr_dictionary_slot(dictionary, at), &nodes[at]);
}

size_t mr_patch_geometry(mr_patcher *patch, size_t field, mr_record old, int index)
{
    mr_cgfx_writer *out = &patch->out;
    const mr_submodel *submodel = &out->model->submodels[index];
    if (!mr_find_rest(out->arena, out->model, &patch->rest))
        return old.at;
    size_t at = old.at;
    uint32_t type = mr_u32(old, MR_OBJECT_TYPE);
    if (type & MR_TYPE_HAS_SKELETON) {
        mr_record skeleton = mr_required(old, MR_MODEL_SKELETON, "skeleton");
        patch_skeleton(patch, skeleton.at, mr_dictionary(skeleton, MR_SKELETON_BONES, "bone"),
                       submodel);
    } else if (submodel->bones.count) {
        /* The old structure has no room for a pointer to a skeleton. */
        at = mr_new_child(out, field, MR_MODEL_SIZE);
        mr_copy_old(patch, at, old.at, MR_MODEL_SKELETON);
        mr_set_word(out, at + MR_OBJECT_TYPE, type | MR_TYPE_HAS_SKELETON);
        patch_skeleton(patch, mr_cgfx_begin_skeleton(out, at + MR_MODEL_SKELETON, submodel),
                       (mr_records){{old.reader}}, submodel);
    }
    write_meshes(patch, at, mr_list(old, MR_MODEL_MESHES, "mesh"), submodel);
    write_shapes(patch, at, mr_list(old, MR_MODEL_SHAPES, "shape"), submodel);
    add_mesh_nodes(patch, at, old, submodel);
    return at;
}
