/* The services that every load stage uses: error reporting, allocation and file access. It carries no stage's results.
 */
#pragma once

#include "core/json/field_reader.h"
#include "core/json/unknown_name.h"
#include "core/scenario/scenario_document.h"

/* A record of the files that a scenario depends on. */
typedef struct {
    file_observer observe;           /* May be null. */
    warning_observer report_warning; /* May be null. */
    image_decoder decode_texture;    /* May be null. */
    file_reference_list *references;
    uint64_t fingerprint; /* A hash of their contents. */
    int warning_count;    /* Of load_report_warning. */
} input_file_log;

typedef struct {
    const json_document *document;
    const json_node_table *nodes;
    error_info *error; /* The first error. */
    mem_arena *arena;  /* The loaded scenario's. */
    input_file_log *files;
} load_context;

static inline bool load_should_continue(const load_context *context) {
    return json_should_continue(context->document, context->error);
}

static inline bool load_has_errors(const load_context *context) {
    return !error_is_none(context->error);
}

/* Returns null if `id` is 0. */
static inline const cJSON *load_get_node(const load_context *context, json_node_id id) {
    return json_node_table_get(context->nodes, id);
}

/* Returns null unless the node `list` has an item at `index`. */
static inline const cJSON *load_get_item(const load_context *context, json_node_id list, int index) {
    return cJSON_GetArrayItem(load_get_node(context, list), index);
}

/* Returns null unless the node `id` is a string. The document owns the result. */
static inline const char *load_get_string(const load_context *context, json_node_id id) {
    return cJSON_GetStringValue(load_get_node(context, id));
}

static inline bool load_is_number(const load_context *context, json_node_id id) {
    return cJSON_IsNumber(load_get_node(context, id));
}

/* Returns true if `key` of the node `object` failed validation. A null `key` matches any key. */
static inline bool load_has_invalid_field(const load_context *context, json_node_id object, const char *key) {
    return diagnostics_has_invalid_field(context->document->diagnostics, load_get_node(context, object), key);
}

/* Returns null if `node` is an object with an invalid field, since an error in the object probably cascades from it. */
static inline const cJSON *load_filter_error_node(const load_context *context, const cJSON *node) {
    return diagnostics_has_invalid_field(context->document->diagnostics, node, nullptr) ? nullptr : node;
}

/* Each reports a printf-formatted input error, at a node or at a json_node_id, and evaluates to false. */
#define LOAD_FAIL_AT_NODE(context, node, ...) \
    json_report_error((context)->document, load_filter_error_node(context, node), (context)->error, __VA_ARGS__)
#define LOAD_FAIL(context, id, ...) LOAD_FAIL_AT_NODE(context, load_get_node(context, id), __VA_ARGS__)

/* Reports `message`, with the location of the node `id`, and lets the load continue. */
static inline void load_report_warning(const load_context *context, json_node_id id, const char *message) {
    constexpr int MAX_WARNINGS = 50; /* Locating each takes a pass over the document. */
    context->files->warning_count++;
    if (context->files->warning_count > MAX_WARNINGS) return;
    json_document document = *context->document;
    document.diagnostics = nullptr;
    error_info warning = {};
    json_report_error(&document, load_get_node(context, id), &warning, "%s", message);
    if (context->files->report_warning) context->files->report_warning(warning.message);
}

/* Reports `cause` at the node `id`. Returns false. */
static inline bool load_propagate_error(const load_context *context, json_node_id id, const error_info *cause) {
    return json_propagate_error(context->document, load_get_node(context, id), context->error, cause);
}

/* Returns the node at which to report that `spec` cannot break. */
static inline json_node_id object_spec_get_breakable_node(const object_spec *spec) {
    return spec->has.breakable ? spec->node_ids.breakable : spec->node_id;
}

/* Returns false. */
static inline bool load_report_unknown_name(const load_context *context, json_node_id id, unknown_name name) {
    return unknown_name_report(context->document, load_get_node(context, id), context->error, name);
}
