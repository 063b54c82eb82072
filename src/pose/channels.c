#include "pose/channels.h"

void mr_move_bone(const marrow_model *model, mr_channels value, float time, mr_local *local)
{
    const mr_bone *bone = &model->bones[value.first->target.item];
    mr_property property = value.first->target.property;
    if (property == MR_ANIMATES_ROTATION) {
        vec4s quaternion = {{0, 0, 0, 1}};
        mr_sample_value(value, time, quaternion.raw);
        local->rotation = mr_rotation_from_quaternion(quaternion);
    } else if (property == MR_ANIMATES_EULER) {
        vec3s angles = bone->rest.rotate;
        mr_sample_value(value, time, angles.raw);
        local->rotation = mr_rotation_from_euler(angles.x, angles.y, angles.z);
    } else if (property == MR_ANIMATES_SCALE) {
        mr_sample_value(value, time, local->scale.raw);
    } else if (model->submodels[bone->submodel].animates_translation) {
        mr_sample_value(value, time, local->translate.raw);
    }
}

static void change_color(mr_channels value, float time, mr_color *color, float *alpha)
{
    float values[] = {color->r, color->g, color->b, *alpha};
    mr_sample_value(value, time, values);
    *color = (mr_color){values[0], values[1], values[2], color->a};
    *alpha = values[3];
}

static void change_material(mr_channels value, float time, mr_material *material)
{
    int slot = value.first->target.slot;
    float choice = -1;
    switch (value.first->target.property) {
    case MR_ANIMATES_COLOR:
        /* The console keeps the vertex colour scale in the ambient colour's alpha. */
        change_color(value, time, &material->colors[slot],
                     slot == MR_COLOR_AMBIENT ? &material->vertex_color_scale
                                              : &material->colors[slot].a);
        break;
    case MR_ANIMATES_BORDER:
        change_color(value, time, &material->mappers[slot].border,
                     &material->mappers[slot].border.a);
        break;
    case MR_ANIMATES_BLEND_COLOR:
        change_color(value, time, &material->blend.color, &material->blend.color.a);
        break;
    case MR_ANIMATES_TEXTURE:
        mr_sample_value(value, time, &choice);
        if (choice >= 0 && choice < (float)value.first->texture_count)
            material->mappers[slot].texture = value.first->textures[(int)choice];
        break;
    case MR_ANIMATES_UV_SCALE:
        mr_sample_value(value, time, material->coordinators[slot].scale);
        break;
    case MR_ANIMATES_UV_ROTATION:
        mr_sample_value(value, time, &material->coordinators[slot].rotate);
        break;
    default:
        mr_sample_value(value, time, material->coordinators[slot].translate);
    }
}

static void change_visibility(mr_channels value, float time, marrow_model *model)
{
    mr_property property = value.first->target.property;
    int item = value.first->target.item;
    bool *shown = property == MR_ANIMATES_MODEL_VISIBILITY ? &model->submodels[item].visible
                  : property == MR_ANIMATES_BRANCH_VISIBILITY
                      ? &model->submodels[item].branch_visible
                  : property == MR_ANIMATES_MESH_VISIBILITY ? &model->meshes[item].visible
                                                            : &model->mesh_nodes[item].visible;
    float number = *shown;
    mr_sample_value(value, time, &number);
    *shown = number != 0;
}

/* NULL if memory is short. */
static marrow_model *own_model(marrow_pose *pose)
{
    marrow_model *own = &pose->changed, last = *own;
    if (pose->model == own)
        return own;
    *own = *pose->model;
#define RENEW(array, count)                                                                        \
    mr_release(pose->arena, last.array);                                                           \
    own->array = mr_copy(pose->arena, own->array, (size_t)own->count, sizeof *own->array)
    RENEW(submodels, submodel_count);
    RENEW(materials, material_count);
    RENEW(meshes, mesh_count);
    RENEW(mesh_nodes, mesh_node_count);
    if (mr_arena_state(pose->arena) != MR_MEMORY_FINE)
        return NULL;
    pose->model = own;
    return own;
}

void mr_play_clip(marrow_pose *pose, const mr_clip *clip, double seconds)
{
    float times[MR_PART_COUNT];
    for (mr_part_kind part = 0; part < MR_PART_COUNT; part++)
        times[part] = mr_curve_time(clip, part, seconds);
    MR_EACH_VALUE(value, clip) {
        const mr_clip_target *target = &value.first->target;
        mr_part_kind part = mr_part_with(target->property);
        if (target->item == MR_NONE || (part != MR_SKELETAL_PART && !own_model(pose)))
            continue;
        if (target->property == MR_ANIMATES_WEIGHTS)
            mr_sample_value(value, times[part],
                            pose->weights + pose->model->bones[target->item].weights.first);
        else if (part == MR_SKELETAL_PART)
            mr_move_bone(pose->model, value, times[part], &pose->locals[target->item]);
        else if (part == MR_MATERIAL_PART)
            change_material(value, times[part], &pose->changed.materials[target->item]);
        else
            change_visibility(value, times[part], &pose->changed);
    }
}
