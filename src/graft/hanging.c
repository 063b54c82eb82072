/* Places the objects that hang from the joints of a skin. Each goes home as its joint does.
 *
 * Blender 3.4's glTF exporter takes such an object out of the pose of frame 0 by a matrix of the
 * armature's space, as if that were the world's.
 * The file does not say which clip gave the pose. */
#include "graft/graft.h"

/* Of the original's size: how far apart two placements may be, and count as one. */
#define REACH 1e-4F

/* For each of the donor's bones. */
typedef struct {
    bool is_bound;        /* it is a joint of a smooth skin */
    mat4s home_from_file; /* of such a joint */
    int armature;         /* of such a joint: the nearest bone above it that is none */
    int joint;            /* that an object hangs from, maybe by way of others; or MR_NONE */
} link;

static mat4s inverted(mat4s matrix)
{
    mat4s inverse;
    mr_invert(&matrix, &inverse);
    return inverse;
}

static mat4s product(mat4s a, mat4s b, mat4s c)
{
    return glms_mat4_mul(glms_mat4_mul(a, b), c);
}

static void bind_joints(const mr_graft *graft, const mr_set *set, link *links)
{
    const mat4s home_from_bind = mr_place_skin(graft, set, &(mr_roll){0});
    for (int entry = 0; entry < set->bone_count; entry++) {
        const int joint = set->bones[entry];
        const mat4s file_from_bind = glms_mat4_mul(graft->donor_placed[joint].world_from_bone,
                                                   mr_donor_bone_from_bind(graft, set, entry));
        mat4s bind_from_file;
        if (!links[joint].is_bound && mr_invert(&file_from_bind, &bind_from_file))
            links[joint] = (link){true, glms_mat4_mul(home_from_bind, bind_from_file)};
    }
}

/* An object that stands for a bone of its own is left to that one. Returns whether any hangs. */
static bool find_links(const mr_graft *graft, link *links)
{
    const marrow_model *donor = graft->donor;
    for (const mr_shape *shape = donor->shapes; shape < donor->shapes + donor->shape_count; shape++)
        for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++)
            if (set->skinning == MR_SKIN_SMOOTH && set->bone_count)
                bind_joints(graft, set, links);
    bool has_any = false;
    for (int at = 0; at < donor->bone_count; at++) {
        const int bone = donor->bone_order[at], parent = donor->bones[bone].parent;
        link *own = &links[bone];
        own->armature =
            parent != MR_NONE && links[parent].is_bound ? links[parent].armature : parent;
        own->joint = parent == MR_NONE || graft->is_joint[bone] ||
                             graft->anchors[bone] != graft->anchors[parent]
                         ? MR_NONE
                     : links[parent].is_bound ? parent
                                              : links[parent].joint;
        has_any |= own->joint != MR_NONE;
    }
    return has_any;
}

/* How the supposed moment moves what follows one of the donor's bones. */
static mat4s posing_of(const mr_graft *graft, int bone)
{
    const int anchor = bone == MR_NONE ? MR_NONE : graft->anchors[bone];
    return anchor == MR_NONE ? glms_mat4_identity() : inverted(graft->unposings[anchor]);
}

/* In the file's world, if Blender had the supposed moment at frame 0. */
static mat4s mended(const mr_graft *graft, const link *links, int object)
{
    const int joint = links[object].joint, armature = links[joint].armature;
    const mat4s *home_from_file = &links[joint].home_from_file,
                posing =
                    product(inverted(glms_mat4_mul(posing_of(graft, armature), *home_from_file)),
                            posing_of(graft, joint), *home_from_file),
                world = armature == MR_NONE ? glms_mat4_identity()
                                            : graft->donor_placed[armature].world_from_bone;
    return product(inverted(posing), product(inverted(world), posing, world),
                   graft->donor_placed[object].world_from_bone);
}

static mat4s home_of(const mr_graft *graft, const link *links, int object)
{
    return glms_mat4_mul(links[links[object].joint].home_from_file, mended(graft, links, object));
}

static bool is_on_joint(const mr_graft *graft, int object, const mat4s *home)
{
    const int anchor = graft->anchors[object];
    return anchor != MR_NONE &&
           glms_vec3_distance(mr_column(home, 3), mr_column(&graft->homes[anchor], 3)) <=
               REACH * graft->size;
}

/* The model's own rigid parts have their origins on their joints, and so tell the moment. */
static int count_on_joints(const mr_graft *graft, const link *links)
{
    int count = 0;
    for (int bone = 0; bone < graft->donor->bone_count; bone++) {
        if (links[bone].joint == MR_NONE)
            continue;
        const mat4s home = home_of(graft, links, bone);
        count += is_on_joint(graft, bone, &home);
    }
    return count;
}

static bool stand_alike(const mr_graft *graft, const mat4s *a, const mat4s *b)
{
    bool are_alike = true;
    for (int axis = 0; axis < 4; axis++)
        are_alike &= glms_vec3_distance(mr_column(a, axis), mr_column(b, axis)) <=
                     10 * REACH * (axis < 3 ? glms_vec3_norm(mr_column(a, axis)) : graft->size);
    return are_alike;
}

/* Supposes each clip's start in turn, and then rest. Blender begins with the first clip. */
static void undo_blenders_fault(mr_graft *graft, const link *links)
{
    const int count = graft->first_later_moment;
    int most = -1;
    mr_graft_moment best = {MR_NONE};
    mr_roll doubtful = {0};
    for (int turn = 0; turn < count; turn++) {
        const int moment = (MR_AT_FIRST_CLIP + turn) % count;
        mr_suppose_moment(graft, moment);
        const int merit = count_on_joints(graft, links);
        if (merit > most) {
            best = graft->moments[moment];
            doubtful = (mr_roll){0};
        }
        for (int bone = 0; merit >= most && bone < graft->donor->bone_count; bone++) {
            if (links[bone].joint == MR_NONE)
                continue;
            const mat4s home = home_of(graft, links, bone);
            if (merit > most)
                graft->hung_homes[bone] = home;
            else if (graft->has_faces[bone] && !stand_alike(graft, &graft->hung_homes[bone], &home))
                mr_add_to_roll(&doubtful, graft->donor->bones[bone].name);
        }
        most = MR_MAX(merit, most);
    }
    if (doubtful.count)
        mr_warn(graft->context, mr_donor_place(graft), "guessed-placement",
                "Blender 3.4's glTF exporter misplaces the child of a posed bone, so %s %s put "
                "back as if \"%.100s\" was the pose at frame 0; check that, or use a vertex group "
                "instead, or export FBX",
                mr_read_roll(&doubtful).text, doubtful.count == 1 ? "is" : "are",
                best.clip == MR_NONE ? "rest" : graft->original->clips[best.clip].name);
}

/* Either a pose that is no clip's has misplaced such a part, or its author has moved it. An
 * armature that lies as the world does suffers no fault. */
static void warn_of_strays(const mr_graft *graft, const link *links)
{
    const marrow_model *donor = graft->donor;
    bool *lacks_part = MR_NEW(graft->scratch, bool, graft->original->bone_count);
    if (!lacks_part)
        return;
    for (const mr_graft_piece *old = graft->old.pieces; old < graft->old.pieces + graft->old.count;
         old++)
        if (!mr_is_skinned(old->set) && old->set->bone_count)
            lacks_part[*old->set->bones] = true;
    for (int bone = 0; bone < donor->bone_count; bone++)
        if (graft->is_hung[bone] && is_on_joint(graft, bone, &graft->hung_homes[bone]))
            lacks_part[graft->anchors[bone]] = false;
    const mat4s world = glms_mat4_identity();
    mr_roll strays = {0};
    for (int bone = 0; bone < donor->bone_count; bone++) {
        const int armature = graft->is_hung[bone] ? links[links[bone].joint].armature : MR_NONE;
        if (armature != MR_NONE && graft->anchors[bone] != MR_NONE &&
            lacks_part[graft->anchors[bone]] &&
            !stand_alike(graft, &world, &graft->donor_placed[armature].world_from_bone))
            mr_add_to_roll(&strays, donor->bones[bone].name);
    }
    if (strays.count)
        mr_warn(
            graft->context, mr_donor_place(graft), "guessed-placement",
            "%s %s taken to have been moved from %s bone; if instead Blender 3.4's glTF exporter "
            "has misplaced the child of a bone that you posed, clear the pose, or export FBX",
            mr_read_roll(&strays).text, strays.count == 1 ? "is" : "are",
            strays.count == 1 ? "its" : "their");
}

/* Without a skin, the file does not even say which of its nodes were bones. */
static void warn_of_lost_joints(const mr_graft *graft)
{
    bool had_skin = false;
    for (int at = 0; at < graft->old.count; at++)
        had_skin |=
            mr_is_skinned(graft->old.pieces[at].set) && graft->old.pieces[at].part.bone_count > 1;
    if (had_skin && !graft->donor_has_skins)
        mr_warn(graft->context, mr_donor_place(graft), "guessed-placement",
                "Blender 3.4's glTF exporter misplaces the child of a posed bone, which cannot be "
                "undone in a file without skins; use vertex groups instead, or export FBX");
}

void mr_place_hung_objects(mr_graft *graft)
{
    const bool has_fault = graft->donor->origin.is_blender_3_4_gltf && graft->original->clip_count;
    if (has_fault)
        warn_of_lost_joints(graft);
    const int count = graft->donor->bone_count;
    link *links = MR_NEW(graft->scratch, link, count);
    if (!links || !find_links(graft, links))
        return;
    graft->hung_homes = MR_NEW(graft->scratch, mat4s, count);
    bool *is_hung = MR_NEW(graft->scratch, bool, count);
    /* Supposing other moments must leave the one that was found. */
    mr_graft trial = *graft;
    trial.unposings = MR_NEW(graft->scratch, mat4s, graft->original->bone_count);
    if (!graft->hung_homes || !is_hung || !mr_graft_is_sound(graft))
        return;
    for (int bone = 0; bone < count; bone++) {
        is_hung[bone] = links[bone].joint != MR_NONE;
        if (is_hung[bone])
            graft->hung_homes[bone] = glms_mat4_mul(links[links[bone].joint].home_from_file,
                                                    graft->donor_placed[bone].world_from_bone);
    }
    graft->is_hung = is_hung;
    if (has_fault)
        undo_blenders_fault(&trial, links);
    if (graft->donor->origin.is_blender_3_4_gltf)
        warn_of_strays(graft, links);
}
