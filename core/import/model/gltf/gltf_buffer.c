/* Percent decoding, base64 data URIs, range checks and EXT_meshopt_compression. */
#include "core/import/model/gltf/gltf_buffer.h"

#include "core/base/base64.h"
#include "core/base/resolved_path.h"
#include "core/import/model/gltf/codec_loader.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static constexpr int64_t MAX_BUFFER_BYTES = 1 << 30; /* For one model, whether read or decompressed. */
static constexpr int MAX_MESHOPT_STRIDE = 256;

/* Writes `text` with its percent escapes decoded, and returns the size of the result. */
static size_t decode_escapes(const char *text, char *output) {
    size_t size = 0;
    for (; *text; text++) {
        const bool is_escape = *text == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
        output[size++] = is_escape ? (char)strtol((char[]){text[1], text[2], 0}, nullptr, 16) : *text;
        if (is_escape) text += 2;
    }
    output[size] = '\0';
    return size;
}

bool gltf_uri_is_embedded(const char *uri) {
    return strncasecmp(uri, "data:", strlen("data:")) == 0;
}

byte_range gltf_uri_decode_data(gltf_file *file, const cJSON *uri) {
    static const char marker[] = ";base64";
    constexpr int MARKER_LENGTH = sizeof marker - 1;
    const char *comma = strchr(uri->valuestring, ',');
    if (!comma) {
        json_report_error(&file->document, uri, file->error, "the data URI has no comma");
        return (byte_range){};
    }
    char *text = ARENA_NEW(&file->scratch, char, strlen(comma));
    const size_t length = decode_escapes(comma + 1, text);
    if (comma - uri->valuestring < MARKER_LENGTH || strncasecmp(comma - MARKER_LENGTH, marker, MARKER_LENGTH) != 0)
        return (byte_range){(const uint8_t *)text, length};
    uint8_t *bytes = ARENA_NEW(&file->scratch, uint8_t, base64_get_max_size(length));
    const ptrdiff_t size = base64_decode(text, length, bytes);
    if (size >= 0) return (byte_range){bytes, (size_t)size};
    json_report_error(&file->document, uri, file->error, "the data URI is not valid base64");
    return (byte_range){};
}

/* Some exporters leave a literal percent sign unescaped. */
const char *gltf_uri_resolve_path(gltf_file *file, const char *uri) {
    char *decoded_uri = arena_copy_string(&file->scratch, uri);
    decode_escapes(uri, decoded_uri);
    const resolved_path decoded = path_resolve_reference(file->path, decoded_uri);
    const resolved_path literal = path_resolve_reference(file->path, uri);
    const bool is_literal =
        !asset_cache_probe_file(file->cache, decoded.text) && asset_cache_probe_file(file->cache, literal.text);
    return arena_copy_string(&file->scratch, is_literal ? literal.text : decoded.text);
}

bool gltf_buffer_count_bytes(gltf_file *file, const cJSON *json, int64_t size) {
    file->buffer_byte_count += size;
    return file->buffer_byte_count <= MAX_BUFFER_BYTES ||
           GLTF_FAIL(file, json, "the total size of the buffers and the decoded data is over the limit of 1 GiB");
}

static byte_range read_buffer_file(gltf_file *file, const cJSON *uri) {
    file_contents contents;
    error_info cause = {};
    if (!asset_cache_read_file(file->cache, gltf_uri_resolve_path(file, uri->valuestring), &contents, &cause)) {
        json_propagate_error(&file->document, uri, file->error, &cause);
        return (byte_range){};
    }
    VEC_PUSH(file->loaded_files, contents.bytes);
    gltf_buffer_count_bytes(file, uri, (int64_t)contents.size);
    return (byte_range){(const uint8_t *)contents.bytes, contents.size};
}

static const byte_range *load_buffer(gltf_file *file, int index) {
    gltf_item *item = gltf_get_item(file, GLTF_BUFFERS, index);
    if (item->parsed) return item->parsed;
    const char *uri = gltf_get_string(file, item->json, "uri");
    const cJSON *uri_json = gltf_get_member(item->json, "uri");
    byte_range data = file->binary_chunk;
    if (uri) {
        data = gltf_uri_is_embedded(uri) ? gltf_uri_decode_data(file, uri_json) : read_buffer_file(file, uri_json);
    } else if (index > 0 || !data.bytes) {
        json_report_error(&file->document, item->json, file->error, "the buffer has neither a uri nor a GLB chunk");
    }
    const int declared_size = gltf_get_integer(file, item->json, "byteLength", 0);
    if ((size_t)declared_size > data.size)
        json_report_error(&file->document, item->json, file->error, "byteLength is %d, but the data has only %zu bytes",
                          declared_size, data.size);
    if (gltf_is_valid(file)) item->parsed = arena_copy(&file->scratch, &data, 1, sizeof data);
    return item->parsed;
}

/* Reads the members `buffer`, `byteOffset` and `byteLength` of `json`. */
static bool read_range(gltf_file *file, const cJSON *json, byte_range *out) {
    const int index = gltf_require_index(file, json, "buffer", GLTF_BUFFERS);
    const size_t offset = (size_t)gltf_get_integer(file, json, "byteOffset", 0),
                 size = (size_t)gltf_get_integer(file, json, "byteLength", 0);
    const byte_range *buffer =
        gltf_require_member(file, json, "byteLength") && gltf_is_valid(file) ? load_buffer(file, index) : nullptr;
    if (!buffer) return false;
    if (offset + size > buffer->size)
        return GLTF_FAIL(file, json, "the view ends at byte %zu, but buffer %d has %zu bytes", offset + size, index,
                         buffer->size);
    *out = (byte_range){buffer->bytes + offset, size};
    return true;
}

/* The extension's constraints, which the decoder asserts. */
static bool is_meshopt_layout_valid(const meshopt_stream *stream) {
    const int stride = stream->stride;
    if (stream->mode != MESHOPT_ATTRIBUTES)
        return (stride == 2 || stride == 4) && stream->filter == MESHOPT_FILTER_NONE &&
               (stream->mode == MESHOPT_INDICES || stream->count % 3 == 0);
    if (stream->filter == MESHOPT_FILTER_OCTAHEDRAL) return stride == 4 || stride == 8;
    if (stream->filter == MESHOPT_FILTER_QUATERNION) return stride == 8;
    return stride > 0 && stride % 4 == 0 && stride <= MAX_MESHOPT_STRIDE;
}

static bool decompress_view(gltf_file *file, const cJSON *extension, byte_range *out) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", nullptr};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", nullptr};
    byte_range input;
    if (!gltf_require_member(file, extension, "mode") || !read_range(file, extension, &input)) return false;
    const meshopt_stream stream = {input.bytes,
                                   input.size,
                                   gltf_get_integer(file, extension, "count", 0),
                                   gltf_get_integer(file, extension, "byteStride", 0),
                                   (meshopt_mode)gltf_get_enum(file, extension, "mode", modes, 0),
                                   (meshopt_filter)gltf_get_enum(file, extension, "filter", filters, 0)};
    if (!is_meshopt_layout_valid(&stream))
        return GLTF_FAIL(file, extension, "count %d and byteStride %d are invalid for this mode and filter",
                         stream.count, stream.stride);
    const int64_t size = (int64_t)stream.count * stream.stride;
    if (!gltf_is_valid(file) || !gltf_buffer_count_bytes(file, extension, size)) return false;
    const mesh_codecs *codecs = codec_loader_get_codecs(file->path, file->error);
    if (!codecs) return false;
    uint8_t *bytes = ARENA_NEW(&file->scratch, uint8_t, size);
    *out = (byte_range){bytes, (size_t)size};
    return codecs->decode_meshopt(&stream, bytes) || GLTF_FAIL(file, extension, "the compressed data is corrupt");
}

const gltf_buffer_view *gltf_buffer_load_view(gltf_file *file, const cJSON *parent) {
    const int index = gltf_require_index(file, parent, "bufferView", GLTF_BUFFER_VIEWS);
    if (!gltf_is_valid(file)) return nullptr;
    gltf_item *item = gltf_get_item(file, GLTF_BUFFER_VIEWS, index);
    if (item->parsed) return item->parsed;
    gltf_buffer_view view = {.stride = gltf_get_integer(file, item->json, "byteStride", 0)};
    const cJSON *compression = gltf_get_extension(file, item->json, "EXT_meshopt_compression");
    if (compression ? decompress_view(file, compression, &view.data) : read_range(file, item->json, &view.data))
        item->parsed = arena_copy(&file->scratch, &view, 1, sizeof view);
    return item->parsed;
}
