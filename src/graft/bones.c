/* Pairs the donor's bones with the original's, and adds the joints that are new. */
#include "edit/bone_map.h"
#include "graft/graft.h"

static void find_anchors(mr_graft *graft)
{
    const marrow_model *donor = graft->donor;
    for (int at = 0; at < donor->bone_count; at++) {
        const int bone = donor->bone_order[at], parent = donor->bones[bone].parent;
        graft->anchors[bone] = graft->bone_partners[bone] != MR_NONE || parent == MR_NONE
                                   ? graft->bone_partners[bone]
                                   : graft->anchors[parent];
    }
}

/* A reader numbers a name that is taken: by the root that it invents, by an object that is named
 * as a joint is, or by a bone of another submodel. */
static void pair_renamed(const mr_graft *graft, const mr_bone_pairs *pairs, int bone)
{
    const marrow_model *donor = graft->donor;
    for (int submodel = 0; submodel < graft->original->submodel_count; submodel++) {
        const int namesake =
                      mr_find_stem(&graft->bones_by_name[submodel], donor->bones[bone].name, '_'),
                  holder = namesake == MR_NONE ? MR_NONE : pairs->donor_bone[namesake];
        const bool is_invented =
            holder == donor->bone_order[0] && donor->conventions.has_invented_root;
        if (namesake == MR_NONE || (holder == MR_NONE ? submodel == 0
                                                      : !is_invented && (graft->is_joint[holder] ||
                                                                         !graft->is_joint[bone])))
            continue;
        if (holder != MR_NONE)
            pairs->bone_of[holder] = MR_NONE;
        mr_pair_bones(pairs, bone, namesake);
        return;
    }
}

/* A strange skeleton does not belong to a skinned model just because both have a "root". */
static void part_lone_roots(mr_graft *graft)
{
    const marrow_model *donor = graft->donor;
    int paired = 0;
    for (int bone = 0; bone < donor->bone_count; bone++)
        paired += graft->bone_partners[bone] != MR_NONE;
    if (paired == 1 && graft->original->bone_count > 1 && graft->donor_has_skins)
        graft->bone_partners[donor->bone_order[0]] = MR_NONE;
}

/* What an object shares with its copies: its parent, its place, and its name but for a number. */
static const char *likeness_of(mr_arena *arena, const mr_bone *bone)
{
    const char *likeness = mr_format(arena, "%d %.*s", bone->parent,
                                     (int)mr_unnumbered_length(bone->name), bone->name);
    const vec3s parts[] = {bone->rest.scale, bone->rest.rotate, bone->rest.translate};
    for (int at = 0; likeness && at < MR_COUNT(parts); at++)
        likeness =
            mr_format(arena, "%s %.5g %.5g %.5g", likeness, parts[at].x, parts[at].y, parts[at].z);
    return likeness ? likeness : "";
}

/* Blender makes such a copy for faces that are separated from an object, and for each further mesh
 * of a COLLADA node. It stands for the same bone. */
static void pair_copies(const mr_graft *graft)
{
    const marrow_model *donor = graft->donor;
    int *partners = graft->bone_partners;
    mr_map paired = {0};
    for (int bone = donor->bone_count - 1; bone >= 0; bone--)
        if (partners[bone] != MR_NONE && !graft->is_joint[bone])
            mr_map_put_name(graft->scratch, &paired,
                            likeness_of(graft->scratch, &donor->bones[bone]), partners[bone]);
    for (int bone = 0; bone < donor->bone_count; bone++)
        if (partners[bone] == MR_NONE && !graft->is_joint[bone])
            partners[bone] =
                mr_map_get_name(&paired, likeness_of(graft->scratch, &donor->bones[bone]));
}

void mr_find_bone_partners(mr_graft *graft)
{
    const marrow_model *original = graft->original, *donor = graft->donor;
    graft->bones_by_name = MR_NEW(graft->scratch, mr_map, original->submodel_count);
    graft->anchors = MR_NEW(graft->scratch, int, donor->bone_count);
    const mr_bone_pairs pairs = mr_match_bones(graft->context, graft->scratch, original,
                                               (mr_range){0, original->bone_count}, donor);
    graft->bone_partners = pairs.bone_of;
    if (!graft->bones_by_name || !graft->anchors || !pairs.bone_of)
        return;
    for (int bone = original->bone_count - 1; bone >= 0; bone--)
        mr_map_put_name(graft->scratch, &graft->bones_by_name[original->bones[bone].submodel],
                        original->bones[bone].name, bone);
    for (int bone = 0; bone < donor->bone_count; bone++)
        if (pairs.bone_of[bone] == MR_NONE && bone != donor->bone_order[0])
            pair_renamed(graft, &pairs, bone);
    part_lone_roots(graft);
    pair_copies(graft);
    find_anchors(graft);
}

int mr_bone_within(const mr_graft *graft, int bone, int submodel)
{
    if (bone == MR_NONE || graft->result.bones[bone].submodel == submodel)
        return bone;
    return mr_map_get_name(&graft->bones_by_name[submodel], graft->result.bones[bone].name);
}

/* It keeps the donor's origin and axes, and its parent's scale. */
static void add_bone(mr_graft *graft, int given, mat4s world_from_bone)
{
    marrow_model *result = &graft->result;
    const int parent = graft->anchors[given], index = result->bone_count;
    const mr_bone *own = &graft->donor->bones[given];
    mr_map *names = &graft->bones_by_name[result->bones[parent].submodel];
    mr_bone bone = {mr_copy_string(result->arena, own->name),
                    parent,
                    result->bones[parent].submodel,
                    .billboard = own->billboard,
                    .compressible = true,
                    .needed_for_rendering = true};
    for (int number = 2; bone.name && mr_map_get_name(names, bone.name) != MR_NONE; number++)
        bone.name = mr_format(result->arena, "%s_%d", own->name, number);
    if (index == MR_MAX_BONES)
        mr_error(graft->context, mr_donor_place(graft), "bone-limit",
                 "with the new ones there are more than 65,535 bones; use fewer");
    if (!bone.name || index == MR_MAX_BONES ||
        !MR_APPEND(result->arena, result->bones, result->bone_count))
        return;
    mat4s local;
    mr_invert(&graft->homes[parent], &local);
    local = glms_mat4_mul(local, world_from_bone);
    mr_transform_from_matrix(&local, &bone.rest);
    bone.rest.scale = glms_vec3_one();
    result->bones[index] = bone;
    graft->homes[index] = glms_mat4_mul(graft->homes[parent], mr_transform_matrix(&bone.rest));
    graft->is_bound[index] = graft->is_bound[parent];
    graft->unposings[index] = graft->unposings[parent];
    graft->bone_partners[given] = graft->anchors[given] = index;
    mr_map_put_name(graft->scratch, names, bone.name, index);
}

/* Blender gives the first to vertices without weights, and the last to each bone at a tip. */
static bool is_scaffolding(const mr_bone *bone, bool has_weight)
{
    return mr_starts_with(bone->name, "neutral_bone") ||
           (!has_weight && (mr_ends_with(bone->name, "_end") || strstr(bone->name, "_unscale") ||
                            strstr(bone->name, "_mesh")));
}

/* For each of the donor's bones. */
typedef struct {
    int entry_plus_one; /* in the set's table */
    bool has_weight;
    bool leads_to_partner; /* one of the original's lies below it */
} joint;

static joint *survey_joints(const mr_graft *graft, const mr_set *set, const mr_part *part)
{
    const marrow_model *donor = graft->donor;
    joint *joints = MR_NEW(graft->scratch, joint, donor->bone_count);
    if (!joints)
        return NULL;
    for (int entry = 0; entry < set->bone_count; entry++)
        joints[set->bones[entry]].entry_plus_one = entry + 1;
    for (int entry = 0; entry < part->bone_count; entry++)
        joints[part->bones[entry]].has_weight = true;
    for (int at = donor->bone_count - 1; at >= 0; at--) {
        const int bone = donor->bone_order[at], parent = donor->bones[bone].parent,
                  partner = graft->bone_partners[bone];
        if (parent != MR_NONE)
            joints[parent].leads_to_partner |=
                joints[bone].leads_to_partner ||
                (partner != MR_NONE && partner < graft->original->bone_count);
    }
    return joints;
}

void mr_add_joints(mr_graft *graft, const mr_set *set, const mr_part *part,
                   const mat4s *world_from_bind)
{
    const marrow_model *donor = graft->donor;
    bool has_new = false;
    for (int entry = 0; entry < set->bone_count; entry++)
        has_new |= graft->bone_partners[set->bones[entry]] == MR_NONE;
    joint *joints = has_new ? survey_joints(graft, set, part) : NULL;
    for (int at = 0; joints && at < donor->bone_count && mr_graft_is_sound(graft); at++) {
        const int bone = donor->bone_order[at], parent = donor->bones[bone].parent;
        const joint *own = &joints[bone];
        if (graft->bone_partners[bone] != MR_NONE || parent == MR_NONE)
            continue;
        graft->anchors[bone] = graft->anchors[parent];
        if (!own->entry_plus_one || graft->anchors[bone] == MR_NONE ||
            (own->leads_to_partner && !own->has_weight) ||
            is_scaffolding(&donor->bones[bone], own->has_weight))
            continue;
        const mat4s inverse = mr_donor_bone_from_bind(graft, set, own->entry_plus_one - 1);
        mat4s bind_from_bone;
        add_bone(graft, bone,
                 world_from_bind && mr_invert(&inverse, &bind_from_bone)
                     ? glms_mat4_mul(*world_from_bind, bind_from_bone)
                     : mr_place_on_bone(graft, bone, 0));
    }
    mr_release(graft->scratch, joints);
}
