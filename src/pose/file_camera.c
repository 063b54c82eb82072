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
