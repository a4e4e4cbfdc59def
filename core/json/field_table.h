/* Field tables: X-macros that declare each field of a JSON section once, as
 *
 *     X(S, name, type, default as JSON or nullptr, help, further members of field_descriptor...)
 *
 * The section's struct, its parser, --set and `set` events are all derived from that list. */
#pragma once

#include "core/base/memory.h"

#include <stdint.h>

typedef enum {
    FIELD_BOOL,
    FIELD_INTEGER,  /* int or int64_t, by `size`. */
    FIELD_NUMBER,   /* double */
    FIELD_FRACTION, /* double, from a number or a string such as "1/60". */
    FIELD_STRING,
    FIELD_COLOR, /* vec3s in linear RGB. */
    FIELD_ENUM,  /* An index into `enum_names`. The names "true" and "false" match JSON booleans. */
    FIELD_TUPLE, /* A fixed number of `item_type` numbers. */
    FIELD_OBJECT,
    FIELD_LIST, /* A FIELD_LIST_OF `item_type`, from a JSON array. */
    FIELD_MAP,  /* A FIELD_LIST_OF `item_type`, from a JSON object. */
    FIELD_JSON, /* Any value, stored unchecked as JSON text. */
} field_value_kind;

/* An abbreviation of a tuple: [x, z] for [x, 0, z], or one number for every element. */
typedef enum { FIELD_SHORTHAND_NONE, FIELD_SHORTHAND_GROUND_POINT, FIELD_SHORTHAND_SCALAR } field_shorthand;

typedef struct field_descriptor field_descriptor;
typedef struct field_type field_type;

struct field_type {
    field_value_kind kind;
    size_t size;
    const char *syntax;            /* Describes a tuple or a list in messages. */
    const char *const *enum_names; /* Null-terminated. */
    bool is_file_name;             /* A string is the path of a file that the loader opens. */
    bool accepts_file;             /* An enum accepts any string that contains a dot, and reads it as 0. */
    const field_type *item_type;
    field_shorthand shorthand;
    bool null_is_infinite;
    /* Alternative forms. A string leaves the value at its default, and the caller reads it from the field's node. */
    const char *keyword;           /* This string is accepted, case-insensitively. */
    const char *name_description;  /* Any string is accepted. This describes it: "the name of a layer". */
    bool accepts_name_list;        /* So is a non-empty list of strings. */
    const field_type *object_type; /* An object is accepted, and read at `object_offset` in the value. */
    size_t object_offset;
    const field_descriptor *fields; /* Terminated by a zeroed descriptor. */
    unsigned role;                  /* Selects fields by `role_mask`, for types that share a table. */
    /* A boolean is accepted. It sets the first field of an object; for a number it is 0 or `true_value`. */
    bool accepts_bool;
    double true_value;
};

/* Returns true for an object for which a boolean may stand. */
static inline bool field_type_is_toggle(const field_type *type) {
    return type->kind == FIELD_OBJECT && type->accepts_bool;
}

struct field_descriptor {
    const char *key;
    const field_type *type;
    const char *default_json;
    const char *help;
    size_t offset, presence_offset, node_id_offset; /* Of `name`, `has.name` and `node_ids.name` in the struct. */
    double min, max;                                /* The range of a number, or of each number in a tuple or list. */
    const char *alias;                              /* The JSON key, if it is not a C identifier. */
    unsigned role_mask;                             /* The roles that have this field; 0 for all. */
    bool is_required;
    bool is_mutable; /* A `set` event may change it. */
};

static inline const char *field_get_key(const field_descriptor *field) {
    return field->alias ? field->alias : field->key;
}

/* Identifies the JSON value from which a field was read, so that load errors can be located. It indexes a
 * json_node_table, and has no meaning after loading. 0 identifies no value. */
typedef int32_t json_node_id;

/* The first members of every section's struct. */
#define FIELD_HEADER_MEMBERS \
    const char *map_key; /* The section's key, if it is an entry of a FIELD_MAP. */ \
    json_node_id node_id; \
    bool is_present; /* False if the document omits the section. */

#define FIELD_MEMBER(S, name, type, ...) type name;
#define FIELD_PRESENCE(S, name, ...) bool name;
#define FIELD_NODE_ID(S, name, ...) json_node_id name;

/* The members of a section's struct. `has.name` is true if the document or an event gives `name` a valid value. */
#define FIELD_MEMBERS(S, FIELDS) \
    FIELD_HEADER_MEMBERS \
    FIELDS(FIELD_MEMBER, S) \
    struct { \
        FIELDS(FIELD_PRESENCE, S) \
    } has; \
    struct { \
        FIELDS(FIELD_NODE_ID, S) \
    } node_ids;

/* Applied to a field list, starts a disjunction that tests whether `value` points to one of those fields of `owner`. */
#define FIELD_IS_MEMBER(owner, name, ...) value == &(owner)->name ||

/* Applied to a field list, initializes those fields of a struct from `source`, a section of another type. */
#define FIELD_COPY(source, name, ...) \
    .name = (source)->name, .has.name = (source)->has.name, .node_ids.name = (source)->node_ids.name,

#define FIELD_DESCRIPTOR(S, name, T, value, ...) \
    {.key = #name, \
     .type = &T##_type, \
     .default_json = (value), \
     .offset = offsetof(S, name), \
     .presence_offset = offsetof(S, has.name), \
     .node_id_offset = offsetof(S, node_ids.name), \
     .help = __VA_ARGS__},

#define FIELD_LIST_OF(type) \
    struct { \
        const type *items; \
        int count; \
    }
