/* Clips, as animations. They must have been readied for exchange. */
#include "formats/gltf/pointers.h"
#include "formats/gltf/writer.h"

typedef struct {
    mr_gltf_writer *writer;
    const mr_clip *clip;
    json_t *animation;
    json_t
        *done; /* has a member for each pointer so far, since a value may have just one channel */
    bool has_lost;
} recorder;

static int put_switches(mr_gltf_writer *self, const float *values, int count)
{
    uint8_t *bytes = MR_NEW(self->job->arena, uint8_t, count);
    for (int at = 0; bytes && at < count; at++)
        bytes[at] = values[at] != 0;
    int accessor =
        mr_put_accessor(&self->out, bytes, (size_t)count, 1, GL_UBYTE, GL_NO_TARGET, false);
    mr_release(self->job->arena, bytes);
    return accessor;
}

/* glTF wants times that strictly rise, and rotations of unit length. */
static int put_sampler(mr_gltf_writer *self, json_t *animation, mr_property property,
                       mr_segment keys, float until)
{
    size_t value_count = mr_value_count(&keys), stride = value_count / (size_t)keys.key_count;
    float *times = MR_NEW(self->job->arena, float, keys.key_count + 1),
          *values = MR_NEW(self->job->arena, float, value_count + stride);
    if (!times || !values)
        return 0;
    memcpy(values, keys.values, value_count * sizeof *values);
    for (int at = 0; at < keys.key_count; at++)
        times[at] = at && keys.times[at] <= times[at - 1] ? nextafterf(times[at - 1], INFINITY)
                                                          : keys.times[at];
    if (until > times[keys.key_count - 1] && keys.interpolation != MR_HERMITE) {
        memcpy(values + value_count, values + value_count - stride, stride * sizeof *values);
        times[keys.key_count++] = until;
    }
    for (size_t at = 0; property == MR_ANIMATES_ROTATION && at < (size_t)keys.key_count; at++) {
        vec4s *rotation = (vec4s *)(values + at * stride + (stride - 4) / 2);
        float length = glms_vec4_norm(*rotation);
        if (!(fabsf(length - 1) < 1e-5F))
            *rotation = length > 0 ? glms_vec4_divs(*rotation, length) : (vec4s){{0, 0, 0, 1}};
    }
    bool lone_spline =
        keys.key_count == 1 && keys.interpolation == MR_HERMITE; /* a spline needs two keys */
    int components = property == MR_ANIMATES_WEIGHTS ? 1 : keys.components;
    int input = mr_gltf_put_floats(self, times, keys.key_count, 1, GL_NO_TARGET, true);
    int output = property == MR_ANIMATES_BONE_VISIBILITY
                     ? put_switches(self, values, keys.key_count)
                     : mr_gltf_put_floats(
                           self, values + (lone_spline ? keys.components : 0),
                           (int)((lone_spline ? (size_t)keys.components : mr_value_count(&keys)) /
                                 (size_t)components),
                           components, GL_NO_TARGET, false);
    mr_release(self->job->arena, times);
    mr_release(self->job->arena, values);
    return mr_put_item(&self->out, animation, "samplers",
                       json_pack("{sisiss}", "input", input, "output", output, "interpolation",
                                 gl_interpolations[lone_spline ? MR_STEP : keys.interpolation]));
}

/* Whether the item has that value at all. A number of a map's needs the map. */
static bool has_value(json_t *item, const mr_clip_target *target, const char *path)
{
    const char *map = strstr(path, "Texture/");
    if (target->property == MR_ANIMATES_PBR_VALUE && target->slot == MR_PBR_CUTOFF)
        return json_object_get(item, path);
    if (target->property == MR_ANIMATES_LAMP && target->slot >= MR_LAMP_RANGE)
        return target->slot == MR_LAMP_RANGE
                   ? !mr_same(json_string_value(json_object_get(item, "type")), "directional")
                   : json_object_get(item, "spot") != NULL;
    return item && (!map || mr_gltf_member_at(item, path, map + 1));
}

/* `index` is that of the node, material, light or camera in the file. */
static void put_channel(recorder *state, const mr_clip_channel *channel, int index)
{
    mr_gltf_writer *self = state->writer;
    const mr_clip_target *target = &channel->target;
    const char *owner = gl_owners[mr_owner_of(target->property)];
    json_t *item = json_array_get(mr_gltf_member_at(self->out.root, owner + 1, strrchr(owner, '/')),
                                  (size_t)index);
    const mr_gltf_path path =
        mr_gltf_path_of(target, json_object_get(item, "orthographic") ||
                                    json_object_get(json_object_get(item, "extensions"),
                                                    "KHR_materials_pbrSpecularGlossiness"));
    char pointer[sizeof path.text + 60];
    snprintf(pointer, sizeof pointer, "%s%d/%s", owner, index, path.text);
    state->has_lost |= !*path.text;
    if (!*path.text || !has_value(item, target, path.text) || json_object_get(state->done, pointer))
        return;
    mr_put(&self->out, state->done, pointer, json_null());
    mr_segment keys = *channel->curve.segments;
    if (mr_is_glossiness(path.text))
        keys = mr_complement_keys(self->job->arena, keys);
    if (!keys.values)
        return;
    bool is_core = target->property <= MR_ANIMATES_WEIGHTS && target->slot != MR_ONE_WEIGHT;
    json_t *aim = is_core ? json_pack("{siss}", "node", index, "path", path.text)
                          : json_pack("{ss}", "path", "pointer");
    if (!is_core)
        mr_put_at(&self->out, aim, GL_POINTER, json_string(pointer));
    /* A pointer may end at a default, but the objects on its way must be there. */
    if (target->property > MR_ANIMATES_WEIGHTS)
        mr_make_way(&self->out, item, path.text);
    /* The first channel runs to the clip's end, which glTF does not store. */
    int sampler =
        put_sampler(self, state->animation, target->property, keys,
                    json_object_get(state->animation, "channels") ? 0 : state->clip->seconds);
    mr_put_item(&self->out, state->animation, "channels",
                json_pack("{siso}", "sampler", sampler, "target", aim));
}

static void put_weights(recorder *state, const mr_clip_channel *channel)
{
    const mr_gltf_writer *self = state->writer;
    const mr_clip_target *target = &channel->target;
    for (const struct mr_mesh_holder *holder = self->first_morphed[target->item]; holder;
         holder = holder->next_morphed)
        if (target->slot == MR_ONE_WEIGHT ? holder->key[3] > target->component
                                          : holder->key[3] == mr_curve_components(&channel->curve))
            put_channel(state, channel, holder->node);
}

void mr_gltf_put_clip(mr_gltf_writer *self, const mr_clip *clip)
{
    recorder state = {self, clip, json_pack("{so}", "name", mr_json_text(clip->name)),
                      json_object()};
    /* Of two channels for one thing, the later acts. */
    for (int at = clip->channel_count - 1; at >= 0 && mr_export_is_sound(self->job); at--) {
        const mr_clip_channel *channel = &clip->channels[at];
        if (channel->target.property == MR_ANIMATES_WEIGHTS)
            put_weights(&state, channel);
        else
            put_channel(&state, channel, channel->target.item);
    }
    json_decref(state.done);
    if (state.has_lost)
        mr_warn(self->job->context, mr_model_place(self->model), "dropped-animation",
                "clip \"%s\" changes values that the model's kind of material or camera lacks in "
                "glTF, and is written without them; a rendered sequence shows all of it",
                clip->name);
    if (json_object_get(state.animation, "channels")) {
        mr_put_item(&self->out, self->out.root, "animations", state.animation);
        return;
    }
    mr_warn(self->job->context, mr_model_place(self->model), "dropped-clips",
            "clip \"%s\" moves nothing, and glTF cannot hold such a clip", clip->name);
    json_decref(state.animation);
}
