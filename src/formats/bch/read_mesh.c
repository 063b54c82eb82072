/* A mesh's shape: its sets of primitives, and the vertices that its commands describe. */
#include "formats/bch/reader.h"
#include "formats/pica/vertices.h"

/* ---- Primitives ---- */

/* `pointer` leads to the indices. */
static void read_stream(mr_record pointer, uint32_t count, mr_topology topology, mr_stream *stream)
{
    mr_bch_kind kind = mr_bch_kind_at(pointer, 0);
    bool is_wide = kind == MR_BCH_TO_WIDE_INDICES || kind == MR_BCH_TO_EXTRA_WIDE_INDICES;
    if (count && !is_wide && kind != MR_BCH_TO_NARROW_INDICES &&
        kind != MR_BCH_TO_EXTRA_NARROW_INDICES)
        mr_record_fault(pointer, 0, "bch-structure",
                        "has a pointer to indices whose kind does not give their width");
    *stream =
        (mr_stream){topology, .index_bytes = 1 + is_wide, .location = mr_location_of(pointer)};
    if (topology == MR_TRIANGLES && count % 3) {
        mr_record_unread(pointer, 0, "indices after its last whole triangle");
        count -= count % 3;
    }
    stream->index_count = mr_one_of(pointer, 0, count, INT32_MAX, "an index count of");
    uint64_t size = (uint64_t)count * (uint64_t)stream->index_bytes;
    mr_fill_stream(pointer, 0, count ? mr_bch_bulk(pointer, 0, size, "indices") : NULL, stream);
}

static bool has_bones(const marrow_model *model)
{
    return model->submodels[model->submodel_count - 1].bones.count > 0;
}

static void read_submesh(mr_record record, const mat4s *binds, mr_set *set)
{
    static const mr_skinning skinnings[] = {[MR_BCH_SKIN_NONE] = MR_SKIN_NONE,
                                            [MR_BCH_SKIN_SMOOTH] = MR_SKIN_SMOOTH,
                                            [MR_BCH_SKIN_RIGID] = MR_SKIN_RIGID};
    marrow_model *model = record.reader->model;
    int skinning = mr_bch_choice(record, MR_BCH_SUBMESH_SKINNING, MR_COUNT(skinnings), "skinning");
    int count =
        mr_one_of(record, MR_BCH_SUBMESH_BONE_COUNT, mr_u16(record, MR_BCH_SUBMESH_BONE_COUNT),
                  MR_BCH_MOST_TABLE_BONES + 1, "a bone count of");
    count = has_bones(model) ? count : 0;
    set->skinning = count ? skinnings[skinning] : MR_SKIN_NONE;
    set->location = set->table_location = mr_location_of(record);
    mr_read_bone_table(mr_counted(mr_record_within(record, MR_BCH_SUBMESH_BONES, "bone table"),
                                  (uint32_t)count, sizeof(uint16_t)),
                       binds, set);
    for (int at = 0; set->inverse_binds && at < set->bone_count; at++)
        if (isnan(set->inverse_binds[at].m00))
            mr_record_fault(record, MR_BCH_SUBMESH_BONES, "bad-number",
                            "has a bone whose inverse bind matrix is not finite");

    mr_bch_commands commands;
    mr_bch_run(record, MR_BCH_SUBMESH_COMMANDS, "submesh's list of commands", &commands);
    mr_bch_expect_only(&commands, MR_PICA_BASE_ADDRESS, MR_PICA_UNIFORM_SELECTOR);
    if (commands.state.draw_count > 1)
        mr_record_unread(record, MR_BCH_SUBMESH_COMMANDS, "triangles before its last ones");
    uint32_t index_count = commands.state.registers.values[MR_PICA_INDEX_COUNT];
    mr_stream *stream = index_count ? MR_NEW(model->arena, mr_stream, 1) : NULL;
    if (stream)
        read_stream(mr_bch_address(&commands, MR_PICA_INDICES, "indices"), index_count,
                    mr_pica_decode_topology(&commands.state.registers), stream);
    set->streams = stream;
    set->stream_count = stream != NULL;
}

/* Its tree only spares the console what is out of sight, so every range is drawn. */
static void read_culled(mr_record record, mr_shape *shape)
{
    marrow_model *model = record.reader->model;
    mr_records ranges = mr_array(record, MR_BCH_CULLING_RANGES, MR_BCH_ARRAY_SIZE, "index range");
    bool has_bone = has_bones(model) && (int16_t)mr_u16(record, MR_BCH_CULLING_BONE) >= 0;
    mr_set common = {.location = mr_location_of(record), .table_location = mr_location_of(record)};
    mr_read_bone_table(mr_counted(mr_record_within(record, MR_BCH_CULLING_BONE, record.kind),
                                  has_bone, sizeof(uint16_t)),
                       NULL, &common);
    mr_stream *streams = MR_NEW(model->arena, mr_stream, ranges.count);
    shape->sets = MR_NEW(model->arena, mr_set, ranges.count);
    MR_EACH(at, ranges) {
        mr_record range = mr_element_at(ranges, at);
        read_stream(mr_record_within(range, MR_BCH_ARRAY_POINTER, range.kind),
                    mr_u32(range, MR_BCH_ARRAY_COUNT), MR_TRIANGLES, &streams[at]);
        common.streams = &streams[at];
        common.stream_count = 1;
        shape->sets[shape->set_count++] = common;
    }
}

/* ---- Vertices ---- */

/* No count is stored. */
static int count_vertices(const mr_shape *shape)
{
    uint32_t count = 0;
    for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++)
        for (int at = 0; set->stream_count && at < set->streams->index_count; at++)
            count = MR_MAX(count, set->streams->indices[at] + 1);
    return (int)count;
}

static float uniform_number(const mr_bch_commands *commands, int uniform, int component)
{
    float value = commands->state.uniforms[uniform].values[component];
    if (isfinite(value))
        return value;
    mr_record_fault(commands->list, 0, "bad-number", "gives uniform %d a number that is not finite",
                    uniform);
    return 0;
}

static float scale_of(const mr_bch_commands *commands, mr_usage usage)
{
    int position = (int)usage - (usage > MR_BONE_INDEX),
        uniform = MR_BCH_UNIFORM_SCALES + position / 4;
    return usage != MR_BONE_INDEX && position < MR_BCH_SCALE_COUNT &&
                   commands->state.uniforms[uniform].is_set
               ? uniform_number(commands, uniform, position % 4)
               : 1;
}

/* The GPU always has four numbers, of which the stock shader takes these. */
static int components_of(mr_usage usage)
{
    return usage <= MR_TANGENT ? 3 : usage >= MR_UV0 && usage <= MR_UV2 ? 2 : 4;
}

static mr_attribute read_fixed(const mr_bch_commands *commands, int slot, mr_usage usage)
{
    /* SPICA writes fixed normals beside a scale of 0. */
    float scale = scale_of(commands, usage);
    float *numbers = MR_NEW(commands->list.reader->model->arena, float, 4);
    for (int at = 0; numbers && at < components_of(usage); at++) {
        numbers[at] = commands->state.fixed[slot].values[at] * (scale == 0 ? 1 : scale);
        if (!isfinite(numbers[at]))
            mr_record_fault(commands->list, 0, "bad-number",
                            "gives a fixed attribute a number that is not finite");
    }
    return (mr_attribute){numbers, components_of(usage), true,
                          1,       MR_STORE_FLOAT,       mr_location_of(commands->list)};
}

static mr_attribute read_fed(const mr_bch_commands *commands, const mr_pica_slot *slot,
                             size_t count)
{
    mr_attribute attribute = {NULL,          slot->components,
                              false,         scale_of(commands, slot->usage),
                              slot->storage, mr_location_of(commands->list)};
    mr_record data = {commands->list.reader};
    if (count) {
        mr_record pointer =
            mr_bch_address(commands, mr_pica_buffer_start(slot->buffer), "vertices");
        size_t width = (size_t)mr_facts_of_storage(slot->storage).bytes * (size_t)slot->components;
        mr_bch_bulk(pointer, 0, (count - 1) * slot->stride + slot->offset + width, "vertices");
        data = mr_optional(pointer, 0, "vertex data");
    }
    const mr_record first = mr_record_within(data, slot->offset, data.kind);
    /* Converters leave such numbers where they derive a normal or a tangent from a flat triangle.
     */
    if (slot->usage == MR_POSITION || slot->usage == MR_BONE_INDEX || slot->usage == MR_BONE_WEIGHT)
        mr_read_numbers(first, count, slot->stride, &attribute);
    else
        mr_read_numbers_or_zeros(first, count, slot->stride, &attribute);
    return attribute;
}

static void read_vertices(mr_record record, mr_vertices *vertices)
{
    mr_bch_commands commands;
    mr_bch_run(record, MR_BCH_MESH_SET_UP, "mesh's set-up", &commands);
    mr_bch_expect_only(&commands, MR_PICA_BASE_ADDRESS, MR_PICA_REGISTER_COUNT);
    mr_pica_vertex_format format;
    mr_bch_report(&commands, mr_pica_decode_vertex_format(&commands.state.registers, &format));
    for (int axis = 0; axis < 3; axis++)
        vertices->position_offset.raw[axis] =
            uniform_number(&commands, MR_BCH_UNIFORM_POSITION_OFFSET, axis);
    bool has_stream = false;
    for (int at = 0; at < format.slot_count && mr_is_sound(record.reader); at++) {
        const mr_pica_slot *slot = &format.slots[at];
        mr_attribute *attribute = &vertices->attributes[slot->usage];
        if (slot->buffer != MR_NONE)
            *attribute = read_fed(&commands, slot, (size_t)vertices->count);
        else if (slot->is_fixed && commands.state.fixed[at].is_set && !attribute->numbers)
            *attribute = read_fixed(&commands, at, slot->usage);
        has_stream |= slot->buffer != MR_NONE;
    }
    if (!mr_is_sound(record.reader) || (has_stream && mr_has_attribute(vertices, MR_POSITION)))
        return;
    if (vertices->count)
        mr_record_fault(record, MR_BCH_MESH_SET_UP, "missing-position",
                        "has no stream of positions");
    else
        vertices->attributes[MR_POSITION] = read_fed(
            &commands, &(mr_pica_slot){MR_POSITION, .storage = MR_STORE_FLOAT, .components = 3}, 0);
}

bool mr_bch_has_vertices(mr_record mesh)
{
    mr_bch_commands commands;
    mr_bch_run(mesh, MR_BCH_MESH_SET_UP, "mesh's set-up", &commands);
    bool has_any = false;
    for (int buffer = 0; buffer < MR_PICA_SLOTS; buffer++)
        has_any |= mr_bch_is_address(&commands, mr_pica_buffer_start(buffer));
    return has_any;
}

void mr_bch_read_shape(mr_record mesh, mr_record culling, const mat4s *binds)
{
    marrow_model *model = mesh.reader->model;
    mr_vertices *vertices = MR_NEW(model->arena, mr_vertices, 1);
    mr_shape *shape = vertices ? mr_add_shape(model, vertices) : NULL;
    if (!shape)
        return;
    shape->extras.location = mr_location_of(mesh);
    mr_records submeshes = mr_array(mesh, MR_BCH_MESH_SUBMESHES, MR_BCH_SUBMESH_SIZE, "submesh");
    if (submeshes.count || !culling.kind)
        shape->sets = MR_NEW(model->arena, mr_set, submeshes.count);
    else
        read_culled(culling, shape);
    MR_EACH(at, submeshes)
        read_submesh(mr_element_at(submeshes, at), binds, &shape->sets[shape->set_count++]);
    if (!mr_is_sound(mesh.reader))
        return;
    vertices->count = count_vertices(shape);
    read_vertices(mesh, vertices);
}
