/* Bones that were read as instances are written as such again, if that is still all they are. */
#include "formats/gltf/writer.h"

static bool is_moved_by_a_clip(const marrow_model *model, int first)
{
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++)
        for (int at = 0; at < clip->channel_count; at++)
            if (mr_owner_of(clip->channels[at].target.property) == MR_OF_BONE &&
                clip->channels[at].target.item >= first)
                return true;
    return false;
}

bool mr_gltf_repeats_instance(const mr_gltf_writer *self, int bone)
{
    const mr_bone *bones = self->model->bones;
    return bone > self->node_bones && bones[bone - 1].parent == bones[bone].parent;
}

/* Each must have as many pieces as the one before it, and none with geometry of its own. */
static bool are_alike(mr_gltf_writer *self)
{
    const mr_exchange *exchange = &self->exchange;
    int *counts = MR_NEW(self->job->arena, int, self->model->bone_count);
    bool alike = counts != NULL;
    for (int at = 0; alike && at < exchange->piece_count; at++) {
        const mr_piece *piece = &exchange->pieces[at];
        if (piece->bone == MR_NONE)
            continue;
        counts[piece->bone]++;
        alike = !mr_gltf_repeats_instance(self, piece->bone) || piece->same_as != MR_NONE;
    }
    for (int bone = self->node_bones; alike && bone < self->model->bone_count; bone++)
        alike = !exchange->is_joint[bone] && !self->model->bones[bone].is_invisible &&
                (!mr_gltf_repeats_instance(self, bone) || counts[bone] == counts[bone - 1]);
    mr_release(self->job->arena, counts);
    return alike;
}

void mr_gltf_find_instances(mr_gltf_writer *self)
{
    const marrow_model *model = self->model;
    self->node_bones = model->bone_count;
    while (self->node_bones && model->bones[self->node_bones - 1].is_instance)
        self->node_bones--;
    if (self->node_bones < model->bone_count &&
        (is_moved_by_a_clip(model, self->node_bones) || !are_alike(self)))
        self->node_bones = model->bone_count;
}

void mr_gltf_put_instances(mr_gltf_writer *self, int node, int first)
{
    static const char *const keys[] = {"TRANSLATION", "ROTATION", "SCALE"};
    int count = 1;
    while (first + count < self->model->bone_count && mr_gltf_repeats_instance(self, first + count))
        count++;
    float *numbers = MR_NEW(self->job->arena, float, 4 * (size_t)count);
    json_t *attributes =
        mr_make_way(&self->out, mr_gltf_item_of(self, "nodes", node), GL_INSTANCES "/");
    for (mr_property property = 0; numbers && property <= MR_ANIMATES_SCALE; property++) {
        int components = mr_components_of(property);
        for (int at = 0; at < count; at++) {
            const mr_transform *rest = &self->model->bones[first + at].rest;
            vec4s value =
                property == MR_ANIMATES_ROTATION
                    ? mr_quaternion_from_rotation(mr_transform_rotation(rest))
                    : glms_vec4(property == MR_ANIMATES_SCALE ? rest->scale : rest->translate, 0);
            memcpy(numbers + (ptrdiff_t)at * components, value.raw,
                   (size_t)components * sizeof *numbers);
        }
        mr_put(&self->out, attributes, keys[property],
               json_integer(
                   mr_gltf_put_floats(self, numbers, count, components, GL_NO_TARGET, false)));
    }
    mr_release(self->job->arena, numbers);
}
