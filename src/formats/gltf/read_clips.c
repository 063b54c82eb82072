/* Animations become clips. A channel names a node and a path, or else has a pointer. */
#include <stdlib.h>

#include "formats/gltf/document.h"
#include "formats/gltf/pointers.h"

typedef struct {
    mr_gltf *gltf;
    mr_clip *clip;
    mr_value animation, channel;
    double numbers;  /* in all keys so far */
    bool has_warned; /* of this clip */
} reader;

static int word_in(const mr_value *object, const char *key, const char *const *words, int count,
                   int otherwise)
{
    for (int at = 0; at < count; at++)
        if (mr_says(object, key, words[at]))
            return at;
    return otherwise;
}

/* Channels may share their keys, so a small file could hold endless ones. */
static bool allow_numbers(reader *self, size_t count)
{
    enum { MOST_NUMBERS = 50000000 };
    self->numbers += (double)count;
    if (self->numbers > MOST_NUMBERS && mr_gltf_is_sound(self->gltf))
        mr_error(self->gltf->context, mr_place_of(self->gltf, &self->channel), "bad-gltf",
                 "the clips' keys hold more than the limit of 50 million numbers; export fewer "
                 "clips, or fewer keys");
    return self->numbers <= MOST_NUMBERS;
}

static int components_of(const marrow_model *model, const mr_clip_target *target)
{
    switch (target->property) {
    case MR_ANIMATES_WEIGHTS:
        return target->slot == MR_ONE_WEIGHT ? 1 : model->bones[target->item].weights.count;
    case MR_ANIMATES_PBR_VALUE:
        return mr_get_pbr_value(model->materials[target->item].pbr, (mr_pbr_value)target->slot,
                                (float[4]){0});
    case MR_ANIMATES_MAP_SCALE:
    case MR_ANIMATES_MAP_OFFSET:
        return 2;
    case MR_ANIMATES_LAMP:
        return target->slot == MR_LAMP_COLOR ? 3 : 1;
    default:
        return target->property <= MR_ANIMATES_SCALE ? mr_components_of(target->property) : 1;
    }
}

/* A switch has only steps. */
static mr_segment as_steps(mr_arena *arena, mr_segment keys)
{
    float *values = MR_NEW(arena, float, keys.key_count);
    for (size_t at = 0; values && at < (size_t)keys.key_count; at++)
        values[at] = keys.values[keys.interpolation == MR_HERMITE ? 3 * at + 1 : at] != 0;
    return (mr_segment){MR_STEP, 1, keys.key_count, keys.times, values};
}

static void add_channel(reader *self, mr_clip_target target, bool is_complement)
{
    mr_gltf *gltf = self->gltf;
    mr_value samplers = mr_json_member(&self->animation, "samplers"),
             sampler = mr_item(&samplers, mr_whole(gltf, &self->channel, "sampler", -1)),
             input = mr_json_member(&sampler, "input"), output = mr_json_member(&sampler, "output");
    int components = components_of(gltf->model, &target);
    mr_floats times = mr_read_floats(gltf, &input, 1);
    mr_floats values =
        mr_read_floats(gltf, &output, target.property == MR_ANIMATES_WEIGHTS ? 1 : components);
    mr_segment keys = {(mr_interpolation)word_in(&sampler, "interpolation", gl_interpolations,
                                                 MR_INTERPOLATION_COUNT, MR_LINEAR),
                       components, times.count, times.numbers, values.numbers};
    if (!times.numbers || !values.numbers || times.count == 0 || components == 0 ||
        !allow_numbers(self, (size_t)keys.key_count + mr_value_count(&keys)))
        return;
    bool rises = times.numbers[0] >= 0;
    for (int at = 1; at < times.count; at++)
        rises &= times.numbers[at] >= times.numbers[at - 1];
    if (!rises || mr_value_count(&keys) != (size_t)values.count * (size_t)values.components) {
        mr_expected(gltf, rises ? &output : &input,
                    rises ? "one value for each key" : "times that rise from 0 or later");
        return;
    }
    if (target.property == MR_ANIMATES_BONE_VISIBILITY)
        keys = as_steps(gltf->arena, keys);
    if (is_complement)
        keys = mr_complement_keys(gltf->arena, keys);
    if (keys.values &&
        mr_add_channel(gltf->arena, self->clip, target, mr_curve_of(gltf->arena, keys)))
        self->clip->seconds = MR_MAX(self->clip->seconds, times.numbers[times.count - 1]);
}

/* These return whether the path is one that we know. Its channel is still passed over if it could
 * not be seen, as for a node that is outside the scene. */

static bool aim_at_node(reader *self, int node, const char *path)
{
    const mr_clip_target targets[] = {
        {MR_ANIMATES_TRANSLATION},
        {MR_ANIMATES_ROTATION},
        {MR_ANIMATES_SCALE},
        {MR_ANIMATES_WEIGHTS},
        {MR_ANIMATES_BONE_VISIBILITY},
        {MR_ANIMATES_WEIGHTS, 0, MR_ONE_WEIGHT,
         (int)MR_MIN(strtoul(path + strcspn(path, "0123456789"), NULL, 10), INT32_MAX)}};
    int bone = self->gltf->bone_of_node[node];
    for (int at = 0; at < MR_COUNT(targets); at++) {
        mr_clip_target target = targets[at];
        if (!mr_same(mr_gltf_path_of(&target, false).text, path))
            continue;
        if (bone != MR_NONE && target.slot == MR_ONE_WEIGHT &&
            target.component >= self->gltf->model->bones[bone].weights.count)
            return false;
        target.item = bone;
        if (bone != MR_NONE)
            add_channel(self, target, false);
        return true;
    }
    return false;
}

/* One picture may be two maps, and then they move together. */
static bool aim_at_material(reader *self, int material, const char *path)
{
    const mr_pbr *pbr = self->gltf->model->materials[material].pbr;
    bool is_known = false;
    for (mr_property property = MR_ANIMATES_PBR_VALUE; mr_is_of_pbr(property); property++) {
        bool is_value = property == MR_ANIMATES_PBR_VALUE;
        for (int slot = 0; slot < (is_value ? (int)MR_PBR_VALUES : (int)MR_DRAWN_MAPS); slot++) {
            const mr_clip_target target = {property, material, slot};
            if (!mr_same(mr_gltf_path_of(&target, pbr->reflectance == MR_SPECULAR_GLOSSINESS).text,
                         path))
                continue;
            is_known = true;
            if (is_value ? !pbr->unlit || slot == MR_PBR_BASE || slot == MR_PBR_CUTOFF
                         : pbr->maps[slot].present)
                add_channel(self, target, mr_is_glossiness(path));
        }
    }
    return is_known;
}

/* Each node that has the light or the camera has a copy of its own. */
static bool aim_at_copies(reader *self, mr_property property, int source, const char *path)
{
    const mr_gltf *gltf = self->gltf;
    const marrow_model *model = gltf->model;
    bool is_lamp = property == MR_ANIMATES_LAMP, is_flat = mr_starts_with(path, "orthographic/");
    int slots = is_lamp ? (int)MR_LAMP_VALUES : (int)MR_CAMERA_VALUES,
        count = is_lamp ? model->lamp_count : model->camera_count;
    mr_clip_target target = {property};
    while (target.slot < slots && !mr_same(mr_gltf_path_of(&target, is_flat).text, path))
        target.slot++;
    if (target.slot == slots || !allow_numbers(self, (size_t)count))
        return target.slot < slots;
    for (; target.item < count && mr_gltf_is_sound(gltf); target.item++)
        if (is_lamp ? gltf->light_of_lamp[target.item] == source
                    : gltf->source_of_camera[target.item] == source &&
                          (model->cameras[target.item].lens == MR_LENS_ORTHOGRAPHIC) == is_flat)
            add_channel(self, target, false);
    return true;
}

static bool follow_pointer(reader *self, const char *pointer)
{
    mr_owner owner = 0;
    while (owner < MR_NAMED_OWNERS &&
           !(gl_owners[owner] && mr_starts_with(pointer, gl_owners[owner])))
        owner++;
    if (owner == MR_NAMED_OWNERS)
        return false;
    const char *number = pointer + strlen(gl_owners[owner]);
    size_t digits = strspn(number, "0123456789");
    mr_value list = mr_descendant(&self->gltf->root, gl_owners[owner] + 1);
    if (digits == 0 || number[digits] != '/' || !number[digits + 1] ||
        strtoull(number, NULL, 10) >= json_array_size(list.json))
        return false;
    int index = (int)strtol(number, NULL, 10);
    const char *path = number + digits + 1;
    return owner == MR_OF_BONE       ? aim_at_node(self, index, path)
           : owner == MR_OF_MATERIAL ? aim_at_material(self, index, path)
           : owner == MR_OF_LAMP     ? aim_at_copies(self, MR_ANIMATES_LAMP, index, path)
                                     : aim_at_copies(self, MR_ANIMATES_CAMERA, index, path);
}

static void read_channel(reader *self)
{
    mr_gltf *gltf = self->gltf;
    mr_value target = mr_json_member(&self->channel, "target");
    int node = mr_link(gltf, &target, "node", "nodes"),
        property = word_in(&target, "path", gl_paths, MR_COUNT(gl_paths), MR_NONE);
    if (node != MR_NONE && property != MR_NONE && gltf->bone_of_node[node] != MR_NONE)
        add_channel(self, (mr_clip_target){(mr_property)property, gltf->bone_of_node[node]}, false);
    if (!mr_says(&target, "path", "pointer"))
        return;
    const char *pointer = json_string_value(mr_descendant(&target, GL_POINTER).json);
    if ((pointer && follow_pointer(self, pointer)) || self->has_warned)
        return;
    self->has_warned = true;
    mr_warn(gltf->context, mr_place_of(gltf, &target), "ignored-extension",
            "clip \"%.200s\" changes what Marrow does not read, such as \"%.200s\", and plays "
            "without that; keep the original file for it",
            self->clip->name, pointer ? pointer : "");
}

void mr_read_clips(mr_gltf *gltf)
{
    mr_namer names = {gltf->arena};
    reader self = {gltf};
    for (int index = 0; index < mr_count_of(gltf, "animations"); index++) {
        self.animation = mr_gltf_entry(gltf, "animations", index);
        self.clip = MR_APPEND(gltf->arena, gltf->model->clips, gltf->model->clip_count);
        self.has_warned = false;
        if (!self.clip)
            return;
        self.clip->name = mr_unique_name(&names, mr_name_of(gltf, &self.animation, "clip", index));
        mr_value channels = mr_json_member(&self.animation, "channels");
        for (int at = 0; at < mr_length(&channels) && mr_gltf_is_sound(gltf); at++) {
            self.channel = mr_item(&channels, at);
            read_channel(&self);
        }
    }
}
