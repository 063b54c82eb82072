/* A model, with its bones, mesh nodes and layers. */
#include "formats/bch/write_parts.h"

/* ---- Bones ---- */

/* In the order in which the flags have them for a whole chain. */
static unsigned hints_of(const mr_transform *rest)
{
    return (unsigned)(glms_vec3_eq(rest->scale, rest->scale.x) | glms_vec3_eq(rest->scale, 1) << 1 |
                      glms_vec3_eq(rest->rotate, 0) << 2 | glms_vec3_eq(rest->translate, 0) << 3);
}

/* A bone's own hints and its ancestors', with a mark that they are known. */
static unsigned chain_hints(const marrow_model *model, int bone, mr_range skeleton, uint8_t *known)
{
    enum { ALL_HINTS = 15, IS_KNOWN = 16 };
    unsigned hints = ALL_HINTS;
    for (int at = bone; at != MR_NONE && hints; at = model->bones[at].parent) {
        if (known[at - skeleton.first]) {
            hints &= known[at - skeleton.first];
            break;
        }
        hints &= hints_of(&model->bones[at].rest);
    }
    known[bone - skeleton.first] = (uint8_t)(hints | IS_KNOWN);
    return hints;
}

uint32_t mr_bch_with_billboard(uint32_t flags, mr_billboard billboard)
{
    return (flags & ~(uint32_t)(MR_BCH_BILLBOARD_MASK << MR_BCH_BILLBOARD_SHIFT)) |
           (billboard + (billboard != MR_BILLBOARD_OFF)) << MR_BCH_BILLBOARD_SHIFT;
}

static uint32_t flags_of(const mr_bone *bone, unsigned chain)
{
    static const uint32_t flags_of_hints[] = {MR_BCH_BONE_SCALES_UNIFORMLY, MR_BCH_BONE_IS_UNSCALED,
                                              MR_BCH_BONE_IS_UNTURNED, MR_BCH_BONE_IS_UNMOVED};
    uint32_t flags =
        bone->compensates_scale * MR_BCH_BONE_COMPENSATES | chain << MR_BCH_BONE_CHAIN_HINTS_SHIFT;
    for (int at = 0; at < MR_COUNT(flags_of_hints); at++)
        flags |= (hints_of(&bone->rest) >> at & 1) * flags_of_hints[at];
    return mr_bch_with_billboard(flags, bone->billboard);
}

void mr_bch_fill_bones(mr_bch_writer *out, size_t array, const mr_submodel *submodel, int first,
                       const mr_rest *rest)
{
    mr_draft *draft = &out->draft;
    const mr_range skeleton = submodel->bones;
    uint8_t *known = MR_NEW(draft->arena, uint8_t, skeleton.count + 1);
    draft->is_overfull |= skeleton.count > INT16_MAX;
    for (int index = first; known && index < skeleton.count; index++) {
        const mr_bone *bone = &draft->model->bones[skeleton.first + index];
        size_t at = array + MR_BCH_BONE_SIZE * (size_t)index;
        mr_set_word(
            draft, at + MR_BCH_BONE_FLAGS,
            flags_of(bone, chain_hints(draft->model, skeleton.first + index, skeleton, known)));
        mr_set_half_word(
            draft, at + MR_BCH_BONE_PARENT,
            (uint16_t)(bone->parent == MR_NONE ? MR_NONE : bone->parent - skeleton.first));
        mr_set_transform(draft, at + MR_BCH_BONE_TRANSFORM, &bone->rest);
        mr_set_matrix(draft, at + MR_BCH_BONE_INVERSE_BIND_MATRIX,
                      rest->pose->bone_from_bind[skeleton.first + index]);
        mr_set_string(draft, at + MR_BCH_BONE_NAME, bone->name);
        mr_bch_set_metadata(out, at + MR_BCH_BONE_METADATA, &bone->extras);
    }
    mr_release(draft->arena, known);
}

/* ---- Meshes ---- */

void mr_bch_new_layers(mr_bch_writer *out, size_t model, const int counts[MR_BCH_LAYERS],
                       size_t next[MR_BCH_LAYERS])
{
    size_t total = 0;
    for (int layer = 0; layer < MR_BCH_LAYERS; layer++)
        total += (size_t)counts[layer];
    const size_t first =
        mr_bch_new_array(out, model + MR_BCH_MODEL_MESHES, total, MR_BCH_MESH_SIZE);
    size_t field = model + MR_BCH_MODEL_LAYERS, at = first;
    mr_bch_clear(out, field, (size_t)MR_BCH_LAYERS * MR_BCH_LAYER_SIZE);
    for (int layer = 0; total && layer < MR_BCH_LAYERS; layer++, field += MR_BCH_LAYER_SIZE) {
        next[layer] = at;
        (at == first ? mr_bch_set_pointer : mr_bch_set_end)(out, field + MR_BCH_LAYER_FIRST, at);
        at += MR_BCH_MESH_SIZE * (size_t)counts[layer];
        (at == first ? mr_bch_set_pointer : mr_bch_set_end)(out, field + MR_BCH_LAYER_END, at);
    }
}

/* A mesh without triangles would have no vertices either, which other programs do not expect. */
static void write_meshes(mr_bch_writer *out, size_t at, const mr_submodel *submodel,
                         const mr_rest *rest)
{
    const marrow_model *model = out->draft.model;
    int counts[MR_BCH_LAYERS] = {0};
    size_t next[MR_BCH_LAYERS] = {0};
    for (int index = 0; index < submodel->meshes.count; index++) {
        const mr_mesh *mesh = &model->meshes[submodel->meshes.first + index];
        counts[mr_bch_layer_of(model, mesh)] += mr_bch_has_triangles(&model->shapes[mesh->shape]);
    }
    mr_bch_new_layers(out, at, counts, next);
    for (int index = 0; index < submodel->meshes.count; index++) {
        const mr_mesh *mesh = &model->meshes[submodel->meshes.first + index];
        size_t *place = &next[mr_bch_layer_of(model, mesh)];
        if (!mr_bch_has_triangles(&model->shapes[mesh->shape]))
            continue;
        mr_bch_describe_mesh(out, *place, at, submodel, mesh);
        mr_bch_fill_geometry(out, *place, mesh, rest);
        *place += MR_BCH_MESH_SIZE;
    }
}

void mr_bch_write_mesh_nodes(mr_bch_writer *out, size_t at, const mr_submodel *submodel)
{
    const marrow_model *model = out->draft.model;
    const mr_range own = submodel->mesh_nodes;
    bool hides = false;
    for (int index = 0; index < submodel->meshes.count; index++)
        hides |= !model->meshes[submodel->meshes.first + index].visible;
    const int count = own.count + hides;
    const char **names = MR_NEW(out->draft.arena, const char *, count + 1);
    if (!names)
        return;
    mr_namer taken = {out->draft.arena};
    size_t bits =
        mr_bch_new_bits(out, mr_bch_field_of_model(out, at, MR_BCH_MODEL_NODE_BITS), (size_t)count);
    for (int index = 0; index < count; index++) {
        const mr_mesh_node *node = index < own.count ? &model->mesh_nodes[own.first + index] : NULL;
        names[index] = mr_unique_name(&taken, node ? node->name : "hidden");
        mr_bch_set_bit(out, bits, (size_t)index, node && node->visible);
    }
    mr_set_word(&out->draft, mr_bch_field_of_model(out, at, MR_BCH_MODEL_NODE_COUNT),
                (uint32_t)count);
    mr_bch_new_name_tree(out, mr_bch_field_of_model(out, at, MR_BCH_MODEL_NODE_TREE), names,
                         sizeof *names, count);
}

/* ---- The model ---- */

static void write_materials(mr_bch_writer *out, size_t field, const mr_submodel *submodel,
                            size_t *settings)
{
    const mr_range range = submodel->materials;
    const mr_material *materials = range.count ? &out->draft.model->materials[range.first] : NULL;
    size_t at = MR_BCH_DICTIONARY_OF(out, field, materials, range.count, mr_bch_material_size(out));
    for (int index = 0; index < range.count; index++, at += mr_bch_material_size(out)) {
        settings[range.first + index] = mr_bch_fill_material(out, at, &materials[index], submodel);
        mr_bch_set_material_metadata(out, settings[range.first + index], &materials[index]);
    }
}

/* Taking a matrix apart rounds it, so one that has not changed is written as it was. */
static mat4s matrix_of(const mr_bch_writer *out, const mr_submodel *submodel)
{
    const mr_record former = mr_bch_former(out, &submodel->extras);
    const mat4s matrix = mr_record_matrix(former, MR_BCH_MODEL_MATRIX);
    mr_transform read = {0};
    return former.kind && mr_transform_from_matrix(&matrix, &read) &&
                   mr_same_bytes(&read, &submodel->transform, sizeof read)
               ? matrix
               : mr_transform_matrix(&submodel->transform);
}

void mr_bch_write_model(mr_bch_writer *out, size_t field, const mr_submodel *submodel,
                        const mr_rest *rest, size_t *settings)
{
    mr_draft *draft = &out->draft;
    const mr_range skeleton = submodel->bones;
    size_t at = mr_bch_new_child(out, field, mr_bch_field_of_model(out, 0, MR_BCH_MODEL_SIZE));
    mr_set_byte(draft, at + MR_BCH_MODEL_FLAGS,
                (submodel->visible && submodel->branch_visible) * MR_BCH_MODEL_IS_DRAWN |
                    (skeleton.count > 0) * MR_BCH_MODEL_HAS_SKELETON);
    mr_set_byte(draft, at + MR_BCH_MODEL_SCALING_RULE, (uint8_t)submodel->scaling_rule);
    mr_set_matrix(draft, at + MR_BCH_MODEL_MATRIX, matrix_of(out, submodel));
    mr_set_string(draft, mr_bch_field_of_model(out, at, MR_BCH_MODEL_NAME), submodel->name);
    write_materials(out, at + MR_BCH_MODEL_MATERIALS, submodel, settings);
    write_meshes(out, at, submodel, rest);
    size_t bones = MR_BCH_DICTIONARY_OF(out, mr_bch_field_of_model(out, at, MR_BCH_MODEL_BONES),
                                        draft->model->bones + skeleton.first, skeleton.count,
                                        MR_BCH_BONE_SIZE);
    mr_bch_fill_bones(out, bones, submodel, 0, rest);
    mr_bch_write_mesh_nodes(out, at, submodel);
    mr_bch_set_metadata(out, mr_bch_field_of_model(out, at, MR_BCH_MODEL_METADATA),
                        &submodel->extras);
}
