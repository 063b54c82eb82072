#include "pose/channels.h"

#include "model/pbr.h"
#include "model/staging.h"
#include "pose/matrices.h"
#include "pose/staging.h"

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

void mr_change_material(mr_channels value, float time, mr_material *material)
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

void mr_change_pbr(mr_channels value, float time, mr_pbr *pbr)
{
    const mr_clip_target *target = &value.first->target;
    if (target->property == MR_ANIMATES_PBR_VALUE) {
        float numbers[4];
        mr_get_pbr_value(pbr, (mr_pbr_value)target->slot, numbers);
        mr_sample_value(value, time, numbers);
        for (int at = 0; at < mr_curve_components(&value.first->curve); at++)
            if (target->slot != MR_PBR_NORMAL_SCALE && target->slot != MR_PBR_COAT_NORMAL_SCALE)
                numbers[at] = fmaxf(numbers[at], 0); /* a spline may overshoot */
        mr_set_pbr_value(pbr, (mr_pbr_value)target->slot, numbers);
        return;
    }
    mr_coordinator *coordinator = &pbr->maps[target->slot].coordinator;
    coordinator->matrix_mode = MR_MATRIX_GLTF;
    mr_sample_value(value, time,
                    target->property == MR_ANIMATES_MAP_SCALE      ? coordinator->scale
                    : target->property == MR_ANIMATES_MAP_ROTATION ? &coordinator->rotate
                                                                   : coordinator->translate);
}

static void change_surface(marrow_pose *pose, mr_channels value, float time)
{
    int item = value.first->target.item;
    mr_material *material = &pose->changed.materials[item];
    if (!pose->changed_pbrs)
        pose->changed_pbrs = MR_NEW(pose->arena, mr_pbr *, pose->changed.material_count);
    if (!material->pbr || !pose->changed_pbrs)
        return;
    mr_pbr **own = &pose->changed_pbrs[item];
    if (!*own)
        *own = MR_NEW(pose->arena, mr_pbr, 1);
    if (!*own)
        return;
    if (material->pbr != *own)
        **own = *material->pbr;
    material->pbr = *own;
    mr_change_pbr(value, time, *own);
    mr_reapply_pbr(*own, material);
}

static void change_lamp(mr_channels value, float time, mr_lamp *lamp)
{
    float *const places[MR_LAMP_VALUES] = {lamp->color.raw, &lamp->intensity, &lamp->range,
                                           &lamp->inner_cone, &lamp->outer_cone},
                 *numbers = places[value.first->target.slot];
    mr_sample_value(value, time, numbers);
    for (int at = 0; at < mr_curve_components(&value.first->curve); at++)
        numbers[at] = fmaxf(numbers[at], 0);
    lamp->is_photometric |= value.first->target.slot == MR_LAMP_INTENSITY;
}

/* A value that would leave it blind is passed over. */
static void change_camera(mr_channels value, float time, mr_file_camera *camera)
{
    float number = 0;
    mr_sample_value(value, time, &number);
    mr_camera_value which = (mr_camera_value)value.first->target.slot;
    if (which == MR_CAMERA_NEAR)
        camera->near = fmaxf(number, 0);
    if (!(number > 1e-15F && number < 1e15F))
        return;
    if (which == MR_CAMERA_FIELD_OF_VIEW && number < GLM_PIf) {
        camera->height = number;
    } else if (which == MR_CAMERA_ASPECT) {
        camera->aspect = number;
    } else if (which == MR_CAMERA_HALF_WIDTH) {
        camera->aspect = 2 * number / camera->height;
    } else if (which == MR_CAMERA_HALF_HEIGHT) {
        camera->aspect *= camera->height / (2 * number);
        camera->height = 2 * number;
    } else if (which == MR_CAMERA_FAR) {
        camera->far = number;
    }
}

static void change_visibility(mr_channels value, float time, marrow_model *model)
{
    mr_property property = value.first->target.property;
    int item = value.first->target.item;
    if (property == MR_ANIMATES_BONE_VISIBILITY) {
        float number = !model->bones[item].is_invisible;
        mr_sample_value(value, time, &number);
        model->bones[item].is_invisible = number == 0;
        return;
    }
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
    RENEW(bones, bone_count);
    RENEW(materials, material_count);
    RENEW(meshes, mesh_count);
    RENEW(mesh_nodes, mesh_node_count);
    RENEW(lamps, lamp_count);
    RENEW(cameras, camera_count);
    RENEW(lights, light_count);
    RENEW(light_sets, light_set_count);
    RENEW(fogs, fog_count);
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
    bool has_matrices = false, changes_lights = false;
    MR_EACH_VALUE(value, clip) {
        const mr_clip_target *target = &value.first->target;
        mr_part_kind part = mr_part_with(target->property);
        if (target->item == MR_NONE || (part != MR_SKELETAL_PART && !own_model(pose)))
            continue;
        changes_lights |= part == MR_LIGHT_PART;
        if (target->property == MR_ANIMATES_MATRIX)
            has_matrices |= mr_give_matrix(pose, clip, value, times[part]);
        else if (target->property == MR_ANIMATES_WEIGHTS)
            mr_sample_value(value, times[part],
                            pose->weights + pose->model->bones[target->item].weights.first);
        else if (part == MR_SKELETAL_PART)
            mr_move_bone(pose->model, value, times[part], &pose->locals[target->item]);
        else if (mr_is_of_pbr(target->property))
            change_surface(pose, value, times[part]);
        else if (target->property == MR_ANIMATES_LAMP)
            change_lamp(value, times[part], &pose->changed.lamps[target->item]);
        else if (target->property == MR_ANIMATES_CAMERA)
            change_camera(value, times[part], &pose->changed.cameras[target->item]);
        else if (part == MR_MATERIAL_PART)
            mr_change_material(value, times[part], &pose->changed.materials[target->item]);
        else if (part == MR_VISIBILITY_PART)
            change_visibility(value, times[part], &pose->changed);
        else
            mr_change_staging(value, times[part], &pose->changed);
    }
    if (has_matrices)
        mr_follow_matrices(pose);
    if (changes_lights)
        mr_gather_lights(&pose->changed);
}
