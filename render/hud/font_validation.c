/* Verifies the checksums in an SFNT table directory. FreeType parses and bounds-checks the tables, but it ignores
 * checksums and skips truncated tables, so it would draw a corrupt font without an error. */
#include "render/hud/font_validation.h"

#include "render/hud/font.h"

#include <freetype/freetype.h>
#include <freetype/tttags.h>

static constexpr size_t HEADER_SIZE = 12;
static constexpr size_t TABLE_RECORD_SIZE = 16;
static constexpr uint32_t TRUETYPE_VERSION = 0x00010000;

/* Reads a big-endian integer at `offset`. Bytes at or after `end` are read as 0. */
static uint32_t read_uint32(frame_font file, size_t offset, size_t end) {
    uint32_t value = 0;
    for (size_t i = offset; i < offset + 4; i++) value = value << 8 | (i < end ? file.bytes[i] : 0U);
    return value;
}

/* Returns true for the tables that determine the drawn text, except `head`, whose checksum font tools disagree on. */
static bool is_checksummed(uint32_t tag) {
    return tag == TTAG_cmap || tag == TTAG_loca || tag == TTAG_glyf || tag == TTAG_hhea || tag == TTAG_hmtx ||
           tag == TTAG_maxp || tag == TTAG_CFF;
}

static const char *validate_table(frame_font file, size_t record_offset) {
    const size_t start = read_uint32(file, record_offset + 8, file.size);
    const size_t end = start + read_uint32(file, record_offset + 12, file.size);
    if (end > file.size) return "the font is truncated: a table extends past the end of the file";
    if (!is_checksummed(read_uint32(file, record_offset, file.size))) return nullptr;
    uint32_t checksum = 0;
    for (size_t offset = start; offset < end; offset += 4) checksum += read_uint32(file, offset, end);
    const uint32_t expected = read_uint32(file, record_offset + 4, file.size);
    return checksum == expected ? nullptr : "the font is corrupt: a table does not match its checksum";
}

const char *font_validate_file(frame_font file) {
    const uint32_t signature = read_uint32(file, 0, file.size);
    if (signature == TTAG_wOFF || signature == TTAG_wOF2) return "this is a web font; use its .ttf or .otf file";
    const size_t start = signature == TTAG_ttcf ? read_uint32(file, HEADER_SIZE, file.size) : 0;
    const uint32_t version = read_uint32(file, start, file.size);
    const size_t table_count = read_uint32(file, start + 4, file.size) >> 16;
    const bool is_sfnt = version == TRUETYPE_VERSION || version == TTAG_true || version == TTAG_OTTO;
    if (!is_sfnt || start + HEADER_SIZE + table_count * TABLE_RECORD_SIZE > file.size)
        return "this is not a font; expected a .ttf, .otf or .ttc file";
    for (size_t i = 0; i < table_count; i++) {
        const char *error = validate_table(file, start + HEADER_SIZE + i * TABLE_RECORD_SIZE);
        if (error) return error;
    }
    return font_has_outlines(file) ? nullptr : "the font is corrupt, or has no outlines or no Unicode character map";
}
