#include "pose/dual.h"

typedef struct {
    mat4s matrix;
    vec4s real, dual;
    vec3s scale;
} joint;

static vec4s product(vec4s a, vec4s b)
{
    vec3s p = glms_vec3(a), q = glms_vec3(b);
    return glms_vec4(glms_vec3_add(glms_vec3_add(glms_vec3_scale(q, a.w), glms_vec3_scale(p, b.w)),
                                   glms_vec3_cross(p, q)),
                     a.w * b.w - glms_vec3_dot(p, q));
}

static joint split(mat4s matrix)
{
    joint made = {matrix};
    vec3s translation;
    mat3s rotation;
    mr_decompose(&matrix, &translation, &rotation, &made.scale);
    for (int axis = 0; axis < 3; axis++)
        made.scale.raw[axis] =
            copysignf(glms_vec3_norm(mr_column(&matrix, axis)), made.scale.raw[axis]);
    made.real = mr_quaternion_from_rotation(rotation);
    made.dual = product(glms_vec4(glms_vec3_scale(translation, 0.5F), 0), made.real);
    return made;
}

static mat4s blend_matrices(const joint *joints, const mr_influence *influences, int count)
{
    mat4s sum = glms_mat4_zero();
    for (int at = 0; at < count; at++)
        for (int column = 0; column < 4; column++)
            sum.col[column] = glms_vec4_add(
                sum.col[column], glms_vec4_scale(joints[influences[at].entry].matrix.col[column],
                                                 influences[at].weight));
    return sum;
}

/* The first influence is the heaviest, and each rotation is taken on its side. */
static mat4s blend_duals(const joint *joints, const mr_influence *influences, int count)
{
    joint sum = {0};
    for (int at = 0; at < count; at++) {
        const joint *own = &joints[influences[at].entry];
        float weight = influences[at].weight,
              signed_weight =
                  copysignf(weight, glms_vec4_dot(own->real, joints[influences->entry].real));
        sum.real = glms_vec4_add(sum.real, glms_vec4_scale(own->real, signed_weight));
        sum.dual = glms_vec4_add(sum.dual, glms_vec4_scale(own->dual, signed_weight));
        sum.scale = glms_vec3_add(sum.scale, glms_vec3_scale(own->scale, weight));
    }
    vec4s shift = product(sum.dual, glms_vec4(glms_vec3_negate(glms_vec3(sum.real)), sum.real.w));
    return mr_compose(glms_vec3_scale(glms_vec3(shift), 2 / glms_vec4_norm2(sum.real)),
                      mr_rotation_from_quaternion(sum.real), sum.scale);
}

static float volume_of(const mat4s *matrix)
{
    return fabsf(glms_mat3_det(glms_mat4_pick3(*matrix)));
}

static vec3s follow(const joint *joints, mr_influence *influences, int count, float share,
                    vec3s position, float *weights)
{
    mat4s linear = blend_matrices(joints, influences, count),
          dual = blend_duals(joints, influences, count), inverse;
    vec3s wanted = glms_vec3_lerp(mr_transform_point(&linear, position),
                                  mr_transform_point(&dual, position), share);
    /* Half a turn between equal weights leaves no volume, so the heaviest gains a little. */
    if (volume_of(&linear) < 1e-4F * volume_of(&dual)) {
        for (int at = 0; at < count; at++)
            weights[at] = influences[at].weight = 0.98F * influences[at].weight + (at ? 0 : 0.02F);
        linear = blend_matrices(joints, influences, count);
    }
    vec3s moved = mr_invert(&linear, &inverse) ? mr_transform_point(&inverse, wanted) : position;
    return mr_is_finite(moved) ? moved : position;
}

bool mr_follow_dual_quaternions(mr_arena *arena, const marrow_pose *pose,
                                const mr_placed_bone *placed, const mr_shape *shape,
                                vec3s *positions, float *weights)
{
    const mr_set *set = shape->sets;
    const mr_vertices *vertices = shape->vertices;
    size_t room = (size_t)vertices->attributes[MR_BONE_WEIGHT].components;
    joint *joints = MR_NEW(arena, joint, set->bone_count);
    for (int entry = 0; joints && entry < set->bone_count; entry++)
        joints[entry] = split(mr_world_from_vertex(pose, placed, shape, set, entry));
    for (uint32_t at = 0; joints && at < (uint32_t)vertices->count; at++) {
        mr_influence influences[MR_MAX_INFLUENCES];
        int count = mr_vertex_influences(vertices, set, at, influences);
        float share = *mr_stored_numbers(&vertices->attributes[MR_DUAL_SHARE], at);
        if (count > 1 && share > 0)
            positions[at] =
                follow(joints, influences, count, share, positions[at], weights + at * room);
    }
    mr_release(arena, joints);
    return joints != NULL;
}
