/* libfogsim_codecs: a C interface to Draco and meshoptimizer. */
#include "core/import/model/gltf/mesh_codecs.h"

/* Draco's headers include <iostream>, which the module does not use. Since GCC 13 that header refers to a symbol that
 * Debian 12's libstdc++ lacks, so that the module would not load. Its include guard suppresses it. */
#define _GLIBCXX_IOSTREAM 1

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

struct draco_mesh {
    std::unique_ptr<draco::Mesh> mesh;
};

namespace {

int decode_meshopt_stream(const meshopt_stream &stream, void *output, size_t count, size_t stride) {
    switch (stream.mode) {
    case MESHOPT_TRIANGLES: return meshopt_decodeIndexBuffer(output, count, stride, stream.bytes, stream.size);
    case MESHOPT_INDICES: return meshopt_decodeIndexSequence(output, count, stride, stream.bytes, stream.size);
    default: return meshopt_decodeVertexBuffer(output, count, stride, stream.bytes, stream.size);
    }
}

bool decode_meshopt(const meshopt_stream *stream, void *output) {
    const auto count = static_cast<size_t>(stream->count), stride = static_cast<size_t>(stream->stride);
    if (decode_meshopt_stream(*stream, output, count, stride) != 0) return false;
    if (stream->filter == MESHOPT_FILTER_OCTAHEDRAL) meshopt_decodeFilterOct(output, count, stride);
    if (stream->filter == MESHOPT_FILTER_QUATERNION) meshopt_decodeFilterQuat(output, count, stride);
    if (stream->filter == MESHOPT_FILTER_EXPONENTIAL) meshopt_decodeFilterExp(output, count, stride);
    return true;
}

/* A corrupt element count makes Draco's containers throw. */
draco_mesh *decode_draco(const uint8_t *bytes, size_t size, uint32_t *vertex_count, uint32_t *triangle_count) try {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes), size);
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!result.ok()) return nullptr;
    *vertex_count = result.value()->num_points();
    *triangle_count = result.value()->num_faces();
    return new draco_mesh{std::move(result).value()};
} catch (const std::exception &) {
    return nullptr;
}

void free_draco(draco_mesh *mesh) {
    delete mesh;
}

void read_draco_indices(const draco_mesh *mesh, uint32_t *output) {
    for (draco::FaceIndex face(0); face < mesh->mesh->num_faces(); ++face)
        for (const draco::PointIndex &point : mesh->mesh->face(face)) *output++ = point.value();
}

bool read_draco_attribute(draco_mesh *mesh, int id, int component_count, float *output, bool *is_integer) {
    const int index = mesh->mesh->GetAttributeIdByUniqueId(static_cast<uint32_t>(id));
    draco::PointAttribute *attribute = index >= 0 ? mesh->mesh->attribute(index) : nullptr;
    if (!attribute || attribute->num_components() != component_count) return false;
    *is_integer = draco::IsDataTypeIntegral(attribute->data_type());
    attribute->set_normalized(false);
    for (draco::PointIndex point(0); point < mesh->mesh->num_points(); ++point, output += component_count) {
        const draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size() || !attribute->ConvertValue(value, output)) return false;
    }
    return true;
}

} // namespace

extern "C" [[gnu::visibility("default")]] const mesh_codecs fogsim_mesh_codecs = {
    decode_meshopt, decode_draco, free_draco, read_draco_indices, read_draco_attribute};
