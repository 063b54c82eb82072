/* Clips, as animations. */
#include "formats/gltf/writer.h"

/* glTF wants times that strictly rise, and rotations of unit length. */
static int put_sampler(mr_gltf_writer *self, json_t *animation, mr_track track, float until)
{
    size_t value_count = mr_track_value_count(&track),
           stride = value_count / (size_t)track.key_count;
    float *times = MR_NEW(self->job->arena, float, track.key_count + 1),
          *values = MR_NEW(self->job->arena, float, value_count + stride);
    if (!times || !values)
        return 0;
    memcpy(values, track.values, value_count * sizeof *values);
    for (int at = 0; at < track.key_count; at++)
        times[at] = at && track.times[at] <= times[at - 1] ? nextafterf(times[at - 1], INFINITY)
                                                           : track.times[at];
    if (until > times[track.key_count - 1] && track.interpolation != MR_HERMITE) {
        memcpy(values + value_count, values + value_count - stride, stride * sizeof *values);
        times[track.key_count++] = until;
    }
    for (size_t at = 0; track.property == MR_ANIMATES_ROTATION && at < (size_t)track.key_count;
         at++) {
        vec4s *rotation = (vec4s *)(values + at * stride + (stride - 4) / 2);
        float length = glms_vec4_norm(*rotation);
        if (!(fabsf(length - 1) < 1e-5F))
            *rotation = length > 0 ? glms_vec4_divs(*rotation, length) : (vec4s){{0, 0, 0, 1}};
    }
    bool lone_spline =
        track.key_count == 1 && track.interpolation == MR_HERMITE; /* a spline needs two keys */
    int components = track.property == MR_ANIMATES_WEIGHTS ? 1 : track.components;
    int input = mr_gltf_put_floats(self, times, track.key_count, 1, GL_NO_TARGET, true);
    int output = mr_gltf_put_floats(
        self, values + (lone_spline ? track.components : 0),
        (int)((lone_spline ? (size_t)track.components : mr_track_value_count(&track)) /
              (size_t)components),
        components, GL_NO_TARGET, false);
    mr_release(self->job->arena, times);
    mr_release(self->job->arena, values);
    return mr_put_item(&self->out, animation, "samplers",
                       json_pack("{sisiss}", "input", input, "output", output, "interpolation",
                                 gl_interpolations[lone_spline ? MR_STEP : track.interpolation]));
}

static void put_channel(mr_gltf_writer *self, json_t *animation, const mr_track *track, int node,
                        float seconds)
{
    /* The first channel runs to the clip's end, which glTF does not store. */
    int sampler =
        put_sampler(self, animation, *track, json_object_get(animation, "channels") ? 0 : seconds);
    mr_put_item(&self->out, animation, "channels",
                json_pack("{sis{siss}}", "sampler", sampler, "target", "node", node, "path",
                          gl_paths[track->property]));
}

void mr_gltf_put_clip(mr_gltf_writer *self, const mr_clip *clip)
{
    json_t *animation = json_pack("{so}", "name", mr_json_text(clip->name));
    uint8_t *done = MR_NEW(self->job->arena, uint8_t, self->model->bone_count);
    for (int at = clip->track_count - 1; done && at >= 0;
         at--) { /* of two tracks for one thing, the later acts */
        const mr_track *track = &clip->tracks[at];
        if (done[track->bone] >> track->property & 1)
            continue;
        done[track->bone] |= (uint8_t)(1U << track->property);
        if (track->property != MR_ANIMATES_WEIGHTS)
            put_channel(self, animation, track, track->bone, clip->seconds);
        for (int holder = 0; track->property == MR_ANIMATES_WEIGHTS && holder < self->holder_count;
             holder++)
            if (self->holders[holder].key[2] == track->bone &&
                self->holders[holder].key[3] == track->components)
                put_channel(self, animation, track, self->holders[holder].node, clip->seconds);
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
