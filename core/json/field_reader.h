/* A table-driven deserialiser: validates JSON against field tables and fills their structs. The structs refer only to
 * the reader's arena, never to the document. */
#pragma once

#include "core/json/document.h"
#include "core/json/field_table.h"

/* Maps each json_node_id to its node. A zeroed table is empty. */
typedef VEC(const cJSON *) json_node_table;

/* Returns null if `id` is 0. */
static inline const cJSON *json_node_table_get(const json_node_table *table, json_node_id id) {
    return id > 0 ? table->items[id - 1] : nullptr;
}

typedef struct {
    const field_type *type;
    const void *value;
} field_default_value;

/* Initialize the first four members, and zero the others. */
typedef struct {
    const json_document *document;
    mem_arena *arena; /* Receives the strings, lists and patches that are read. */
    error_info *error;
    json_node_table *nodes;                  /* If null, every json_node_id is 0. */
    int list_object_count;                   /* The objects in all lists so far. */
    VEC(field_default_value) default_values; /* A cache of the default struct of each object type. */
} field_reader;

void field_reader_free(field_reader *reader);

static inline bool field_reader_should_continue(const field_reader *reader) {
    return json_should_continue(reader->document, reader->error);
}

/* Reads the document's root into `out`, a struct of the object type `type`. */
void field_reader_read_document(field_reader *reader, const field_type *type, void *out);

/* Reads `node` into `out`. `field` gives the range, and `type` is its type or that of an item in it. Returns true if
 * `out` is usable, which an object is even if some of its fields are invalid. */
[[nodiscard]] bool field_reader_read_value(field_reader *reader, const field_descriptor *field, const field_type *type,
                                           const cJSON *node, void *out);

json_node_id field_reader_register_node(const field_reader *reader, const cJSON *node);

/* Reports at `node` that `key` is not a field of `type`. Returns false. */
bool field_reader_report_unknown_key(const field_reader *reader, const field_type *type, const cJSON *node,
                                     const char *key);

/* Returns true for the key "description", which every object accepts as a comment. */
bool field_is_description(const cJSON *member);

/* Returns null if the object type `type` has no field `key`. */
const field_descriptor *field_find_descriptor(const field_type *type, const char *key);

/* Returns the type of the member or item `key` of a value of `type`, or null if it can have none. */
const field_type *field_find_member_type(const field_type *type, const char *key);

/* Returns true if a value of `type` is a JSON object, whose keys are fields or names. */
static inline bool field_type_has_members(const field_type *type) {
    return type->kind == FIELD_OBJECT || type->kind == FIELD_MAP;
}

/* Returns true if null removes the member `key` from an object of `type`. It does not if null is a value of the field.
 * Nor does it for an unknown key or an absent name, so that the reader reports those. */
bool field_null_removes_member(const field_type *type, const char *key, bool is_present);

/* Returns true if `node` is the string `type->keyword`. `node` may be null. */
bool field_matches_keyword(const field_type *type, const cJSON *node);

/* Describes the alternative forms of `type` as the end of a sentence: ', or "tour"'. Empty if it has none. */
string_buffer field_describe_alternatives(const field_type *type);

/* Parses "1/60" or "0.02". Returns NaN for any other text. */
double field_parse_fraction(const char *text);
