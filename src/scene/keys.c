#include "scene/keys.h"

#include "anim/sampling.h"
#include "scene/layout.h"

/* In steps: how long it takes to appear or vanish. */
#define BLINK 0.0625F

static void append(mr_arena *arena, mr_keys *keys, float step, bool is_absent, mat4s matrix)
{
    if (MR_APPEND(arena, keys->keys, keys->count))
        keys->keys[keys->count - 1] = (struct mr_matrix_key){step, is_absent, matrix};
}

static void hold(mr_arena *arena, mr_keys *keys, bool then_vanishes)
{
    if (keys->count == 0)
        return;
    const struct mr_matrix_key last = keys->keys[keys->count - 1];
    if (last.step < (float)keys->last_step)
        append(arena, keys, (float)keys->last_step, false, last.matrix);
    if (then_vanishes)
        append(arena, keys, (float)keys->last_step + BLINK, true, last.matrix);
}

void mr_add_key(mr_arena *arena, mr_keys *keys, int step, const mat4s *matrix)
{
    bool appears = keys->count == 0 || keys->last_step < step - 1;
    if (appears || !mr_same_bytes(&keys->keys[keys->count - 1].matrix, matrix, sizeof *matrix)) {
        hold(arena, keys, appears);
        if (appears && step > 0) {
            append(arena, keys, (float)(step - 1), true, *matrix);
            append(arena, keys, (float)(step - 1) + BLINK, false, *matrix);
        }
        append(arena, keys, (float)step, false, *matrix);
        keys->shears |= mr_shears(matrix);
    }
    keys->last_step = step;
    keys->steps_present++;
}

/* Taking matrices apart leaves noise in the last bit, which is no motion. */
static bool changes(const float *values, size_t components, size_t count)
{
    float size = 0, gap = 0;
    for (size_t at = 0; at < components * count; at++) {
        size = fmaxf(size, fabsf(values[at]));
        gap = fmaxf(gap, fabsf(values[at] - values[at % components]));
    }
    return gap > 5e-7F * size;
}

static float *values_of(mr_arena *arena, const mr_local *locals, size_t count, mr_property property)
{
    size_t components = (size_t)mr_components_of(property);
    float *values = MR_NEW(arena, float, count *components);
    vec4s previous = glms_vec4_zero();
    for (size_t key = 0; values && key < count; key++) {
        vec4s value = mr_value_of_local(&locals[2 * key], property);
        if (property == MR_ANIMATES_ROTATION && glms_vec4_dot(value, previous) < 0)
            value = glms_vec4_negate(value);
        previous = value;
        memcpy(values + key * components, value.raw, components * sizeof *values);
    }
    if (values && changes(values, components, count))
        return values;
    mr_release(arena, values);
    return NULL;
}

void mr_keys_to_channels(mr_arena *arena, mr_keys *keys, int last_step, float seconds_a_step,
                         const mr_spot *spot, marrow_model *model, mr_clip *clip)
{
    if (keys->last_step < last_step)
        hold(arena, keys, true);
    size_t count = (size_t)keys->count;
    float *times = MR_NEW(model->arena, float, count);
    mr_local *locals =
        MR_NEW(arena, mr_local, 2 * count); /* the outer and the inner for each key */
    for (size_t key = 0; times && locals && key < count; key++) {
        times[key] = keys->keys[key].step * seconds_a_step;
        locals[2 * key + 1].rotation = key ? locals[2 * key - 1].rotation : glms_mat3_identity();
        mr_locals_of(&keys->keys[key].matrix, spot->is_split, &locals[2 * key]);
        if (keys->keys[key].is_absent)
            locals[2 * key].scale = glms_vec3_zero();
    }
    for (int half = 0; times && locals && half <= spot->is_split; half++) {
        int bone = spot->bone - spot->is_split + half;
        model->bones[bone].rest =
            (mr_transform){locals[half].scale, mr_euler_from_rotation(locals[half].rotation),
                           locals[half].translate};
        for (mr_property property = 0; property <= MR_ANIMATES_SCALE; property++) {
            const float *values = values_of(model->arena, locals + half, count, property);
            if (values)
                mr_add_bone_keys(model->arena, clip, bone, property,
                                 (mr_segment){MR_LINEAR, mr_components_of(property), keys->count,
                                              times, values});
        }
    }
    mr_release(arena, locals);
    mr_release(arena, keys->keys);
}

void mr_keys_to_switch(const mr_keys *keys, int last_step, float seconds_a_step, int bone,
                       marrow_model *model, mr_clip *clip)
{
    mr_key *switches = NULL;
    int count = 0;
    for (int at = 0; at < keys->count + (keys->last_step < last_step); at++) {
        bool is_past = at == keys->count;
        mr_key key = {(is_past ? (float)keys->last_step + BLINK : keys->keys[at].step) *
                          seconds_a_step,
                      !is_past && !keys->keys[at].is_absent};
        if ((count == 0 || switches[count - 1].value != key.value) &&
            MR_APPEND(model->arena, switches, count))
            switches[count - 1] = key;
    }
    if (count > 1) {
        model->bones[bone].is_invisible = switches->value == 0;
        mr_add_bone_keys(model->arena, clip, bone, MR_ANIMATES_BONE_VISIBILITY,
                         mr_segment_of(model->arena, MR_STEP, switches, count));
    }
    mr_release(model->arena, switches);
}

/* The lowest bone that holds all of the shape's. A layout numbers parents before their children. */
static int holder_of(const marrow_model *model, const mr_shape *shape)
{
    int holder = MR_NONE;
    for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++) {
        for (int entry = 0; entry < set->bone_count; entry++) {
            int other = set->bones[entry];
            holder = holder == MR_NONE ? other : holder;
            while (other != holder) {
                int *lower = other > holder ? &other : &holder;
                *lower = model->bones[*lower].parent;
            }
        }
    }
    return MR_MAX(holder, 0);
}

void mr_add_switchable_nodes(marrow_model *model, const mr_clip *clip)
{
    bool has_switches = false;
    for (int at = 0; at < clip->channel_count; at++)
        has_switches |= clip->channels[at].target.property == MR_ANIMATES_BONE_VISIBILITY;
    int *nodes = has_switches ? MR_NEW(model->arena, int, model->bone_count) : NULL; /* plus one */
    for (int at = 0; nodes && at < model->mesh_count; at++) {
        mr_mesh *mesh = &model->meshes[at];
        const int bone = holder_of(model, &model->shapes[mesh->shape]);
        mr_mesh_node *added = nodes[bone] ? NULL : mr_add_mesh_node(model, model->bones[bone].name);
        if (added) {
            added->bone = bone;
            nodes[bone] = model->mesh_node_count;
        }
        mesh->node = nodes[bone] - 1;
        mesh->node_name = model->bones[bone].name;
    }
    mr_release(model->arena, nodes);
}
