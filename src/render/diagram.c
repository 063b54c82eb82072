#include "render/diagram.h"

void mr_begin_diagram(mr_diagram *diagram, mr_arena *arena, mr_cache *cache,
                      const marrow_pose *pose, const mr_placed_bone *placed)
{
    const marrow_model *original = pose->model;
    *diagram = (mr_diagram){*original, *pose, .cache = cache};
    diagram->model.arena = diagram->pose.arena = arena;
    diagram->pose.model = &diagram->model;
#define OWN(array, count) array = mr_copy(arena, array, (size_t)original->count, sizeof *(array))
    OWN(diagram->model.submodels, submodel_count);
    OWN(diagram->model.shapes, shape_count);
    OWN(diagram->model.materials, material_count);
    OWN(diagram->model.meshes, mesh_count);
    OWN(diagram->model.textures, texture_count);
    OWN(diagram->pose.hidden_bones, bone_count);
    OWN(diagram->pose.hidden_meshes, mesh_count);
    diagram->placed = mr_copy(arena, placed, (size_t)original->bone_count, sizeof *placed);
}

mr_material *mr_add_diagram_material(mr_diagram *diagram, mr_look look)
{
    mr_material *material = mr_add_material(&diagram->model, "");
    if (material)
        mr_apply_look(&look, material);
    return material;
}

void mr_add_diagram_mesh(mr_diagram *diagram, mr_shape shape, int material)
{
    marrow_model *model = &diagram->model;
    if (mr_arena_state(model->arena) != MR_MEMORY_FINE ||
        !MR_RESERVE(model->arena, diagram->pose.hidden_meshes, model->mesh_count + 1) ||
        !MR_APPEND(model->arena, model->shapes, model->shape_count))
        return;
    model->shapes[model->shape_count - 1] = shape;
    diagram->pose.hidden_meshes[model->mesh_count] = false;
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
