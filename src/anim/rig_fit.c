#include "anim/rig_fit.h"

#define SAME_PLACE 2e-3F /* as a share of the model's size */
#define SAME_AXIS 0.01F  /* as a share of its length */

enum { LIMBS_THAT_TELL_A_TURN = 5 };

static vec3s place_of(const mr_rig *rig, int bone)
{
    return bone == MR_NONE ? glms_vec3_zero() : mr_column(&rig->bones[bone].reference, 3);
}

static bool counts(const mr_rig_fit *fit, const mr_fitted_bone *bone)
{
    return bone->partner != MR_NONE && fit->donor.bones[bone->partner].matters;
}

static bool is_limb(const mr_rig_fit *fit, const mr_fitted_bone *bone)
{
    return bone->partner != MR_NONE && bone->anchor != MR_NONE &&
           !fit->bones[bone->anchor].is_ground;
}

#define EACH_BONE(bone, fit)                                                                       \
    for (mr_fitted_bone *bone = (fit)->bones;                                                      \
         (bone) < (fit)->bones + (fit)->ours.model->bone_count; (bone)++)

static float size_of(const mr_rig *rig)
{
    float size = 0;
    for (int at = 0; at < rig->model->bone_count; at++) {
        const mr_rig_bone *bone = &rig->bones[at];
        size = fmaxf(size, glms_vec3_norm(place_of(rig, at)));
        if (!mr_box_is_empty(&bone->box))
            size = fmaxf(size, glms_vec3_norm(mr_transform_direction(
                                   &bone->reference, glms_vec3_sub(bone->box.max, bone->box.min))));
    }
    return size > 0 ? size : 1;
}

static bool may_be_ground(const mr_rig_fit *fit, int bone)
{
    const mr_rig *ours = &fit->ours;
    const vec3s origin = glms_vec3(mr_above_roots(ours, bone).world_from_bone.col[3]);
    return !ours->bones[bone].holds_vertices &&
           ((ours->has_joints && ours->bones[bone].is_object) ||
            glms_vec3_distance(place_of(ours, bone), origin) <= SAME_PLACE * fit->size);
}

static void link_bones(const mr_rig_fit *fit, bool pairs_still_ground)
{
    const marrow_model *model = fit->ours.model;
    for (int at = 0; at < model->bone_count; at++) {
        const int index = model->bone_order[at], parent = model->bones[index].parent,
                  partner = fit->pairs->donor_bone[index];
        const mr_fitted_bone *above = parent == MR_NONE ? NULL : &fit->bones[parent];
        mr_fitted_bone *bone = &fit->bones[index];
        bone->partner = partner < fit->donor.model->bone_count ? partner : MR_NONE;
        bone->anchor = !above ? MR_NONE : above->partner != MR_NONE ? parent : above->anchor;
        bone->is_ground = (!above || above->is_ground) && may_be_ground(fit, index);
        if (bone->is_ground && bone->partner != MR_NONE && !pairs_still_ground &&
            !fit->donor.bones[partner].keyed)
            bone->partner = MR_NONE;
        bone->offset =
            glms_vec3_sub(place_of(&fit->ours, index), place_of(&fit->ours, bone->anchor));
    }
}

/* ---- The two worlds ---- */

/* 0 if the limbs point alike with that turn, and at most 2. */
static float mismatch_with(const mr_rig_fit *fit, mat3s turn)
{
    double along = 0, lengths = 0;
    EACH_BONE(bone, fit)
    if (is_limb(fit, bone)) {
        along += glms_vec3_dot(glms_mat3_mulv(turn, bone->donor_offset), bone->offset);
        lengths += glms_vec3_norm(bone->donor_offset) * glms_vec3_norm(bone->offset);
    }
    return lengths > 0 ? (float)(1 - along / lengths) : 0;
}

/* Programs differ by right angles. A few limbs that point otherwise are more likely a pose. */
static mat3s find_turn(const mr_rig_fit *fit)
{
    static const int quarters[] = {0, 1, 3, 2};
    int limbs = 0;
    EACH_BONE(bone, fit)
    limbs += is_limb(fit, bone) && glms_vec3_norm(bone->offset) > SAME_PLACE * fit->size;
    mat3s best = glms_mat3_identity();
    float least = mismatch_with(fit, best);
    /* Joints in a row along X cannot show that Z is up, but a skin can. */
    const mat3s from_z_up = mr_rotation_from_euler(-90 * MR_RADIANS_PER_DEGREE, 0, 0);
    if (least < 1e-3F && mismatch_with(fit, from_z_up) < 1e-3F && fit->donor.has_joints &&
        mr_geometry_needs_turn(&fit->donor, &fit->ours, from_z_up))
        return from_z_up;
    /* Of equal turns the first prevails, so those about one axis come first. */
    for (int axes = 1; axes <= 2; axes++)
        for (int at = 1; at < 64 && least > 1e-3F; at++) {
            const int x = quarters[at % 4], y = quarters[at / 4 % 4], z = quarters[at / 16];
            if (!!x + !!y + !!z != axes)
                continue;
            const double right = 90 * MR_RADIANS_PER_DEGREE;
            const mat3s turn = mr_rotation_from_euler(x * right, y * right, z * right);
            const float mismatch = mismatch_with(fit, turn);
            if (mismatch < least - 0.05F && (mismatch < 1e-3F || limbs >= LIMBS_THAT_TELL_A_TURN)) {
                best = turn;
                least = mismatch;
            }
        }
    return best;
}

static bool keeps_upright(mat3s turn)
{
    return turn.m11 > 0.5F;
}

/* The quarter turn, if any, that tips the limbs from their reference pose to how they are placed.
 */
static mat3s find_tilt(const mr_rig_fit *fit, const mr_rig *rig)
{
    static const int quarters[][2] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const double right = 90 * MR_RADIANS_PER_DEGREE;
    mat3s best = glms_mat3_identity();
    float most = -INFINITY;
    for (int at = 0; at < MR_COUNT(quarters); at++) {
        const mat3s tilt =
            mr_rotation_from_euler(quarters[at][0] * right, 0, quarters[at][1] * right);
        float along = 0;
        EACH_BONE(bone, fit)
        {
            if (!is_limb(fit, bone))
                continue;
            const bool is_ours = rig == &fit->ours;
            const int end = is_ours ? (int)(bone - fit->bones) : bone->partner,
                      start = is_ours ? bone->anchor : fit->bones[bone->anchor].partner;
            along += glms_vec3_dot(
                glms_mat3_mulv(tilt, glms_vec3_sub(place_of(rig, end), place_of(rig, start))),
                glms_vec3_sub(mr_column(&rig->placed[end].world_from_bone, 3),
                              mr_column(&rig->placed[start].world_from_bone, 3)));
        }
        best = along > most ? tilt : best;
        most = fmaxf(along, most);
    }
    return best;
}

/* How it stands at rest, or else at the start of its first clip. */
static mat3s find_stance(const mr_rig_fit *fit, const mr_rig *rig)
{
    mat3s tilt = find_tilt(fit, rig);
    mr_rig playing = *rig;
    if (!keeps_upright(tilt) || rig->model->clip_count == 0)
        return tilt;
    playing.pose = rig->opening;
    mr_place_rig(&playing);
    tilt = find_tilt(fit, rig);
    mr_place_rig(rig);
    return tilt;
}

/* A clip may well start lying down, so stances count only where they explain why the two reference
 * poses disagree on which way is up. */
static void find_playing_turn(mr_rig_fit *fit)
{
    fit->stance = glms_mat3_identity();
    fit->playing_turn = fit->turn;
    if (keeps_upright(fit->turn))
        return;
    const mat3s stance = find_stance(fit, &fit->ours),
                turn = glms_mat3_mul(glms_mat3_mul(stance, fit->turn),
                                     glms_mat3_transpose(find_stance(fit, &fit->donor)));
    if (keeps_upright(turn)) {
        fit->stance = stance;
        fit->playing_turn = turn;
    }
}

typedef struct {
    float ours, theirs;
} lengths;

static void add_lengths(lengths *sum, vec3s ours, vec3s theirs)
{
    sum->ours += glms_vec3_norm(ours);
    sum->theirs += glms_vec3_norm(theirs);
}

static float height_of(const mr_rig_fit *fit, const mr_fitted_bone *bone)
{
    return glms_mat3_mulv(fit->stance, place_of(&fit->ours, (int)(bone - fit->bones))).y;
}

/* From the lowest joint up to the hips, if that is a good way. The width of the hips is left out.
 */
static lengths lengths_of_legs(const mr_rig_fit *fit)
{
    lengths sum = {0};
    const mr_fitted_bone *foot = NULL, *hips = NULL;
    float lowest = INFINITY;
    EACH_BONE(bone, fit)
    {
        const float height = height_of(fit, bone);
        if (is_limb(fit, bone) && counts(fit, bone) && height < lowest) {
            foot = bone;
            lowest = height;
        }
    }
    for (hips = foot; hips && is_limb(fit, hips); hips = &fit->bones[hips->anchor])
        if (hips == foot || is_limb(fit, &fit->bones[hips->anchor]))
            add_lengths(&sum, hips->offset, hips->donor_offset);
    return hips && height_of(fit, hips) - lowest > sum.ours / 2 ? sum : (lengths){0};
}

/* A stride goes with the legs. Without any, all the limbs tell, or whatever else there is. */
static float find_scale(const mr_rig_fit *fit)
{
    lengths measures[] = {lengths_of_legs(fit), {0}, {0}, {0}};
    EACH_BONE(bone, fit)
    {
        if (is_limb(fit, bone))
            add_lengths(&measures[1], bone->offset, bone->donor_offset);
        if (!counts(fit, bone))
            continue;
        add_lengths(&measures[2], bone->offset, bone->donor_offset);
        if (bone->anchor != MR_NONE || fit->donor.bones[bone->partner].keyed)
            add_lengths(&measures[3], mr_column(&fit->ours.bones[bone - fit->bones].reference, 0),
                        mr_column(&fit->donor.bones[bone->partner].reference, 0));
    }
    for (int at = 0; at < MR_COUNT(measures); at++)
        if (measures[at].ours > (at < 3 ? SAME_PLACE * fit->size : 0) &&
            isnormal(measures[at].ours / measures[at].theirs))
            return measures[at].ours / measures[at].theirs;
    return 1;
}

static void compare_worlds(mr_rig_fit *fit)
{
    EACH_BONE(bone, fit)
    if (bone->partner != MR_NONE)
        bone->donor_offset = glms_vec3_sub(
            place_of(&fit->donor, bone->partner),
            place_of(&fit->donor,
                     bone->anchor == MR_NONE ? MR_NONE : fit->bones[bone->anchor].partner));
    fit->turn = find_turn(fit);
    find_playing_turn(fit);
    fit->scale = find_scale(fit);
    fit->is_same_rig = true;
    EACH_BONE(bone, fit)
    {
        bone->donor_offset = glms_mat3_mulv(fit->turn, bone->donor_offset);
        fit->is_same_rig &= !counts(fit, bone) ||
                            glms_vec3_distance(glms_vec3_scale(bone->donor_offset, fit->scale),
                                               bone->offset) <= SAME_PLACE * fit->size;
    }
    EACH_BONE(bone, fit)
    bone->follows_place = fit->is_same_rig || !is_limb(fit, bone);
}

/* The joints must coincide. That they do so without a turn counts for more than any geometry. */
static int suppose_objects(mr_rig_fit *fit, const mat3s *turn)
{
    int alike = mr_unpose_objects(&fit->donor, &fit->ours, fit->pairs, turn);
    compare_worlds(fit);
    return fit->is_same_rig ? alike + (glms_mat3_trace(fit->turn) > 2.5F ? MR_MAX_BONES : 0) : 0;
}

/* Only a modelling program's file of the whole model has objects that may be posed. */
static void choose_reference(mr_rig_fit *fit)
{
    const marrow_model *donor = fit->donor.model;
    const mat3s turns[] = {glms_mat3_identity(),
                           mr_rotation_from_euler(90 * MR_RADIANS_PER_DEGREE, 0, 0),
                           mr_rotation_from_euler(-90 * MR_RADIANS_PER_DEGREE, 0, 0)},
                *best = NULL;
    int most = suppose_objects(fit, NULL);
    if (donor->shape_count == 0 || donor->clips->binds_by_name)
        return;
    for (int at = 0; at < MR_COUNT(turns); at++) {
        int merit = suppose_objects(fit, &turns[at]);
        best = merit > most ? &turns[at] : best;
        most = MR_MAX(merit, most);
    }
    suppose_objects(fit, best);
}

/* Two files of one rig may disagree on where its skin was bound. If no other pose shows them to be
 * one rig, the bind poses stand. */
static void try_other_poses(mr_rig_fit *fit)
{
    static const mr_reference_pose kinds[] = {MR_AT_REST, MR_UNDER_TOP_JOINT, MR_AS_BOUND};
    for (int at = 0; at < MR_COUNT(kinds) && !fit->is_same_rig; at++) {
        mr_refer_to(&fit->ours, kinds[at]);
        mr_refer_to(&fit->donor, kinds[at]);
        link_bones(fit, true);
        compare_worlds(fit);
    }
}

/* ---- Rest poses ---- */

/* What the right angles have left of the way that the donor faces, if most of its limbs show it. */
static mat3s find_facing(const mr_rig_fit *fit)
{
    double along = 0, across = 0, most = 0;
    int limbs = 0;
    EACH_BONE(bone, fit)
    if (is_limb(fit, bone)) {
        const vec3s ours = bone->offset, theirs = bone->donor_offset;
        along += ours.x * theirs.x + ours.z * theirs.z;
        across += ours.z * theirs.x - ours.x * theirs.z;
        most += hypotf(ours.x, ours.z) * hypotf(theirs.x, theirs.z);
        limbs += hypotf(ours.x, ours.z) > SAME_PLACE * fit->size;
    }
    return !fit->is_same_rig && limbs >= LIMBS_THAT_TELL_A_TURN &&
                   4 * (most - hypot(along, across)) < most - along
               ? mr_rotation_from_euler(0, atan2(across, along), 0)
               : glms_mat3_identity();
}

/* The directions from a bone to the limbs below it: the longest, and the one most across that. */
typedef struct {
    const mr_fitted_bone *longest, *across;
    float sine, least_cosine;
} fork_of_limbs;

static bool has_direction(const mr_rig_fit *fit, const mr_fitted_bone *bone)
{
    return is_limb(fit, bone) && glms_vec3_norm(bone->offset) > SAME_PLACE * fit->size &&
           glms_vec3_norm(bone->donor_offset) * fit->scale > SAME_PLACE * fit->size;
}

static float cosine_between(vec3s a, vec3s b)
{
    return glms_vec3_dot(glms_vec3_normalize(a), glms_vec3_normalize(b));
}

static void find_forks(const mr_rig_fit *fit, fork_of_limbs *forks)
{
    EACH_BONE(bone, fit)
    {
        fork_of_limbs *fork = has_direction(fit, bone) ? &forks[bone->anchor] : NULL;
        if (fork && (!fork->longest ||
                     glms_vec3_norm(bone->offset) > glms_vec3_norm(fork->longest->offset)))
            *fork = (fork_of_limbs){bone, .least_cosine = 1};
    }
    EACH_BONE(bone, fit)
    {
        if (!has_direction(fit, bone))
            continue;
        fork_of_limbs *fork = &forks[bone->anchor];
        const float cosine = cosine_between(bone->offset, fork->longest->offset),
                    sine = sqrtf(fmaxf(1 - cosine * cosine, 0));
        fork->least_cosine = fminf(fork->least_cosine, cosine);
        fork->across = sine > fork->sine ? bone : fork->across;
        fork->sine = fmaxf(sine, fork->sine);
    }
}

static mat3s shortest_turn(vec3s from, vec3s to)
{
    from = glms_vec3_normalize(from);
    to = glms_vec3_normalize(to);
    const vec3s normal = glms_vec3_cross(from, to), axis = mr_unit_across(normal, from);
    return mr_rotation_about((const double[]){axis.x, axis.y, axis.z},
                             atan2f(glms_vec3_norm(normal), glms_vec3_dot(from, to)));
}

/* A limb is swung to point as the donor's does. Where limbs part, as at the hips, their directions
 * are a matter of build and not of pose, unless they part alike in both. */
static mat3s swing_of(const fork_of_limbs *fork, mat3s inherited)
{
    const mr_fitted_bone *one = fork->longest, *other = fork->across;
    if (!one)
        return inherited;
    if (fork->sine > 0.2F && fabsf(cosine_between(one->offset, other->offset) -
                                   cosine_between(one->donor_offset, other->donor_offset)) < 1e-3F)
        return glms_mat3_mul(mr_rotation_facing(one->donor_offset, other->donor_offset),
                             glms_mat3_transpose(mr_rotation_facing(one->offset, other->offset)));
    return fork->least_cosine < 0.9F
               ? inherited
               : glms_mat3_mul(
                     shortest_turn(glms_mat3_mulv(inherited, one->offset), one->donor_offset),
                     inherited);
}

static void find_swings(const mr_rig_fit *fit, fork_of_limbs *forks)
{
    if (!fit->is_same_rig)
        find_forks(fit, forks);
    const mat3s facing = find_facing(fit);
    for (int at = 0; at < fit->ours.model->bone_count; at++) {
        const int index = fit->ours.model->bone_order[at];
        mr_fitted_bone *bone = &fit->bones[index];
        bone->swing = swing_of(&forks[index], bone->is_ground      ? glms_mat3_identity()
                                              : is_limb(fit, bone) ? fit->bones[bone->anchor].swing
                                                                   : facing);
    }
}

/* ---- Whether the values will do as they are ---- */

enum { OTHER_AXES = 1, OTHER_OFFSET = 2 };

static unsigned differences_of(const mat4s *ours, const mat4s *theirs, float reach)
{
    unsigned found =
        glms_vec3_distance(mr_column(ours, 3), mr_column(theirs, 3)) > reach ? OTHER_OFFSET : 0;
    for (int axis = 0; axis < 3; axis++)
        if (glms_vec3_distance(mr_column(ours, axis), mr_column(theirs, axis)) >
            SAME_AXIS * glms_vec3_norm(mr_column(ours, axis)))
            found |= OTHER_AXES;
    return found;
}

static bool point_alike(const mat4s *ours, const mat4s *theirs, mat3s turn)
{
    bool alike = true;
    for (int axis = 0; axis < 3; axis++)
        alike &=
            cosine_between(mr_column(ours, axis), glms_mat3_mulv(turn, mr_column(theirs, axis))) >
            1 - SAME_AXIS * SAME_AXIS;
    return alike;
}

/* It is enough that the two agree at rest, or in their reference poses. */
static unsigned compare_bone(const mr_rig_fit *fit, int index)
{
    const int partner = fit->bones[index].partner;
    const mat4s above = mr_reference_above(&fit->ours, index),
                donor_above = mr_reference_above(&fit->donor, partner),
                locals[] = {mr_transform_matrix(&fit->ours.model->bones[index].rest),
                            mr_transform_matrix(&fit->donor.model->bones[partner].rest),
                            mr_relative_to(&above, &fit->ours.bones[index].reference),
                            mr_relative_to(&donor_above, &fit->donor.bones[partner].reference)};
    const float reach = SAME_PLACE * fit->size / glms_vec3_norm(mr_column(&above, 0));
    const unsigned differences = differences_of(&locals[2], &locals[3], reach);
    if (differences && differences_of(&locals[0], &locals[1], reach))
        return differences;
    return fit->bones[index].anchor != MR_NONE || point_alike(&above, &donor_above, fit->turn)
               ? 0
               : OTHER_AXES;
}

/* `anchors` gets the nearest bone above each of the donor's that is paired or keyed. */
static void compare_bones(mr_rig_fit *fit, int *anchors)
{
    const marrow_model *donor = fit->donor.model;
    for (int at = 0; at < donor->bone_count; at++) {
        const int index = donor->bone_order[at], parent = donor->bones[index].parent,
                  partner = fit->pairs->bone_of[index];
        anchors[index] = parent == MR_NONE || fit->pairs->bone_of[parent] != MR_NONE ||
                                 fit->donor.bones[parent].keyed
                             ? parent
                             : anchors[parent];
        if (partner == MR_NONE || !counts(fit, &fit->bones[partner]))
            continue;
        const int anchor = fit->bones[partner].anchor;
        fit->has_other_chains |=
            anchors[index] != (anchor == MR_NONE ? MR_NONE : fit->bones[anchor].partner);
        const unsigned differences = compare_bone(fit, partner);
        fit->has_other_offsets |= (differences & OTHER_OFFSET) != 0;
        fit->other_rest = differences && fit->other_rest == MR_NONE ? index : fit->other_rest;
    }
}

mr_rig_fit mr_fit_rigs(mr_arena *scratch, const mr_bone_pairs *pairs, const marrow_model *donor,
                       bool is_a_copy)
{
    const int count = pairs->model->bone_count;
    mr_rig_fit fit = {mr_rig_of(scratch, pairs->model), mr_rig_of(scratch, donor), pairs,
                      MR_NEW(scratch, mr_fitted_bone, count), .other_rest = MR_NONE};
    fork_of_limbs *forks = MR_NEW(scratch, fork_of_limbs, count);
    int *anchors = MR_NEW(scratch, int, donor->bone_count);
    if (!fit.ours.bones || !fit.donor.bones || !fit.bones || !forks || !anchors)
        return (mr_rig_fit){0};
    for (int bone = 0; is_a_copy && bone < donor->bone_count; bone++)
        fit.donor.bones[bone].posed = fit.donor.bones[bone].keyed;
    fit.size = size_of(&fit.ours);
    link_bones(&fit, true);
    choose_reference(&fit);
    try_other_poses(&fit);
    if (!fit.is_same_rig) {
        mr_recall_armatures(&fit.donor);
        compare_worlds(&fit);
    }
    if (keeps_upright(fit.playing_turn) && !keeps_upright(fit.turn)) {
        /* The ground does not stand up with the figure. */
        link_bones(&fit, false);
        compare_worlds(&fit);
    }
    find_swings(&fit, forks);
    compare_bones(&fit, anchors);
    return fit;
}
