#include "render/emptiness.h"

#include "model/pbr.h"
#include "pose/skin.h"

/* From the middle row on, where a model usually is. */
static bool is_empty(const marrow_image *picture)
{
    size_t count = mr_pixel_count(picture),
           middle = (size_t)(picture->height / 2) * (size_t)picture->width;
    for (size_t at = middle; at < middle + count; at++)
        if (picture->pixels[at < count ? at : at - count] != picture->background)
            return false;
    return true;
}

static bool may_be_clear(const mr_material *material)
{
    return material->blend.mode != MR_BLEND_NONE || material->alpha_test.enabled;
}

typedef struct {
    int shown, clear, culled;
} census;

static census count_meshes(const marrow_pose *pose)
{
    const marrow_model *model = pose->model;
    census found = {0};
    for (int at = 0; at < model->mesh_count; at++) {
        const mr_material *material = &model->materials[model->meshes[at].material];
        if (!mr_mesh_is_shown(pose, at) || material->culling == MR_CULL_BOTH)
            continue;
        found.shown++;
        found.clear += may_be_clear(material);
        found.culled += material->culling != MR_CULL_NONE;
    }
    return found;
}

static const char *likeliest_reason(const marrow_pose *pose, const mr_box *bounds,
                                    const marrow_camera *camera, bool has_background)
{
    census meshes = count_meshes(pose);
    if (meshes.shown == 0 || mr_box_is_empty(bounds))
        return "since every mesh is hidden, culled or without triangles; see what the model's tree "
               "lists";
    if (glms_vec3_eqv(bounds->min, bounds->max))
        return "since all its vertices are in one place; look for a scale of zero, or choose "
               "another "
               "moment";
    if (meshes.clear == meshes.shown)
        return "perhaps since every material is transparent; check their opacity, or try the clay "
               "shading";
    if (!camera->is_framed)
        return "perhaps since the camera looks past the model; aim it at the bounds that the "
               "model's "
               "tree gives, or let it frame them";
    if (meshes.culled)
        return "perhaps since its faces are seen from behind or edge on; look from another side, "
               "or "
               "reverse their winding";
    return has_background ? "perhaps since the model has the background's colour; choose another"
                          : "perhaps since its faces are tiny, or seen edge on; look from another "
                            "side, or look for a stray vertex far from the rest";
}

void mr_warn_if_empty(marrow_context *context, mr_arena *arena, const marrow_image *picture,
                      const marrow_pose *pose, const mr_placed_bone *placed,
                      const marrow_camera *camera)
{
    mr_box bounds;
    if (is_empty(picture) && mr_drawn_bounds(arena, pose, placed, &bounds))
        mr_warn(context, mr_model_place(pose->model), "empty-picture", "the picture is empty, %s",
                likeliest_reason(pose, &bounds, camera, picture->background != 0));
}
