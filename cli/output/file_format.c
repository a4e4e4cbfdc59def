/* Matches the start of a file against the signatures of fogsim's output formats. */
#include "cli/output/file_format.h"

#include "cli/platform/path.h"
#include "core/base/file.h"
#include "core/base/string_util.h"
#include "core/base/utf8.h"
#include "core/import/image/png_decode.h"
#include "core/json/accessors.h"
#include "core/math/scalar.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <regex.h>
#include <stdint.h>
#include <unistd.h>

static constexpr size_t HEADER_CAPACITY = 8192;
static constexpr uint32_t MAX_CODE_POINT = 0x10ffff;

/* The first bytes of a file, followed by a zero. */
typedef struct {
    char bytes[HEADER_CAPACITY + 1];
    size_t size;
} file_header;

static const char profile_signature[] =
    "^\\{\"traceEvents\":\\[\\{\"ph\":\"M\",\"pid\":1,\"tid\":1,\"name\":\"process_name\",\"args\":\\{\"name\":\".*"
    "\"name\":\"(start|wholeframe)\",\"cat\":\"frame\",\"ts\":0\\.000,";

/* Extended regular expressions for a normalized header. Each must keep matching the output of every release. */
static const char *const signatures[] = {
    /* A manifest, test or diff results, or benchmark results. */
    "^\\{\"version\":[0-9]+,\"fogsim\":\"[0-9][^\"]*\",\"(frames\":\\[|command\":\"(test|diff)\"|cpu\":\")",
    /* A trace. */
    "^\\{\"version\":[0-9]+,\"frame\":[0-9]+,\"t\":[^,]+,\"dt\":[^,]+,\"hash\":\\{",
    /* JUnit XML. */
    "^<\\?xmlversion=\"1\\.0\"encoding=\"UTF-8\"\\?><testsuitesname=\"fogsim(test|diff)\"tests=\"[0-9]+\"failures=",
    /* A report page. */
    "^<!DOCTYPEhtml><htmllang=\"en\"><head>(<meta[^>]*>)*<title>fogsimreport</title><linkrel=\"icon\"href=\"data:,\">",
    profile_signature,
};

static bool read_header(const char *path, file_header *header) {
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return false;
    const ssize_t size = read(descriptor, header->bytes, HEADER_CAPACITY);
    const int read_error = errno;
    close(descriptor);
    errno = read_error;
    if (size < 0) return false;
    header->size = (size_t)size;
    header->bytes[size] = '\0';
    return true;
}

/* Returns true if every code unit of `unit_size` bytes is nonzero and within Unicode's range. */
static bool has_valid_code_units(const file_header *header, size_t unit_size, bool is_big_endian) {
    for (size_t offset = 0; offset + unit_size <= header->size; offset += unit_size) {
        uint32_t unit = 0;
        for (size_t i = 0; i < unit_size; i++) {
            const size_t index = is_big_endian ? i : unit_size - 1 - i;
            unit = unit << CHAR_BIT | (uint8_t)header->bytes[offset + index];
        }
        if (unit == 0 || unit > MAX_CODE_POINT) return false;
    }
    return true;
}

/* The UTF-16 test also accepts all 8-bit text. Each binary format that fogsim writes has a zero unit in its header. */
static bool is_text(const file_header *header) {
    if (memcmp(header->bytes, PNG_SIGNATURE, MIN(header->size, PNG_SIGNATURE_SIZE)) == 0) return false;
    return has_valid_code_units(header, sizeof(uint16_t), false) ||
           has_valid_code_units(header, sizeof(uint32_t), false) ||
           has_valid_code_units(header, sizeof(uint32_t), true);
}

/* Such a pointer stands for a binary file that has not been downloaded. */
static bool is_lfs_pointer_to_png(const char *path, const file_header *header) {
    return path_has_extension(path, ".png") && string_starts_with(header->bytes, LFS_POINTER_PREFIX);
}

/* Removes what editors and Git change: the byte-order mark, white space, and all but the first side of a conflict. */
static file_header normalize_header(const file_header *header) {
    file_header input = *header, output = {};
    bool is_other_side = false;
    char *remainder = input.bytes + utf8_get_bom_size(input.bytes);
    while (remainder) {
        const char *line = strsep(&remainder, "\n");
        if (string_starts_with(line, "=======") || string_starts_with(line, "|||||||")) is_other_side = true;
        const bool is_skipped = is_other_side || string_starts_with(line, "<<<<<<<");
        if (string_starts_with(line, ">>>>>>>")) is_other_side = false;
        for (const char *character = line; *character && !is_skipped; character++) {
            if (isspace((unsigned char)*character)) continue;
            output.bytes[output.size] = *character;
            output.size++;
        }
    }
    return output;
}

static bool matches_pattern(const char *text, const char *pattern) {
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0) return false;
    const bool matches = regexec(&compiled, text, 0, nullptr, 0) == 0;
    regfree(&compiled);
    return matches;
}

static bool has_signature(const file_header *normalized) {
    for (int i = 0; i < COUNT_OF(signatures); i++)
        if (matches_pattern(normalized->bytes, signatures[i])) return true;
    return false;
}

/* A manifest that is damaged after its first two keys, or truncated within them. */
static bool is_damaged_manifest(const char *path, const file_header *normalized) {
    if (strcmp(path_get_basename(path), "manifest.json") != 0 || normalized->size == 0) return false;
    if (matches_pattern(normalized->bytes, "^\\{\"version\":[0-9]+,\"fogsim\":\"([0-9]|$)")) return true;
    file_header expected = {.bytes = "{\"version\":0,\"fogsim\":\""};
    const size_t version_offset = strcspn(expected.bytes, "0");
    if (isdigit((unsigned char)normalized->bytes[version_offset]))
        expected.bytes[version_offset] = normalized->bytes[version_offset];
    return string_starts_with(expected.bytes, normalized->bytes);
}

/* Recognizes run.json, and the other JSON formats after a formatter has reordered their keys. */
static bool has_fogsim_keys(const char *path) {
    file_contents file = {};
    if (!file_read(path, &file, &(error_info){})) return false;
    cJSON *root = cJSON_Parse(file.bytes);
    mem_free(file.bytes);
    const cJSON *settings = json_get_member(root, "settings");
    const bool is_run = json_get_number(settings, "frames") >= 1 && json_get_number(settings, "every") >= 1;
    const bool is_manifest = cJSON_IsArray(json_get_member(root, "frames"));
    const bool is_report = cJSON_IsArray(json_get_member(root, "results")) && *json_get_string(root, "command");
    const bool is_benchmark = cJSON_IsArray(json_get_member(root, "runs")) && json_get_member(root, "cpu");
    const bool has_format_version = cJSON_IsNumber(json_get_member(root, "version"));
    const bool has_program_version = isdigit((unsigned char)*json_get_string(root, "fogsim"));
    cJSON_Delete(root);
    return has_program_version && (is_run || (has_format_version && (is_manifest || is_report || is_benchmark)));
}

file_format file_format_detect(const char *path) {
    file_header header;
    if (!read_header(path, &header)) return FILE_FORMAT_UNREADABLE;
    if (header.size == 0) return FILE_FORMAT_EMPTY;
    if (!is_text(&header) || is_lfs_pointer_to_png(path, &header)) return FILE_FORMAT_BINARY;
    /* fogsim writes only UTF-8. In UTF-16, the zero after an opening brace would look like a truncation. */
    if (strlen(header.bytes) < header.size) return FILE_FORMAT_FOREIGN_TEXT;
    const file_header normalized = normalize_header(&header);
    const bool is_json_object = normalized.bytes[0] == '{';
    if (has_signature(&normalized) || is_damaged_manifest(path, &normalized) ||
        (is_json_object && has_fogsim_keys(path)))
        return FILE_FORMAT_FOGSIM_TEXT;
    return FILE_FORMAT_FOREIGN_TEXT;
}
