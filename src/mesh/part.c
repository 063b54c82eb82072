#include "mesh/part.h"

#include <limits.h>
#include <string.h>

#include "base/scan.h"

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

static float *set_attribute(mr_part *part, mr_usage usage, float *numbers, int components)
{
    mr_drop_attribute(part, usage);
    part->vertices.attributes[usage] = (mr_attribute){numbers, components, .scale = 1};
    return part->numbers[usage] = numbers;
}

float *mr_give_attribute(mr_part *part, mr_usage usage, int components)
{
    size_t count = (size_t)part->vertices.count * (size_t)components;
    return set_attribute(part, usage, MR_NEW(part->arena, float, count), components);
}

/* Not zeroed. */
static float *room_for(const mr_part *part, int components)
{
    return mr_resize(part->arena, NULL, (size_t)part->vertices.count,
                     (size_t)components * sizeof(float));
}

static void list_corners(mr_part *part, const mr_set *set)
{
    size_t most = 0, count = 0;
    for (const mr_stream *at = set->streams; at < set->streams + set->stream_count; at++)
        most += (size_t)at->index_count *
                (at->topology == MR_TRIANGLE_STRIP || at->topology == MR_TRIANGLE_FAN ? 3 : 1);
    uint32_t *indices = part->indices = mr_resize(part->arena, NULL, most + 2, sizeof *indices);
    if (indices && set->stream_count == 1 && set->streams->topology == MR_TRIANGLES && most) {
        count = most - most % 3;
        memcpy(indices, set->streams->indices, count * sizeof *indices);
    } else {
        for (mr_triangle_walk walk = {.set = set}; indices && mr_next_triangle(&walk);
             count += (size_t)part->corners)
            memcpy(indices + count, walk.corners, sizeof walk.corners);
    }
    part->index_count = (int)count;
}

/* Numbers the vertices in the order of first use, and returns where each came from. A small set of
 * a large shape must not cost the whole shape, so its table is hashed. */
static uint32_t *number_vertices(mr_part *part, int vertex_count)
{
    const size_t index_count = (size_t)part->index_count,
                 most = MR_MIN(index_count, (size_t)vertex_count);
    const bool is_hashed = (size_t)vertex_count > 4 * index_count;
    size_t capacity = is_hashed ? 16 : (size_t)vertex_count;
    while (is_hashed && capacity < 2 * most)
        capacity *= 2;
    uint32_t *sources = mr_resize(part->arena, NULL, most + 1, sizeof *sources),
             *slots = MR_NEW(part->arena, uint32_t, capacity), *indices = part->indices, count = 0;
    for (size_t at = 0; sources && slots && at < index_count; at++) {
        size_t slot = sources[count] = indices[at];
        if (is_hashed) {
            slot = (slot * UINT64_C(0x9E3779B97F4A7C15)) >> 32 & (capacity - 1);
            while (slots[slot] && sources[slots[slot] - 1] != indices[at])
                slot = (slot + 1) & (capacity - 1);
        }
        if (!slots[slot])
            slots[slot] = ++count;
        indices[at] = slots[slot] - 1;
    }
    part->vertices.count = (int)count;
    mr_release(part->arena, slots);
    return sources;
}

/* `components` is a constant, for the sake of plain loops. Adding -0 changes no number. */
static inline __attribute__((always_inline)) void
gather_vectors(float *next, const mr_vertices *from, mr_usage usage, const uint32_t *sources,
               int count, size_t components)
{
    const float *numbers = from->attributes[usage].numbers, scale = from->attributes[usage].scale;
    const vec4s offset =
        usage == MR_POSITION ? glms_vec4(from->position_offset, 0) : glms_vec4_broadcast(-0.0F);
    for (int at = 0; at < count; at++)
#pragma GCC unroll 4
        for (size_t k = 0; k < components; k++)
            *next++ = numbers[sources[at] * components + k] * scale + offset.raw[k];
}

static void gather_attribute(float *next, const mr_vertices *from, mr_usage usage,
                             const uint32_t *sources, int count, int components)
{
    const mr_attribute *given = &from->attributes[usage];
    switch (given->components == components && !given->constant ? components : 0) {
    case 2:
        gather_vectors(next, from, usage, sources, count, 2);
        break;
    case 3:
        gather_vectors(next, from, usage, sources, count, 3);
        break;
    case 4:
        gather_vectors(next, from, usage, sources, count, 4);
        break;
    default:
        for (int at = 0; at < count; at++, next += components) {
            vec4s value = usage == MR_POSITION ? glms_vec4(mr_vertex_position(from, sources[at]), 1)
                                               : mr_vertex_value(from, usage, sources[at]);
            memcpy(next, value.raw, (size_t)components * sizeof *next);
        }
    }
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
        if (set_attribute(part, usage, room_for(part, components), components))
            gather_attribute(part->numbers[usage], from, usage, sources, part->vertices.count,
                             components);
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

/* Heaviest first, with a bone that is named twice counted once. The rest of `room` is zeroed. */
static inline int sort_influences(const mr_influence *found, int found_count, float *entries,
                                  float *weights, int room)
{
    int count = 0;
    for (int at = 0; at < found_count; at++) {
        float entry = (float)found[at].entry, weight = found[at].weight;
        int place = 0;
        while (place < count && entries[place] != entry)
            place++;
        weight += place < count ? weights[place] : 0;
        count += place == count;
        for (; place > 0 && weights[place - 1] < weight; place--) {
            entries[place] = entries[place - 1];
            weights[place] = weights[place - 1];
        }
        entries[place] = entry;
        weights[place] = weight;
    }
    for (int at = count; at < room; at++)
        entries[at] = weights[at] = 0;
    return count;
}

/* Keeps the entries whose bits are set, and notes the place that each gets. They are bits so that a
 * small piece of a skin with thousands of bones does not cost them all. */
static void gather_table(mr_part *part, const mr_set *set, const uint64_t *used, float *places)
{
    int words = set->bone_count / 64 + 1, count = 0;
    for (int word = 0; word < words; word++)
        count += used[word] ? __builtin_popcountll(used[word]) : 0;
    part->bones = MR_NEW(part->arena, int, count);
    part->inverse_binds = set->inverse_binds ? MR_NEW(part->arena, mat4s, count) : NULL;
    part->bone_count = 0;
    places[0] = 0;
    for (int word = 0; word < words && set->bone_count && !failed(part->arena); word++) {
        for (uint64_t left = used[word]; left; left &= left - 1) {
            int entry = 64 * word + __builtin_ctzll(left);
            if (part->inverse_binds)
                part->inverse_binds[part->bone_count] = set->inverse_binds[entry];
            places[entry] = (float)part->bone_count;
            part->bones[part->bone_count++] = set->bones[entry];
        }
    }
}

/* Most skins have four weights a vertex, which need no sorting. Returns how many are in use; 0 if
 * this vertex is not so simple. */
static inline int copy_sorted_four(const mr_attribute *indices, const mr_attribute *shares,
                                   size_t vertex, float *entries, float *weights)
{
    typedef float four __attribute__((vector_size(16)));
    typedef int32_t wholes __attribute__((vector_size(16)));
    const four stored = (four)mr_sixteen_at(shares->numbers + 4 * vertex),
               weight = stored * shares->scale;
    const wholes is_used = stored != 0;
    const four given = (four)((wholes)mr_sixteen_at(indices->numbers + 4 * vertex) & is_used);
    const wholes entry = __builtin_convertvector(given, wholes),
                 distinct = entry | (~is_used & (wholes){-1, -2, -3, -4}),
                 is_simple = (weight >= __builtin_shufflevector(weight, (four){0}, 1, 2, 3, 4)) &
                             ((weight > 0) == is_used) &
                             (distinct != __builtin_shufflevector(distinct, distinct, 1, 2, 3, 0)) &
                             (distinct != __builtin_shufflevector(distinct, distinct, 2, 3, 0, 1));
    if (mr_bits_of((mr_sixteen)is_simple) != 0xFFFF)
        return 0;
    memcpy(entries, (four[]){__builtin_convertvector(entry, four)}, sizeof(four));
    memcpy(weights, (four[]){weight + 0}, sizeof(four));
    return __builtin_ctzll(~mr_bits_of((mr_sixteen)is_used)) / 4;
}

/* Without `sources` the vertices keep their order. Returns the most that any has. */
static int gather_influences(const mr_vertices *from, const mr_set *set, const uint32_t *sources,
                             int count, float *entries, float *weights, int room, uint64_t *used)
{
    const mr_attribute indices = from->attributes[MR_BONE_INDEX],
                       shares = from->attributes[MR_BONE_WEIGHT];
    const bool has_four = room == 4 && indices.numbers && indices.components == 4 &&
                          !indices.constant && shares.numbers && !shares.constant;
    int most = 1;
    for (int at = 0; at < count; at++, entries += room, weights += room) {
        const uint32_t vertex = sources ? sources[at] : (uint32_t)at;
        int own = has_four ? copy_sorted_four(&indices, &shares, vertex, entries, weights) : 0;
        if (own == 0) {
            mr_influence found[MR_MAX_INFLUENCES];
            own = sort_influences(found, mr_vertex_influences(from, set, vertex, found), entries,
                                  weights, room);
        }
        most = MR_MAX(most, own);
        for (int k = 0; k < MR_MAX(own, 1); k++) {
            const unsigned entry = (unsigned)(int)entries[k];
            if (!(used[entry / 64] >> entry % 64 & 1))
                used[entry / 64] |= UINT64_C(1) << entry % 64;
        }
    }
    return most;
}

static void gather_skin(mr_part *part, const mr_vertices *from, const mr_set *set,
                        const uint32_t *sources)
{
    mr_arena *arena = part->arena;
    const size_t count = (size_t)part->vertices.count;
    uint64_t *used = MR_NEW(arena, uint64_t, set->bone_count / 64 + 1);
    float *places = mr_resize(arena, NULL, (size_t)set->bone_count + 1, sizeof *places);
    if (used && places && part->skinning == MR_SKIN_NONE) {
        used[0] = count > 0;
        gather_table(part, set, used, places);
    } else if (used && places) {
        const int room = set->skinning == MR_SKIN_RIGID
                             ? 1
                             : MR_MAX(from->attributes[MR_BONE_WEIGHT].components, 1);
        float *entries = room_for(part, room), *weights = room_for(part, room);
        if (!entries || !weights)
            return;
        const int most =
            gather_influences(from, set, sources, (int)count, entries, weights, room, used);
        gather_table(part, set, used, places);
        /* Close up the entries and the columns that nothing uses. */
        bool closes_up = !failed(arena) && (most < room || part->bone_count < set->bone_count);
        for (size_t at = 0, next = 0; closes_up && at < count * (size_t)room; at += (size_t)room) {
            for (size_t k = at; k < at + (size_t)most; k++, next++) {
                entries[next] = places[(int)entries[k]];
                weights[next] = weights[k];
            }
        }
        set_attribute(part, MR_BONE_INDEX, entries, most);
        set_attribute(part, MR_BONE_WEIGHT, weights, most);
    }
    mr_release(arena, used);
    mr_release(arena, places);
}

mr_part mr_take_part(mr_arena *arena, const mr_vertices *vertices, const mr_set *set)
{
    mr_part part = {arena, .corners = mr_corners_in(set),
                    .skinning = set->bone_count ? set->skinning : MR_SKIN_NONE};
    list_corners(&part, set);
    uint32_t *sources = number_vertices(&part, vertices->count);
    if (!failed(arena)) {
        gather_attributes(&part, vertices, sources);
        gather_targets(&part, vertices, sources);
        gather_skin(&part, vertices, set, sources);
    }
    mr_release(arena, sources);
    return failed(arena) ? (mr_part){arena, .corners = part.corners} : part;
}

void mr_tidy_skin(mr_part *part)
{
    int *bones = part->bones;
    mat4s *inverse_binds = part->inverse_binds;
    gather_skin(part, &part->vertices,
                &(mr_set){part->skinning, bones, part->bone_count, inverse_binds}, NULL);
    if (failed(part->arena)) {
        mr_release_part(part);
        return;
    }
    mr_release(part->arena, bones);
    mr_release(part->arena, inverse_binds);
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
