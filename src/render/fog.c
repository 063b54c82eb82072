#include "render/fog.h"

#include "model/staging.h"
#include "pose/file_camera.h"

/* Fog is too thick for a camera of ours if less than this share of the model's middle shows. */
#define LEAST_SHOWN 0.25F

/* The camera whose depth buffer the console would flip, if its depths are known. */
static const mr_file_camera *depth_camera(const marrow_model *model, const marrow_view *view)
{
    const mr_file_camera *camera = mr_camera_in_view(view, model);
    return camera && camera->w_scale == 0 && camera->near >= 1e-15F && camera->far > camera->near
               ? camera
               : NULL;
}

static float bounded(double value)
{
    return (float)MR_CLAMP(value, -1e30, 1e30);
}

static mr_fog_plan plan_of(const mr_fog *fog, const mr_file_camera *camera)
{
    const double range = (double)fog->far - fog->near,
                 density = fmax(fog->density, 0) / (fog->has_relative_density ? range : 1);
    mr_fog_plan plan = {.origin = fog->has_relative_density ? bounded(fog->near) : 0,
                        .color = {mr_unit_to_byte(fog->color.r), mr_unit_to_byte(fog->color.g),
                                  mr_unit_to_byte(fog->color.b)},
                        .flips = fog->flips_depth,
                        .flips_reciprocal = camera && camera->lens != MR_LENS_ORTHOGRAPHIC,
                        .planes = {bounded(camera ? camera->near : fminf(fog->near, fog->far)),
                                   bounded(camera ? camera->far : fmaxf(fog->near, fog->far))}};
    if (fog->kind == MR_FOG_LINEAR) {
        plan.curve = MR_FOG_RAMP;
        plan.origin = bounded(fog->far);
        plan.rate = range != 0 ? bounded(-1 / range) : -1e30F;
    } else if (fog->kind == MR_FOG_EXPONENTIAL || fog->kind == MR_FOG_PROPER_EXPONENTIAL) {
        plan.curve = MR_FOG_DECAY;
        plan.rate = bounded(density * GLM_LOG2E);
    } else {
        plan.curve = MR_FOG_SQUARED_DECAY;
        plan.rate = bounded(density * sqrt(GLM_LOG2E));
    }
    return plan;
}

/* LEAST_SHOWN is 2^-2, so no power is needed, whose last bit would depend on the C library. */
static bool hides(const mr_fog_plan *plan, float distance)
{
    if (plan->flips) {
        const float near = plan->planes[0], far = plan->planes[1];
        distance = MR_CLAMP(distance, near, far);
        distance = plan->flips_reciprocal ? 1 / (1 / near - 1 / distance + 1 / far)
                                          : near - distance + far;
    }
    const float x = (distance - plan->origin) * plan->rate;
    return plan->curve == MR_FOG_RAMP ? x < LEAST_SHOWN
                                      : x > (plan->curve == MR_FOG_DECAY ? 2 : GLM_SQRT2f);
}

static bool shows_fog(const marrow_view *view)
{
    return view->lights != MARROW_LIGHTS_DEFAULT && !mr_is_debug_shading(view->shading);
}

/* The fog's distances were meant for the game's camera, which may stand within a world that ours
 * takes in whole. */
static bool may_leave_out(const marrow_view *view)
{
    return (!view->exact || view->skips_thick_fog) && view->lights == MARROW_LIGHTS_AUTO;
}

mr_fog_plan mr_plan_fog(const marrow_model *model, const mr_material *material,
                        const marrow_view *view, float focus)
{
    const mr_fog *fog = mr_fog_of(model, material);
    if (!fog || !fog->is_known || !shows_fog(view))
        return (mr_fog_plan){MR_NO_FOG};
    const mr_fog_plan plan = plan_of(fog, depth_camera(model, view));
    return may_leave_out(view) && hides(&plan, focus) ? (mr_fog_plan){MR_NO_FOG} : plan;
}

static void warn_of_doubts(marrow_context *context, mr_place place, const mr_fog *fog,
                           bool knows_depths)
{
    char list[400];
    if (snprintf(list, sizeof list, "%s%s%s%s",
                 fog->kind >= MR_FOG_PROPER_EXPONENTIAL
                     ? "; its kind is drawn as the plain exponential one"
                     : "",
                 fog->has_relative_density
                     ? "; its density is taken over its range, since for each unit of distance it "
                       "would hide everything"
                     : "",
                 fog->flips_depth && !knows_depths
                     ? "; its depth is flipped within its own range, and not the game camera's"
                     : "",
                 fog->attenuates_by_distance
                     ? "; its flag to attenuate by distance is not described, and is passed over"
                     : "") > 0)
        mr_warn(context, place, "approximate-fog", "fog \"%s\" may look different in the game:%s",
                fog->name, list + 1);
}

static void warn_of(marrow_context *context, const marrow_model *model, const marrow_view *view,
                    const mr_fog *fog, float focus)
{
    const mr_place place = mr_place_at(model, fog->extras.location);
    const mr_file_camera *camera = depth_camera(model, view);
    const mr_fog_plan plan = plan_of(fog, camera);
    if (!fog->is_known) {
        mr_warn(context, place, "undrawn-fog",
                "fog \"%s\" is not drawn, since a CGFX's fog is not openly described; expect the "
                "model to be mistier in the game",
                fog->name);
    } else if (may_leave_out(view) && hides(&plan, focus)) {
        mr_warn(context, place, "undrawn-fog",
                "fog \"%s\" is not drawn, since it would hide the model from a camera that takes "
                "all of it in; place the camera yourself, or insist on the file's fog",
                fog->name);
    } else {
        warn_of_doubts(context, place, fog, camera != NULL);
        if (hides(&plan, focus))
            mr_note(context, place, "thick-fog",
                    "fog \"%s\" hides most of what the camera looks at; move closer, or draw "
                    "without the file's fog",
                    fog->name);
    }
}

/* SPICA's XML turns on every one of these, whatever the material had. */
static bool has_every_flag(const mr_material *material)
{
    return material->extras.location.line && material->fragment_lit && material->vertex_lit &&
           material->hemisphere_lit && material->hemisphere_occlusion;
}

/* Where a scene has no fog of that number, the console draws none either. */
static bool lacks_its_fog(const marrow_model *model, const mr_material *material)
{
    return material->fogged && !mr_fog_of(model, material) && !has_every_flag(material) &&
           (model->scene_count == 0 || mr_fog_entry(model, material->fog_index));
}

void mr_warn_of_fog(marrow_context *context, const marrow_model *model, const marrow_view *view,
                    float focus)
{
    const mr_fog *met[MR_MAX_FOG_NUMBERS];
    const mr_material *lacking = NULL;
    int met_count = 0, lacking_count = 0;
    for (int at = 0; at < model->material_count && shows_fog(view); at++) {
        const mr_material *material = &model->materials[at];
        if (lacks_its_fog(model, material) && lacking_count++ == 0)
            lacking = material;
        const mr_fog *fog = mr_fog_of(model, material);
        for (int known = 0; fog && known < met_count; known++)
            fog = met[known] == fog ? NULL : fog;
        if (fog && met_count < MR_COUNT(met))
            warn_of(context, model, view, met[met_count++] = fog, focus);
    }
    /* A bare flag in another format is only noted, since files that drew cleanly still must. */
    if (lacking)
        (model->origin.could_hold_fog ? mr_warn : mr_note)(
            context, mr_place_at(model, lacking->extras.location), "undrawn-fog",
            "material \"%s\"%s fog that is not in this file, so none is drawn; expect the "
            "model to be mistier in a scene that has it",
            lacking->name, lacking_count > 1 ? " and others take" : " takes");
}
