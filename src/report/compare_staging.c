/* Two models' lights, cameras and fog. */
#include "convert/staging.h"
#include "model/staging.h"
#include "pose/file_camera.h"
#include "report/comparison.h"

typedef struct {
    bool agrees;
    const char *name;
} trait;

static void note_traits(const mr_comparison *self, mr_aspect aspect, const char *name,
                        const trait *traits, int count)
{
    const char *kind = !self->result->moment ? "" : aspect == MR_IN_LIGHTS ? "light " : "camera ";
    for (int at = 0; at < count; at++)
        if (!traits[at].agrees)
            mr_note_change(self->result, aspect, "%s\"%s\" has another %s", kind, name,
                           traits[at].name);
}

static bool is_near(float a, float b)
{
    return a == b || fabsf(a - b) <= 1e-3F * fmaxf(fabsf(a), fabsf(b));
}

static bool stand_alike(const mr_comparison *self, vec3s a, vec3s b)
{
    return glms_vec3_distance(a, b) <= self->allowed + 1e-5 * glms_vec3_norm(a);
}

static bool point_alike(const mr_comparison *self, vec3s a, vec3s b)
{
    return glms_vec3_distance(glms_vec3_normalize(a), glms_vec3_normalize(b)) <=
           10 * fmax(self->result->tolerance, 1e-6);
}

static bool shine_alike(const mr_lamp *a, const mr_lamp *b)
{
    vec3s first = glms_vec3_scale(a->color, mr_photometric_intensity(a)),
          second = glms_vec3_scale(b->color, mr_photometric_intensity(b));
    return !(glms_vec3_distance(first, second) > 2e-3F * glms_vec3_norm(first));
}

static void compare_lamp(const mr_comparison *self, const marrow_pose *const poses[2],
                         const int lamps[2])
{
    const mr_lamp *a = &poses[0]->model->lamps[lamps[0]], *b = &poses[1]->model->lamps[lamps[1]];
    const vec3s up = mr_vec3(0, 1, 0);
    mr_stance first = mr_stance_on(&self->placed[0][a->bone], a->direction, up),
              second = mr_stance_on(&self->placed[1][b->bone], b->direction, up);
    bool is_spot = a->kind == MR_LAMP_SPOT && b->kind == MR_LAMP_SPOT,
         is_far = a->kind == MR_LAMP_DIRECTIONAL;
    const trait traits[] = {
        {a->kind == b->kind, "kind"},
        {shine_alike(a, b), "colour or intensity"},
        {mr_decay_of(a) == mr_decay_of(b) && (is_far || is_near(a->range, b->range)), "falloff"},
        {!is_spot ||
             (is_near(a->inner_cone, b->inner_cone) && is_near(a->outer_cone, b->outer_cone)),
         "cone"},
        {is_far || a->kind == MR_LAMP_AMBIENT || stand_alike(self, first.position, second.position),
         "position"},
        {!(is_far || is_spot) || point_alike(self, first.direction, second.direction), "direction"},
        {mr_lamp_is_shown(poses[0], lamps[0]) == mr_lamp_is_shown(poses[1], lamps[1]),
         "visibility"}};
    note_traits(self, MR_IN_LIGHTS, a->name, traits, MR_COUNT(traits));
}

void mr_compare_lamps(const mr_comparison *self, const marrow_pose *const poses[2])
{
    for (int at = 0; self->lamp_partners[0] && at < poses[0]->model->lamp_count; at++)
        if (self->lamp_partners[0][at] != MR_NONE)
            compare_lamp(self, poses, (const int[]){at, self->lamp_partners[0][at]});
}

static void compare_camera(const mr_comparison *self, const mr_file_camera *a,
                           const mr_file_camera *b)
{
    mr_stance first = mr_camera_stance(a, self->placed[0]),
              second = mr_camera_stance(b, self->placed[1]);
    const trait traits[] = {
        {(a->lens == MR_LENS_ORTHOGRAPHIC) == (b->lens == MR_LENS_ORTHOGRAPHIC) &&
             is_near(mr_camera_opening(a), mr_camera_opening(b)) && is_near(a->aspect, b->aspect) &&
             is_near(a->center[0], b->center[0]) && is_near(a->center[1], b->center[1]),
         "lens"},
        {is_near(a->near, b->near) && is_near(a->far, b->far), "near or far plane"},
        {stand_alike(self, first.position, second.position), "position"},
        {point_alike(self, first.direction, second.direction) &&
             point_alike(self, first.up, second.up),
         "direction"}};
    note_traits(self, MR_IN_CAMERAS, a->name, traits, MR_COUNT(traits));
}

void mr_compare_cameras(const mr_comparison *self, const marrow_pose *const poses[2])
{
    for (int at = 0; self->camera_partners[0] && at < poses[0]->model->camera_count; at++)
        if (self->camera_partners[0][at] != MR_NONE)
            compare_camera(self, &poses[0]->model->cameras[at],
                           &poses[1]->model->cameras[self->camera_partners[0][at]]);
}

static bool has_cone(const mr_light *light)
{
    return light->is_spot && light->spot_cutoff > 0;
}

/* All zeros stand for a constant 1. */
static bool fall_off_alike(const float a[3], const float b[3])
{
    const float first = a[0] == 0 && a[1] == 0 && a[2] == 0 ? 1 : a[0],
                second = b[0] == 0 && b[1] == 0 && b[2] == 0 ? 1 : b[0];
    return is_near(first, second) && is_near(a[1], b[1]) && is_near(a[2], b[2]);
}

static bool hemispheres_agree(const mr_comparison *self, const mr_hemisphere *a,
                              const mr_hemisphere *b)
{
    return mr_colors_agree(a->sky, b->sky) && mr_colors_agree(a->ground, b->ground) &&
           (mr_colors_agree(a->sky, a->ground) ||
            (is_near(a->lerp, b->lerp) && point_alike(self, a->sky_direction, b->sky_direction)));
}

static void compare_lights(const mr_comparison *self, const mr_light *a, const mr_light *b,
                           int count)
{
    for (const mr_light *end = a + count; a < end; a++, b++) {
        const trait traits[] = {
            {a->positional == b->positional && a->two_sided == b->two_sided, "kind"},
            {mr_colors_agree(a->diffuse, b->diffuse) && mr_colors_agree(a->ambient, b->ambient) &&
                 mr_colors_agree(a->specular[0], b->specular[0]) &&
                 mr_colors_agree(a->specular[1], b->specular[1]),
             "colour"},
            {!a->positional || stand_alike(self, a->position, b->position), "position"},
            {(a->positional && !a->spot_table && !has_cone(a)) ||
                 point_alike(self, a->direction, b->direction),
             "direction"},
            {!a->spot_table == !b->spot_table &&
                 (!a->spot_table ||
                  (a->spot_input == b->spot_input && a->spot_scale == b->spot_scale)) &&
                 has_cone(a) == has_cone(b) &&
                 (!has_cone(a) || (is_near(a->spot_cutoff, b->spot_cutoff) &&
                                   is_near(a->spot_exponent, b->spot_exponent))),
             "spot"},
            {!mr_fading_of(a) == !mr_fading_of(b) &&
                 (!mr_fading_of(a) || (is_near(a->distance_start, b->distance_start) &&
                                       is_near(a->distance_end, b->distance_end))) &&
                 (!a->positional || fall_off_alike(a->falloff, b->falloff)),
             "falloff"}};
        note_traits(self, MR_IN_LIGHTS, a->name ? a->name : "", traits, MR_COUNT(traits));
    }
}

void mr_compare_light_sets(const mr_comparison *self, const marrow_pose *const poses[2])
{
    const marrow_model *const models[] = {poses[0]->model, poses[1]->model};
    for (int at = 0; at < MR_MAX(models[0]->light_set_count, models[1]->light_set_count); at++) {
        if (at >= models[0]->light_set_count || at >= models[1]->light_set_count) {
            mr_note_change(self->result, MR_IN_LIGHTS, "set %d is only in the %s", at,
                           mr_side_name(at >= models[0]->light_set_count));
            continue;
        }
        const mr_light_set *a = &models[0]->light_sets[at], *b = &models[1]->light_sets[at];
        if (a->fragment_light_count != b->fragment_light_count ||
            a->vertex_light_count != b->vertex_light_count) {
            mr_note_change(self->result, MR_IN_LIGHTS, "set %d has another number of lights", at);
            continue;
        }
        compare_lights(self, a->fragment_lights, b->fragment_lights, a->fragment_light_count);
        compare_lights(self, a->vertex_lights, b->vertex_lights, a->vertex_light_count);
        if (!mr_colors_agree(a->ambient, b->ambient) ||
            !hemispheres_agree(self, &a->hemisphere, &b->hemisphere))
            mr_note_change(self->result, MR_IN_LIGHTS,
                           "set %d has another ambient or hemisphere light", at);
    }
}

static void compare_fog(const mr_comparison *self, const mr_fog *a, const mr_fog *b)
{
    const trait traits[] = {
        {a->kind == b->kind && a->flips_depth == b->flips_depth &&
             a->attenuates_by_distance == b->attenuates_by_distance,
         "kind"},
        {mr_colors_agree(a->color, b->color), "colour"},
        {is_near(a->near, b->near) && is_near(a->far, b->far), "range"},
        {a->kind == MR_FOG_LINEAR || is_near(a->density, b->density), "density"}};
    for (int at = 0; at < MR_COUNT(traits); at++)
        if (!traits[at].agrees)
            mr_note_change(self->result, MR_IN_LIGHTS, "fog \"%s\" has another %s", a->name,
                           traits[at].name);
}

void mr_compare_fogs(const mr_comparison *self, const marrow_pose *const poses[2])
{
    for (int at = 0; self->fog_partners[0] && at < poses[0]->model->fog_count; at++)
        if (self->fog_partners[0][at] != MR_NONE)
            compare_fog(self, &poses[0]->model->fogs[at],
                        &poses[1]->model->fogs[self->fog_partners[0][at]]);
}

/* Scenes may give the same fogs other numbers. */
static void compare_fog_numbers(const mr_comparison *self)
{
    const marrow_model *const *models = self->models;
    for (int at = 0; self->material_partners[0] && at < models[0]->material_count; at++) {
        const mr_material *a = &models[0]->materials[at];
        const int partner = self->material_partners[0][at];
        if (partner == MR_NONE || !a->fogged || !models[1]->materials[partner].fogged ||
            a->fog_index != models[1]->materials[partner].fog_index)
            continue;
        const mr_fog *first = mr_fog_of(models[0], a), *second = mr_fog_of(models[1], a);
        if (!first != !second || (first && !mr_same(first->name, second->name)))
            mr_note_change(self->result, MR_IN_LIGHTS, "material \"%s\" is in another fog",
                           a->name);
    }
}

static void pair_and_compare_lamps(mr_comparison *self, const marrow_pose *const poses[2])
{
    if (mr_pair_or_note(self->result, MR_IN_LIGHTS, "",
                        MR_NAMES(poses[0]->model->lamps, poses[0]->model->lamp_count),
                        MR_NAMES(poses[1]->model->lamps, poses[1]->model->lamp_count),
                        self->lamp_partners))
        mr_compare_lamps(self, poses);
}

/* Beside a modelling program's lamps, the console's lights count as the lamps that they become. */
static void compare_as_lamps(marrow_context *context, const mr_comparison *self,
                             const marrow_pose *const given[2], int side)
{
    marrow_context *quiet = marrow_context_new();
    marrow_model *staged = quiet ? mr_model_clone(context, self->models[side]) : NULL;
    if (staged) {
        staged->clip_count = staged->camera_count = 0;
        staged->view = NULL;
        mr_stage_on_bones(quiet, staged);
    }
    mr_comparison apart = *self;
    const marrow_pose *poses[2] = {given[0], given[1]};
    poses[side] = staged && mr_arena_state(staged->arena) == MR_MEMORY_FINE
                      ? mr_pose_in(staged->arena, staged)
                      : NULL;
    apart.placed[side] =
        poses[side] ? MR_NEW(staged->arena, mr_placed_bone, staged->bone_count) : NULL;
    if (apart.placed[side]) {
        /* The console's lights stand in the world, so the model's own transform must not act. */
        mr_place_bones_in_model(poses[side], apart.placed[side]);
        pair_and_compare_lamps(&apart, poses);
    }
    mr_pass_on_failure(staged ? staged->arena : NULL, self->arena);
    marrow_model_free(staged);
    marrow_context_free(quiet);
}

void mr_compare_staging(marrow_context *context, mr_comparison *self,
                        const marrow_pose *const poses[2])
{
    const marrow_model *const *models = self->models;
    int console = models[1]->light_set_count > 0;
    if (models[console]->light_set_count && !models[!console]->light_set_count &&
        models[!console]->lamp_count) {
        compare_as_lamps(context, self, poses, console);
    } else {
        mr_compare_light_sets(self, poses);
        pair_and_compare_lamps(self, poses);
    }
    if (mr_pair_or_note(self->result, MR_IN_LIGHTS, "fog ",
                        MR_NAMES(models[0]->fogs, models[0]->fog_count),
                        MR_NAMES(models[1]->fogs, models[1]->fog_count), self->fog_partners))
        mr_compare_fogs(self, poses);
    compare_fog_numbers(self);
    /* A scene's camera may frame its whole motion, which is not played here. */
    if (!poses[0]->player && !poses[1]->player &&
        mr_pair_or_note(
            self->result, MR_IN_CAMERAS, "", MR_NAMES(models[0]->cameras, models[0]->camera_count),
            MR_NAMES(models[1]->cameras, models[1]->camera_count), self->camera_partners))
        mr_compare_cameras(self, poses);
}
