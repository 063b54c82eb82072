#include "pose/staging.h"

#include "model/staging.h"

static void change_transform(mr_channels value, float time, mr_transform *transform)
{
    float *const places[MR_NODE_VALUES] = {transform->scale.raw, transform->rotate.raw,
                                           transform->translate.raw};
    mr_sample_value(value, time, places[value.first->target.slot]);
}

/* A spline may overshoot. */
static void change_color(mr_channels value, float time, mr_color *color)
{
    float numbers[] = {color->r, color->g, color->b, color->a};
    mr_sample_value(value, time, numbers);
    for (int at = 0; at < MR_COUNT(numbers); at++)
        numbers[at] = fmaxf(numbers[at], 0);
    *color = (mr_color){numbers[0], numbers[1], numbers[2], numbers[3]};
}

static void change_light(mr_channels value, float time, mr_file_light *own)
{
    mr_light *light = &own->light;
    mr_hemisphere *hemisphere = &own->hemisphere;
    float enabled = own->enabled;
    mr_color *const colors[MR_LIGHT_VALUES] = {[MR_LIGHT_VALUE_AMBIENT] = &light->ambient,
                                               [MR_LIGHT_VALUE_DIFFUSE] = &light->diffuse,
                                               [MR_LIGHT_VALUE_SPECULAR0] = &light->specular[0],
                                               [MR_LIGHT_VALUE_SPECULAR1] = &light->specular[1],
                                               [MR_LIGHT_VALUE_GROUND] = &hemisphere->ground,
                                               [MR_LIGHT_VALUE_SKY] = &hemisphere->sky};
    float *const numbers[MR_LIGHT_VALUES] = {
        [MR_LIGHT_VALUE_DIRECTION] =
            own->kind == MR_HEMISPHERE_LIGHT ? hemisphere->sky_direction.raw : light->direction.raw,
        [MR_LIGHT_VALUE_FADE_START] = &light->distance_start,
        [MR_LIGHT_VALUE_FADE_END] = &light->distance_end,
        [MR_LIGHT_VALUE_LERP] = &hemisphere->lerp,
        [MR_LIGHT_VALUE_ENABLED] = &enabled};
    const int slot = value.first->target.slot;
    if (slot < MR_NODE_VALUES)
        change_transform(value, time, &own->transform);
    else if (colors[slot])
        change_color(value, time, colors[slot]);
    else
        mr_sample_value(value, time, numbers[slot]);
    own->enabled = enabled != 0;
}

/* NULL if the camera has no such value. */
static float *view_value(mr_file_camera *camera, mr_view_value which)
{
    const bool has_perspective = camera->lens == MR_LENS_PERSPECTIVE;
    switch (which) {
    case MR_VIEW_TARGET:
        return camera->aiming != MR_CAMERA_ROTATE ? camera->aim.raw : NULL;
    case MR_VIEW_TWIST:
        return camera->aiming == MR_CAMERA_AIM ? &camera->up.x : NULL;
    case MR_VIEW_UP:
        return camera->aiming == MR_CAMERA_LOOK_AT ? camera->up.raw : NULL;
    case MR_VIEW_TURN:
        return camera->aiming == MR_CAMERA_ROTATE ? camera->aim.raw : NULL;
    case MR_VIEW_NEAR:
        return &camera->near;
    case MR_VIEW_FAR:
        return &camera->far;
    case MR_VIEW_FIELD:
        return has_perspective ? &camera->height : NULL;
    case MR_VIEW_ASPECT:
        return &camera->aspect;
    default:
        return has_perspective ? NULL : &camera->height;
    }
}

/* An opening that would leave it blind is passed over. */
static void change_camera(mr_channels value, float time, mr_file_camera *camera)
{
    if (mr_places_a_node(&value.first->target)) {
        change_transform(value, time, &camera->transform);
        return;
    }
    float *numbers = view_value(camera, (mr_view_value)value.first->target.slot);
    const float height = camera->height;
    if (numbers)
        mr_sample_value(value, time, numbers);
    if (!(camera->height > 0 && (camera->lens != MR_LENS_PERSPECTIVE || camera->height < GLM_PIf)))
        camera->height = height;
}

void mr_change_staging(mr_channels value, float time, marrow_model *model)
{
    const mr_clip_target *target = &value.first->target;
    if (target->property == MR_ANIMATES_VIEW)
        change_camera(value, time, &model->cameras[target->item]);
    else if (target->property == MR_ANIMATES_FOG_COLOR)
        change_color(value, time, &model->fogs[target->item].color);
    else if (target->item < model->light_count) /* a conversion may have forgotten them */
        change_light(value, time, &model->lights[target->item]);
}
