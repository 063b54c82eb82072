#include "render/illumination.h"

/* docs/shading.md states these numbers. Angles are those of an orbit. */
static const struct {
    double azimuth, elevation;
    float half_sizes[2], radiance;
} softboxes[MR_SOFTBOXES] = {
    {-38, 38, {0.33F, 0.26F}, 6.2F},
    {58, -12, {0.15F, 0.62F}, 1.6F},
    {150, 74, {0.5F, 0.14F}, 3.0F},
};

static mat3s axes_of_softbox(int box)
{
    return mr_rotation_from_euler(-softboxes[box].elevation * MR_RADIANS_PER_DEGREE,
                                  softboxes[box].azimuth * MR_RADIANS_PER_DEGREE, 0);
}

vec3s mr_toward_studio_key(void)
{
    return axes_of_softbox(0).col[2];
}

static void put(float to[3], vec3s value)
{
    memcpy(to, value.raw, sizeof value.raw);
}

mr_studio mr_plan_studio(const mat4s *view_from_camera, float exposure)
{
    mr_studio studio = {.mean = 0.37F * exposure,
                        .rise = 0.15F * exposure,
                        .glow = 0.2F * exposure,
                        .horizon = 0.65F};
    put(studio.up, mr_column(view_from_camera, 1));
    put(studio.front, mr_column(view_from_camera, 2));
    for (int at = 0; at < MR_SOFTBOXES; at++) {
        mr_softbox *box = &studio.boxes[at];
        mat3s axes = axes_of_softbox(at);
        put(box->toward, mr_transform_direction(view_from_camera, axes.col[2]));
        for (int axis = 0; axis < 2; axis++) {
            put(box->axes[axis], mr_transform_direction(view_from_camera, axes.col[axis]));
            box->half_sizes[axis] = softboxes[at].half_sizes[axis];
        }
        box->radiance = softboxes[at].radiance * exposure;
        box->irradiance = box->radiance * 4 * box->half_sizes[0] * box->half_sizes[1] / GLM_PIf;
    }
    return studio;
}

/* In the space that the matrix leads to from the world. */
static mr_lamp_plan plan_lamp(const marrow_pose *pose, const mr_placed_bone *placed,
                              const mr_lamp *lamp, const mat4s *from_world, float exposure)
{
    mat4s from_bone = glms_mat4_mul(*from_world, mr_world_from_lamp(pose, placed, lamp));
    mr_lamp_plan plan = {.is_directional = lamp->kind == MR_LAMP_DIRECTIONAL,
                         .decay = (int)MR_CLAMP(lamp->decay + 0.5F, 0, 3),
                         .inverse_range_squared =
                             lamp->range > 0 ? 1 / (lamp->range * lamp->range) : 0,
                         .cone_offset = 1};
    put(plan.position, mr_column(&from_bone, 3));
    vec3s back = glms_vec3_negate(mr_transform_direction(&from_bone, lamp->direction));
    put(plan.toward, glms_vec3_divs(back, MR_MAX(glms_vec3_norm(back), 1e-30F)));
    for (int channel = 0; channel < 3; channel++)
        plan.color[channel] = MR_CLAMP(
            lamp->color.raw[channel] * mr_photometric_intensity(lamp) * exposure, 0, 1e20F);
    const mr_lamp beam = lamp->kind == MR_LAMP_AREA ? mr_spot_for_area(*lamp) : *lamp;
    if (beam.kind == MR_LAMP_SPOT) {
        float outer = cosf(beam.outer_cone);
        plan.cone_scale = 1 / MR_MAX(cosf(beam.inner_cone) - outer, 0.001F);
        plan.cone_offset = -outer * plan.cone_scale;
    }
    return plan;
}

int mr_strongest_lamp(const marrow_pose *pose, const mr_placed_bone *placed, vec3s point,
                      vec3s *toward)
{
    const mat4s identity = glms_mat4_identity();
    int strongest = MR_NONE;
    float most = 0;
    for (int at = 0; at < MR_MIN(pose->model->lamp_count, MR_MOST_LAMPS); at++) {
        const mr_lamp *lamp = &pose->model->lamps[at];
        mr_lamp_plan plan = plan_lamp(pose, placed, lamp, &identity, 1);
        vec3s offset =
            plan.is_directional
                ? mr_vec3(plan.toward[0], plan.toward[1], plan.toward[2])
                : glms_vec3_sub(mr_vec3(plan.position[0], plan.position[1], plan.position[2]),
                                point);
        float distance = glms_vec3_norm(offset),
              strength = (plan.color[0] + plan.color[1] + plan.color[2]) /
                         powf(distance, (float)plan.decay);
        if (lamp->kind != MR_LAMP_AMBIENT && mr_lamp_is_shown(pose, at) && distance > 0 &&
            strength > most) {
            most = strength;
            strongest = at;
            *toward = glms_vec3_divs(offset, distance);
        }
    }
    return strongest;
}

void mr_plan_illumination(const marrow_pose *pose, const mr_placed_bone *placed,
                          const marrow_view *view, const mat4s *view_from_world,
                          const mat4s *view_from_camera, float exposure, int key_lamp,
                          mr_illumination *plan)
{
    const marrow_model *model = pose->model;
    const bool uses_lamps = view->lights == MARROW_LIGHTS_FILE;
    plan->exposure = exposure;
    plan->environment = view->environment;
    plan->has_studio = !view->environment && !uses_lamps;
    plan->studio = mr_plan_studio(view_from_camera, exposure);
    for (int row = 0; row < 3; row++) {
        put(plan->world_from_view[row], mr_column(view_from_world, row));
        plan->ambient[row] = 0;
    }
    plan->lamp_count = 0;
    plan->key_lamp = MR_NONE;
    for (int at = 0; uses_lamps && at < MR_MIN(model->lamp_count, MR_MOST_LAMPS); at++) {
        mr_lamp_plan lamp = plan_lamp(pose, placed, &model->lamps[at], view_from_world, exposure);
        if (!mr_lamp_is_shown(pose, at))
            continue;
        if (at == key_lamp)
            plan->key_lamp = plan->lamp_count;
        if (model->lamps[at].kind != MR_LAMP_AMBIENT)
            plan->lamps[plan->lamp_count++] = lamp;
        for (int channel = 0; model->lamps[at].kind == MR_LAMP_AMBIENT && channel < 3; channel++)
            plan->ambient[channel] += lamp.color[channel] / GLM_PIf;
    }
}

void mr_report_unused_lights(marrow_context *context, const marrow_model *model,
                             const marrow_view *view)
{
    const mr_place place = mr_model_place(model);
    const bool wants_own = view->lights == MARROW_LIGHTS_FILE;
    if (mr_is_debug_shading(view->shading))
        return;
    if (!mr_shades_physically(view, model)) {
        if (view->environment || view->exposure != 1)
            mr_warn(context, place, "ignored-setting",
                    "an environment and an exposure are for physically based materials, and this "
                    "picture has "
                    "only the console's; leave them out");
        if (wants_own && model->light_set_count == 0)
            mr_warn(
                context, place, "no-lights",
                "the file has no lights for the console's materials, so the default ones stand in");
    } else if (wants_own && model->lamp_count == 0) {
        mr_warn(context, place, "no-lights",
                "the file has no lights%s; export it with them, or use the default lights",
                view->environment ? "" : ", so only what glows or is unlit shows");
    } else if (wants_own && model->lamp_count > MR_MOST_LAMPS) {
        mr_warn(context, place, "light-limit",
                "only the first %d of the file's %d lights shine; export it with fewer",
                MR_MOST_LAMPS, model->lamp_count);
    } else if (view->lights == MARROW_LIGHTS_AUTO && !view->environment && model->lamp_count) {
        mr_note(context, place, "unused-lights",
                "the studio's light stands in for the file's %d light%s; ask for the file's own "
                "lights to see them",
                model->lamp_count, mr_plural((size_t)model->lamp_count));
    }
}
