#include "pose/members.h"

mr_local mr_local_from_member(const marrow_model *model, const mr_clip_member *member, float frame)
{
    const mr_bone *bone = &model->bones[member->item];
    mr_transform moved = bone->rest;
    mr_sample_member(member, MR_CURVE_SCALE, 3, frame, moved.scale.raw);
    if (model->submodels[bone->submodel].animates_translation)
        mr_sample_member(member, MR_CURVE_TRANSLATION, 3, frame, moved.translate.raw);
    vec4s turn = glms_vec4(moved.rotate, 1);
    mr_sample_member(member, MR_CURVE_ROTATION, 4, frame, turn.raw);
    return (mr_local){moved.scale, moved.translate,
                      member->curves[MR_CURVE_W] ? mr_rotation_from_quaternion(turn)
                                                 : mr_rotation_from_euler(turn.x, turn.y, turn.z)};
}

static void change_color(const mr_clip_member *member, float frame, mr_color *color, float *alpha)
{
    float values[] = {color->r, color->g, color->b};
    mr_sample_member(member, 0, 3, frame, values);
    *color = (mr_color){values[0], values[1], values[2], color->a};
    mr_sample_member(member, 3, 1, frame, alpha);
}

static void change_material(const mr_clip_member *member, float frame, mr_material *material)
{
    int slot = member->slot;
    float choice = -1;
    switch (member->driven) {
    case MR_DRIVES_COLOR:
        /* The console keeps the vertex colour scale in the ambient colour's alpha. */
        change_color(member, frame, &material->colors[slot],
                     slot == MR_COLOR_AMBIENT ? &material->vertex_color_scale
                                              : &material->colors[slot].a);
        break;
    case MR_DRIVES_BORDER:
        change_color(member, frame, &material->mappers[slot].border,
                     &material->mappers[slot].border.a);
        break;
    case MR_DRIVES_BLEND_COLOR:
        change_color(member, frame, &material->blend.color, &material->blend.color.a);
        break;
    case MR_DRIVES_TEXTURE:
        mr_sample_member(member, 0, 1, frame, &choice);
        if (choice >= 0 && choice < (float)member->texture_count)
            material->mappers[slot].texture = member->textures[(int)choice];
        break;
    case MR_DRIVES_UV_SCALE:
        mr_sample_member(member, 0, 2, frame, material->coordinators[slot].scale);
        break;
    case MR_DRIVES_UV_ROTATION:
        mr_sample_member(member, 0, 1, frame, &material->coordinators[slot].rotate);
        break;
    default:
        mr_sample_member(member, 0, 2, frame, material->coordinators[slot].translate);
    }
}

static void change_visibility(const mr_clip_member *member, float frame, marrow_model *model)
{
    bool *shown = member->driven == MR_DRIVES_MODEL ? &model->submodels[member->item].visible
                  : member->driven == MR_DRIVES_BRANCH
                      ? &model->submodels[member->item].branch_visible
                  : member->driven == MR_DRIVES_MESH ? &model->meshes[member->item].visible
                                                     : &model->mesh_nodes[member->item].visible;
    float value = *shown;
    mr_sample_member(member, 0, 1, frame, &value);
    *shown = value != 0;
}

/* NULL if memory is short. */
static marrow_model *own_model(marrow_pose *pose)
{
    marrow_model *own = &pose->changed, last = *own;
    if (pose->model == own)
        return own;
    *own = *pose->model;
#define RENEW(array, count)                                                                        \
    mr_release(pose->arena, last.array);                                                           \
    own->array = mr_copy(pose->arena, own->array, (size_t)own->count, sizeof *own->array)
    RENEW(submodels, submodel_count);
    RENEW(materials, material_count);
    RENEW(meshes, mesh_count);
    RENEW(mesh_nodes, mesh_node_count);
    if (mr_arena_state(pose->arena) != MR_MEMORY_FINE)
        return NULL;
    pose->model = own;
    return own;
}

void mr_play_members(marrow_pose *pose, const mr_clip *clip, double seconds)
{
    for (int at = 0; at < clip->member_count; at++) {
        const mr_clip_member *member = &clip->members[at];
        mr_part_kind part = mr_part_driving(member->driven);
        float frame = mr_frame_of(&clip->parts[part], seconds);
        if (member->item == MR_NONE || (part != MR_SKELETAL_PART && !own_model(pose)))
            continue;
        if (part == MR_SKELETAL_PART)
            pose->locals[member->item] = mr_local_from_member(pose->model, member, frame);
        else if (part == MR_MATERIAL_PART)
            change_material(member, frame, &pose->changed.materials[member->item]);
        else
            change_visibility(member, frame, &pose->changed);
    }
}
