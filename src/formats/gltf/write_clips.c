/* Clips, as animations. They must have been readied for exchange. */
#include "formats/gltf/writer.h"

/* glTF wants times that strictly rise, and rotations of unit length. */
static int put_sampler(mr_gltf_writer *self, json_t *animation, const mr_clip_channel *channel,
                       float until)
{
    mr_segment keys = *channel->curve.segments;
    mr_property property = channel->target.property;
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
    int output = mr_gltf_put_floats(
        self, values + (lone_spline ? keys.components : 0),
        (int)((lone_spline ? (size_t)keys.components : mr_value_count(&keys)) / (size_t)components),
        components, GL_NO_TARGET, false);
    mr_release(self->job->arena, times);
    mr_release(self->job->arena, values);
    return mr_put_item(&self->out, animation, "samplers",
                       json_pack("{sisiss}", "input", input, "output", output, "interpolation",
                                 gl_interpolations[lone_spline ? MR_STEP : keys.interpolation]));
}

static void put_channel(mr_gltf_writer *self, json_t *animation, const mr_clip_channel *channel,
                        int node, float seconds)
{
    /* The first channel runs to the clip's end, which glTF does not store. */
    int sampler =
        put_sampler(self, animation, channel, json_object_get(animation, "channels") ? 0 : seconds);
    mr_put_item(&self->out, animation, "channels",
                json_pack("{sis{siss}}", "sampler", sampler, "target", "node", node, "path",
                          gl_paths[channel->target.property]));
}

void mr_gltf_put_clip(mr_gltf_writer *self, const mr_clip *clip)
{
    json_t *animation = json_pack("{so}", "name", mr_json_text(clip->name));
    uint8_t *done = MR_NEW(self->job->arena, uint8_t, self->model->bone_count);
    for (int at = clip->channel_count - 1; done && at >= 0;
         at--) { /* of two channels for one thing, the later acts */
        const mr_clip_channel *channel = &clip->channels[at];
        int bone = channel->target.item;
        mr_property property = channel->target.property;
        if (done[bone] >> property & 1)
            continue;
        done[bone] |= (uint8_t)(1U << property);
        if (property != MR_ANIMATES_WEIGHTS)
            put_channel(self, animation, channel, bone, clip->seconds);
        for (int holder = 0; property == MR_ANIMATES_WEIGHTS && holder < self->holder_count;
             holder++)
            if (self->holders[holder].key[2] == bone &&
                self->holders[holder].key[3] == mr_curve_components(&channel->curve))
                put_channel(self, animation, channel, self->holders[holder].node, clip->seconds);
    }
    mr_release(self->job->arena, done);
    if (json_object_get(animation, "channels")) {
        mr_put_item(&self->out, self->out.root, "animations", animation);
        return;
    }
    mr_warn(self->job->context, mr_model_place(self->model), "dropped-clips",
            "clip \"%s\" moves nothing, and glTF cannot hold such a clip", clip->name);
    json_decref(animation);
}
