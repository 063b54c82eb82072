/* Cameras, lights and visibility. Cameras and lights keep their order. */
#include <float.h>

#include "formats/gltf/writer.h"

/* A node that faces that way with its -Z: the bone's own if it does and is free, or else a child.
 */
static json_t *node_facing(mr_gltf_writer *self, int bone, vec3s direction, vec3s up,
                           const char *name, const char *needed)
{
    json_t *node = mr_gltf_item_of(self, "nodes", bone);
    const mat3s axes = mr_rotation_facing(direction, up);
    const vec3s above = axes.col[1], back = axes.col[2];
    if (back.x == 0 && back.y == 0 && back.z > 0 && above.x == 0 && above.y > 0 &&
        !mr_gltf_member_at(node, needed, strchr(needed, 0)))
        return node;
    mr_transform turn = mr_identity_transform();
    turn.rotate = mr_euler_from_rotation(axes);
    int child = mr_put_item(
        &self->out, self->out.root, "nodes",
        json_pack("{so}", "name", mr_json_text(mr_format(self->job->arena, "%s_aim", name))));
    mr_gltf_add_child(self, bone, child);
    node = mr_gltf_item_of(self, "nodes", child);
    mr_put_transform(&self->out, node, &turn);
    return node;
}

static json_t *number_within(float value, float least, float most)
{
    return mr_json_float(fminf(fmaxf(value, least), most));
}

/* glTF needs a near plane for perspective, and a far one otherwise. */
static void put_camera(mr_gltf_writer *self, const mr_file_camera *camera)
{
    mr_gltf_builder *out = &self->out;
    const float tiny = 1e-12F, huge = 1e12F;
    bool is_flat = camera->lens == MR_LENS_ORTHOGRAPHIC;
    const char *type = is_flat ? "orthographic" : "perspective";
    float near = fminf(camera->near > 0 ? camera->near
                       : is_flat        ? 0
                                        : 0.01F,
                       huge),
          far = camera->far > near ? camera->far
                : is_flat          ? 1e6F * fmaxf(near, 1)
                                   : 0;
    json_t *lens = json_pack("{so}", "znear", mr_json_float(near));
    if (far > 0)
        mr_put(out, lens, "zfar", number_within(far, 0, FLT_MAX));
    if (is_flat) {
        float half = fabsf(camera->height) / 2;
        mr_put(out, lens, "xmag",
               number_within(half * (camera->aspect > 0 ? camera->aspect : 1), tiny, huge));
        mr_put(out, lens, "ymag", number_within(half, tiny, huge));
    } else {
        mr_put(out, lens, "yfov", number_within(camera->height, tiny, 3.1415F));
    }
    if (!is_flat && camera->aspect > 0)
        mr_put(out, lens, "aspectRatio", number_within(camera->aspect, tiny, huge));
    int index = mr_put_item(
        out, out->root, "cameras",
        json_pack("{sossso}", "name", mr_json_text(camera->name), "type", type, type, lens));
    mr_put(out, node_facing(self, camera->bone, camera->aim, camera->up, camera->name, "camera"),
           "camera", json_integer(index));
}

static void put_light(mr_gltf_writer *self, const mr_lamp *lamp)
{
    mr_gltf_builder *out = &self->out;
    float excess = fmaxf(glms_vec3_max(lamp->color), 1);
    vec3s color = glms_vec3_clamp(glms_vec3_divs(lamp->color, excess), 0, 1);
    json_t *light =
        json_pack("{sosssoso}", "name", mr_json_text(lamp->name), "type",
                  gl_light_types[lamp->kind], "color", mr_json_floats(color.raw, 3), "intensity",
                  number_within(mr_photometric_intensity(lamp) * excess, 0, FLT_MAX));
    if (lamp->range > 0 && lamp->kind != MR_LAMP_DIRECTIONAL)
        mr_put(out, light, "range", number_within(lamp->range, 0, FLT_MAX));
    if (lamp->kind == MR_LAMP_SPOT) {
        float outer = fminf(fmaxf(lamp->outer_cone, 1e-4F), nextafterf(GLM_PI_2f, 0));
        mr_put(out, light, "spot",
               json_pack("{soso}", "innerConeAngle",
                         number_within(lamp->inner_cone, 0, outer * 0.99999F), "outerConeAngle",
                         mr_json_float(outer)));
    }
    int index = mr_put_item(out, mr_make_way(out, out->root, GL_LIGHTS "/"), "lights", light);
    json_t *node = node_facing(self, lamp->bone,
                               lamp->kind == MR_LAMP_POINT ? mr_vec3(0, 0, -1) : lamp->direction,
                               mr_vec3(0, 1, 0), lamp->name, GL_LIGHTS);
    mr_put_at(out, node, GL_LIGHTS "/light", json_integer(index));
}

void mr_gltf_put_staging(mr_gltf_writer *self)
{
    const marrow_model *model = self->model;
    for (int at = 0; at < model->camera_count; at++)
        put_camera(self, &model->cameras[at]);
    for (int at = 0; at < model->lamp_count; at++)
        put_light(self, &model->lamps[at]);
    for (int at = 0; at < self->node_bones; at++)
        if (model->bones[at].is_invisible)
            mr_put_at(&self->out, mr_gltf_item_of(self, "nodes", at), GL_VISIBILITY "/visible",
                      json_false());
}
