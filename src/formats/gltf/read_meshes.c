/* Each primitive of each node's mesh becomes a shape. Nodes with the same mesh share its vertices.
 */
#include <string.h>

#include "formats/gltf/document.h"
#include "formats/gltf/format.h"
#include "model/builder.h"
#include "model/workload.h"

typedef struct {
    const mr_vertices *vertices;
    const mr_stream *stream;
    int material;
    const mr_variant_choice *choices;
    int choice_count;
} primitive;

typedef struct {
    bool was_read;
    primitive *primitives;
    int count, target_count;
    mr_mesh_extras extras;
} mesh;

typedef struct {
    int *bones;
    mat4s *inverse_binds;
    int count;
} skin;

/* The attributes of a primitive, or of a morph target. */
typedef struct {
    mr_value links;
    mr_unpacked unpacked;
} attribute_list;

enum { ANY_COUNT = -1 };

/* Empty if the primitive lacks it. */
static mr_floats read_attribute(mr_gltf *gltf, const attribute_list *attributes, const char *stem,
                                int number, int components, int count)
{
    char key[32];
    snprintf(key, sizeof key, number < 0 ? "%s" : "%s_%d", stem, number);
    mr_value link = mr_json_member(&attributes->links, key);
    int packed = mr_map_get_name(&attributes->unpacked.names, key);
    mr_floats values =
        packed != MR_NONE
            ? mr_with_components(gltf, &link, attributes->unpacked.attributes[packed], components)
        : link.json ? mr_read_floats(gltf, &link, components)
                    : (mr_floats){0};
    if (!values.numbers || values.count == count || count == ANY_COUNT)
        return values;
    mr_expected(gltf, &link, "an accessor with as many elements as POSITION");
    return (mr_floats){0};
}

static void share(mr_vertices *vertices, mr_usage usage, mr_floats values)
{
    if (values.numbers)
        vertices->attributes[usage] = (mr_attribute){values.numbers, values.components, .scale = 1};
}

static float *new_attribute(mr_gltf *gltf, mr_vertices *vertices, mr_usage usage, int components)
{
    float *numbers = MR_NEW(gltf->arena, float, (size_t)vertices->count *(size_t)components);
    share(vertices, usage, (mr_floats){numbers, vertices->count, components});
    return numbers;
}

static void read_uv_set(mr_gltf *gltf, const attribute_list *attributes, const mr_uv_plan *plan,
                        int set, mr_vertices *vertices)
{
    mr_floats source = read_attribute(gltf, attributes, "TEXCOORD", plan->needed ? plan->from : set,
                                      2, vertices->count);
    float *next = source.numbers ? new_attribute(gltf, vertices, MR_UV0 + (mr_usage)set, 2) : NULL;
    for (size_t at = 0; next && at < (size_t)source.count; at++) {
        *next++ = source.numbers[2 * at];
        *next++ = 1 - source.numbers[2 * at + 1];
    }
}

static void read_colors(mr_gltf *gltf, const attribute_list *attributes, mr_vertices *vertices)
{
    mr_floats source = read_attribute(gltf, attributes, "COLOR", 0, 0, vertices->count);
    float *colors =
        source.numbers ? new_attribute(gltf, vertices, MR_VERTEX_COLOR, source.components) : NULL;
    for (size_t at = 0; colors && at < (size_t)source.count * (size_t)source.components; at++)
        colors[at] = at % (size_t)source.components == 3
                         ? source.numbers[at]
                         : mr_displayed_from_linear(source.numbers[at]);
}

/* Joins the sets of four, and makes each vertex's weights sum to one, as glTF's viewers do. */
static void read_influences(mr_gltf *gltf, const attribute_list *attributes, mr_vertices *vertices)
{
    mr_floats joints[MR_MAX_INFLUENCES / 4], weights[MR_MAX_INFLUENCES / 4];
    size_t sets = 0;
    for (; sets < MR_MAX_INFLUENCES / 4; sets++) {
        joints[sets] = read_attribute(gltf, attributes, "JOINTS", (int)sets, 4, vertices->count);
        weights[sets] = read_attribute(gltf, attributes, "WEIGHTS", (int)sets, 4, vertices->count);
        if (!joints[sets].numbers || !weights[sets].numbers)
            break;
    }
    if (json_object_get(attributes->links.json, "JOINTS_4"))
        mr_warn(gltf->context, mr_place_of(gltf, &attributes->links), "dropped-weights",
                "only the first 16 weights of a vertex are read; limit them before exporting");
    float *entries = sets ? new_attribute(gltf, vertices, MR_BONE_INDEX, 4 * (int)sets) : NULL;
    float *shares = sets ? new_attribute(gltf, vertices, MR_BONE_WEIGHT, 4 * (int)sets) : NULL;
    for (size_t vertex = 0; entries && shares && vertex < (size_t)vertices->count;
         vertex++, entries += 4 * sets, shares += 4 * sets) {
        double total = 0;
        for (size_t k = 0; k < 4 * sets; k++) {
            entries[k] = joints[k / 4].numbers[4 * vertex + k % 4];
            shares[k] = MR_MAX(weights[k / 4].numbers[4 * vertex + k % 4], 0);
            total += shares[k];
        }
        for (size_t k = 0; k < 4 * sets; k++)
            shares[k] = total > 0 ? (float)(shares[k] / total) : (float)(k == 0);
    }
}

static void read_targets(mr_gltf *gltf, const mr_value *entry, const char *const *names,
                         mr_vertices *vertices)
{
    mr_value list = mr_json_member(entry, "targets");
    mr_morph_target *targets =
        mr_length(&list) ? MR_NEW(gltf->arena, mr_morph_target, mr_length(&list)) : NULL;
    vertices->targets = targets;
    for (; targets && vertices->target_count < mr_length(&list); vertices->target_count++) {
        attribute_list target = {mr_item(&list, vertices->target_count)};
        targets[vertices->target_count] = (mr_morph_target){
            {read_attribute(gltf, &target, "POSITION", -1, 3, vertices->count).numbers,
             read_attribute(gltf, &target, "NORMAL", -1, 3, vertices->count).numbers},
            names[vertices->target_count]};
    }
}

static const mr_vertices *read_vertices(mr_gltf *gltf, const mr_value *entry, int material,
                                        const mr_unpacked *unpacked,
                                        const char *const *target_names)
{
    attribute_list attributes = {mr_json_member(entry, "attributes"), *unpacked};
    mr_floats positions = read_attribute(gltf, &attributes, "POSITION", -1, 3, ANY_COUNT);
    if (!positions.numbers)
        return NULL;
    mr_vertices vertices = {.count = positions.count};
    share(&vertices, MR_POSITION, positions);
    share(&vertices, MR_NORMAL, read_attribute(gltf, &attributes, "NORMAL", -1, 3, vertices.count));
    share(&vertices, MR_TANGENT,
          read_attribute(gltf, &attributes, "TANGENT", -1, 4, vertices.count));
    for (int set = 0; set < MR_UV_SETS; set++)
        read_uv_set(gltf, &attributes, &gltf->uv_plans[material][set], set, &vertices);
    read_colors(gltf, &attributes, &vertices);
    read_influences(gltf, &attributes, &vertices);
    read_targets(gltf, entry, target_names, &vertices);
    return mr_copy(gltf->arena, &vertices, 1, sizeof vertices);
}

static void unroll_line_strip(mr_gltf *gltf, mr_stream *stream, bool closes)
{
    size_t count = (size_t)stream->index_count,
           lines = count < 2 || count > INT32_MAX / 2 ? 0 : count - !closes;
    uint32_t *pairs = MR_NEW(gltf->arena, uint32_t, 2 * lines);
    for (size_t at = 0; pairs && at < 2 * lines; at++)
        pairs[at] = stream->indices[(at + 1) / 2 % count];
    *stream = (mr_stream){MR_LINES, pairs, pairs ? 2 * (int)lines : 0, stream->index_bytes};
}

static const mr_stream *read_stream(mr_gltf *gltf, const mr_value *entry,
                                    const mr_unpacked *unpacked, int vertex_count)
{
    static const mr_topology topologies[] = {
        MR_POINTS, MR_LINES, MR_LINES, MR_LINES, MR_TRIANGLES, MR_TRIANGLE_STRIP, MR_TRIANGLE_FAN};
    mr_value link = mr_json_member(entry, "indices");
    int mode = mr_whole(gltf, entry, "mode", GL_TRIANGLES), count = vertex_count;
    uint32_t *indices = unpacked->indices;
    if (indices) { /* Draco gives triangles, even for a strip */
        count = unpacked->index_count;
        mode = mode == GL_TRIANGLE_STRIP ? GL_TRIANGLES : mode;
    } else {
        indices =
            link.json ? mr_read_indices(gltf, &link, &count) : MR_NEW(gltf->arena, uint32_t, count);
    }
    if (mode > GL_TRIANGLE_FAN)
        mr_expected(gltf, entry, "a primitive whose mode is from 0 to 6");
    if (!indices || mode > GL_TRIANGLE_FAN)
        return NULL;
    for (int at = 0; at < count; at++) {
        indices[at] = link.json || unpacked->indices ? indices[at] : (uint32_t)at;
        if (indices[at] < (uint32_t)vertex_count)
            continue;
        mr_error(gltf->context, mr_place_of(gltf, &link), "index-range",
                 "index %u, number %d in its list, is past the primitive's %d vertices; export the "
                 "file again",
                 indices[at], at + 1, vertex_count);
        return NULL;
    }
    mr_stream stream = {topologies[mode], indices, count, mr_index_bytes_for(vertex_count)};
    if (mode == GL_LINE_LOOP || mode == GL_LINE_STRIP)
        unroll_line_strip(gltf, &stream, mode == GL_LINE_LOOP);
    return mr_copy(gltf->arena, &stream, 1, sizeof stream);
}

/* One for each target of any of its primitives; NULL for those that have none. */
static const char **read_target_names(mr_gltf *gltf, const mr_value *entry)
{
    size_t at = 0, count = 0;
    json_t *item = NULL, *list = mr_descendant(entry, "extras/targetNames").json;
    json_array_foreach(json_object_get(entry->json, "primitives"), at, item) {
        count = MR_MAX(count, json_array_size(json_object_get(item, "targets")));
    }
    const char **names = MR_NEW(gltf->arena, const char *, count);
    for (at = 0; names && at < count; at++) {
        const char *name = json_string_value(json_array_get(list, at));
        names[at] = name && *name ? mr_copy_string(gltf->arena, name) : NULL;
    }
    return names;
}

static void read_mesh(mr_gltf *gltf, const mr_value *entry, mesh *result)
{
    mr_value list = mr_json_member(entry, "primitives");
    *result = (mesh){true, MR_NEW(gltf->arena, primitive, mr_length(&list))};
    const char **target_names = read_target_names(gltf, entry);
    for (int at = 0; result->primitives && target_names && at < mr_length(&list); at++) {
        mr_value item = mr_item(&list, at);
        int material = mr_link(gltf, &item, "material", "materials");
        primitive next = {.material =
                              material == MR_NONE ? mr_count_of(gltf, "materials") : material};
        next.choices = mr_read_choices(gltf, &item, &next.choice_count);
        mr_unpacked unpacked = mr_unpack_draco(gltf, &item);
        next.vertices = read_vertices(gltf, &item, next.material, &unpacked, target_names);
        next.stream =
            next.vertices ? read_stream(gltf, &item, &unpacked, next.vertices->count) : NULL;
        mr_map_release(gltf->arena, &unpacked.names);
        if (!next.stream)
            continue;
        result->primitives[result->count++] = next;
        result->target_count = MR_MAX(result->target_count, next.vertices->target_count);
    }
}

static void read_skin(mr_gltf *gltf, int index, skin *result)
{
    mr_value entry = mr_gltf_entry(gltf, "skins", index), joints = mr_json_member(&entry, "joints"),
             link = mr_json_member(&entry, "inverseBindMatrices");
    int count = mr_length(&joints);
    *result = (skin){MR_NEW(gltf->arena, int, count), MR_NEW(gltf->arena, mat4s, count)};
    mr_floats matrices = link.json ? mr_read_floats(gltf, &link, 16) : (mr_floats){0};
    if (matrices.numbers && matrices.count < count)
        mr_expected(gltf, &link, "one matrix for each joint");
    for (; mr_gltf_is_sound(gltf) && result->count < count; result->count++) {
        size_t at = (size_t)result->count;
        result->bones[at] =
            gltf->bone_of_node[(int)json_number_value(json_array_get(joints.json, at))];
        result->inverse_binds[at] = glms_mat4_identity();
        for (size_t column = 0; matrices.numbers && column < 4; column++)
            memcpy(result->inverse_binds[at].raw[column], matrices.numbers + 16 * at + 4 * column,
                   sizeof(vec3s));
    }
}

static void add_weights(mr_gltf *gltf, const mr_value *node, const mr_value *mesh_entry, int count,
                        mr_bone *bone)
{
    marrow_model *model = gltf->model;
    bone->weights.first = model->weight_count;
    while (bone->weights.count < count &&
           MR_APPEND(gltf->arena, model->weights, model->weight_count))
        bone->weights.count++;
    if (count && bone->weights.count == count &&
        !mr_reals(gltf, node, "weights", model->weights + bone->weights.first, count))
        mr_reals(gltf, mesh_entry, "weights", model->weights + bone->weights.first, count);
}

static void add_shapes(mr_gltf *gltf, int bone, const mesh *source, const skin *binding,
                       mr_workload *load)
{
    marrow_model *model = gltf->model;
    const bool is_named = source->extras.node_name && *source->extras.node_name;
    const char *name = is_named ? source->extras.node_name : model->bones[bone].name;
    gltf->names_mesh_nodes |= is_named;
    const int *own_bone = mr_copy(gltf->arena, &bone, 1, sizeof bone);
    if (!own_bone || !mr_add_mesh_node(model, name))
        return;
    for (const primitive *next = source->primitives; next < source->primitives + source->count;
         next++) {
        mr_set set = {MR_SKIN_NONE, own_bone, 1, NULL, next->stream, 1};
        if (binding && binding->count && mr_has_attribute(next->vertices, MR_BONE_WEIGHT))
            set = (mr_set){MR_SKIN_SMOOTH,         binding->bones, binding->count,
                           binding->inverse_binds, next->stream,   1};
        mr_set *sets = mr_copy(gltf->arena, &set, 1, sizeof set);
        mr_shape *shape = sets ? mr_add_shape(model, next->vertices) : NULL;
        mr_mesh *added = shape ? mr_add_mesh(model, model->shape_count - 1, next->material) : NULL;
        if (!added)
            return;
        shape->sets = sets;
        shape->set_count = 1;
        shape->morph_bone = bone;
        shape->extras = source->extras.of_shape;
        added->extras = source->extras.of_mesh;
        added->priority = source->extras.priority;
        added->choices = next->choices;
        added->choice_count = next->choice_count;
        added->node_name = name;
        added->node = model->mesh_node_count - 1;
        if (!mr_allow_mesh(gltf->context, model, load, shape))
            return;
    }
}

void mr_read_meshes(mr_gltf *gltf)
{
    mesh *meshes = MR_NEW(gltf->arena, mesh, mr_count_of(gltf, "meshes"));
    skin *skins = MR_NEW(gltf->arena, skin, mr_count_of(gltf, "skins"));
    mr_workload load = {0};
    for (int at = 0; meshes && skins && at < mr_count_of(gltf, "nodes"); at++) {
        mr_value node = mr_gltf_entry(gltf, "nodes", at);
        int index = mr_link(gltf, &node, "mesh", "meshes"),
            skin_index = mr_link(gltf, &node, "skin", "skins");
        if (index == MR_NONE || !gltf->in_scene[at])
            continue;
        mr_value entry = mr_gltf_entry(gltf, "meshes", index);
        if (!meshes[index].was_read) {
            read_mesh(gltf, &entry, &meshes[index]);
            meshes[index].extras = mr_read_mesh_extras(gltf, index);
        }
        if (skin_index != MR_NONE && !skins[skin_index].bones)
            read_skin(gltf, skin_index, &skins[skin_index]);
        if (mr_gltf_is_sound(gltf))
            add_weights(gltf, &node, &entry, meshes[index].target_count,
                        &gltf->model->bones[gltf->bone_of_node[at]]);
        if (mr_gltf_is_sound(gltf))
            add_shapes(gltf, gltf->bone_of_node[at], &meshes[index],
                       skin_index == MR_NONE ? NULL : &skins[skin_index], &load);
    }
}
