#include "mesh/part.h"

#include <limits.h>
#include <string.h>

static bool failed(const mr_arena *arena)
{
    return mr_arena_state(arena) != MR_MEMORY_FINE;
}

void mr_drop_attribute(mr_part *part, mr_usage usage)
{
    mr_release(part->arena, part->numbers[usage]);
    part->numbers[usage] = NULL;
    part->vertices.attributes[usage] = (mr_attribute){0};
}

float *mr_give_attribute(mr_part *part, mr_usage usage, int components)
{
    mr_drop_attribute(part, usage);
    part->numbers[usage] =
        MR_NEW(part->arena, float, (size_t)part->vertices.count *(size_t)components);
    part->vertices.attributes[usage] = (mr_attribute){part->numbers[usage], components, .scale = 1};
    return part->numbers[usage];
}

/* Numbers the vertices in the order of first use, and returns where each came from. A small set of
 * a large shape must not cost the whole shape, so the table is hashed. */
static uint32_t *gather_indices(mr_part *part, const mr_set *set, int vertex_count)
{
    size_t most = 0, capacity = 16;
    for (int at = 0; at < set->stream_count; at++)
        most += (size_t)set->streams[at].index_count;
    most = MR_MIN(most, (size_t)vertex_count);
    while (capacity < 2 * most)
        capacity *= 2;
    uint32_t *sources = MR_NEW(part->arena, uint32_t, most),
             *slots = MR_NEW(part->arena, uint32_t, capacity);
    for (mr_triangle_walk walk = {.set = set}; sources && slots && mr_next_triangle(&walk);) {
        if (!MR_RESERVE(part->arena, part->indices, (size_t)part->index_count + 3))
            break;
        for (int corner = 0; corner < part->corners; corner++) {
            uint32_t source = walk.corners[corner];
            size_t slot =
                (capacity >= (size_t)vertex_count ? source
                                                  : (source * UINT64_C(0x9E3779B97F4A7C15)) >> 32) &
                (capacity - 1);
            while (slots[slot] && sources[slots[slot] - 1] != source)
                slot = (slot + 1) & (capacity - 1);
            if (!slots[slot]) {
                sources[part->vertices.count++] = source;
                slots[slot] = (uint32_t)part->vertices.count;
            }
            part->indices[part->index_count++] = slots[slot] - 1;
        }
    }
    mr_release(part->arena, slots);
    return sources;
}

static void gather_attributes(mr_part *part, const mr_vertices *from, const uint32_t *sources)
{
    part->vertices.has_derived_tangents = from->has_derived_tangents;
    for (mr_usage usage = 0; usage < MR_USAGE_COUNT; usage++) {
        if (!mr_has_attribute(from, usage) || usage == MR_BONE_INDEX || usage == MR_BONE_WEIGHT)
            continue;
        bool is_handed = usage == MR_TANGENT && from->attributes[usage].components == 4;
        int components = usage == MR_VERTEX_COLOR || is_handed ? 4
                         : usage <= MR_TANGENT                 ? 3
                         : usage <= MR_UV2                     ? 2
                                                               : from->attributes[usage].components;
        float *next = mr_give_attribute(part, usage, components);
        for (int at = 0; next && at < part->vertices.count; at++, next += components) {
            vec4s value = usage == MR_POSITION ? glms_vec4(mr_vertex_position(from, sources[at]), 1)
                                               : mr_vertex_value(from, usage, sources[at]);
            memcpy(next, value.raw, (size_t)components * sizeof *next);
        }
    }
}

static void gather_targets(mr_part *part, const mr_vertices *from, const uint32_t *sources)
{
    if (from->target_count == 0)
        return;
    mr_morph_target *targets = MR_NEW(part->arena, mr_morph_target, from->target_count);
    part->offsets = mr_alloc(part->arena, (size_t)from->target_count, sizeof *part->offsets);
    if (!targets || !part->offsets)
        return;
    part->vertices.targets = targets;
    part->vertices.target_count = from->target_count;
    for (int target = 0; target < from->target_count; target++) {
        targets[target].name = from->targets[target].name;
        for (mr_usage usage = MR_POSITION; usage <= MR_NORMAL; usage++) {
            const float *offsets = from->targets[target].offsets[usage];
            float *copy =
                offsets ? MR_NEW(part->arena, float, 3 * (size_t)part->vertices.count) : NULL;
            for (size_t at = 0; copy && at < (size_t)part->vertices.count; at++)
                memcpy(copy + 3 * at, offsets + 3 * (size_t)sources[at], sizeof(vec3s));
            targets[target].offsets[usage] = part->offsets[target][usage] = copy;
        }
    }
}

/* Heaviest first, with a bone that is named twice counted once. */
static int sorted_influences(const mr_vertices *from, const mr_set *set, uint32_t vertex,
                             mr_influence *sorted)
{
    int found = mr_vertex_influences(from, set, vertex, sorted), count = 0;
    for (int at = 0; at < found; at++) {
        mr_influence next = sorted[at];
        int place = 0;
        while (place < count && sorted[place].entry != next.entry)
            place++;
        next.weight += place < count ? sorted[place].weight : 0;
        count += place == count;
        for (; place > 0 && sorted[place - 1].weight < next.weight; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = next;
    }
    return count;
}

/* The entries of a bone table that are in use. Bits, so that a small piece of a skin with
 * thousands of bones does not cost them all. */
typedef struct {
    uint64_t bits;
    int before; /* how many are in use in the earlier words */
} entry_word;

static int place_among_used(const entry_word *used, unsigned entry)
{
    const entry_word *word = &used[entry / 64];
    return word->before + __builtin_popcountll(word->bits & ((UINT64_C(1) << entry % 64) - 1));
}

static void gather_table(mr_part *part, const mr_set *set, entry_word *used, int words)
{
    int count = 0;
    for (int word = 0; word < words; word++) {
        used[word].before = count;
        count += used[word].bits ? __builtin_popcountll(used[word].bits) : 0;
    }
    part->bones = MR_NEW(part->arena, int, count);
    part->inverse_binds = set->inverse_binds ? MR_NEW(part->arena, mat4s, count) : NULL;
    for (int word = 0; word < words && set->bone_count && !failed(part->arena); word++) {
        for (uint64_t left = used[word].bits; left; left &= left - 1) {
            int entry = 64 * word + __builtin_ctzll(left);
            if (part->inverse_binds)
                part->inverse_binds[part->bone_count] = set->inverse_binds[entry];
            part->bones[part->bone_count++] = set->bones[entry];
        }
    }
}

static void gather_skin(mr_part *part, const mr_vertices *from, const mr_set *set,
                        const uint32_t *sources)
{
    int words = set->bone_count / 64 + 1, most = 1;
    entry_word *used = MR_NEW(part->arena, entry_word, words);
    if (!used)
        return;
    mr_influence influences[MR_MAX_INFLUENCES];
    for (int at = 0; at < part->vertices.count; at++) {
        int count = sorted_influences(from, set, sources[at], influences);
        most = MR_MAX(most, count);
        used[0].bits |= count == 0;
        while (count-- > 0) {
            unsigned entry = (unsigned)influences[count].entry;
            used[entry / 64].bits |= UINT64_C(1) << entry % 64;
        }
    }
    gather_table(part, set, used, words);
    if (part->skinning != MR_SKIN_NONE) {
        float *entries = mr_give_attribute(part, MR_BONE_INDEX, most),
              *weights = mr_give_attribute(part, MR_BONE_WEIGHT, most);
        for (size_t at = 0; entries && weights && at < (size_t)part->vertices.count; at++) {
            for (int k = sorted_influences(from, set, sources[at], influences); k-- > 0;) {
                entries[at * (size_t)most + (size_t)k] =
                    (float)place_among_used(used, (unsigned)influences[k].entry);
                weights[at * (size_t)most + (size_t)k] = influences[k].weight;
            }
        }
    }
    mr_release(part->arena, used);
}

mr_part mr_take_part(mr_arena *arena, const mr_vertices *vertices, const mr_set *set)
{
    mr_part part = {arena, .corners = mr_corners_in(set),
                    .skinning = set->bone_count ? set->skinning : MR_SKIN_NONE};
    uint32_t *sources = gather_indices(&part, set, vertices->count);
    if (sources) {
        gather_attributes(&part, vertices, sources);
        gather_targets(&part, vertices, sources);
        gather_skin(&part, vertices, set, sources);
    }
    mr_release(arena, sources);
    return failed(arena) ? (mr_part){arena, .corners = part.corners} : part;
}

void mr_release_part(mr_part *part)
{
    for (mr_usage usage = 0; usage < MR_USAGE_COUNT; usage++)
        mr_drop_attribute(part, usage);
    for (int target = 0; target < part->vertices.target_count; target++)
        for (mr_usage usage = MR_POSITION; usage <= MR_NORMAL; usage++)
            mr_release(part->arena, part->offsets[target][usage]);
    mr_release(part->arena, part->indices);
    mr_release(part->arena, part->bones);
    mr_release(part->arena, part->inverse_binds);
    *part = (mr_part){part->arena, .corners = part->corners};
}

mr_stream mr_stream_of(int corners, const uint32_t *indices, int count)
{
    return (mr_stream){corners == 3   ? MR_TRIANGLES
                       : corners == 2 ? MR_LINES
                                      : MR_POINTS,
                       indices, count};
}

mr_part mr_piece_of(const mr_part *part, const uint32_t *indices, int index_count)
{
    mr_stream stream = mr_stream_of(part->corners, indices, index_count);
    return mr_take_part(
        part->arena, &part->vertices,
        &(mr_set){part->skinning, part->bones, part->bone_count, part->inverse_binds, &stream, 1});
}

void mr_reindex_part(mr_part *part, const uint32_t *indices, int index_count)
{
    mr_part piece = mr_piece_of(part, indices, index_count);
    mr_release_part(part);
    *part = piece;
}

static float *mixed(mr_arena *arena, float *numbers, size_t components, const mr_mixture *mixtures,
                    size_t count)
{
    float *result = numbers ? MR_NEW(arena, float, count *components) : NULL;
    for (size_t at = 0; result && at < count * components; at++) {
        const mr_mixture *mixture = &mixtures[at / components];
        for (int k = 0; k < 3; k++)
            result[at] +=
                mixture->weights[k] * numbers[mixture->sources[k] * components + at % components];
    }
    mr_release(arena, numbers);
    return result;
}

bool mr_remake_part(mr_part *part, const mr_mixture *mixtures, size_t count, uint32_t *indices,
                    size_t index_count)
{
    mr_arena *arena = part->arena;
    if (MR_MAX(count, index_count) > INT_MAX)
        mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
    for (mr_usage usage = 0; usage < MR_USAGE_COUNT; usage++)
        part->vertices.attributes[usage].numbers = part->numbers[usage] =
            mixed(arena, part->numbers[usage], (size_t)part->vertices.attributes[usage].components,
                  mixtures, count);
    mr_morph_target *targets = mr_copy(arena, part->vertices.targets,
                                       (size_t)part->vertices.target_count, sizeof *targets);
    for (int target = 0; targets && target < part->vertices.target_count; target++)
        for (mr_usage usage = MR_POSITION; usage <= MR_NORMAL; usage++)
            targets[target].offsets[usage] = part->offsets[target][usage] =
                mixed(arena, part->offsets[target][usage], 3, mixtures, count);
    mr_release(arena, part->indices);
    part->vertices.targets = targets;
    part->vertices.count = (int)count;
    part->indices = indices;
    part->index_count = (int)index_count;
    part->corners = 3;
    if (failed(arena))
        mr_release_part(part);
    return !failed(arena);
}
