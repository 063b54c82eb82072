/* A shape: its vertex attributes, and its sets of primitives. */
#include "formats/cgfx/reader.h"

static mr_attribute *attribute_of(mr_record record, mr_vertices *vertices)
{
    return &vertices->attributes[mr_choice(record, MR_ATTRIBUTE_USAGE, MR_CONSOLE_USAGES, "usage")];
}

static void read_constant(mr_record record, mr_vertices *vertices)
{
    mr_records values = mr_array(record, MR_CONSTANT_VALUE, sizeof(float), "constant attribute");
    values.count = MR_MIN(values.count, 4);
    float *numbers = MR_NEW(record.reader->model->arena, float, 4);
    MR_EACH(at, values)
        numbers[at] = mr_f32(mr_element_at(values, at), 0);
    if (values.count)
        *attribute_of(record, vertices) =
            (mr_attribute){numbers, values.count, true, 1, MR_STORE_FLOAT, mr_location_of(record)};
}

/* A `stride` of 0 is a stream with a tightly packed array of its own. */
static void read_stream(mr_record record, mr_records blob, size_t stride, mr_vertices *vertices)
{
    uint32_t type = mr_u32(record, MR_STREAM_ELEMENT_TYPE);
    int components = mr_choice(record, MR_STREAM_COMPONENT_COUNT, 5, "component count");
    size_t offset = stride ? mr_u32(record, MR_STREAM_OFFSET_IN_VERTEX) : 0,
           width = mr_gl_size(type) * (size_t)components;
    stride = stride ? stride : width;
    if (type != MR_GL_FLOAT && (type < MR_GL_BYTE || type > MR_GL_SHORT))
        mr_record_fault(record, MR_STREAM_ELEMENT_TYPE, "cgfx-value",
                        "has the unknown element type 0x%X", type);
    if (!width || (uint64_t)offset + width > stride) {
        mr_record_fault(record, MR_STREAM_OFFSET_IN_VERTEX, "cgfx-value",
                        "has %zu bytes at %zu in a vertex of %zu", width, offset, stride);
        return;
    }
    mr_storage storage = type == MR_GL_FLOAT   ? MR_STORE_FLOAT
                         : type == MR_GL_SHORT ? MR_STORE_SHORT
                         : type == MR_GL_BYTE  ? MR_STORE_BYTE
                                               : MR_STORE_UBYTE;
    mr_attribute attribute = {
        NULL, components, false, mr_f32(record, MR_STREAM_SCALE), storage, mr_location_of(record)};
    size_t count = (size_t)blob.count / stride;
    mr_read_numbers(mr_record_within(blob.slots, offset, blob.slots.kind), count, stride,
                    &attribute);
    *attribute_of(record, vertices) = attribute;
    vertices->count = MR_MIN(vertices->count, (int)count);
}

static void read_attribute(mr_record record, mr_vertices *vertices)
{
    uint32_t type = mr_u32(record, MR_OBJECT_TYPE);
    if (type == MR_TYPE_CONSTANT) {
        read_constant(record, vertices);
    } else if (type == MR_TYPE_STREAM) {
        read_stream(record, mr_array(record, MR_STREAM_OWN_DATA, 1, "vertex data"), 0, vertices);
    } else if (type == MR_TYPE_INTERLEAVED && mr_u32(record, MR_INTERLEAVED_STRIDE)) {
        mr_records blob = mr_array(record, MR_INTERLEAVED_VERTICES, 1, "vertex data");
        mr_records streams = mr_list(record, MR_INTERLEAVED_STREAMS, "vertex stream");
        MR_EACH(at, streams)
            read_stream(mr_record_at(streams, at), blob, mr_u32(record, MR_INTERLEAVED_STRIDE),
                        vertices);
    } else {
        mr_record_fault(record, MR_OBJECT_TYPE, "cgfx-value",
                        "has an unknown type (0x%08X) or no stride", type);
    }
}

static void read_indices(mr_record record, mr_stream *stream)
{
    uint32_t type = mr_u32(record, MR_INDEX_STREAM_TYPE);
    if (type != MR_GL_UBYTE && type != MR_GL_USHORT)
        mr_record_fault(record, MR_INDEX_STREAM_TYPE, "cgfx-value",
                        "has the unknown index type 0x%X", type);
    mr_records blob = mr_array(record, MR_INDEX_STREAM_INDICES, 1, "index data");
    const uint8_t *bytes = mr_record_bytes(blob.slots, 0, (size_t)blob.count);
    stream->topology =
        mr_one_of(record, MR_INDEX_STREAM_TOPOLOGY, mr_u8(record, MR_INDEX_STREAM_TOPOLOGY),
                  MR_TRIANGLE_FAN + 1, "topology");
    stream->index_bytes = (int)mr_gl_size(type);
    stream->index_count = blob.count / stream->index_bytes;
    stream->location = mr_location_of(record);
    mr_fill_stream(record, MR_INDEX_STREAM_INDICES, bytes, stream);
}

static void read_primitives(mr_records primitives, mr_set *set)
{
    mr_stream *streams = NULL;
    MR_EACH(primitive, primitives) {
        mr_records listed = mr_list(mr_record_at(primitives, primitive), MR_PRIMITIVE_INDEX_STREAMS,
                                    "index stream");
        MR_EACH(at, listed) {
            mr_record record = mr_record_at(listed, at);
            if (!mr_u8(record, MR_INDEX_STREAM_VISIBLE)) {
                mr_record_unread(record, MR_INDEX_STREAM_VISIBLE, "hidden triangles");
            } else if (MR_APPEND(record.reader->model->arena, streams, set->stream_count)) {
                streams[set->stream_count - 1].primitive = primitive;
                read_indices(record, &streams[set->stream_count - 1]);
            }
        }
    }
    set->streams = streams;
}

static void read_set(mr_record record, const mat4s *binds, mr_set *set)
{
    set->skinning =
        mr_choice(record, MR_PRIMITIVE_SET_SKINNING, MR_SKIN_SMOOTH + 1, "skinning mode");
    set->location = set->table_location = mr_location_of(record);
    mr_read_bone_table(
        mr_array(record, MR_PRIMITIVE_SET_BONE_TABLE, sizeof(uint32_t), "bone table"), binds, set);
    read_primitives(mr_list(record, MR_PRIMITIVE_SET_PRIMITIVES, "primitive"), set);
}

void mr_cgfx_read_shape(mr_record record, const mat4s *binds)
{
    marrow_model *model = record.reader->model;
    mr_vertices *vertices = MR_NEW(model->arena, mr_vertices, 1);
    mr_shape *shape = vertices ? mr_add_shape(model, vertices) : NULL;
    if (!shape || !mr_expect_magic(record, MR_OBJECT_MAGIC, MR_MAGIC_MODEL_PART))
        return;
    shape->extras = mr_cgfx_read_extras(record, MR_OBJECT_USER_DATA);
    shape->stored_box =
        mr_record_box(mr_optional(record, MR_SHAPE_BOX, "bounding box"), MR_BOX_CENTER);
    vertices->position_offset = mr_record_vector(record, MR_SHAPE_POSITION_OFFSET);
    vertices->count = INT32_MAX;
    mr_records attributes = mr_list(record, MR_SHAPE_ATTRIBUTES, "vertex attribute");
    MR_EACH(at, attributes)
        read_attribute(mr_record_at(attributes, at), vertices);
    if (!mr_has_attribute(vertices, MR_POSITION) || vertices->count == INT32_MAX)
        mr_record_fault(record, MR_SHAPE_ATTRIBUTES, "missing-position",
                        "has no stream of positions");

    mr_records sets = mr_list(record, MR_SHAPE_PRIMITIVE_SETS, "primitive set");
    shape->sets = MR_NEW(model->arena, mr_set, sets.count);
    MR_EACH(at, sets)
        read_set(mr_record_at(sets, at), binds, &shape->sets[shape->set_count++]);
    if (mr_u32(mr_optional(record, MR_SHAPE_BLEND_SHAPE, "blend shape"), MR_BLEND_SHAPE_FIRST_LIST))
        mr_record_unread(record, MR_SHAPE_BLEND_SHAPE, "blend shapes");
}
