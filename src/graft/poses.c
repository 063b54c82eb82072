/* The original's home pose, and the others in which a modelling program may have exported it. */
#include "graft/graft.h"

enum { MOST_POSED_CLIPS = 64, MOST_FRAMES = 6000, MOST_POSED_BONES = 400000 };

/* Each of Blender's usual 24 frames a second, and of the console's 60, falls on a tick. */
enum { TICKS_A_SECOND = 120, BLENDERS_FRAME = 5, CONSOLES_FRAME = 2 };

/* A part that grows from nothing in a clip still has a shape in its bone's space. */
static void place_unflattened(marrow_pose *pose, mr_placed_bone *placed)
{
    for (int bone = 0; bone < pose->model->bone_count; bone++)
        for (int axis = 0; axis < 3; axis++)
            if (fabsf(pose->locals[bone].scale.raw[axis]) < 1e-12F)
                pose->locals[bone].scale.raw[axis] = 1;
    mr_place_bones(pose, NULL, placed);
}

static void take_stated_binds(mr_graft *graft, const mr_shape *shape, const mr_set *set)
{
    const mat4s world_from_model =
        mr_transform_matrix(&graft->original->submodels[shape->submodel].transform);
    for (int entry = 0; set->inverse_binds && entry < set->bone_count; entry++) {
        mat4s model_from_bone;
        if (!mr_invert(&set->inverse_binds[entry], &model_from_bone))
            continue;
        graft->homes[set->bones[entry]] = glms_mat4_mul(world_from_model, model_from_bone);
        graft->is_bound[set->bones[entry]] = true;
    }
}

/* A modelling program holds a clip's last pose, where the console would start it again. */
static void add_moment(mr_graft *graft, int clip, int tick)
{
    const double end = clip == MR_NONE ? 0 : graft->original->clips[clip].seconds * (1 - 1e-6);
    if (MR_APPEND(graft->scratch, graft->moments, graft->moment_count))
        graft->moments[graft->moment_count - 1] =
            (mr_graft_moment){clip, fmin((double)tick / TICKS_A_SECOND, end)};
}

static void list_moments(mr_graft *graft)
{
    const marrow_model *original = graft->original;
    const int clips = MR_MIN(original->clip_count, MOST_POSED_CLIPS);
    add_moment(graft, MR_NONE, 0);
    for (int clip = MR_NONE; clip < clips; clip++)
        add_moment(graft, clip, 0);
    graft->first_later_moment = graft->moment_count;
    /* Frame by frame, so that a limit still leaves each clip its early ones. */
    const int most =
        graft->moment_count + MR_MIN(MOST_FRAMES, MOST_POSED_BONES / (original->bone_count + 1));
    for (int tick = 1; tick <= CONSOLES_FRAME * MOST_FRAMES; tick++)
        for (int clip = 0; clip < clips && graft->moment_count < most; clip++)
            if ((tick % BLENDERS_FRAME == 0 || tick % CONSOLES_FRAME == 0) &&
                (float)(tick - CONSOLES_FRAME) < original->clips[clip].seconds * TICKS_A_SECOND)
                add_moment(graft, clip, tick);
}

void mr_find_homes(mr_graft *graft)
{
    const marrow_model *original = graft->original;
    const size_t most = (size_t)original->bone_count + (size_t)graft->donor->bone_count;
    graft->pose = mr_pose_in(graft->scratch, original);
    graft->supposed = MR_NEW(graft->scratch, mr_placed_bone, original->bone_count);
    graft->homes = MR_NEW(graft->scratch, mat4s, most);
    graft->is_bound = MR_NEW(graft->scratch, bool, most);
    graft->unposings = MR_NEW(graft->scratch, mat4s, most);
    graft->donor_rest = mr_pose_in(graft->scratch, graft->donor);
    graft->donor_placed = MR_NEW(graft->scratch, mr_placed_bone, graft->donor->bone_count);
    list_moments(graft);
    if (!graft->pose || !graft->supposed || !graft->homes || !mr_graft_is_sound(graft))
        return;
    place_unflattened(graft->pose, graft->supposed);
    place_unflattened(graft->donor_rest, graft->donor_placed);
    for (size_t bone = 0; bone < most; bone++)
        graft->unposings[bone] = glms_mat4_identity();
    for (int bone = 0; bone < original->bone_count; bone++)
        graft->homes[bone] = graft->supposed[bone].world_from_bone;
    for (const mr_shape *shape = original->shapes; shape < original->shapes + original->shape_count;
         shape++)
        for (int set = 0; set < shape->set_count; set++)
            take_stated_binds(graft, shape, &shape->sets[set]);
}

void mr_suppose_moment(const mr_graft *graft, int moment)
{
    mr_pose_at(graft->pose, graft->moments[moment].clip, graft->moments[moment].seconds);
    place_unflattened(graft->pose, graft->supposed);
    for (int bone = 0; bone < graft->original->bone_count; bone++) {
        mat4s *world_from_bone = &graft->supposed[bone].world_from_bone, bone_from_world;
        if (moment == MR_AT_HOME)
            *world_from_bone = graft->homes[bone];
        graft->unposings[bone] =
            moment != MR_AT_HOME && mr_invert(world_from_bone, &bone_from_world)
                ? glms_mat4_mul(graft->homes[bone], bone_from_world)
                : glms_mat4_identity();
    }
}
