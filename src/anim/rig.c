#include "anim/rig.h"

#include "anim/curves.h"
#include "pose/skin.h"

#define SAME_BOX 0.01F /* as a share of its diagonal */

mat4s mr_relative_to(const mat4s *a, const mat4s *b)
{
    mat4s inverse;
    mr_invert(a, &inverse);
    return glms_mat4_mul(inverse, *b);
}

mr_placed_bone mr_above_roots(const mr_rig *rig, int bone)
{
    const marrow_model *model = rig->model;
    mat4s world = mr_transform_matrix(&model->submodels[model->bones[bone].submodel].transform);
    return (mr_placed_bone){world, world, glms_vec3_one()};
}

mat4s mr_reference_above(const mr_rig *rig, int bone)
{
    int parent = rig->model->bones[bone].parent;
    return parent == MR_NONE ? mr_above_roots(rig, bone).world_from_bone
                             : rig->bones[parent].reference;
}

void mr_place_rig_bone(const mr_rig *rig, int bone, mr_local local)
{
    const mr_bone *own = &rig->model->bones[bone];
    const mr_placed_bone parent =
        own->parent == MR_NONE ? mr_above_roots(rig, bone) : rig->placed[own->parent];
    for (int axis = 0; axis < 3; axis++)
        if (fabsf(local.scale.raw[axis]) < 1e-9F)
            local.scale.raw[axis] = MR_SPECK;
    rig->placed[bone] = mr_place_child(
        &parent, &local, rig->model->submodels[own->submodel].scaling_rule, own->compensates_scale);
}

void mr_place_rig(const mr_rig *rig)
{
    for (int at = 0; at < rig->model->bone_count; at++)
        mr_place_rig_bone(rig, rig->model->bone_order[at],
                          rig->pose->locals[rig->model->bone_order[at]]);
}

static void mark_keyed(const mr_rig *rig, const mr_clip *clip)
{
    for (int at = 0; at < clip->channel_count; at++) {
        const mr_clip_target *target = &clip->channels[at].target;
        mr_property property = mr_property_moved_by(target->property);
        if (property > MR_ANIMATES_SCALE || target->item == MR_NONE)
            continue;
        const unsigned bits =
            target->property == MR_ANIMATES_MATRIX ? (2U << MR_ANIMATES_SCALE) - 1 : 1U << property;
        rig->bones[target->item].keyed |= bits;
        const bool changes = mr_curve_changes(&clip->channels[at].curve);
        rig->bones[target->item].moves |= changes;
        if (property != MR_ANIMATES_TRANSLATION || changes)
            rig->bones[target->item].posed |= bits;
    }
}

static void survey_set(const mr_rig *rig, const mr_vertices *vertices, const mr_set *set)
{
    for (int entry = 0; entry < set->bone_count; entry++)
        rig->bones[set->bones[entry]].is_joint |= mr_is_skinned(set);
    for (mr_triangle_walk walk = {.set = set}; mr_corners_in(set) == 3 && mr_next_triangle(&walk);)
        for (int corner = 0; corner < 3; corner++) {
            mr_influence pulls[MR_MAX_INFLUENCES];
            int count = mr_vertex_influences(vertices, set, walk.corners[corner], pulls);
            for (int at = 0; at < count; at++) {
                mr_rig_bone *bone = &rig->bones[set->bones[pulls[at].entry]];
                bone->holds_vertices |= pulls[at].weight > 0;
                if (set->skinning != MR_SKIN_SMOOTH)
                    mr_box_add(&bone->box, mr_vertex_position(vertices, walk.corners[corner]));
            }
        }
}

static float difference_of_axes(const mat4s *a, const mat4s *b)
{
    float sum = 0;
    for (int axis = 0; axis < 3; axis++)
        sum += glms_vec3_distance(mr_column(a, axis), mr_column(b, axis)) /
               glms_vec3_norm(mr_column(a, axis));
    return sum;
}

/* Of two places that are turned alike, the nearer counts as a little more so. */
static float difference_of_places(const mat4s *a, const mat4s *b)
{
    const float apart = glms_vec3_distance(mr_column(a, 3), mr_column(b, 3));
    return difference_of_axes(a, b) + (apart > 1e-4F * glms_vec3_norm(mr_column(a, 0)) ? 0.02F : 0);
}

static mat4s place_told_by(const mr_rig *rig, const mr_set *set, int entry)
{
    return glms_mat4_mul(rig->placed[set->bones[entry]].world_from_bone, set->inverse_binds[entry]);
}

static bool rests_as_bound(const mr_rig *rig, const mr_set *set)
{
    const mat4s first = place_told_by(rig, set, 0);
    bool agree = set->bone_count > 1;
    for (int entry = 1; agree && entry < set->bone_count; entry++) {
        const mat4s told = place_told_by(rig, set, entry);
        agree = difference_of_axes(&first, &told) < 0.01F;
    }
    return agree;
}

/* Where a skin's vertices stood when it was bound. Its top joint tells, unless that may be posed.
 * Then it is the nearest of the places in which programs bind: the world, the root that stands for
 * the file's world, the armature, or the mesh's own `node`, which may be MR_NONE. An armature that
 * moves may have been bound anywhere, so there joints that agree are believed. */
static mat4s place_of_skin(const mr_rig *rig, const mr_set *set, int node, mr_reference_pose kind)
{
    int top = 0;
    for (int entry = 1; entry < set->bone_count; entry++)
        top = rig->bones[set->bones[entry]].rank < rig->bones[set->bones[top]].rank ? entry : top;
    int joint = set->bones[top], armature = joint;
    bool is_keyed = false;
    for (; armature != MR_NONE && !rig->bones[armature].is_object;
         armature = rig->model->bones[armature].parent)
        is_keyed |= rig->bones[armature].keyed != 0;
    const mat4s told = place_told_by(rig, set, top);
    if (armature != MR_NONE && rig->bones[armature].moves && rests_as_bound(rig, set))
        return told;
    const int holders[] = {rig->model->conventions.has_invented_root ? rig->model->bone_order[0]
                                                                     : MR_NONE,
                           armature, node};
    mat4s nearest = mr_above_roots(rig, joint).world_from_bone;
    for (int at = 0; at < MR_COUNT(holders); at++) {
        const mat4s *held =
            holders[at] == MR_NONE ? NULL : &rig->placed[holders[at]].world_from_bone;
        if (held &&
            difference_of_places(&told, held) < difference_of_places(&told, &nearest) - 0.01F)
            nearest = *held;
    }
    return kind == MR_AS_BOUND && is_keyed && difference_of_axes(&told, &nearest) < 2 ? nearest
                                                                                      : told;
}

static void bind_skin(const mr_rig *rig, const mr_set *set, int node, mr_reference_pose kind)
{
    const mat4s skin = place_of_skin(rig, set, node, kind);
    for (int entry = 0; entry < set->bone_count; entry++) {
        mat4s skin_from_bone;
        if (rig->bones[set->bones[entry]].is_bound ||
            !mr_invert(&set->inverse_binds[entry], &skin_from_bone))
            continue;
        rig->bones[set->bones[entry]].bound = glms_mat4_mul(skin, skin_from_bone);
        rig->bones[set->bones[entry]].is_bound = true;
    }
}

static void bind_skins(const mr_rig *rig, mr_reference_pose kind)
{
    const marrow_model *model = rig->model;
    mr_map objects = {0};
    for (int bone = 0; bone < model->bone_count; bone++)
        if (rig->bones[bone].is_object)
            mr_map_put_name(rig->pose->arena, &objects, model->bones[bone].name, bone);
    for (const mr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        const mr_shape *shape = &model->shapes[mesh->shape];
        const int node = mesh->node_name ? mr_map_get_name(&objects, mesh->node_name) : MR_NONE;
        for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++)
            if (set->inverse_binds && set->bone_count)
                bind_skin(rig, set, node, kind);
    }
    mr_map_release(rig->pose->arena, &objects);
}

void mr_refer_to(const mr_rig *rig, mr_reference_pose kind)
{
    const marrow_model *model = rig->model;
    for (int bone = 0; bone < model->bone_count; bone++)
        rig->bones[bone].is_bound = false;
    if (kind != MR_AT_REST)
        bind_skins(rig, kind);
    for (int at = 0; at < model->bone_count; at++) {
        int index = model->bone_order[at], parent = model->bones[index].parent;
        mr_rig_bone *bone = &rig->bones[index];
        const mat4s *rest = &rig->placed[index].world_from_bone;
        if (!bone->is_bound)
            bone->bound =
                parent == MR_NONE || rig->bones[parent].is_object
                    ? *rest
                    : glms_mat4_mul(rig->bones[parent].bound,
                                    mr_relative_to(&rig->placed[parent].world_from_bone, rest));
        bone->reference = bone->bound;
    }
}

static void survey(const mr_rig *rig)
{
    const marrow_model *model = rig->model;
    for (int bone = 0; bone < model->bone_count; bone++)
        rig->bones[bone].box = mr_empty_box();
    for (int at = 0; at < model->clip_count; at++)
        mark_keyed(rig, &model->clips[at]);
    for (const mr_shape *shape = model->shapes; shape < model->shapes + model->shape_count; shape++)
        for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++)
            if (set->bone_count)
                survey_set(rig, shape->vertices, set);
    for (int at = 0; at < model->bone_count; at++) {
        int bone = model->bone_order[at], parent = model->bones[bone].parent;
        rig->bones[bone].is_object =
            !rig->bones[bone].is_joint && (parent == MR_NONE || rig->bones[parent].is_object);
    }
    for (int at = model->bone_count - 1; at >= 0; at--) {
        int index = model->bone_order[at], parent = model->bones[index].parent;
        mr_rig_bone *bone = &rig->bones[index];
        bone->matters |= bone->keyed || bone->holds_vertices;
        if (parent == MR_NONE)
            continue;
        rig->bones[parent].matters |= bone->matters;
        rig->bones[parent].is_above_joints |= bone->is_joint || bone->is_above_joints;
    }
}

mr_rig mr_rig_of(mr_arena *scratch, const marrow_model *model)
{
    mr_rig rig = {model, mr_pose_in(scratch, model), mr_pose_in(scratch, model),
                  MR_NEW(scratch, mr_placed_bone, model->bone_count),
                  MR_NEW(scratch, mr_rig_bone, model->bone_count)};
    if (!rig.pose || !rig.opening || !rig.placed || !rig.bones)
        return (mr_rig){model};
    for (int at = 0; at < model->bone_count; at++)
        rig.bones[model->bone_order[at]].rank = at;
    if (model->clip_count)
        mr_pose_by(rig.opening, model->clips, 0);
    mr_place_rig(&rig);
    survey(&rig);
    for (int bone = 0; bone < model->bone_count; bone++)
        rig.has_joints |= rig.bones[bone].is_joint;
    mr_refer_to(&rig, MR_AS_BOUND);
    return rig;
}

static bool have_same_box(const mr_box *theirs, const mr_box *ours, mat3s turn)
{
    mr_box turned = mr_empty_box();
    mr_box_add(&turned, glms_mat3_mulv(turn, ours->min));
    mr_box_add(&turned, glms_mat3_mulv(turn, ours->max));
    return glms_vec3_distance(turned.min, theirs->min) +
               glms_vec3_distance(turned.max, theirs->max) <=
           SAME_BOX * glms_vec3_distance(ours->min, ours->max);
}

bool mr_geometry_needs_turn(const mr_rig *donor, const mr_rig *ours, mat3s turn)
{
    mr_box theirs, own;
    if (!mr_drawn_bounds(donor->pose->arena, donor->pose, donor->placed, &theirs) ||
        !mr_drawn_bounds(ours->pose->arena, ours->pose, ours->placed, &own) ||
        mr_box_is_empty(&theirs) || mr_box_is_empty(&own))
        return false;
    const float scale =
        glms_vec3_distance(own.min, own.max) / glms_vec3_distance(theirs.min, theirs.max);
    return have_same_box(&own, &theirs, glms_mat3_scale(turn, scale)) &&
           !have_same_box(&own, &theirs, glms_mat3_scale(glms_mat3_identity(), scale));
}

static mat4s unposed(const mr_transform *theirs, unsigned posed, const mr_transform *ours,
                     mat3s turn)
{
    vec3s scale = theirs->scale;
    for (int axis = 0; posed >> MR_ANIMATES_SCALE & 1 && axis < 3; axis++) {
        const vec3s row = glms_mat3_transpose(turn).col[axis];
        scale.raw[axis] = glms_vec3_dot(glms_vec3_abs(row), ours->scale);
        scale.raw[axis] = scale.raw[axis] == 0 ? MR_SPECK : scale.raw[axis];
    }
    return mr_compose(posed >> MR_ANIMATES_TRANSLATION & 1 ? glms_mat3_mulv(turn, ours->translate)
                                                           : theirs->translate,
                      posed >> MR_ANIMATES_ROTATION & 1
                          ? glms_mat3_mul(glms_mat3_mul(turn, mr_transform_rotation(ours)),
                                          glms_mat3_transpose(turn))
                          : mr_transform_rotation(theirs),
                      scale);
}

/* Its reference pose, where its parent's may have left the place in which it was bound. */
static mat4s carried_by_parent(const mr_rig *rig, int bone)
{
    const int parent = rig->model->bones[bone].parent;
    return parent == MR_NONE
               ? rig->bones[bone].bound
               : glms_mat4_mul(rig->bones[parent].reference,
                               mr_relative_to(&rig->bones[parent].bound, &rig->bones[bone].bound));
}

void mr_recall_armatures(const mr_rig *rig)
{
    for (int at = 0; at < rig->model->bone_count; at++) {
        const int index = rig->model->bone_order[at];
        mr_rig_bone *bone = &rig->bones[index];
        bone->reference = carried_by_parent(rig, index);
        if (!bone->is_object || !bone->is_above_joints || !bone->moves)
            continue;
        const mr_local *opening = &rig->opening->locals[index];
        bone->reference = glms_mat4_mul(
            mr_reference_above(rig, index),
            mr_compose(opening->translate, opening->rotation, rig->pose->locals[index].scale));
        if (bone->posed >> MR_ANIMATES_TRANSLATION & 1)
            bone->reference.m30 = bone->reference.m32 = 0;
    }
}

int mr_unpose_objects(const mr_rig *donor, const mr_rig *ours, const mr_bone_pairs *pairs,
                      const mat3s *turn)
{
    int alike = 0, compared = 0;
    for (int at = 0; at < donor->model->bone_count; at++) {
        const int index = donor->model->bone_order[at], partner = pairs->bone_of[index],
                  parent = donor->model->bones[index].parent;
        mr_rig_bone *bone = &donor->bones[index];
        bone->reference = turn ? carried_by_parent(donor, index) : bone->bound;
        if (!turn || partner == MR_NONE || !bone->is_object)
            continue;
        const mr_bone *own = &ours->model->bones[partner];
        if (bone->posed && (own->parent == MR_NONE || pairs->donor_bone[own->parent] == parent))
            bone->reference = glms_mat4_mul(
                mr_reference_above(donor, index),
                unposed(&donor->model->bones[index].rest, bone->posed, &own->rest, *turn));
        if (!mr_box_is_empty(&bone->box) && !mr_box_is_empty(&ours->bones[partner].box)) {
            compared++;
            alike += have_same_box(&bone->box, &ours->bones[partner].box, *turn);
        }
    }
    return 2 * alike >= compared ? alike : 0;
}
