/* Cameras, lights and visibility. A camera looks, and a light shines, along its node's -Z. */
#include <stdlib.h>

#include "base/sort.h"
#include "formats/gltf/document.h"
#include "formats/gltf/format.h"

static float amount(mr_gltf *gltf, const mr_value *object, const char *key, float otherwise)
{
    float value = mr_real(gltf, object, key, otherwise);
    if (value >= 0)
        return value;
    mr_value member = mr_json_member(object, key);
    mr_expected(gltf, &member, "a number from 0 up");
    return otherwise;
}

/* Its own name, or else its node's. */
static const char *name_for(mr_gltf *gltf, mr_namer *names, const mr_value *entry, int bone)
{
    const char *own = json_string_value(json_object_get(entry->json, "name"));
    return mr_unique_name(names, own && *own ? mr_name_of(gltf, entry, "", 0)
                                             : gltf->model->bones[bone].name);
}

/* Earlier releases opened a file whatever its cameras said, so a bad one is only left out. */
static bool read_lens(const mr_value *entry, mr_file_camera *camera)
{
    bool is_flat = mr_says(entry, "type", "orthographic");
    const json_t *lens = json_object_get(entry->json, is_flat ? "orthographic" : "perspective");
    double height = fabs(json_number_value(json_object_get(lens, is_flat ? "ymag" : "yfov"))),
           aspect =
               fabs(json_number_value(json_object_get(lens, is_flat ? "xmag" : "aspectRatio"))),
           near = json_number_value(json_object_get(lens, "znear")),
           far = json_number_value(json_object_get(lens, "zfar"));
    if (!(height > 1e-15 && height < (is_flat ? 1e15 : GLM_PI) && aspect < 1e15 && near >= 0 &&
          near < 1e30 && (far == 0 || far > near)))
        return false;
    camera->lens = is_flat ? MR_LENS_ORTHOGRAPHIC : MR_LENS_PERSPECTIVE;
    camera->height = (float)(is_flat ? 2 * height : height);
    camera->aspect = (float)(is_flat ? aspect / height : aspect);
    camera->near = (float)near;
    camera->far = far < 1e30 ? (float)far : 0;
    return true;
}

static void add_camera(mr_gltf *gltf, mr_namer *names, int index, int bone)
{
    marrow_model *model = gltf->model;
    mr_value entry = mr_gltf_entry(gltf, "cameras", index);
    mr_file_camera camera = {name_for(gltf, names, &entry, bone),
                             mr_identity_transform(),
                             MR_NONE,
                             bone,
                             MR_CAMERA_LOOK_AT,
                             .aim = mr_vec3(0, 0, -1),
                             .up = mr_vec3(0, 1, 0)};
    if (!read_lens(&entry, &camera))
        mr_warn(gltf->context, mr_place_of(gltf, &entry), "dropped-cameras",
                "this camera sees nothing, and is left out; give it a field of view or a size, and "
                "a far plane beyond its near one");
    else if (MR_RESERVE(gltf->arena, gltf->source_of_camera, model->camera_count + 1) &&
             MR_APPEND(gltf->arena, model->cameras, model->camera_count)) {
        model->cameras[model->camera_count - 1] = camera;
        gltf->source_of_camera[model->camera_count - 1] = index;
    }
}

typedef struct {
    int source, node;
} placement;

static int by_source(const void *left, const void *right)
{
    const placement *a = left, *b = right;
    return a->source != b->source ? a->source - b->source : a->node - b->node;
}

/* They keep the file's order, since a camera is chosen by its number. */
static void read_cameras(mr_gltf *gltf)
{
    placement *placed = NULL;
    int count = 0;
    for (int at = 0; at < mr_count_of(gltf, "nodes"); at++) {
        mr_value node = mr_gltf_entry(gltf, "nodes", at);
        int index = gltf->in_scene[at] ? mr_link(gltf, &node, "camera", "cameras") : MR_NONE;
        if (index != MR_NONE && MR_APPEND(gltf->arena, placed, count))
            placed[count - 1] = (placement){index, at};
    }
    if (!placed)
        return;
    mr_sort(placed, (size_t)count, sizeof *placed, by_source);
    mr_namer names = {gltf->arena};
    for (int at = 0; at < count && mr_gltf_is_sound(gltf); at++)
        add_camera(gltf, &names, placed[at].source, gltf->bone_of_node[placed[at].node]);
    mr_release(gltf->arena, placed);
}

static void add_lamp(mr_gltf *gltf, mr_namer *names, const mr_value *link, int bone)
{
    marrow_model *model = gltf->model;
    mr_value lights = mr_descendant(&gltf->root, GL_LIGHTS "/lights");
    int index = mr_whole(gltf, link, "light", -1), kind = 0;
    mr_value entry = mr_item(&lights, index), spot = mr_json_member(&entry, "spot");
    if (!entry.json) {
        mr_expected(gltf, link, "a link to one of the file's lights");
        return;
    }
    while (kind < MR_COUNT(gl_light_types) && !mr_says(&entry, "type", gl_light_types[kind]))
        kind++;
    if (kind == MR_COUNT(gl_light_types)) {
        mr_warn(gltf->context, mr_place_of(gltf, &entry), "ignored-extension",
                "this light is left out; make it a directional, point or spot light");
        return;
    }
    bool is_far = kind == MR_LAMP_DIRECTIONAL;
    mr_lamp lamp = {name_for(gltf, names, &entry, bone),
                    (mr_lamp_kind)kind,
                    bone,
                    mr_vec3(0, 0, -1),
                    glms_vec3_one(),
                    amount(gltf, &entry, "intensity", 1),
                    is_far ? 0 : 2,
                    .range = is_far ? 0 : amount(gltf, &entry, "range", 0),
                    .is_photometric = true};
    mr_reals(gltf, &entry, "color", lamp.color.raw, 3);
    lamp.color = glms_vec3_maxv(lamp.color, glms_vec3_zero());
    if (kind == MR_LAMP_SPOT) {
        lamp.inner_cone = amount(gltf, &spot, "innerConeAngle", 0);
        lamp.outer_cone = amount(gltf, &spot, "outerConeAngle", GLM_PI_4f);
    }
    if (MR_RESERVE(gltf->arena, gltf->light_of_lamp, model->lamp_count + 1) &&
        MR_APPEND(gltf->arena, model->lamps, model->lamp_count)) {
        model->lamps[model->lamp_count - 1] = lamp;
        gltf->light_of_lamp[model->lamp_count - 1] = index;
    }
}

void mr_read_staging(mr_gltf *gltf)
{
    marrow_model *model = gltf->model;
    mr_namer names = {gltf->arena};
    read_cameras(gltf);
    /* Each node with a mesh has become a mesh node, in this order. */
    for (int at = 0, mesh_node = 0; at < mr_count_of(gltf, "nodes") && mr_gltf_is_sound(gltf);
         at++) {
        int bone = gltf->bone_of_node[at];
        if (!gltf->in_scene[at])
            continue;
        mr_value node = mr_gltf_entry(gltf, "nodes", at), light = mr_descendant(&node, GL_LIGHTS),
                 visible = mr_descendant(&node, GL_VISIBILITY "/visible");
        if (light.json)
            add_lamp(gltf, &names, &light, bone);
        if (visible.json && !json_is_boolean(visible.json))
            mr_expected(gltf, &visible, "true or false");
        model->bones[bone].is_invisible = json_is_false(visible.json);
        if (json_object_get(node.json, "mesh") && mesh_node < model->mesh_node_count)
            model->mesh_nodes[mesh_node++].bone = bone;
    }
}
