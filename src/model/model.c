#include "model/model.h"

#include "base/path.h"
#include "model/staging.h"
#include "os/files.h"

marrow_model *mr_model_new(const marrow_context *context, const char *path)
{
    mr_arena *arena = mr_arena_new(MR_MAX(context->memory_limit, 2 * OS_LONGEST_PATH));
    marrow_model *model = arena ? MR_NEW(arena, marrow_model, 1) : NULL;
    if (model) {
        model->arena = arena;
        model->path = mr_copy_string(arena, path);
    }
    if (!model || !model->path) {
        mr_arena_free(arena);
        return NULL;
    }
    return model;
}

marrow_model *mr_model_clone(const marrow_context *context, const marrow_model *model)
{
    marrow_model *clone = mr_model_new(context, model->path);
    if (!clone)
        return NULL;
    mr_arena *arena = clone->arena;
    *clone = *model;
    clone->arena = arena;
#define CLONE(array, count)                                                                        \
    clone->array = mr_copy(arena, model->array, (size_t)model->count, sizeof *model->array)
    CLONE(submodels, submodel_count);
    CLONE(bones, bone_count);
    CLONE(bone_order, bone_count);
    CLONE(shapes, shape_count);
    CLONE(materials, material_count);
    CLONE(meshes, mesh_count);
    CLONE(mesh_nodes, mesh_node_count);
    CLONE(textures, texture_count);
    CLONE(table_sets, table_set_count);
    CLONE(light_sets, light_set_count);
    CLONE(lamps, lamp_count);
    CLONE(cameras, camera_count);
    CLONE(lights, light_count);
    CLONE(fogs, fog_count);
    CLONE(clips, clip_count);
    CLONE(weights, weight_count);
    CLONE(origin.edits, origin.edit_count);
    if (mr_arena_state(arena) == MR_MEMORY_FINE)
        return clone;
    mr_arena_free(arena);
    return NULL;
}

void marrow_model_free(marrow_model *model)
{
    if (model)
        mr_arena_free(model->arena);
}

const char *mr_model_name(const marrow_model *model)
{
    return model->submodel_count ? model->submodels[0].name : mr_path_name(model->path);
}

const char *marrow_model_clip_name(const marrow_model *model, size_t index)
{
    return index < (size_t)model->clip_count ? model->clips[index].name : NULL;
}

double marrow_model_clip_seconds(const marrow_model *model, size_t index)
{
    return index < (size_t)model->clip_count ? model->clips[index].seconds : 0;
}

int mr_find_bone(marrow_context *context, const marrow_model *model, const char *name,
                 const char *purpose)
{
    mr_suggestion nearest = {.word = name};
    for (int bone = 0; bone < model->bone_count; bone++) {
        if (mr_same(model->bones[bone].name, name))
            return bone;
        mr_suggest(&nearest, model->bones[bone].name);
    }
    mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "no-such-bone",
            "there is no bone \"%s\" %s; %s", name, purpose,
            mr_advise(&nearest, model->script && !model->bone_count
                                    ? "convert the scene to a model first"
                                    : "the model's tree lists the bones")
                .text);
    return MR_NONE;
}

bool mr_has_invisible_bones(const marrow_model *model)
{
    bool found = false;
    for (int at = 0; at < model->bone_count; at++)
        found |= model->bones[at].is_invisible;
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++)
        for (int at = 0; at < clip->channel_count; at++)
            found |= clip->channels[at].target.property == MR_ANIMATES_BONE_VISIBILITY;
    return found;
}

void mr_forget_variants(marrow_model *model)
{
    model->variant_count = 0;
    for (int at = 0; at < model->mesh_count; at++) {
        model->meshes[at].choices = NULL;
        model->meshes[at].choice_count = 0;
    }
}

int mr_most_vertices(const marrow_model *model)
{
    int most = 0;
    for (int shape = 0; shape < model->shape_count; shape++)
        most = MR_MAX(most, model->shapes[shape].vertices->count);
    return most;
}

mr_transform mr_identity_transform(void)
{
    return (mr_transform){.scale = {{1, 1, 1}}};
}

bool mr_transform_from_matrix(const mat4s *matrix, mr_transform *transform)
{
    mat3s rotation;
    bool exact = mr_decompose(matrix, &transform->translate, &rotation, &transform->scale);
    transform->rotate = mr_euler_from_rotation(rotation);
    return exact;
}

mat3s mr_transform_rotation(const mr_transform *transform)
{
    return mr_rotation_from_euler(transform->rotate.x, transform->rotate.y, transform->rotate.z);
}

mat4s mr_transform_matrix(const mr_transform *transform)
{
    return mr_compose(transform->translate, mr_transform_rotation(transform), transform->scale);
}

mr_submodel *mr_add_submodel(marrow_model *model, const char *name)
{
    mr_submodel *submodel = MR_APPEND(model->arena, model->submodels, model->submodel_count);
    if (submodel)
        *submodel = (mr_submodel){
            .name = name,
            .transform = mr_identity_transform(),
            .visible = true,
            .branch_visible = true,
            .animates_translation = true,
            .bones = {model->bone_count, 0},
            .shapes = {model->shape_count, 0},
            .materials = {model->material_count, 0},
            .meshes = {model->mesh_count, 0},
            .mesh_nodes = {model->mesh_node_count, 0},
        };
    return submodel;
}

static mr_submodel *last_submodel(marrow_model *model)
{
    return &model->submodels[model->submodel_count - 1];
}

mr_bone *mr_add_bone(marrow_model *model, const char *name, int parent)
{
    mr_bone *bone = MR_APPEND(model->arena, model->bones, model->bone_count);
    if (!bone)
        return NULL;
    *bone = (mr_bone){.name = name,
                      .parent = parent,
                      .submodel = model->submodel_count - 1,
                      .rest = mr_identity_transform(),
                      .compressible = true,
                      .needed_for_rendering = true};
    last_submodel(model)->bones.count++;
    last_submodel(model)->skeletal = true;
    return bone;
}

mr_shape *mr_add_shape(marrow_model *model, const mr_vertices *vertices)
{
    mr_shape *shape = MR_APPEND(model->arena, model->shapes, model->shape_count);
    if (!shape)
        return NULL;
    *shape = (mr_shape){.vertices = vertices, .submodel = model->submodel_count - 1};
    last_submodel(model)->shapes.count++;
    return shape;
}

mr_material *mr_add_material(marrow_model *model, const char *name)
{
    mr_material *material = MR_APPEND(model->arena, model->materials, model->material_count);
    if (!material)
        return NULL;
    *material = mr_default_material(name);
    if (model->submodel_count)
        last_submodel(model)->materials.count++;
    return material;
}

mr_mesh *mr_add_mesh(marrow_model *model, int shape, int material)
{
    mr_mesh *mesh = MR_APPEND(model->arena, model->meshes, model->mesh_count);
    if (!mesh)
        return NULL;
    *mesh = (mr_mesh){
        .shape = shape, .material = material, .visible = true, .node_name = "", .node = MR_NONE};
    last_submodel(model)->meshes.count++;
    return mesh;
}

mr_mesh_node *mr_add_mesh_node(marrow_model *model, const char *name)
{
    mr_mesh_node *node = MR_APPEND(model->arena, model->mesh_nodes, model->mesh_node_count);
    if (!node)
        return NULL;
    *node = (mr_mesh_node){
        .name = name, .visible = true, .submodel = model->submodel_count - 1, .bone = MR_NONE};
    last_submodel(model)->mesh_nodes.count++;
    return node;
}

const mr_table *mr_lookup_table(const marrow_model *model, const mr_lookup *lookup)
{
    if (lookup->set.index == MR_NONE || lookup->table == MR_NONE)
        return NULL;
    return &model->table_sets[lookup->set.index].tables[lookup->table];
}

void mr_list_meshes_by_material(const marrow_model *model, int material_count, int *first,
                                int *next)
{
    for (int at = 0; at < material_count; at++)
        first[at] = MR_NONE;
    for (int at = model->mesh_count - 1; at >= 0; at--) {
        next[at] = first[model->meshes[at].material];
        first[model->meshes[at].material] = at;
    }
}
