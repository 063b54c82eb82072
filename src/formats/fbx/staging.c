/* Cameras and lights. A camera looks along its node's +X, and a light shines along its -Y. */
#include "formats/fbx/reader.h"

/* In 6100 a model has its camera's or its light's properties itself. */
static mr_fbx_object *attribute_of(mr_fbx_object *model, const char *subclass)
{
    mr_fbx_object *attribute = mr_fbx_first_source(model, MR_FBX_ATTRIBUTE, subclass);
    return attribute ? attribute : mr_fbx_says(model->subclass, subclass) ? model : NULL;
}

static vec3s in_node(const mr_fbx_node *node, vec3s direction, vec3s otherwise)
{
    mat4s node_from_world;
    vec3s own = mr_invert(&node->world, &node_from_world)
                    ? glms_vec3_normalize(mr_transform_direction(&node_from_world, direction))
                    : glms_vec3_zero();
    return mr_is_finite(own) && glms_vec3_norm(own) > 0 ? own : otherwise;
}

/* Toward its target at rest, if it has one. */
static vec3s aim_of(const mr_fbx_node *node, vec3s otherwise)
{
    MR_FBX_SOURCES(link, node->object, MR_FBX_MODEL, NULL) {
        const mr_fbx_node *target = link->source->made;
        if (target && mr_fbx_says(link->property, "LookAtProperty"))
            return in_node(node,
                           glms_vec3_sub(mr_column(&target->world, 3), mr_column(&node->world, 3)),
                           otherwise);
    }
    return otherwise;
}

static double positive(double value, double otherwise)
{
    return value > 1e-9 && value < 1e12 ? value : otherwise;
}

static double either(const mr_fbx *fbx, mr_fbx_object *object, const char *name, const char *older,
                     double otherwise)
{
    return mr_fbx_real(fbx, object, name, mr_fbx_real(fbx, object, older, otherwise));
}

static double aspect_of(const mr_fbx *fbx, mr_fbx_object *lens, const double film[2])
{
    enum { FIXED_WIDTH = 3, FIXED_HEIGHT };
    double width = positive(either(fbx, lens, "AspectWidth", "AspectW", 0), film[0]),
           height = positive(either(fbx, lens, "AspectHeight", "AspectH", 0), film[1]);
    int mode = mr_fbx_whole(fbx, lens, "AspectRatioMode", 0);
    return mode == FIXED_WIDTH ? 1 / height : mode == FIXED_HEIGHT ? width : width / height;
}

static void fit_gate(int fit, double aspect, double film_aspect, double size[2])
{
    enum { KEEPS_HEIGHT = 1, KEEPS_WIDTH, FILLS, OVERSCANS };
    if (fit == FILLS || fit == OVERSCANS)
        fit = (aspect > film_aspect) == (fit == FILLS) ? KEEPS_WIDTH : KEEPS_HEIGHT;
    if (fit == KEEPS_HEIGHT)
        size[0] = size[1] * aspect;
    if (fit == KEEPS_WIDTH)
        size[1] = size[0] / aspect;
}

static double opening(const mr_fbx *fbx, mr_fbx_object *lens, const char *angle)
{
    return positive(2 * tan(mr_fbx_real(fbx, lens, angle, 40) * MR_RADIANS_PER_DEGREE / 2), 1);
}

/* Blender leaves a lens's size and a lamp's power in its own unit, which is usually a metre. Where
 * that is not the file's unit too, it scales every object to make up for it. */
static double blender_unit(mr_fbx *fbx, const mr_fbx_node *node)
{
    return fabsf(glms_vec3_norm(mr_column(&node->world, 0)) - 1) < 1e-3F
               ? 1
               : 100 / positive(mr_fbx_real(fbx, &fbx->settings, "UnitScaleFactor", 1), 1);
}

/* With perspective, these are at a distance of 1. */
typedef struct {
    double size[2], center[2];
} window;

static window read_window(mr_fbx *fbx, const mr_fbx_node *node, mr_fbx_object *lens, bool is_flat)
{
    enum { BOTH_ANGLES, HORIZONTAL, VERTICAL, FOCAL_LENGTH };
    double film[2] = {positive(mr_fbx_real(fbx, lens, "FilmWidth", 0), 0.816),
                      positive(mr_fbx_real(fbx, lens, "FilmHeight", 0), 0.612) *
                          positive(mr_fbx_real(fbx, lens, "FilmSqueezeRatio", 1), 1)},
           aspect = aspect_of(fbx, lens, film);
    int mode = mr_fbx_whole(fbx, lens, "ApertureMode", VERTICAL);
    bool is_blender_s = fbx->exporter == MR_FBX_BY_BLENDER;
    double size[2];
    for (int axis = 0; axis < 2; axis++)
        size[axis] =
            is_flat ? positive(mr_fbx_real(fbx, lens, "OrthoZoom", 1), 1) *
                          (is_blender_s ? blender_unit(fbx, node) : 30)
            : mode == FOCAL_LENGTH
                ? 25.4 * film[axis] / positive(mr_fbx_real(fbx, lens, "FocalLength", 0), 35)
            : mode == BOTH_ANGLES ? opening(fbx, lens, axis ? "FieldOfViewY" : "FieldOfViewX")
                                  : opening(fbx, lens, "FieldOfView");
    /* Only Blender shifts a camera that has no perspective. */
    double an_inch = is_flat && !is_blender_s       ? 0
                     : !is_flat && mode == VERTICAL ? size[1] / film[1]
                                                    : size[0] / film[0];
    if (is_flat || mode == FOCAL_LENGTH)
        fit_gate(mr_fbx_whole(fbx, lens, "GateFit", 0), aspect, film[0] / film[1], size);
    else if (mode == HORIZONTAL)
        size[1] /= aspect;
    else if (mode != BOTH_ANGLES)
        size[0] *= aspect;
    return (window){{size[0], size[1]},
                    {an_inch * mr_fbx_real(fbx, lens, "FilmOffsetX", 0),
                     an_inch * mr_fbx_real(fbx, lens, "FilmOffsetY", 0)}};
}

static void read_camera(mr_fbx_reader *reader, const mr_fbx_node *node, mr_fbx_object *lens)
{
    const mr_fbx *fbx = reader->fbx;
    marrow_model *model = reader->model;
    bool is_flat = mr_fbx_whole(fbx, lens, "CameraProjectionType", 0) == 1;
    const window seen = read_window(reader->fbx, node, lens, is_flat);
    const double *size = seen.size;
    if (!MR_APPEND(model->arena, model->cameras, model->camera_count))
        return;
    model->cameras[model->camera_count - 1] =
        (mr_file_camera){model->bones[node->bone].name,
                         mr_identity_transform(),
                         MR_NONE,
                         node->bone,
                         MR_CAMERA_LOOK_AT,
                         .aim = aim_of(node, mr_vec3(1, 0, 0)),
                         .up = mr_vec3(0, 1, 0),
                         .lens = is_flat ? MR_LENS_ORTHOGRAPHIC : MR_LENS_PERSPECTIVE,
                         .near = (float)mr_fbx_real(fbx, lens, "NearPlane", 10),
                         .far = (float)mr_fbx_real(fbx, lens, "FarPlane", 4000),
                         .aspect = (float)positive(size[0] / size[1], 1),
                         .height = (float)(is_flat ? positive(size[1], 1) : 2 * atan(size[1] / 2)),
                         .center = {(float)MR_CLAMP(seen.center[0], -1e12, 1e12),
                                    (float)MR_CLAMP(seen.center[1], -1e12, 1e12)},
                         .extras = {node->object->record->location}};
}

static void add_lamp(marrow_model *model, mr_lamp lamp)
{
    if (MR_APPEND(model->arena, model->lamps, model->lamp_count))
        model->lamps[model->lamp_count - 1] = lamp;
}

/* Blender's lamps are in watts. Before 2.8 they were at about full
 * strength at the root of their distance. Other programs' are where their decay starts. */
static float full_strength_of(mr_fbx *fbx, const mr_fbx_node *node, mr_fbx_object *light,
                              const mr_lamp *lamp)
{
    double start = mr_fbx_real(fbx, light, "DecayStart", 0), decay = mr_decay_of(lamp),
           scale = glms_vec3_norm(mr_column(&node->world, 0)), strength = 0;
    if (fbx->writes_principled)
        strength = pow(blender_unit(fbx, node), decay) / mr_watts_a_candela(lamp->kind);
    else if (fbx->exporter == MR_FBX_BY_BLENDER)
        strength = GLM_PI * pow(positive(start, 30 * scale) * scale, decay / 2);
    else
        strength = GLM_PI * pow(positive(start, 1), decay);
    return (float)positive(strength, 0);
}

static void read_light(mr_fbx_reader *reader, const mr_fbx_node *node, mr_fbx_object *light)
{
    const mr_fbx *fbx = reader->fbx;
    int kind = mr_fbx_whole(fbx, light, "LightType", MR_LAMP_POINT);
    double color[3];
    mr_fbx_vector(fbx, light, "Color", 1, color);
    mr_lamp lamp = {
        reader->model->bones[node->bone].name,
        kind >= 0 && kind <= MR_LAMP_VOLUME ? (mr_lamp_kind)kind : MR_LAMP_POINT,
        node->bone,
        aim_of(node, mr_vec3(0, -1, 0)),
        mr_narrow(color),
        mr_fbx_whole(fbx, light, "CastLight", 1)
            ? (float)(mr_fbx_real(fbx, light, "Intensity", 100) / 100)
            : 0,
        (float)mr_fbx_real(fbx, light, "DecayType", 0),
        (float)(either(fbx, light, "InnerAngle", "HotSpot", 0) * MR_RADIANS_PER_DEGREE / 2),
        (float)(either(fbx, light, "OuterAngle", "Cone angle", 45) * MR_RADIANS_PER_DEGREE / 2)};
    /* Since 2.8 all of Blender's fade with the square of the distance, whatever it writes. */
    if (fbx->writes_principled && lamp.kind != MR_LAMP_DIRECTIONAL)
        lamp.decay = 2;
    lamp.full_strength = full_strength_of(reader->fbx, node, light, &lamp);
    add_lamp(reader->model, lamp);
}

void mr_fbx_read_staging(mr_fbx_reader *reader)
{
    for (int at = 0; at < reader->node_count; at++) {
        const mr_fbx_node *node = reader->nodes[at];
        mr_fbx_object *lens = attribute_of(node->object, "Camera"),
                      *light = attribute_of(node->object, "Light");
        if (lens)
            read_camera(reader, node, lens);
        if (light)
            read_light(reader, node, light);
    }
    double color[3];
    mr_fbx_vector(reader->fbx, &reader->fbx->settings, "AmbientColor", 0, color);
    if (color[0] > 0 || color[1] > 0 || color[2] > 0)
        add_lamp(reader->model,
                 (mr_lamp){"ambient", MR_LAMP_AMBIENT, 0, mr_vec3(0, -1, 0), mr_narrow(color), 1});
}
