/* Blender's COLLADA exporter leaves an armature's own placement out of all its skins, which then
 * lie turned from their joints. Skins that lie on the original tell that, and it holds for new ones
 * too. */
#include "formats/format.h"
#include "graft/graft.h"

enum { MOST_SAMPLES = 256, USUAL_TURNS = 3, ARMATURES_TURN = USUAL_TURNS, TURNS };

typedef struct {
    mat4s matrix;
    int in_place;       /* of some vertices */
    double from_joints; /* their summed distance from those that move them */
} trial;

static bool is_smooth(const mr_shape *shape)
{
    return shape->set_count && shape->sets->skinning == MR_SKIN_SMOOTH && shape->sets->bone_count;
}

/* What lies between the file's root and the joints of its first skin, in the original's world. */
static mat4s armatures_turn(const mr_graft *graft)
{
    const marrow_model *donor = graft->donor;
    int armature = MR_NONE;
    for (int at = 0; armature == MR_NONE && at < donor->shape_count; at++)
        armature = is_smooth(&donor->shapes[at]) ? *donor->shapes[at].sets->bones : MR_NONE;
    while (armature != MR_NONE && graft->is_joint[armature])
        armature = donor->bones[armature].parent;
    if (armature == MR_NONE)
        return glms_mat4_identity();
    const mat4s root = glms_mat4_mul(graft->world_from_donor,
                                     graft->donor_placed[*donor->bone_order].world_from_bone);
    mat4s inverse;
    mr_invert(&root, &inverse);
    return glms_mat4_mul(
        glms_mat4_mul(graft->world_from_donor, graft->donor_placed[armature].world_from_bone),
        inverse);
}

static void try_on_skin(const mr_graft *graft, const mr_shape *shape, trial trials[TURNS])
{
    const mr_set *set = shape->sets;
    const mat4s placement = mr_place_skin(graft, set, &(mr_roll){0});
    const size_t stride = mr_count_triangles(set) / MOST_SAMPLES + 1;
    size_t seen = 0;
    for (mr_triangle_walk walk = {.set = set}; mr_corners_in(set) == 3 && mr_next_triangle(&walk);)
        for (int corner = seen++ % stride ? 3 : 0; corner < 3; corner++) {
            mr_influence first[MR_MAX_INFLUENCES] = {{0}};
            mr_vertex_influences(shape->vertices, set, walk.corners[corner], first);
            const int joint = graft->anchors[set->bones[first->entry]];
            const vec3s placed = mr_transform_point(
                &placement, mr_vertex_position(shape->vertices, walk.corners[corner]));
            for (trial *turn = trials; turn < trials + TURNS; turn++) {
                const vec3s point = mr_transform_point(&turn->matrix, placed);
                turn->in_place += mr_find_place(&graft->places, point) != MR_NONE;
                if (joint != MR_NONE)
                    turn->from_joints +=
                        glms_vec3_distance(point, mr_column(&graft->homes[joint], 3));
            }
        }
}

void mr_find_skin_turn(mr_graft *graft)
{
    const marrow_model *donor = graft->donor;
    trial trials[TURNS] = {[ARMATURES_TURN] = {armatures_turn(graft)}}, *best = trials;
    for (int turn = 0; turn < USUAL_TURNS; turn++)
        trials[turn].matrix = mr_usual_placement(turn, 1);
    for (int at = 0; at < donor->shape_count; at++)
        if (is_smooth(&donor->shapes[at]))
            try_on_skin(graft, &donor->shapes[at], trials);
    for (trial *turn = trials + 1; turn < trials + TURNS; turn++)
        if (turn->in_place > 4 * trials->in_place + 2 && turn->in_place > best->in_place)
            best = turn;
    /* A skin that is wholly new can only tell by lying much nearer to its joints. */
    if (best == trials && donor->origin.codec == mr_format_with_extension(".dae")->codec &&
        trials[ARMATURES_TURN].in_place >= trials->in_place &&
        1.5 * trials[ARMATURES_TURN].from_joints < trials->from_joints)
        best = &trials[ARMATURES_TURN];
    graft->skin_turn = best->matrix;
}
