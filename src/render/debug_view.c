#include "render/debug_view.h"

void mr_begin_debug_view(mr_debug_view *debug, mr_arena *arena, mr_cache *cache,
                         const marrow_pose *pose, const mr_placed_bone *placed)
{
    const marrow_model *original = pose->model;
    *debug = (mr_debug_view){*original, *pose, .cache = cache};
    debug->model.arena = debug->pose.arena = arena;
    debug->pose.model = &debug->model;
#define OWN(array, count) array = mr_copy(arena, array, (size_t)original->count, sizeof *(array))
    OWN(debug->model.submodels, submodel_count);
    OWN(debug->model.shapes, shape_count);
    OWN(debug->model.materials, material_count);
    OWN(debug->model.meshes, mesh_count);
    OWN(debug->model.textures, texture_count);
    OWN(debug->pose.hidden_bones, bone_count);
    OWN(debug->pose.hidden_meshes, mesh_count);
    debug->placed = mr_copy(arena, placed, (size_t)original->bone_count, sizeof *placed);
}

mr_material *mr_add_debug_material(mr_debug_view *debug, mr_pbr pbr)
{
    mr_material *material = mr_add_material(&debug->model, "");
    if (material)
        mr_apply_pbr(&pbr, material);
    return material;
}

void mr_add_debug_mesh(mr_debug_view *debug, mr_shape shape, int material)
{
    marrow_model *model = &debug->model;
    if (mr_arena_state(model->arena) != MR_MEMORY_FINE ||
        !MR_RESERVE(model->arena, debug->pose.hidden_meshes, model->mesh_count + 1) ||
        !MR_APPEND(model->arena, model->shapes, model->shape_count))
        return;
    model->shapes[model->shape_count - 1] = shape;
    debug->pose.hidden_meshes[model->mesh_count] = false;
    mr_add_mesh(model, model->shape_count - 1, material);
}

int mr_hue_of_bone(int bone)
{
    return bone * 7 % MR_HUES;
}

mr_color mr_color_of_hue(int hue)
{
    return mr_color_from_hsv(360.0 * hue / MR_HUES, 0.75, 1);
}
