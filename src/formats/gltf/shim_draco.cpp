#include "formats/gltf/shim_draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <stdio.h>

static draco::DecoderBuffer buffer_of(const uint8_t *bytes, size_t size)
{
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes), size);
    return buffer;
}

/* Before version 2.2 the counts lay elsewhere, but glTF asks for that version. */
uint64_t mr_draco_measure(const uint8_t *bytes, size_t size)
try {
    draco::DecoderBuffer buffer = buffer_of(bytes, size);
    draco::DracoHeader header = {};
    draco::GeometryMetadata metadata;
    uint8_t traversal = 0;
    uint32_t counts[2] = {};
    bool is_sound =
        draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() &&
        header.encoder_type == draco::TRIANGULAR_MESH &&
        DRACO_BITSTREAM_VERSION(header.version_major, header.version_minor) >=
            DRACO_BITSTREAM_VERSION(2, 2) &&
        (!(header.flags & METADATA_FLAG_MASK) ||
         draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) &&
        (header.encoder_method != draco::MESH_EDGEBREAKER_ENCODING || buffer.Decode(&traversal)) &&
        draco::DecodeVarint(&counts[0], &buffer) && draco::DecodeVarint(&counts[1], &buffer);
    return is_sound ? uint64_t{1} + counts[0] + counts[1] : 0;
} catch (const std::exception &) {
    return 0;
}

void mr_draco_decode(const uint8_t *bytes, size_t size, mr_draco_mesh *mesh)
try {
    draco::DecoderBuffer buffer = buffer_of(bytes, size);
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    snprintf(mesh->fault, sizeof mesh->fault, "%s", result.status().error_msg());
    if (!result.ok())
        return;
    mesh->face_count = result.value()->num_faces();
    mesh->point_count = result.value()->num_points();
    mesh->decoded = std::move(result).value().release();
} catch (const std::bad_alloc &) {
    mesh->lacked_memory = true;
} catch (const std::exception &error) {
    snprintf(mesh->fault, sizeof mesh->fault, "%s", error.what());
}

void mr_draco_free(mr_draco_mesh *mesh)
{
    delete static_cast<draco::Mesh *>(mesh->decoded);
    mesh->decoded = nullptr;
}

void mr_draco_copy_indices(const mr_draco_mesh *mesh, uint32_t *indices)
{
    for (draco::FaceIndex face(0); face < mesh->face_count; ++face)
        for (draco::PointIndex corner : static_cast<const draco::Mesh *>(mesh->decoded)->face(face))
            *indices++ = corner.value();
}

bool mr_draco_copy_attribute(const mr_draco_mesh *mesh, uint32_t id, int components, float divisor,
                             float *numbers)
{
    draco::Mesh *decoded = static_cast<draco::Mesh *>(mesh->decoded);
    int index = decoded->GetAttributeIdByUniqueId(id);
    draco::PointAttribute *attribute = index < 0 ? nullptr : decoded->attribute(index);
    if (!attribute || attribute->num_components() != components || !attribute->buffer() ||
        (!attribute->is_mapping_identity() && attribute->indices_map_size() < mesh->point_count))
        return false;
    attribute->set_normalized(false); /* the accessor decides that */
    bool divides = divisor > 0 && draco::IsDataTypeIntegral(attribute->data_type());
    for (draco::PointIndex point(0); point < mesh->point_count; ++point, numbers += components) {
        draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size() || !attribute->ConvertValue(value, numbers))
            return false;
        for (int at = 0; divides && at < components; at++)
            numbers[at] = std::max(numbers[at] / divisor, -1.0F);
    }
    return true;
}
