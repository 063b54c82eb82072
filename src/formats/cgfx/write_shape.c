/* A shape: one interleaved buffer and then the constants, as official files have. */
#include "formats/cgfx/writer.h"
#include "formats/pica/packing.h"

static void write_buffer(mr_cgfx_writer *out, size_t field, const mr_vertices *vertices)
{
    static const uint32_t types[] = {MR_GL_FLOAT, MR_GL_SHORT, MR_GL_BYTE, MR_GL_UBYTE};
    mr_pica_slot streams[MR_CONSOLE_USAGES] = {0};
    int count = 0;
    for (mr_usage usage = 0; usage < MR_CONSOLE_USAGES; usage++) {
        const mr_attribute *attribute = &vertices->attributes[usage];
        if (attribute->numbers && !attribute->constant)
            streams[count++] =
                (mr_pica_slot){usage, .storage = mr_pica_storage_for(attribute, vertices->count),
                               attribute->components};
    }
    mr_bytes packed = mr_pica_pack_vertices(out->arena, vertices, streams, count);
    size_t buffer = mr_new_child(out, field, MR_INTERLEAVED_SIZE),
           slot = mr_new_array(out, buffer + MR_INTERLEAVED_STREAMS, (size_t)count, 4);
    mr_set_word(out, buffer + MR_OBJECT_TYPE, MR_TYPE_INTERLEAVED);
    mr_set_word(out, buffer + MR_ATTRIBUTE_USAGE, MR_USAGE_OF_INTERLEAVED);
    mr_set_word(out, buffer + MR_ATTRIBUTE_FLAGS, MR_ATTRIBUTE_IS_INTERLEAVED);
    mr_set_blob(out, buffer + MR_INTERLEAVED_VERTICES, packed.bytes, packed.size, 4);
    mr_set_word(out, buffer + MR_INTERLEAVED_STRIDE, (uint32_t)streams->stride);
    for (const mr_pica_slot *stream = streams; stream < streams + count; stream++, slot += 4) {
        size_t at = mr_new_child(out, slot, MR_STREAM_SIZE);
        mr_set_word(out, at + MR_OBJECT_TYPE, MR_TYPE_STREAM);
        mr_set_word(out, at + MR_ATTRIBUTE_USAGE, stream->usage);
        mr_set_word(out, at + MR_STREAM_ELEMENT_TYPE, types[stream->storage]);
        mr_set_word(out, at + MR_STREAM_COMPONENT_COUNT, (uint32_t)stream->components);
        mr_set_word(out, at + MR_STREAM_OFFSET_IN_VERTEX, (uint32_t)stream->offset);
        mr_set_float(out, at + MR_STREAM_SCALE, vertices->attributes[stream->usage].scale);
    }
}

static void write_constant(mr_cgfx_writer *out, size_t field, const mr_vertices *vertices,
                           mr_usage usage)
{
    size_t at = mr_new_child(out, field, MR_CONSTANT_SIZE),
           count = (size_t)vertices->attributes[usage].components;
    mr_set_word(out, at + MR_OBJECT_TYPE, MR_TYPE_CONSTANT);
    mr_set_word(out, at + MR_ATTRIBUTE_USAGE, usage);
    mr_set_word(out, at + MR_ATTRIBUTE_FLAGS, MR_ATTRIBUTE_IS_CONSTANT);
    mr_set_word(out, at + MR_CONSTANT_ELEMENT_TYPE, MR_GL_FLOAT);
    mr_set_word(out, at + MR_CONSTANT_COMPONENT_COUNT, (uint32_t)count);
    vec4s value = mr_vertex_value(vertices, usage, 0);
    mr_set_floats(out, mr_new_array(out, at + MR_CONSTANT_VALUE, count, sizeof(float)), value.raw,
                  count * sizeof(float));
}

static void write_indices(mr_cgfx_writer *out, size_t field, const mr_stream *stream)
{
    size_t size = 1;
    mr_bytes packed =
        mr_pica_pack_indices(out->arena, stream->indices, (size_t)stream->index_count, &size);
    size_t at = mr_new_child(out, field, MR_INDEX_STREAM_SIZE);
    mr_set_word(out, at + MR_INDEX_STREAM_TYPE, size == 1 ? MR_GL_UBYTE : MR_GL_USHORT);
    mr_set_byte(out, at + MR_INDEX_STREAM_TOPOLOGY, (uint8_t)stream->topology);
    mr_set_byte(out, at + MR_INDEX_STREAM_VISIBLE, true);
    mr_set_blob(out, at + MR_INDEX_STREAM_INDICES, packed.bytes, packed.size, 4);
}

static void write_set(mr_cgfx_writer *out, size_t field, const mr_set *set, mr_range skeleton)
{
    size_t at = mr_new_child(out, field, MR_PRIMITIVE_SET_SIZE),
           table = mr_new_array(out, at + MR_PRIMITIVE_SET_BONE_TABLE, (size_t)set->bone_count, 4);
    for (int entry = 0; entry < set->bone_count; entry++)
        mr_set_word(out, table + 4 * (size_t)entry, (uint32_t)(set->bones[entry] - skeleton.first));
    mr_set_word(out, at + MR_PRIMITIVE_SET_SKINNING, set->skinning);
    size_t primitives = 0;
    for (int index = 0; index < set->stream_count; index++)
        primitives +=
            index == 0 || set->streams[index].primitive != set->streams[index - 1].primitive;
    size_t slot = mr_new_array(out, at + MR_PRIMITIVE_SET_PRIMITIVES, primitives, 4);
    for (int first = 0, end = 0; first < set->stream_count; first = end, slot += 4) {
        while (end < set->stream_count &&
               set->streams[end].primitive == set->streams[first].primitive)
            end++;
        size_t primitive = mr_new_child(out, slot, MR_PRIMITIVE_SIZE),
               count = (size_t)(end - first);
        size_t streams = mr_new_array(out, primitive + MR_PRIMITIVE_INDEX_STREAMS, count, 4);
        mr_new_array(out, primitive + MR_PRIMITIVE_CONSOLE_WORDS, count, 4);
        for (size_t index = 0; index < count; index++)
            write_indices(out, streams + 4 * index, &set->streams[(size_t)first + index]);
    }
}

void mr_cgfx_fill_shape(mr_cgfx_writer *out, size_t at, const mr_shape *shape,
                        const mr_placed_bone *placed)
{
    const mr_vertices *vertices = shape->vertices;
    size_t constants = 0;
    mr_set_floats(out, at + MR_SHAPE_POSITION_OFFSET, vertices->position_offset.raw, sizeof(vec3));
    for (mr_usage usage = 0; usage < MR_CONSOLE_USAGES; usage++)
        constants += mr_has_attribute(vertices, usage) && vertices->attributes[usage].constant;
    size_t sets = mr_new_array(out, at + MR_SHAPE_PRIMITIVE_SETS, (size_t)shape->set_count, 4);
    size_t slot = mr_new_array(out, at + MR_SHAPE_ATTRIBUTES, 1 + constants, 4);

    mr_oriented_box box = mr_box_of_shape(shape, placed);
    size_t stored = mr_new_child(out, at + MR_SHAPE_BOX, MR_BOX_SIZE);
    mr_set_word(out, stored + MR_OBJECT_TYPE, MR_PLAIN_TYPE);
    mr_set_floats(out, stored + MR_BOX_CENTER, box.center.raw, sizeof(vec3));
    mr_set_floats(out, stored + MR_BOX_ORIENTATION, box.orientation, sizeof box.orientation);
    mr_set_floats(out, stored + MR_BOX_EDGES, box.size.raw, sizeof(vec3));

    for (int index = 0; index < shape->set_count; index++)
        write_set(out, sets + 4 * (size_t)index, &shape->sets[index],
                  out->model->submodels[shape->submodel].bones);
    write_buffer(out, slot, vertices);
    for (mr_usage usage = 0; usage < MR_CONSOLE_USAGES; usage++)
        if (mr_has_attribute(vertices, usage) && vertices->attributes[usage].constant)
            write_constant(out, slot += 4, vertices, usage);
}

void mr_cgfx_write_shape(mr_cgfx_writer *out, size_t field, const mr_shape *shape,
                         const mr_placed_bone *placed)
{
    size_t at = mr_new_child(out, field, MR_SHAPE_SIZE);
    mr_set_header(out, at, MR_TYPE_SHAPE, MR_MAGIC_MODEL_PART, 0, "");
    mr_cgfx_fill_shape(out, at, shape, placed);
    mr_set_user_data(out, at + MR_OBJECT_USER_DATA, &shape->extras);
}
