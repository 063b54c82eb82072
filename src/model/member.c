#include "model/member.h"

#include "base/map.h"
#include "model/model.h"

void mr_sample_member(const mr_clip_member *member, int first, int count, float frame,
                      float *values)
{
    for (int at = 0; at < count; at++)
        if (member->curves[first + at])
            values[at] = mr_curve_value(member->curves[first + at], frame);
}

float mr_frame_of(const mr_clip_part *part, double seconds)
{
    /* Seconds cannot name a frame exactly, and a step must not come one frame late. */
    double frame = seconds * MR_FRAMES_A_SECOND, whole = round(frame);
    frame = fabs(frame - whole) < 1e-3 ? whole : frame;
    if (frame <= part->frames)
        return (float)frame;
    return part->loops && part->frames > 0 ? (float)fmod(frame, part->frames) : part->frames;
}

enum { BONES, MATERIALS, MESH_NODES, TEXTURES, KINDS };

static void index_names(const marrow_model *model, const mr_submodel *scope, mr_map names[KINDS])
{
#define INDEX(kind, array, range)                                                                  \
    for (int at = (range).first + (range).count - 1; at >= (range).first; at--)                    \
    mr_map_put_name(model->arena, &names[kind], model->array[at].name, at)
    INDEX(BONES, bones, scope->bones);
    INDEX(MATERIALS, materials, scope->materials);
    INDEX(MESH_NODES, mesh_nodes, scope->mesh_nodes);
    INDEX(TEXTURES, textures, ((mr_range){0, model->texture_count}));
}

int mr_bind_members(const marrow_model *model, mr_clip *clip)
{
    if (clip->member_count == 0)
        return 0;
    mr_submodel scope = {.bones = {0, model->bone_count},
                         .materials = {0, model->material_count},
                         .meshes = {0, model->mesh_count},
                         .mesh_nodes = {0, model->mesh_node_count}};
    int submodel = model->submodel_count ? 0 : MR_NONE, unbound = 0;
    for (int at = 0; at < model->submodel_count; at++) {
        if (mr_same(model->submodels[at].name, clip->name)) {
            scope = model->submodels[at];
            submodel = at;
        }
    }
    mr_map names[KINDS] = {0};
    index_names(model, &scope, names);
    for (mr_clip_member *member = clip->members; member < clip->members + clip->member_count;
         member++) {
        mr_driven driven = member->driven;
        if (driven == MR_DRIVES_MODEL || driven == MR_DRIVES_BRANCH)
            member->item = submodel;
        else if (driven == MR_DRIVES_MESH)
            member->item =
                member->slot < scope.meshes.count ? scope.meshes.first + member->slot : MR_NONE;
        else
            member->item = mr_map_get_name(&names[driven == MR_DRIVES_BONE        ? BONES
                                                  : driven == MR_DRIVES_MESH_NODE ? MESH_NODES
                                                                                  : MATERIALS],
                                           member->owner);
        for (int at = 0; at < member->texture_count; at++)
            member->textures[at].index =
                mr_map_get_name(&names[TEXTURES], member->textures[at].name);
        unbound += member->item == MR_NONE;
    }
    for (int kind = 0; kind < KINDS; kind++)
        mr_map_release(model->arena, &names[kind]);
    return unbound;
}
