/* A strictly parsed JSON document in which every value has a source location. */
#pragma once

#include "core/base/file.h"
#include "core/base/string_buffer.h"
#include "core/json/diagnostics.h"
#include "core/json/lexer.h"

#include <cjson/cJSON.h>

typedef struct json_document json_document;

struct json_document {
    const char *name; /* The file name in messages. */
    file_contents source;
    cJSON *root;
    const char *const *overrides; /* The --set arguments from which some values came. */
    diagnostic_log *diagnostics;  /* Receives every error. If null, processing stops at the first. */
    cJSON *discarded;             /* An array of the nodes that have been removed from the tree, or null. */
    json_document *base;          /* The document that this one is merged over, or null. This one owns it. */
    int first_location; /* The source location of the first byte. Each base is located after the document above it. */
    struct {
        int begin, end;
    } variant_range; /* The source locations of the values that override the others of this file. */
};

/* Call json_free after either of these, even if it fails. `name` and `path` must outlive `document`. */
bool json_parse(json_document *document, const char *name, const char *text, error_info *error);
bool json_load(json_document *document, const char *path, error_info *error);
/* Parses `text`, or the file `document->name` if `text` is null. `document` is zero except for `name`,
 * `diagnostics` and `first_location`. With diagnostics, it may have a `root` despite errors. */
bool json_read(json_document *document, const char *text, error_info *error);
/* As json_read, for a document that also has its `source`. */
void json_parse_source(json_document *document, error_info *error);
void json_free(json_document *document);

/* Takes ownership of the detached `node` until json_free, so that pointers to it stay valid and unique. */
void json_discard_node(json_document *document, cJSON *node);

/* Returns false after the first error, or, with diagnostics, once the log is full. */
static inline bool json_should_continue(const json_document *document, const error_info *error) {
    return document->diagnostics ? !document->diagnostics->is_full : error_is_none(error);
}

/* Reports each key that occurs twice in an object at or below `node`. */
void json_check_duplicate_keys(const json_document *document, const cJSON *node, error_info *error);

/* Describes `node` briefly, for "expected ..., found ...". */
string_buffer json_describe_value(const cJSON *node);

/* Returns the byte offset of `node` in the source. A value from an override gets a number above all offsets, in the
 * order of the overrides. */
int64_t json_get_source_location(const cJSON *node);

/* Records that `node` and its descendants came from `overrides[index]`. */
void json_mark_override(cJSON *node, int index);
/* Gives `node` the source location of `origin`. */
void json_copy_location(cJSON *node, const cJSON *origin);
/* Returns the name of the file that contains `node`: `document`, which is also that of an override, or a base. */
const char *json_get_file_name(const json_document *document, const cJSON *node);
/* Returns the precedence of the source of `node`. It increases from the last base to `document`, its `variant_range`
 * and the overrides. */
int json_get_precedence(const json_document *document, const cJSON *node);

/* A position in the source, from which the next search for a line and column resumes. Start with a zeroed one. */
typedef struct {
    const json_document *file;
    const char *position;
    size_t line, column;
} json_text_cursor;

/* Returns "FILE:LINE:COLUMN: PATH" for `node`, whose dotted path is `path`. */
string_buffer json_format_location(const json_document *document, json_text_cursor *cursor, const cJSON *node,
                                   const char *path);

/* Reports the input error "FILE:LINE:COLUMN: PATH: MESSAGE", and returns false. Nothing is reported if `node` is null
 * or already has an error. */
PRINTF_LIKE(4)
bool json_report_error(const json_document *document, const cJSON *node, error_info *error, const char *format, ...);
/* As json_report_error, with the kind and message of `cause`, such as an error in a file that `node` names. */
bool json_propagate_error(const json_document *document, const cJSON *node, error_info *error, const error_info *cause);
/* Reports an input error in `overrides[index]`. Returns false. */
bool json_report_override_error(const json_document *document, int index, error_info *error, const char *message);
