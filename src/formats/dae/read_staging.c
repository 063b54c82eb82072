/* Cameras and lights. Both face down their node's -Z. */
#include "formats/dae/reader.h"

static float setting(mr_dae_reader *self, const mr_element *owner, const char *name,
                     float otherwise)
{
    return mr_dae_number(self, mr_dae_child(self, owner, name), otherwise);
}

/* Any two of the width, the height and their ratio give the third. */
static void read_lens(mr_dae_reader *self, const mr_element *lens, mr_file_camera *camera)
{
    bool is_flat = camera->lens == MR_LENS_ORTHOGRAPHIC;
    double half[2] = {setting(self, lens, is_flat ? "xmag" : "xfov", 0),
                      setting(self, lens, is_flat ? "ymag" : "yfov", 0)},
           aspect = setting(self, lens, "aspect_ratio", 0);
    for (int axis = 0; axis < 2 && !is_flat; axis++)
        half[axis] = tan(half[axis] * MR_RADIANS_PER_DEGREE / 2);
    aspect = half[0] > 0 && half[1] > 0 ? half[0] / half[1] : aspect > 0 ? aspect : 1;
    half[1] = half[1] > 0 ? half[1] : fmax(half[0], 0) / aspect;
    camera->aspect = (float)fmin(aspect, FLT_MAX);
    camera->height = (float)fmin(2 * (is_flat ? half[1] : atan(half[1])), FLT_MAX);
    camera->near = setting(self, lens, "znear", 0.1F);
    camera->far = setting(self, lens, "zfar", 1000);
}

/* Blender gives it as a share of the window's longer side. */
static void read_shift(mr_dae_reader *self, const mr_element *element, mr_file_camera *camera)
{
    double height =
        camera->lens == MR_LENS_ORTHOGRAPHIC ? camera->height : 2 * tan(camera->height / 2.0);
    for (int axis = 0; axis < 2; axis++) {
        double shift =
            height * fmaxf(camera->aspect, 1) *
            mr_dae_number(self, mr_dae_extra(self, element, axis ? "shifty" : "shiftx"), 0);
        camera->center[axis] = fabs(shift) < 1e12 ? (float)shift : 0;
    }
}

static void *read_camera(mr_dae_reader *self, mr_element *element)
{
    const mr_element *common = mr_dae_child(self, mr_dae_child(self, element, "optics"),
                                            "technique_common"),
                     *flat = mr_dae_child(self, common, "orthographic"),
                     *lens = flat ? flat : mr_dae_child(self, common, "perspective");
    if (!lens) {
        mr_import_leaves_out(&self->import, mr_dae_line(element), "make it one of those",
                             "camera \"%.200s\", which is neither perspective nor orthographic,",
                             mr_dae_label(element));
        return NULL;
    }
    mr_file_camera camera = {mr_dae_name_or_id(self, element),
                             mr_identity_transform(),
                             MR_NONE,
                             .aiming = MR_CAMERA_LOOK_AT,
                             .aim = mr_vec3(0, 0, -1),
                             .up = mr_vec3(0, 1, 0),
                             .lens = flat ? MR_LENS_ORTHOGRAPHIC : MR_LENS_PERSPECTIVE,
                             .extras = {mr_dae_line(element)}};
    read_lens(self, lens, &camera);
    read_shift(self, element, &camera);
    return mr_copy(self->scratch, &camera, 1, sizeof camera);
}

static void *read_camera_instance(mr_dae_reader *self, mr_element *instance)
{
    return mr_dae_once(self, mr_dae_follow(self, instance, "url", "camera"), read_camera);
}

void mr_dae_add_camera(mr_dae_reader *self, mr_element *instance, int bone)
{
    marrow_model *model = self->model;
    const mr_file_camera *camera = mr_dae_once(self, instance, read_camera_instance);
    if (!camera || !MR_APPEND(model->arena, model->cameras, model->camera_count))
        return;
    model->cameras[model->camera_count - 1] = *camera;
    model->cameras[model->camera_count - 1].bone = bone;
}

/* A light that is brighter than white has its strength multiplied into its colour. */
static void read_color(mr_dae_reader *self, mr_element *color, mr_lamp *lamp)
{
    const float *rgb = color ? mr_dae_floats(self, color, color->content.count == 4 ? 4 : 3) : NULL;
    float strength = rgb ? fmaxf(fmaxf(rgb[0], rgb[1]), fmaxf(rgb[2], 1)) : 1;
    for (int at = 0; at < 3; at++) {
        float share = rgb ? fmaxf(rgb[at], 0) / strength : 1;
        lamp->color.raw[at] = self->is_from_blender ? share : mr_linear_from_displayed(share);
    }
    lamp->intensity = MR_CLAMP(lamp->intensity * strength, 0, FLT_MAX);
}

typedef struct {
    mr_lamp lamp;
    float attenuation[3]; /* constant, linear and quadratic */
} light;

/* Blender writes an area as a point, and a spot's soft edge as an exponent, but adds the truth. */
static void read_blender_s_settings(mr_dae_reader *self, const mr_element *element, mr_lamp *lamp)
{
    enum { AREA = 4 };
    float blend = mr_dae_number(self, mr_dae_extra(self, element, "spotblend"), -1);
    if (blend >= 0 && blend <= 1)
        lamp->inner_cone = lamp->outer_cone * (1 - blend);
    if (lamp->kind == MR_LAMP_POINT &&
        mr_dae_number(self, mr_dae_extra(self, element, "type"), 0) == AREA)
        lamp->kind = MR_LAMP_AREA;
    if (self->is_from_later_blender && lamp->kind != MR_LAMP_DIRECTIONAL &&
        lamp->kind != MR_LAMP_AMBIENT)
        lamp->decay = 2;
}

static void *read_light(mr_dae_reader *self, mr_element *element)
{
    static const struct {
        const char *name;
        mr_lamp_kind kind;
    } kinds[] = {{"point", MR_LAMP_POINT},
                 {"directional", MR_LAMP_DIRECTIONAL},
                 {"spot", MR_LAMP_SPOT},
                 {"ambient", MR_LAMP_AMBIENT}};
    for (int at = 0; at < MR_COUNT(kinds); at++) {
        const mr_element *own =
            mr_dae_child(self, mr_dae_child(self, element, "technique_common"), kinds[at].name);
        if (!own)
            continue;
        mr_lamp lamp = {
            mr_dae_name_or_id(self, element), kinds[at].kind, .direction = mr_vec3(0, 0, -1),
            .intensity = mr_dae_number(self, mr_dae_extra(self, element, "intensity"), 1)};
        read_color(self, mr_dae_child(self, own, "color"), &lamp);
        float linear = setting(self, own, "linear_attenuation", 0),
              quadratic = setting(self, own, "quadratic_attenuation", 0);
        lamp.decay = quadratic > 0 ? 2 : (float)(linear > 0);
        if (lamp.kind == MR_LAMP_SPOT)
            lamp.outer_cone =
                (float)(setting(self, own, "falloff_angle", 180) * MR_RADIANS_PER_DEGREE / 2);
        lamp.inner_cone = setting(self, own, "falloff_exponent", 0) > 0 ? 0 : lamp.outer_cone;
        if (self->is_from_blender)
            read_blender_s_settings(self, element, &lamp);
        light found = {lamp, {setting(self, own, "constant_attenuation", 1), linear, quadratic}};
        return mr_copy(self->scratch, &found, 1, sizeof found);
    }
    mr_import_leaves_out(&self->import, mr_dae_line(element),
                         "make it an ambient, directional, point or spot light",
                         "light \"%.200s\", which is of no common kind,", mr_dae_label(element));
    return NULL;
}

static void *read_light_instance(mr_dae_reader *self, mr_element *instance)
{
    return mr_dae_once(self, mr_dae_follow(self, instance, "url", "light"), read_light);
}

/* A lamp fades by one power of the distance, and COLLADA's by a sum of three. The two are made to
 * agree at the origin of the node's parent. */
static float full_strength_of(const mr_dae_reader *self, const light *found, int bone)
{
    if (self->is_from_later_blender)
        return (float)(1 / mr_watts_a_candela(found->lamp.kind));
    const float *terms = found->attenuation;
    double distance = fmax(glms_vec3_norm(self->model->bones[bone].rest.translate), 1),
           strength = GLM_PI * pow(distance, mr_decay_of(&found->lamp)) /
                      (terms[0] + (terms[1] + terms[2] * distance) * distance);
    return strength > 0 && strength < 1e30 ? (float)strength : 0;
}

void mr_dae_add_light(mr_dae_reader *self, mr_element *instance, int bone)
{
    marrow_model *model = self->model;
    const light *found = mr_dae_once(self, instance, read_light_instance);
    mr_lamp *lamp = found ? MR_APPEND(model->arena, model->lamps, model->lamp_count) : NULL;
    if (!lamp)
        return;
    *lamp = found->lamp;
    lamp->bone = bone;
    lamp->full_strength = full_strength_of(self, found, bone);
}
