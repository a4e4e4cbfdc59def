/* Decodes the tile ids of a Tiled layer: a JSON array, CSV, or base64 with optional zlib, gzip or zstd compression. */
#include "core/base/base64.h"
#include "core/import/level/tile_array.h"
#include "core/import/level/tiled.h"

#include <endian.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

typedef struct {
    uint8_t *bytes;
    size_t size;
} byte_span;

static constexpr int DECODE_ERROR = -1;

/* Returns the decompressed size, or DECODE_ERROR. If `output` is too small, the result exceeds its size. */
typedef int64_t (*decompressor)(byte_span input, byte_span output);

static int64_t copy_uncompressed(byte_span input, byte_span output) {
    memcpy(output.bytes, input.bytes, MIN(input.size, output.size));
    return (int64_t)input.size;
}

static int64_t decompress_deflate(byte_span input, byte_span output) {
    constexpr int ZLIB_OR_GZIP = MAX_WBITS + 32;
    z_stream stream = {
        .next_in = input.bytes, .avail_in = (uInt)input.size, .next_out = output.bytes, .avail_out = (uInt)output.size};
    if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK) return DECODE_ERROR;
    const int status = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (status == Z_STREAM_END) return stream.avail_in == 0 ? (int64_t)stream.total_out : DECODE_ERROR;
    return status == Z_BUF_ERROR && stream.avail_out == 0 && stream.avail_in > 0 ? INT64_MAX : DECODE_ERROR;
}

static int64_t decompress_zstd(byte_span input, byte_span output) {
    const size_t size = ZSTD_decompress(output.bytes, output.size, input.bytes, input.size);
    if (!ZSTD_isError(size)) return (int64_t)size;
    return ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall ? INT64_MAX : DECODE_ERROR;
}

static decompressor find_decompressor(const cJSON *layer) {
    const char *name = json_get_string(layer, "compression");
    if (strcasecmp(name, "zlib") == 0 || strcasecmp(name, "gzip") == 0) return decompress_deflate;
    if (strcasecmp(name, "zstd") == 0) return decompress_zstd;
    return *name ? nullptr : copy_uncompressed;
}

static bool report_tile_count(const level_reader *reader, const cJSON *data, bool has_more, int count) {
    return LEVEL_READER_FAIL(reader, data, "the tile data has %s tiles than the %d cells of its layer or chunk",
                             has_more ? "more" : "fewer", count);
}

static bool decode_csv_tiles(const level_reader *reader, const cJSON *data, int count, uint32_t *tiles) {
    const char *end;
    const int actual_count = tile_array_read_csv(data->valuestring, tiles, count, &end);
    if (*end)
        return LEVEL_READER_FAIL(reader, data, "after %d tiles, expected a comma and an integer from 0 to 4294967295",
                                 actual_count);
    return actual_count == count || report_tile_count(reader, data, actual_count > count, count);
}

static bool decode_base64_tiles(const level_reader *reader, const cJSON *layer, const cJSON *data, int count,
                                uint32_t *tiles) {
    const decompressor decompress = find_decompressor(layer);
    if (!decompress)
        return LEVEL_READER_FAIL(reader, json_get_member(layer, "compression"), "expected zlib, gzip, zstd or none");
    const size_t length = strlen(data->valuestring);
    const int64_t expected_size = (int64_t)sizeof *tiles * count;
    uint8_t *compressed = mem_alloc_huge_pages(base64_get_max_size(length));
    const ptrdiff_t compressed_size = base64_decode(data->valuestring, length, compressed);
    const int64_t size = compressed_size < 0 ? DECODE_ERROR
                                             : decompress((byte_span){compressed, (size_t)compressed_size},
                                                          (byte_span){(uint8_t *)tiles, (size_t)expected_size});
    mem_free(compressed);
    if (size == DECODE_ERROR)
        return LEVEL_READER_FAIL(reader, data, "the tile data is not valid %s",
                                 compressed_size < 0 ? "base64" : json_get_string(layer, "compression"));
    if (size != expected_size) return report_tile_count(reader, data, size > expected_size, count);
    for (int i = 0; i < count; i++) tiles[i] = le32toh(tiles[i]);
    return true;
}

static bool decode_tiles(const level_reader *reader, const cJSON *layer, const cJSON *data, int count,
                         uint32_t *tiles) {
    if (!cJSON_IsString(data)) return level_reader_read_values(reader, data, count, tiles);
    const char *encoding = json_get_string(layer, "encoding");
    if (strcasecmp(encoding, "csv") == 0) return decode_csv_tiles(reader, data, count, tiles);
    if (!*encoding || strcasecmp(encoding, "base64") == 0)
        return decode_base64_tiles(reader, layer, data, count, tiles);
    return LEVEL_READER_FAIL(reader, json_get_member(layer, "encoding"), "expected csv or base64");
}

uint32_t *tiled_read_tiles(const level_reader *reader, const cJSON *layer, const cJSON *chunk, int count) {
    const cJSON *data = json_get_member(chunk, "data");
    if (!data) LEVEL_READER_FAIL(reader, chunk, "\"data\" is missing");
    if (!data || !error_is_none(reader->error)) return nullptr;
    uint32_t *tiles = mem_alloc_huge_pages((size_t)count * sizeof *tiles);
    if (decode_tiles(reader, layer, data, count, tiles)) return tiles;
    mem_free(tiles);
    return nullptr;
}
