/* An SMD's nodes and frames. The first frame is the rest pose, and the bind pose too. */
#include "formats/smd/reader.h"

/* A name runs to the line's last quote, so it may hold others. */
static mr_word take_node_name(mr_lines *lines)
{
    const char *first = lines->at + strspn(lines->at, " \t"), *last = strrchr(first, '"');
    if (*first != '"' || last == first)
        return mr_take_word(lines);
    const char *next = strchr(first + 1, '"'), *comment = strstr(next, "//");
    while (comment && (last > comment || *last != '"'))
        last--;
    lines->at = last + 1;
    return (mr_word){first + 1, (size_t)(last - first - 1)};
}

static int find_node(const mr_smd_reader *reader, int64_t number)
{
    return number >= 0 && number < reader->node_count && reader->nodes[number].number == number
               ? (int)number
               : mr_map_get(&reader->nodes_by_number, &number, sizeof number);
}

int mr_smd_node_numbered(mr_smd_reader *reader, int64_t number)
{
    int node = find_node(reader, number);
    if (node == MR_NONE)
        mr_error(reader->import.context, mr_line_place(&reader->lines), "bone-index-range",
                 "there is no node %lld; list it under \"nodes\", or export the file again",
                 (long long)number);
    return node;
}

static void add_node(mr_smd_reader *reader, mr_smd_node node)
{
    mr_arena *scratch = reader->import.scratch;
    int index = reader->node_count;
    if (find_node(reader, node.number) != MR_NONE) {
        mr_error(reader->import.context, mr_line_place(&reader->lines), "duplicate-bone",
                 "two nodes have the number %lld; give each its own", (long long)node.number);
        return;
    }
    const int64_t *key =
        node.number == index ? NULL : mr_copy(scratch, &node.number, 1, sizeof *key);
    if (!MR_APPEND(scratch, reader->nodes, reader->node_count))
        return;
    reader->nodes[index] = node;
    if (key)
        mr_map_put(scratch, &reader->nodes_by_number, key, sizeof *key, index);
}

void mr_smd_read_nodes(mr_smd_reader *reader)
{
    mr_lines *lines = &reader->lines;
    while (mr_smd_next_in(reader, "its nodes")) {
        mr_smd_node node = {.parent = MR_NONE, .location = mr_line_location(lines)};
        if (strchr("#;", *lines->at) ||
            !(mr_take_integer(lines, &node.number) || mr_report_number(lines, "a node")))
            continue;
        mr_word name = take_node_name(lines);
        node.name = mr_import_name(&reader->import, node.location, name.text, name.length);
        if (mr_take_integer(lines, &node.parent) || mr_report_number(lines, "a node"))
            mr_report_excess(lines, "a node");
        add_node(reader, node);
    }
}

static void read_time(mr_smd_reader *reader)
{
    int64_t time = 0, *times = reader->times;
    int count = reader->frame_count;
    if (!mr_take_integer(&reader->lines, &time))
        mr_report_number(&reader->lines, "a time");
    else if (count && time <= times[count - 1])
        mr_error(reader->import.context, mr_line_place(&reader->lines), "key-order",
                 "time %lld comes after time %lld; put the frames in order", (long long)time,
                 (long long)times[count - 1]);
    else if (count && time - times[0] > MR_MOST_FRAMES)
        mr_error(reader->import.context, mr_line_place(&reader->lines), "sample-limit",
                 "the clip is longer than the limit of 16,777,216 frames; number them one by one");
    else if (MR_APPEND(reader->import.scratch, reader->times, reader->frame_count))
        reader->times[count] = time;
}

static void read_key(mr_smd_reader *reader)
{
    mr_lines *lines = &reader->lines;
    int64_t number = 0;
    mr_smd_key key = {reader->frame_count - 1};
    if (!mr_take_integer(lines, &number) || mr_take_floats(lines, key.translate.raw, 3) < 3 ||
        mr_take_floats(lines, key.rotate.raw, 3) < 3) {
        mr_report_number(lines, "a bone's pose");
        return;
    }
    mr_report_excess(lines, "a bone's pose");
    if (reader->frame_count == 0)
        mr_error(reader->import.context, mr_line_place(lines), "bad-statement",
                 "a pose comes before any time; put \"time 0\" above it");
    int index = mr_smd_node_numbered(reader, number);
    if (index == MR_NONE || reader->frame_count == 0)
        return;
    mr_smd_node *node = &reader->nodes[index];
    bool is_repeated = node->key_count && node->keys[node->key_count - 1].frame == key.frame;
    if (is_repeated || MR_APPEND(reader->import.scratch, node->keys, node->key_count))
        node->keys[node->key_count - 1] = key;
}

void mr_smd_read_frames(mr_smd_reader *reader)
{
    mr_lines *lines = &reader->lines;
    while (mr_smd_next_in(reader, "its skeleton")) {
        const char *start = lines->at;
        if (mr_word_is(mr_take_word(lines), "time")) {
            read_time(reader);
        } else if (!strchr("#;", *start)) {
            lines->at = start;
            read_key(reader);
        }
    }
}

/* Nodes keep their order. Only where they have no single root is one added, before them. */
static bool add_root(mr_smd_reader *reader)
{
    mr_import *import = &reader->import;
    mr_namer taken = {import->arena};
    int roots = 0;
    for (int at = 0; at < reader->node_count; at++)
        roots += reader->nodes[at].parent < 0;
    reader->first_bone = import->model->conventions.has_invented_root = roots != 1;
    for (int at = 0; roots != 1 && at < reader->node_count; at++)
        mr_unique_name(&taken, reader->nodes[at].name);
    return roots == 1 || mr_import_bone(import, mr_unique_name(&taken, "root"), MR_NONE) != MR_NONE;
}

bool mr_smd_add_bones(mr_smd_reader *reader)
{
    mr_import *import = &reader->import;
    if (!add_root(reader))
        return false;
    for (int at = 0; at < reader->node_count; at++) {
        const mr_smd_node *node = &reader->nodes[at];
        mr_place place = mr_import_place(import, node->location);
        int parent = node->parent < 0 ? MR_NONE : find_node(reader, node->parent);
        if (node->parent >= 0 && parent == MR_NONE)
            mr_error(
                import->context, place, "missing-parent",
                "the parent of \"%.200s\" is node %lld, which does not exist; give it -1 for none",
                node->name, (long long)node->parent);
        int bone = mr_import_bone(import, node->name, parent + reader->first_bone);
        if (bone == MR_NONE)
            return false;
        mr_bone *added = &import->model->bones[bone];
        added->extras.location = node->location;
        if (node->key_count) {
            added->rest.translate = node->keys->translate;
            added->rest.rotate = node->keys->rotate;
        }
        if (reader->frame_count && (node->key_count == 0 || node->keys->frame > 0))
            mr_warn(
                import->context, place, "missing-pose",
                "the first frame does not place \"%.200s\", so it rests %s; list every bone there",
                node->name, node->key_count ? "as in its first key" : "at its parent's origin");
    }
    return true;
}

static vec4s value_of(const mr_smd_key *key, mr_property property)
{
    const float *turn = key->rotate.raw;
    return property == MR_ANIMATES_TRANSLATION
               ? glms_vec4(key->translate, 0)
               : mr_quaternion_from_rotation(mr_rotation_from_euler(turn[0], turn[1], turn[2]));
}

/* A bone that a frame leaves out stays as it was, so a gap gets a key at its end. */
static void add_channel(mr_smd_reader *reader, mr_clip *clip, int index, mr_property property)
{
    mr_arena *arena = reader->import.arena;
    const mr_smd_node *node = &reader->nodes[index];
    size_t components = (size_t)mr_components_of(property), room = (size_t)node->key_count,
           count = 0;
    for (int at = 1; at < node->key_count; at++)
        room += node->keys[at].frame > node->keys[at - 1].frame + 1;
    float *times = MR_NEW(arena, float, room),
          *values = mr_alloc(arena, room * components, sizeof *values);
    vec4s before = value_of(node->keys, property);
    bool moves = false;
    for (int at = 0; times && values && at < node->key_count; at++) {
        const mr_smd_key *key = &node->keys[at];
        vec4s value = value_of(key, property);
        if (property == MR_ANIMATES_ROTATION && glms_vec4_dot(value, before) < 0)
            value = glms_vec4_negate(value);
        for (int back = at && key->frame > key[-1].frame + 1; back >= 0; back--, count++) {
            times[count] =
                (float)(reader->times[key->frame - back] - *reader->times) / MR_FRAMES_A_SECOND;
            memcpy(values + count * components, back ? before.raw : value.raw,
                   components * sizeof *values);
        }
        moves |= !glms_vec4_eqv(value, before);
        before = value;
    }
    mr_add_bone_keys(
        arena, clip, index + reader->first_bone, property,
        (mr_segment){MR_LINEAR, (int)components, moves ? (int)count : 1, times, values});
}

/* The file has no rate. The console's tools write one frame for each of the console's. */
bool mr_smd_add_clip(mr_smd_reader *reader)
{
    mr_import *import = &reader->import;
    if (reader->frame_count < (mr_is_located(reader->triangles_location) ? 2 : 1))
        return true;
    double frames = (double)(reader->times[reader->frame_count - 1] - *reader->times);
    mr_clip *clip =
        mr_import_clip(import, mr_model_name(import->model), frames / MR_FRAMES_A_SECOND);
    if (!clip)
        return false;
    clip->binds_by_name = true; /* so a model that borrows it keeps its own scales */
    for (int at = 0; at < reader->node_count; at++) {
        if (reader->nodes[at].key_count == 0)
            continue;
        add_channel(reader, clip, at, MR_ANIMATES_TRANSLATION);
        add_channel(reader, clip, at, MR_ANIMATES_ROTATION);
    }
    return mr_import_has_memory(import);
}
