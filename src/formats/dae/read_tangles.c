/* Keys for tangled transforms. How a matrix splits depends on how it split a moment before, which
 * is no function of time alone. So these go forward in steps, each as long as a line will do. */
#include "formats/dae/playing.h"

enum { PARTS = 4 }; /* translation, rotation, scale, and the inner bone's rotation */

typedef struct {
    float *times, *values[PARTS];
    int count;
    mr_dae_parts latest;
} baked;

static mr_property property_of(int part)
{
    return part % 2 ? MR_ANIMATES_ROTATION : (mr_property)part;
}

static void add_key(mr_arena *arena, baked *keys, float time, mr_dae_parts parts)
{
    const vec4s values[PARTS] = {
        glms_vec4(parts.translation, 0), mr_quaternion_from_rotation(parts.rotation),
        glms_vec4(parts.scale, 0), mr_quaternion_from_rotation(parts.inner)};
    keys->latest = parts;
    keys->count -= keys->count && time <= keys->times[keys->count - 1];
    size_t at = (size_t)keys->count;
    for (int part = 0; part < PARTS; part++) {
        size_t n = (size_t)mr_components_of(property_of(part));
        if (MR_RESERVE(arena, keys->values[part], (at + 1) * n))
            memcpy(keys->values[part] + at * n, values[part].raw, n * sizeof(float));
    }
    if (MR_APPEND(arena, keys->times, keys->count))
        keys->times[at] = time;
}

static mat3s turn_between(mat3s from, mat3s to, double share)
{
    vec4s ends[2] = {mr_quaternion_from_rotation(from), mr_quaternion_from_rotation(to)}, turn;
    mr_slerp(ends[0].raw, ends[1].raw, share, turn.raw);
    return mr_rotation_from_quaternion(turn);
}

static mat4s matrix_between(const mr_dae_parts *a, const mr_dae_parts *b, float share)
{
    return glms_mat4_mul(
        mr_compose(glms_vec3_lerp(a->translation, b->translation, share),
                   turn_between(a->rotation, b->rotation, share),
                   glms_vec3_lerp(a->scale, b->scale, share)),
        mr_compose(glms_vec3_zero(), turn_between(a->inner, b->inner, share), glms_vec3_one()));
}

static mr_dae_parts parts_at(const mr_dae_playing *own, const baked *keys, double seconds,
                             bool just_before)
{
    /* Splitting takes about as long as that many samples. */
    enum { EFFORT = 8 };
    mr_import_allows_samples(&own->reader->import, EFFORT + own->cost);
    mr_dae_go_to(own, seconds, just_before);
    return mr_dae_parts_of(own->track, keys->latest.inner);
}

/* Whether going straight from the latest key passes through `truth` at that share of the way. */
static bool passes_through(const baked *keys, const mr_dae_parts *next, float share,
                           mr_dae_parts truth)
{
    mat4s found = matrix_between(&keys->latest, next, share),
          wanted = matrix_between(&truth, &truth, 0);
    float size = glms_vec3_norm(truth.scale);
    for (int at = 0; at < 4; at++)
        if (glms_vec4_distance(found.col[at], wanted.col[at]) >
            2e-5F * (at < 3 ? size : size + glms_vec3_norm(truth.translation)))
            return false;
    return true;
}

static void bake_between(const mr_dae_playing *own, baked *keys, double time, double end)
{
    const double least = (end - time) / 4096;
    for (double step = (end - time) / 2; time < end && mr_dae_goes_on(own->reader);) {
        double next = end - time < step + least ? end : time + step;
        mr_dae_parts parts = parts_at(own, keys, next, true);
        if (step > least &&
            !passes_through(keys, &parts, (float)MR_DAE_PROBE,
                            parts_at(own, keys, time + MR_DAE_PROBE * (next - time), false))) {
            step /= 2;
            continue;
        }
        mr_dae_parts after = next == end ? parts_at(own, keys, end, false) : parts;
        bool jumps = !passes_through(keys, &parts, 1, after);
        add_key(own->reader->import.arena, keys, jumps ? nextafterf((float)next, 0) : (float)next,
                parts);
        if (jumps)
            add_key(own->reader->import.arena, keys, (float)next, after);
        time = next;
        step *= 1.5;
    }
}

void mr_dae_bake_transform(mr_dae_playing *own)
{
    mr_arena *arena = own->reader->import.arena;
    int inner = own->track->items[0],
        outer = own->track->shears ? own->reader->model->bones[inner].parent : inner;
    baked keys = {.latest.inner = glms_mat3_identity()};
    add_key(arena, &keys, 0, parts_at(own, &keys, 0, false));
    for (size_t at = 1; at < own->time_count; at++)
        bake_between(own, &keys, own->times[at - 1], own->times[at]);
    for (int part = 0; part < PARTS - !own->track->shears && mr_dae_goes_on(own->reader); part++)
        mr_add_bone_keys(arena, mr_dae_clip_of(own), part == PARTS - 1 ? inner : outer,
                         property_of(part),
                         (mr_segment){MR_LINEAR, mr_components_of(property_of(part)), keys.count,
                                      keys.times, keys.values[part]});
}
