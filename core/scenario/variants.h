/* The `variants` of a scenario file: dotted paths with lists of values, and the name of each combination. */
#pragma once

#include "core/json/document.h"

constexpr int MAX_VARIANTS = 1000;
/* The selector of every variant. */
#define VARIANT_SELECTOR_ALL "all"

typedef struct {
    const cJSON *node;
    const char *name; /* "PATH=VALUE", in characters that are safe in a file name. */
} variant_value;

typedef struct {
    const char *path;    /* It is the first member, for string_compare_indirect. */
    const cJSON *member; /* The list of values, whose key is `path`. */
    variant_value *values;
    int value_count;
} variant_axis;

/* It refers to the nodes of the document from which it was read. */
typedef struct {
    VEC(variant_axis) axes; /* Sorted by path, so that the order of the keys affects nothing. */
    int count;              /* The number of combinations; 0 if the file has no variants. */
    mem_arena arena;
} variant_table;

/* Reads the member "variants" of the root of `document`. After an error the table is empty. Free it either way. */
bool variant_table_read(variant_table *table, const json_document *document, error_info *error);
void variant_table_free(variant_table *table);

/* Returns the value on `axis` of the variant at `index`. The last axis changes fastest. */
const variant_value *variant_table_get_value(const variant_table *table, int index, int axis);
/* Returns the names of the values of the variant at `index`, joined by commas. */
string_buffer variant_table_format_name(const variant_table *table, int index);
/* Returns the index of the only variant that `selector` matches. If there is none or several, it reports an error about
 * the file `path` and returns -1. */
int variant_table_find(const variant_table *table, const char *selector, const char *path, error_info *error);

/* Returns true if `selector` is VARIANT_SELECTOR_ALL, or each of its comma-separated components is one of `name`. Any
 * scenario name before them, up to a slash, is ignored. */
bool variant_matches_selector(const char *name, const char *selector);
