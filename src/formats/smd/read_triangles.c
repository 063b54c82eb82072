/* An SMD's triangles: a line that names a texture, and one for each corner. */
#include "base/path.h"
#include "formats/format.h"
#include "formats/smd/reader.h"
#include "model/check.h"

enum { NUMBERS = 8 }; /* a position, a normal and a UV */
enum { LONGEST_RECALLED = 184 };

/* Valve's tools drop any ending, and the console's tools write that of the picture. */
static bool names_picture(const char *name)
{
    const char *extension = mr_path_extension(name);
    const mr_file_format *format = mr_format_with_extension(extension);
    return (format && format->shown.holds & MARROW_HOLDS_PICTURE) ||
           mr_word_is_among((mr_word){extension, strlen(extension)}, ".vtf .vmt .tif .tiff");
}

static int material_named(mr_smd_reader *reader, mr_word word)
{
    mr_import *import = &reader->import;
    int known = mr_map_get(&reader->materials_by_name, word.text, word.length);
    const char *key = known == MR_NONE ? mr_copy_text(import->arena, word.text, word.length) : NULL;
    if (!key)
        return known;
    mr_location location = mr_line_location(&reader->lines);
    mr_pbr surface = mr_plain_surface();
    bool has_ending = names_picture(key);
    if (*key) {
        surface.base = mr_default_pbr().base;
        surface.maps[MR_BASE_MAP] = surface.maps[MR_OPACITY_MAP] = mr_map_of((mr_picture_source){
            has_ending ? key : mr_format(import->arena, "%s.png", key), .location = location});
    }
    size_t length = word.length - (has_ending ? strlen(mr_path_extension(key)) : 0);
    int index = mr_import_material(
        import, *key ? mr_import_name(import, location, key, length) : "DefaultMaterial", location,
        &surface);
    mr_map_put_name(import->scratch, &reader->materials_by_name, key, index);
    return index;
}

static void add_weight(mr_smd_reader *reader, int64_t number, float share)
{
    int node = share > 0 ? mr_smd_node_numbered(reader, number) : MR_NONE;
    if (node != MR_NONE &&
        MR_RESERVE(reader->import.scratch, reader->weights, (size_t)reader->weight_count + 1))
        reader->weights[reader->weight_count++] =
            (mr_point_weight){reader->point_count, node, share};
}

/* What the links leave goes to the parent bone, unless it is only their rounding. */
static bool read_weights(mr_smd_reader *reader, int64_t parent)
{
    mr_lines *lines = &reader->lines;
    int64_t count = 0, number = 0;
    float total = 0, share = 0;
    if (mr_has_word(lines) && !mr_take_integer(lines, &count))
        return false;
    for (; count > 0; count--) {
        if (!mr_take_integer(lines, &number) || !mr_take_float(lines, &share))
            return false;
        add_weight(reader, number, share);
        total += MR_MAX(share, 0);
    }
    if (total < 0.975F && parent >= 0)
        add_weight(reader, parent, 1 - total);
    return true;
}

static uint32_t hash_of(const float numbers[NUMBERS])
{
    uint64_t words[NUMBERS / 2], hash = 0;
    memcpy(words, numbers, sizeof words);
    for (int at = 0; at < NUMBERS / 2; at++)
        hash = (hash ^ words[at] ^ hash >> 29) * UINT64_C(0x9E3779B97F4A7C15);
    return (uint32_t)(hash >> 32);
}

static bool make_room_to_see(mr_smd_reader *reader)
{
    if (2 * (size_t)reader->point_count < reader->seen_room)
        return true;
    size_t room = MR_MAX(4 * reader->seen_room, 256);
    struct mr_smd_seen *seen = MR_NEW(reader->import.scratch, struct mr_smd_seen, room);
    for (size_t at = 0; seen && at < reader->seen_room; at++) {
        size_t slot = reader->seen[at].hash & (room - 1);
        while (reader->seen[at].point_plus_one && seen[slot].point_plus_one)
            slot = (slot + 1) & (room - 1);
        if (reader->seen[at].point_plus_one)
            seen[slot] = reader->seen[at];
    }
    if (!seen)
        return false;
    mr_release(reader->import.scratch, reader->seen);
    reader->seen = seen;
    reader->seen_room = room;
    return true;
}

static uint32_t first_weight(const mr_smd_reader *reader, uint32_t point)
{
    return point ? reader->weight_ends[point - 1] : 0;
}

/* The new corner's weights are those after the last point's. */
static bool is_like(const mr_smd_reader *reader, size_t point, const float numbers[NUMBERS])
{
    uint32_t old = first_weight(reader, (uint32_t)point),
             fresh = first_weight(reader, reader->point_count);
    bool is_same = reader->weight_ends[point] - old == reader->weight_count - fresh &&
                   mr_same_bytes(reader->positions + 3 * point, numbers, sizeof(float[3])) &&
                   mr_same_bytes(reader->normals + 3 * point, numbers + 3, sizeof(float[3])) &&
                   mr_same_bytes(reader->uvs + 2 * point, numbers + 6, sizeof(float[2]));
    for (; is_same && fresh < reader->weight_count; old++, fresh++)
        is_same = reader->weights[old].joint == reader->weights[fresh].joint &&
                  reader->weights[old].weight == reader->weights[fresh].weight;
    return is_same;
}

static uint32_t point_for(mr_smd_reader *reader, const float numbers[NUMBERS])
{
    enum { MOST_PROBES = 32 }; /* so that no file takes quadratic time */
    mr_arena *scratch = reader->import.scratch;
    if (!make_room_to_see(reader))
        return 0;
    uint32_t hash = hash_of(numbers);
    struct mr_smd_seen *slot = NULL;
    for (uint32_t probe = 0; probe < MOST_PROBES && (!slot || slot->point_plus_one); probe++) {
        slot = &reader->seen[(hash + probe) & (reader->seen_room - 1)];
        if (slot->point_plus_one && slot->hash == hash &&
            is_like(reader, slot->point_plus_one - 1, numbers)) {
            reader->weight_count = first_weight(reader, reader->point_count);
            return slot->point_plus_one - 1;
        }
    }
    size_t point = reader->point_count;
    if (!MR_RESERVE(scratch, reader->positions, 3 * (point + 1)) ||
        !MR_RESERVE(scratch, reader->normals, 3 * (point + 1)) ||
        !MR_RESERVE(scratch, reader->uvs, 2 * (point + 1)) ||
        !MR_RESERVE(scratch, reader->weight_ends, point + 1))
        return 0;
    memcpy(reader->positions + 3 * point, numbers, sizeof(float[3]));
    memcpy(reader->normals + 3 * point, numbers + 3, sizeof(float[3]));
    memcpy(reader->uvs + 2 * point, numbers + 6, sizeof(float[2]));
    reader->weight_ends[point] = reader->weight_count;
    *slot = (struct mr_smd_seen){hash, ++reader->point_count};
    return (uint32_t)point;
}

/* Exporters write "NaN" for the normal of a face without area, and a normal can be made again. */
static bool take_normal(mr_lines *lines, float normal[3])
{
    int count = mr_take_floats(lines, normal, 3);
    if (count == 3 || !mr_has_word(lines))
        return count == 3;
    mr_word word = mr_take_word(lines);
    mr_import_leaves_out(lines->import, mr_line_location(lines), "its face's own normal stands in",
                         "a normal with \"%.*s\" for a number", MR_SHOWN(word));
    while (++count < 3)
        mr_take_word(lines);
    normal[0] = normal[1] = normal[2] = 0;
    return true;
}

static uint32_t read_corner(mr_smd_reader *reader)
{
    mr_lines *lines = &reader->lines;
    uint32_t *known = mr_recall_line(lines, LONGEST_RECALLED);
    if (*known)
        return *known - 1;
    int64_t parent = 0;
    float numbers[NUMBERS] = {0};
    if (mr_take_integer(lines, &parent) && mr_take_floats(lines, numbers, 3) == 3 &&
        take_normal(lines, numbers + 3) && mr_take_floats(lines, numbers + 6, 2) == 2 &&
        read_weights(reader, parent))
        mr_report_excess(lines, "a vertex's weights");
    else
        mr_report_number(lines, "a vertex");
    uint32_t point = point_for(reader, numbers);
    /* A fault is reported on every line that has it. */
    *known = reader->import.context->status == MARROW_OK ? point + 1 : 0;
    return point;
}

/* A triangle without a texture has a blank line for its name, and so starts with a corner. */
static bool is_corner(mr_lines *lines)
{
    const char *start = lines->at;
    float numbers[NUMBERS + 1];
    bool is_one = mr_take_floats(lines, numbers, NUMBERS + 1) > NUMBERS;
    lines->at = start;
    return is_one;
}

void mr_smd_read_triangles(mr_smd_reader *reader)
{
    mr_lines *lines = &reader->lines;
    mr_arena *scratch = reader->import.scratch;
    reader->triangles_location = mr_line_location(lines);
    while (mr_smd_next_in(reader, "its triangles")) {
        size_t at = reader->triangle_count;
        bool is_named = !is_corner(lines);
        mr_place place = mr_line_place(lines);
        if (!MR_RESERVE(scratch, reader->points, 3 * (at + 1)) ||
            !MR_RESERVE(scratch, reader->slots, at + 1))
            return;
        reader->slots[at] =
            material_named(reader, is_named ? mr_take_name(lines) : (mr_word){"", 0});
        for (size_t corner = 0; corner < 3; corner++) {
            if ((is_named || corner) && !mr_smd_next_in(reader, "its triangles")) {
                if (!lines->input->failed)
                    mr_error(
                        reader->import.context, place, "partial-triangle",
                        "the last triangle has fewer than three corners; complete or remove it");
                return;
            }
            reader->points[3 * at + corner] = read_corner(reader);
        }
        reader->triangle_count++;
    }
}

/* NULL after a failure, such as a cycle of bones. */
static const mat4s *inverse_binds_of(mr_import *import)
{
    marrow_model *model = import->model;
    size_t errors = import->context->error_count;
    mr_order_bones(import->context, model);
    mat4s *placed = MR_NEW(import->scratch, mat4s, model->bone_count),
          *inverses = MR_NEW(import->arena, mat4s, model->bone_count);
    if (!mr_import_has_memory(import) || import->context->error_count > errors)
        return NULL;
    for (int at = 0; at < model->bone_count; at++) {
        int bone = model->bone_order[at], parent = model->bones[bone].parent;
        mat4s local = mr_transform_matrix(&model->bones[bone].rest);
        placed[bone] = parent == MR_NONE ? local : glms_mat4_mul(placed[parent], local);
        mr_invert(&placed[bone], &inverses[bone]);
    }
    return inverses;
}

bool mr_smd_add_mesh(mr_smd_reader *reader)
{
    mr_import *import = &reader->import;
    marrow_model *model = import->model;
    if (reader->triangle_count == 0)
        return true;
    const mat4s *inverse_binds = inverse_binds_of(import);
    int *joints = MR_NEW(import->arena, int, model->bone_count),
        *materials = MR_NEW(import->scratch, int, model->material_count);
    if (!inverse_binds || !joints || !materials)
        return false;
    for (int at = 0; at < model->bone_count; at++)
        joints[at] = at;
    for (int at = 0; at < model->material_count; at++)
        materials[at] = at;
    for (uint32_t at = 0; at < reader->weight_count; at++)
        reader->weights[at].joint += reader->first_bone;
    mr_release(import->scratch, reader->seen);
    mr_polygons mesh = {reader->positions,      reader->point_count, 3 * reader->triangle_count,
                        reader->triangle_count, reader->points,      .slots = reader->slots};
    mesh.layers[MR_NORMAL] = (mr_layer){reader->normals, 3, reader->point_count};
    mesh.layers[MR_UV0] = (mr_layer){reader->uvs, 2, reader->point_count};
    mr_object object = {model->bone_order[0],
                        materials,
                        model->material_count,
                        joints,
                        inverse_binds,
                        model->bone_count,
                        .location = reader->triangles_location};
    mr_import_weights(import, object.location, &mesh, reader->weights, reader->weight_count,
                      object.bone);
    mr_split_mesh split = mr_split_polygons(import->arena, &mesh);
    return mr_import_object(import, &split, &object);
}
