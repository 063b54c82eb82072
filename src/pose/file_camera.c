#include "pose/file_camera.h"

mr_stance mr_stance_on(const mr_placed_bone *bone, vec3s direction, vec3s up)
{
    const mat4s *world = &bone->world_from_bone;
    direction = glms_vec3_normalize(mr_transform_direction(world, direction));
    return (mr_stance){mr_column(world, 3), direction,
                       mr_unit_across(mr_transform_direction(world, up), direction)};
}

/* The console's cameras roll, then pitch, and then yaw. */
static mr_stance turned(vec3s position, double pitch, double yaw, double roll)
{
    mat3s axes =
        glms_mat3_mul(mr_rotation_from_euler(pitch, yaw, 0), mr_rotation_from_euler(0, 0, roll));
    return (mr_stance){position, glms_vec3_negate(axes.col[2]), axes.col[1]};
}

mr_stance mr_camera_stance(const mr_file_camera *camera, const mr_placed_bone *placed)
{
    if (camera->bone != MR_NONE)
        return mr_stance_on(&placed[camera->bone], camera->aim, camera->up);
    vec3s position = camera->transform.translate;
    if (camera->aiming == MR_CAMERA_ROTATE)
        return turned(position, camera->aim.x, camera->aim.y, camera->aim.z);
    vec3s ahead = glms_vec3_normalize(glms_vec3_sub(camera->aim, position));
    if (camera->aiming == MR_CAMERA_LOOK_AT || glms_vec3_norm(ahead) == 0)
        return (mr_stance){position, ahead, mr_unit_across(camera->up, ahead)};
    double level = hypot((double)ahead.x, ahead.z);
    return turned(position, atan2(ahead.y, level),
                  level > 0 ? atan2(-(double)ahead.x, -ahead.z) : 0, camera->up.x);
}

/* By its own name, by its node's, or else by number. */
static const mr_file_camera *camera_named(const marrow_model *model, const char *name,
                                          mr_suggestion *nearest)
{
    for (int at = 0; at < 2 * model->camera_count; at++) {
        const mr_file_camera *camera = &model->cameras[at % model->camera_count];
        const char *known = at < model->camera_count || camera->bone == MR_NONE
                                ? camera->name
                                : model->bones[camera->bone].name;
        if (strncmp(known, name, MR_LONGEST_VIEW_NAME) == 0)
            return camera;
        mr_suggest(nearest, known);
    }
    return *name && !name[strspn(name, "0123456789")] &&
                   strtoll(name, NULL, 10) < model->camera_count
               ? &model->cameras[strtol(name, NULL, 10)]
               : NULL;
}

static const mr_file_camera *find_camera(marrow_context *context, const marrow_model *model,
                                         const char *name)
{
    mr_suggestion nearest = {.word = name};
    const mr_file_camera *camera = camera_named(model, name, &nearest);
    if (model->camera_count == 0)
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "no-such-camera",
                "the model has no cameras to choose from; ask for no camera by name");
    else if (!camera)
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "no-such-camera",
                "there is no camera \"%s\"; %s", name,
                mr_advise(&nearest, "the model's tree lists the cameras, which count from 0").text);
    return camera;
}

float mr_camera_opening(const mr_file_camera *camera)
{
    return camera->lens == MR_LENS_FRUSTUM ? 2 * atan2f(fabsf(camera->height) / 2, camera->near)
                                           : fabsf(camera->height);
}

static void take_lens(const mr_file_camera *camera, marrow_view *view)
{
    if (camera->lens == MR_LENS_ORTHOGRAPHIC)
        marrow_view_set_orthographic(view, mr_camera_opening(camera));
    else
        marrow_view_set_perspective(view, mr_camera_opening(camera) / MR_RADIANS_PER_DEGREE);
}

static void take_stance(const mr_file_camera *camera, mr_stance stance, marrow_view *view)
{
    vec3s right = glms_vec3_cross(stance.direction, stance.up);
    if (camera->lens == MR_LENS_ORTHOGRAPHIC)
        stance.position =
            glms_vec3_muladds(right, camera->center[0],
                              glms_vec3_muladds(stance.up, camera->center[1], stance.position));
    view->exact = view->up_given = true;
    for (int axis = 0; axis < 3; axis++) {
        view->eye[axis] = stance.position.raw[axis];
        view->target[axis] = view->eye[axis] + stance.direction.raw[axis];
        view->up[axis] = stance.up.raw[axis];
    }
}

/* A fault here is the file's, and not the caller's. */
static void check_camera(marrow_context *context, const marrow_model *model,
                         const mr_file_camera *camera, const marrow_view *view)
{
    if (mr_view_fault(view))
        mr_error(context, mr_place_at(model, camera->extras.location), "bad-camera",
                 "camera \"%s\" shows nothing, since it has no direction or its lens has no "
                 "opening; correct it, or ask for no camera by name",
                 camera->name);
}

bool mr_resolve_view(marrow_context *context, const marrow_view *asked, const marrow_pose *pose,
                     marrow_view *view)
{
    const marrow_model *model = pose->model;
    *view = mr_view_of(asked, model);
    if (!mr_check_view(context, view) || !view->names_camera)
        return context->status == MARROW_OK;
    const mr_file_camera *camera = find_camera(context, model, view->camera);
    if (!camera)
        return false;
    mr_arena *arena = mr_arena_new(context->memory_limit);
    mr_placed_bone *placed = arena ? MR_NEW(arena, mr_placed_bone, model->bone_count) : NULL;
    if (placed) {
        mr_place_bones(pose, NULL, placed);
        take_stance(camera, mr_camera_stance(camera, placed), view);
        if (!(asked->given & MR_GIVEN_LENS))
            take_lens(camera, view);
        check_camera(context, model, camera, view);
    }
    mr_finish(context, arena, model->path);
    mr_arena_free(arena);
    return context->status == MARROW_OK;
}

const mr_file_camera *mr_camera_in_view(const marrow_view *view, const marrow_model *model)
{
    return view->names_camera
               ? camera_named(model, view->camera, &(mr_suggestion){.word = view->camera})
               : NULL;
}

/* Whether it would look another way, if what it inherits were its own transform. */
static bool has_doubtful_aim(const mr_file_camera *camera)
{
    const mr_transform *own = &camera->transform;
    return (camera->inheritance & MR_TARGET_MOVES && camera->aiming != MR_CAMERA_ROTATE &&
            glms_vec3_norm(own->translate) > 0) ||
           (camera->inheritance & (MR_TARGET_TURNS | MR_UP_TURNS) &&
            glms_vec3_norm(own->rotate) > 0);
}

void mr_warn_of_camera(marrow_context *context, const marrow_view *view, const marrow_model *model)
{
    const mr_file_camera *camera = mr_camera_in_view(view, model);
    if (camera && has_doubtful_aim(camera))
        mr_note(context, mr_place_at(model, camera->extras.location), "inherited-aim",
                "camera \"%s\" inherits its aim from a node, which is taken to be at the origin "
                "and unturned; if it looks the wrong way, give an eye and a target",
                camera->name);
    if (camera && camera->lens != MR_LENS_ORTHOGRAPHIC && mr_camera_is_off_axis(camera))
        mr_warn(context, mr_place_at(model, camera->extras.location), "centred-camera",
                "camera \"%s\" has a window to one side of its axis, and the picture is centred "
                "on the axis; give an eye and a target to look that way",
                camera->name);
}
