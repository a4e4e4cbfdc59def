/* Source locations of JSON nodes, and errors that cite them.
 *
 * cJSON's `valueint` saturates, so it is never read as a value. It stores the node's location instead: the byte offset
 * of its key or value in the source plus the `first_location` of its file, or -1 - the index of the override that
 * created it. */
#include "core/json/source_location.h"

#include "core/base/utf8.h"

#include <stdarg.h>

static constexpr int MAX_PATH_BYTES = 199;

const char *json_get_text_start(const json_document *document) {
    return document->source.bytes + utf8_get_bom_size(document->source.bytes);
}

/* Traverses the tree and the tokens from `cursor` in step. Returns the end of the text of `node`. */
static const char *record_subtree(const json_document *document, cJSON *node, const char *cursor) {
    json_token token = lexer_read_token(cursor);
    if (token.kind == TOKEN_COMMA) token = lexer_read_token(token.end);
    node->valueint = document->first_location + (int)(token.start - document->source.bytes);
    if (node->string) {
        const json_token colon = lexer_read_token(token.end);
        token = lexer_read_token(colon.end);
    }
    if (token.kind != TOKEN_OPEN) return token.end;
    cursor = token.end;
    for (cJSON *child = node->child; child; child = child->next) cursor = record_subtree(document, child, cursor);
    return lexer_read_token(cursor).end;
}

void json_record_source_locations(const json_document *document) {
    record_subtree(document, document->root, json_get_text_start(document));
}

void json_mark_override(cJSON *node, int index) {
    node->valueint = -1 - index;
    for (cJSON *child = node->child; child; child = child->next) json_mark_override(child, index);
}

void json_copy_location(cJSON *node, const cJSON *origin) {
    node->valueint = origin->valueint;
}

static bool is_from_override(const cJSON *node) {
    return node->valueint < 0;
}

static int get_override_index(const cJSON *node) {
    return -1 - node->valueint;
}

static int64_t get_override_location(int index) {
    return (int64_t)INT32_MAX + index;
}

int64_t json_get_source_location(const cJSON *node) {
    return is_from_override(node) ? get_override_location(get_override_index(node)) : node->valueint;
}

static const json_document *find_file(const json_document *document, const cJSON *node) {
    while (document->base && node->valueint >= document->base->first_location) document = document->base;
    return document;
}

const char *json_get_file_name(const json_document *document, const cJSON *node) {
    return find_file(document, node)->name;
}

int json_get_precedence(const json_document *document, const cJSON *node) {
    constexpr int VARIANT_PRECEDENCE = 1;
    if (is_from_override(node)) return VARIANT_PRECEDENCE + 1;
    if (node->valueint >= document->variant_range.begin && node->valueint < document->variant_range.end)
        return VARIANT_PRECEDENCE;
    return -find_file(document, node)->first_location;
}

/* Moves `cursor` to `target`, and returns "FILE:LINE:COLUMN". */
static string_buffer format_text_position(const json_document *document, json_text_cursor *cursor, const char *target) {
    if (cursor->file != document || cursor->position > target)
        *cursor = (json_text_cursor){document, json_get_text_start(document), 1, 1};
    const char *uncounted = cursor->position;
    for (const char *byte = cursor->position; byte < target; byte++) {
        const bool ends_line = *byte == '\n' || (*byte == '\r' && byte[1] != '\n');
        if (!ends_line) continue;
        cursor->line++;
        cursor->column = 1;
        uncounted = byte + 1;
    }
    cursor->column += utf8_count_characters(uncounted, (size_t)(target - uncounted));
    cursor->position = target;
    return string_buffer_format("%s:%zu:%zu", document->name, cursor->line, cursor->column);
}

static string_buffer format_override_position(const json_document *document, int index) {
    return string_buffer_format("%s: --set %.100s", document->name, document->overrides[index]);
}

string_buffer json_format_location(const json_document *document, json_text_cursor *cursor, const cJSON *node,
                                   const char *path) {
    const json_document *file = find_file(document, node);
    string_buffer location =
        is_from_override(node)
            ? format_override_position(document, get_override_index(node))
            : format_text_position(file, cursor, file->source.bytes + (node->valueint - file->first_location));
    if (*path) string_buffer_append(&location, ": ", "%s", path);
    return location;
}

/* Searches for `target` below `parent`, and prepends each key or index to `path` on returning. */
static bool find_path(const cJSON *parent, const cJSON *target, string_buffer *path) {
    int index = 0;
    for (const cJSON *child = parent->child; child; child = child->next, index++) {
        if (child != target && !find_path(child, target, path)) continue;
        string_buffer joined =
            cJSON_IsObject(parent) ? string_buffer_format("%.60s", child->string) : string_buffer_format("%d", index);
        if (child != target) string_buffer_append(&joined, "", ".%s", path->text);
        *path = string_buffer_format("%.*s", MAX_PATH_BYTES, joined.text);
        return true;
    }
    return false;
}

static bool record_entry(const json_document *document, const diagnostic_entry *entry, error_info *error) {
    const json_document *last_file = document;
    while (last_file->base) last_file = last_file->base;
    diagnostics_add_entry(document->diagnostics, entry, (size_t)last_file->first_location + last_file->source.size);
    return error_set(error, entry->error.kind, "%s", entry->error.message);
}

bool json_report_file_error(const json_document *document, const error_info *cause, error_info *error) {
    return record_entry(document, &(diagnostic_entry){.error = *cause}, error);
}

bool json_report_syntax_error(const json_document *document, const char *position, const char *message,
                              error_info *error) {
    diagnostic_entry entry = {.source_location = document->first_location + (position - document->source.bytes)};
    error_set(&entry.error, ERROR_INPUT, "%s: %s", format_text_position(document, &(json_text_cursor){}, position).text,
              message);
    return record_entry(document, &entry, error);
}

bool json_report_override_error(const json_document *document, int index, error_info *error, const char *message) {
    diagnostic_entry entry = {.source_location = get_override_location(index)};
    error_set(&entry.error, ERROR_INPUT, "%s: %s", format_override_position(document, index).text, message);
    return record_entry(document, &entry, error);
}

bool json_propagate_error(const json_document *document, const cJSON *node, error_info *error,
                          const error_info *cause) {
    if (!node || !json_should_continue(document, error) || diagnostics_has_entry(document->diagnostics, node))
        return false;
    string_buffer path = {};
    find_path(document->root, node, &path);
    diagnostic_entry entry = {.node = node, .source_location = json_get_source_location(node)};
    error_set(&entry.error, cause->kind, "%s: %s",
              json_format_location(document, &(json_text_cursor){}, node, path.text).text, cause->message);
    return record_entry(document, &entry, error);
}

bool json_report_error(const json_document *document, const cJSON *node, error_info *error, const char *format, ...) {
    string_buffer message = {};
    va_list format_args;
    va_start(format_args, format);
    string_buffer_append_va_list(&message, "", format, format_args);
    va_end(format_args);
    error_info cause = {};
    error_set(&cause, ERROR_INPUT, "%s", message.text);
    return json_propagate_error(document, node, error, &cause);
}
