/* Each node's mesh becomes an object. Instances share its vertices wherever they can. */
#include "formats/fbx/reader.h"

/* A mesh object's `made`, or what a model of 6100 makes for itself. */
typedef struct {
    mat4s transform; /* the geometric one, which its vertices have been through */
    mr_split_mesh split;
    mr_box bounds;
    mr_fbx_skin skin;
    mr_fbx_sliders morphs;
    mr_fbx_geometry geometry; /* only its UV sets last */
    int uv_sets[MR_UV_SETS];  /* which of those it has, or MR_NONE */
} made_mesh;

typedef struct {
    mr_fbx_object **items;
    int count;
} object_list;

static object_list list_sources(const mr_fbx *fbx, const mr_fbx_object *model, mr_fbx_class kind)
{
    object_list list = {0};
    MR_FBX_SOURCES(link, model, kind, NULL)
        if (MR_APPEND(fbx->import->scratch, list.items, list.count))
            list.items[list.count - 1] = link->source;
    return list;
}

/* In 6100 a layer element may give polygons the textures that are connected to their model. */
static void read_polygon_textures(mr_fbx_reader *reader, const mr_fbx_node *node,
                                  const mr_fbx_geometry *geometry, object_list materials)
{
    static const struct {
        const char *element;
        mr_map_role role;
    } kinds[] = {{"LayerElementTexture", MR_BASE_MAP},
                 {"LayerElementEmissive_Textures", MR_EMISSION_MAP},
                 {"LayerElementEmissiveTextures", MR_EMISSION_MAP},
                 {"LayerElementTransparentTextures", MR_OPACITY_MAP},
                 {"LayerElementNormalMapTextures", MR_NORMAL_MAP},
                 {"LayerElementAmbientTextures", MR_AMBIENT_MAP},
                 {"LayerElementSpecularTextures", MR_SPECULAR_MAP},
                 {"LayerElementReflectionTextures", MR_REFLECTION_MAP},
                 {"LayerElementBumpTextures", MR_HEIGHT_MAP}};
    const mr_fbx *fbx = reader->fbx;
    object_list textures = list_sources(fbx, node->object, MR_FBX_TEXTURE);
    for (int kind = 0; textures.count && kind < MR_COUNT(kinds); kind++) {
        const mr_fbx_record *element = mr_fbx_child(node->object->record, kinds[kind].element);
        const int *chosen = mr_fbx_polygon_numbers(fbx, &geometry->mesh, element, "TextureId");
        int *given = MR_NEW(reader->import->scratch, int, materials.count + 1); /* each plus one */
        bool is_lost = false;
        for (uint32_t at = 0; chosen && given && at < geometry->mesh.polygon_count; at++) {
            int slot =
                geometry->slots && geometry->slots[at] < materials.count ? geometry->slots[at] : 0;
            if (slot == MR_NONE || chosen[at] < 0 || chosen[at] >= textures.count)
                continue;
            if (!given[slot] && materials.count)
                mr_fbx_read_classic_map(reader, materials.items[slot], textures.items[chosen[at]],
                                        kinds[kind].role);
            given[slot] = given[slot] ? given[slot] : chosen[at] + 1;
            is_lost |= !materials.count || given[slot] != chosen[at] + 1;
        }
        if (is_lost)
            mr_fbx_leave_out(fbx, node->object, "a texture of the polygons of",
                             "give each texture a material of its own");
    }
}

static int uv_set_called(const mr_fbx_geometry *geometry, mr_bytes name)
{
    for (int at = 0; name.size && at < geometry->uv_set_count; at++)
        if (geometry->uv_sets[at].name.size == name.size &&
            mr_same_bytes(geometry->uv_sets[at].name.bytes, name.bytes, name.size))
            return at;
    return 0;
}

/* A map names its UV set, and meshes may order theirs differently. So a material takes its numbers
 * from its first mesh, and the sets of later ones are put where it expects them. */
static bool claim_uv_sets(const mr_fbx_geometry *geometry, mr_fbx_material *material,
                          int chosen[MR_UV_SETS])
{
    bool fits = true;
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++) {
        int wanted = uv_set_called(geometry, material->uv_names[role]),
            *place = &material->surface.maps[role].coordinator.uv_set;
        if (!material->surface.maps[role].present)
            continue;
        if (!material->has_uv_sets) {
            *place = MR_MIN(wanted, MR_UV_SETS - 1);
            for (int tried = 0;
                 tried < MR_UV_SETS && chosen[*place] != MR_NONE && chosen[*place] != wanted;
                 tried++)
                *place = (*place + MR_UV_SETS - 1) % MR_UV_SETS;
        }
        fits &= chosen[*place] == MR_NONE || chosen[*place] == wanted;
        chosen[*place] = chosen[*place] == MR_NONE ? wanted : chosen[*place];
    }
    material->has_uv_sets = true;
    return fits;
}

static void read_uv_sets(mr_fbx_reader *reader, const mr_fbx_node *node, mr_fbx_geometry *geometry,
                         object_list materials, int chosen[MR_UV_SETS])
{
    for (int at = 0; at < materials.count; at++) {
        mr_fbx_material *material = mr_fbx_material_of(reader, materials.items[at]);
        if (material && !claim_uv_sets(geometry, material, chosen))
            mr_fbx_leave_out(reader->fbx, node->object, "the choice of UV set for a map on",
                             "give its meshes the same three sets, in the same order");
    }
    for (int set = 0; set < geometry->uv_set_count; set++) {
        int place = 0;
        while (place < MR_UV_SETS && chosen[place] != set)
            place++;
        for (int spare = 0; place == MR_UV_SETS && spare < MR_UV_SETS; spare++)
            place = chosen[spare] == MR_NONE ? spare : place;
        if (place < MR_UV_SETS)
            chosen[place] = set;
        else
            mr_import_leaves_out(reader->import, geometry->uv_sets[set].record->location,
                                 "a mesh can have three", "the UV set \"%.200s\"",
                                 mr_fbx_string(&reader->fbx->file, geometry->uv_sets[set].name));
    }
    for (int place = 0; place < MR_UV_SETS && geometry->uv_set_count; place++)
        if (chosen[place] != MR_NONE)
            geometry->mesh.layers[MR_UV0 + place] =
                mr_fbx_read_uv_set(reader->fbx, geometry, chosen[place]);
}

static bool is_identity(const mat4s *matrix)
{
    bool same = true;
    for (int at = 0; at < 16; at++)
        same &= matrix->raw[at / 4][at % 4] == (at % 5 == 0);
    return same;
}

/* False if a vertex overflows. */
static bool move_vertices(const mat4s *transform, mr_fbx_geometry *geometry, mr_box *bounds)
{
    mr_polygons *mesh = &geometry->mesh;
    vec3s *positions = (vec3s *)geometry->positions, *normals = (vec3s *)geometry->normals;
    bool moves = !is_identity(transform), is_finite = true;
    mat3s for_normals = mr_unit_normal_matrix(transform);
    *bounds = mr_empty_box();
    for (uint32_t at = 0; at < mesh->point_count; at++) {
        positions[at] = moves ? mr_transform_point(transform, positions[at]) : positions[at];
        is_finite &= !moves || mr_is_finite(positions[at]);
        mr_box_add(bounds, positions[at]);
    }
    for (uint32_t at = 0; moves && normals && at < mesh->layers[MR_NORMAL].count; at++)
        normals[at] = glms_vec3_normalize(glms_mat3_mulv(for_normals, normals[at]));
    mesh->is_mirrored = mr_mirrors(transform);
    return is_finite;
}

/* In 6100 each instance repeats the mesh, but only one has the skin. */
static const mr_fbx_object *holder_of_skin(const mr_fbx_reader *reader, const mr_fbx_object *owner)
{
    mr_bytes name =
        mr_fbx_text(&reader->fbx->file, mr_fbx_child(owner->record, "NodeAttributeName"));
    int holder = name.size && !mr_fbx_first_source(owner, MR_FBX_DEFORMER, "Skin")
                     ? mr_map_get(&reader->skinned_instances, name.bytes, name.size)
                     : MR_NONE;
    return holder == MR_NONE ? owner : &reader->fbx->objects[holder];
}

static void make_mesh(mr_fbx_reader *reader, const mr_fbx_node *node, mr_fbx_object *owner,
                      object_list materials, made_mesh *made)
{
    mr_fbx_geometry geometry;
    if (!mr_fbx_read_geometry(reader->fbx, owner, &geometry))
        return;
    if (!move_vertices(&made->transform, &geometry, &made->bounds)) {
        mr_fbx_fault(&reader->fbx->file, node->object->record->location,
                     "the geometric transform makes a vertex overflow");
        return;
    }
    read_polygon_textures(reader, node, &geometry, materials);
    read_uv_sets(reader, node, &geometry, materials, made->uv_sets);
    made->geometry = geometry;
    made->skin = mr_fbx_read_skin(reader, node, holder_of_skin(reader, owner), &geometry.mesh);
    made->morphs = mr_fbx_read_blend_shapes(reader->fbx, owner, &made->transform, &geometry.mesh);
    if (mr_import_has_memory(reader->import))
        made->split = mr_split_polygons(reader->import->arena, &geometry.mesh);
    mr_release(reader->import->scratch, geometry.positions);
    mr_release(reader->import->scratch, geometry.normals);
}

static bool suits_materials(mr_fbx_reader *reader, const made_mesh *made, object_list materials)
{
    int chosen[MR_UV_SETS];
    bool fits = true;
    memcpy(chosen, made->uv_sets, sizeof chosen);
    for (int at = 0; at < materials.count; at++) {
        mr_fbx_material *material = mr_fbx_material_of(reader, materials.items[at]);
        fits &= material && claim_uv_sets(&made->geometry, material, chosen);
    }
    return fits && mr_same_bytes(chosen, made->uv_sets, sizeof chosen);
}

static const made_mesh *mesh_for(mr_fbx_reader *reader, const mr_fbx_node *node,
                                 mr_fbx_object *owner, object_list materials)
{
    mat4s transform = mr_fbx_geometric_transform(reader->fbx, node->object);
    made_mesh *made = owner->kind == MR_FBX_GEOMETRY ? owner->made : NULL;
    if (made &&
        (made->split.count == 0 || (mr_same_bytes(&made->transform, &transform, sizeof transform) &&
                                    suits_materials(reader, made, materials))))
        return made;
    made =
        mr_copy(reader->import->scratch,
                &(made_mesh){transform, .uv_sets = {MR_NONE, MR_NONE, MR_NONE}}, 1, sizeof *made);
    if (made)
        make_mesh(reader, node, owner, materials, made);
    if (owner->kind == MR_FBX_GEOMETRY)
        owner->made = made;
    return made;
}

/* Materials enter the model in the order in which polygons first have them. */
static bool choose_materials(mr_fbx_reader *reader, object_list materials, mr_split_mesh *split,
                             mr_object *object)
{
    int *chosen = MR_NEW(reader->import->scratch, int, split->count);
    split->items =
        mr_copy(reader->import->scratch, split->items, (size_t)split->count, sizeof *split->items);
    for (int at = 0; chosen && split->items && at < split->count; at++) {
        int slot = split->items[at].slot;
        mr_fbx_object *source =
            materials.count ? materials.items[slot < materials.count ? slot : 0] : NULL;
        mr_fbx_material *material = source ? mr_fbx_material_of(reader, source) : NULL;
        if (material && material->index == MR_NONE)
            material->index = mr_import_material(reader->import, mr_fbx_name(reader->fbx, source),
                                                 source->record->location, &material->surface);
        chosen[at] = material ? material->index : MR_NONE;
        split->items[at].slot = at;
    }
    object->materials = chosen;
    object->slot_count = split->count;
    return mr_import_has_memory(reader->import);
}

static const float *rest_weights(mr_arena *scratch, const mr_fbx_sliders *morphs)
{
    double *sums = MR_NEW(scratch, double, morphs->target_count);
    float *weights = sums ? MR_NEW(scratch, float, morphs->target_count) : NULL;
    for (int at = 0; weights && at < morphs->slider_count; at++)
        mr_fbx_weigh_targets(&morphs->sliders[at], morphs->sliders[at].rest, sums);
    for (int at = 0; weights && at < morphs->target_count; at++)
        weights[at] = (float)MR_CLAMP(sums[at], -1e30, 1e30);
    return weights;
}

static bool read_object(mr_fbx_reader *reader, mr_fbx_node *node)
{
    mr_fbx_object *owner = mr_fbx_first_source(node->object, MR_FBX_GEOMETRY, "Mesh");
    owner = owner || !mr_fbx_child(node->object->record, "Vertices") ? owner : node->object;
    if (!owner)
        return true;
    object_list materials = list_sources(reader->fbx, node->object, MR_FBX_MATERIAL);
    const made_mesh *made = mesh_for(reader, node, owner, materials);
    if (!made || made->split.count == 0)
        return made != NULL;
    mr_split_mesh split = made->split;
    mr_object object = {node->bone, .weights = rest_weights(reader->import->scratch, &made->morphs),
                        node->is_hidden, node->object->record->location};
    mr_fbx_bind_skin(reader, &made->skin, node, &made->bounds, &object);
    if (!choose_materials(reader, materials, &split, &object) ||
        !mr_import_object(reader->import, &split, &object))
        return false;
    node->mesh_node = object.mesh_node;
    node->morph_bone = object.morph_bone;
    node->morphs = made->morphs;
    return true;
}

void mr_fbx_read_objects(mr_fbx_reader *reader)
{
    mr_fbx *fbx = reader->fbx;
    mr_fbx_index_videos(reader);
    mr_fbx_index_bind_poses(reader);
    MR_FBX_OBJECTS(model, fbx) {
        if (model->kind != MR_FBX_MODEL || !mr_fbx_first_source(model, MR_FBX_DEFORMER, "Skin"))
            continue;
        mr_bytes name = mr_fbx_text(&fbx->file, mr_fbx_child(model->record, "NodeAttributeName"));
        mr_map_put(reader->import->scratch, &reader->skinned_instances, name.bytes, name.size,
                   (int)(model - fbx->objects));
    }
    for (int at = 0; at < reader->node_count && mr_import_has_memory(reader->import) &&
                     read_object(reader, reader->nodes[at]);)
        at++;
}
