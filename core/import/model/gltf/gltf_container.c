/* The chunks of a GLB file. */
#include "core/import/model/gltf/gltf_container.h"

#include "core/base/string_util.h"

static constexpr size_t GLB_HEADER_SIZE = 12;
static constexpr size_t GLB_CHUNK_HEADER_SIZE = 8;

static uint32_t read_le32(const uint8_t *bytes) {
    return (uint32_t)bytes[3] << 24 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[1] << 8 | bytes[0];
}

/* Finds the JSON chunk, which is the first, and the binary chunk. Other chunks are skipped. */
static bool read_chunks(gltf_file *file, byte_range glb, byte_range *json) {
    const uint32_t version = read_le32(glb.bytes + 4), declared_size = read_le32(glb.bytes + 8);
    if (version != 2)
        return error_set(file->error, ERROR_INPUT, "%s: not a glTF 2 file: the GLB version is %u", file->path, version);
    const size_t end = MIN(declared_size, glb.size);
    for (size_t offset = GLB_HEADER_SIZE; offset + GLB_CHUNK_HEADER_SIZE <= end && !file->binary_chunk.bytes;) {
        const uint8_t *header = glb.bytes + offset, *type = header + 4;
        const byte_range chunk = {header + GLB_CHUNK_HEADER_SIZE, read_le32(header)};
        if (chunk.size > glb.size - offset - GLB_CHUNK_HEADER_SIZE)
            return error_set(file->error, ERROR_INPUT,
                             "%s: the file is truncated: the chunk at offset %zu needs %zu bytes", file->path, offset,
                             chunk.size);
        if (offset == GLB_HEADER_SIZE && memcmp(type, "JSON", 4) == 0) *json = chunk;
        if (memcmp(type, "BIN", 4) == 0) file->binary_chunk = chunk;
        offset += GLB_CHUNK_HEADER_SIZE + (chunk.size + 3) / 4 * 4;
    }
    return json->bytes || error_set(file->error, ERROR_INPUT, "%s: the first GLB chunk is not JSON", file->path);
}

bool gltf_container_read(gltf_file *file) {
    file_contents contents;
    if (!asset_cache_read_file(file->cache, file->path, &contents, file->error)) return false;
    if (contents.size < GLB_HEADER_SIZE || !string_starts_with(contents.bytes, "glTF")) {
        file->document.source = contents;
        return true;
    }
    VEC_PUSH(file->loaded_files, contents.bytes);
    byte_range json = {};
    if (!read_chunks(file, (byte_range){(const uint8_t *)contents.bytes, contents.size}, &json) || !json.bytes)
        return false;
    file->document.source = (file_contents){memcpy(MEM_NEW(char, json.size + 1), json.bytes, json.size), json.size};
    return true;
}
