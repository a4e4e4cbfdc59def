/* Hierarchical names of a level's layers and objects, and lookup by qualified name. */
#pragma once

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/base/string_buffer.h"

#include <string.h>

constexpr int LEVEL_MAX_NAMES = 256; /* In one level_string_list. */

typedef struct {
    const char *const *items;
    int count;
} level_string_list;

/* Returns the index of `text` in `list`, or -1. */
static inline int level_string_list_find(level_string_list list, const char *text) {
    for (int i = 0; i < list.count; i++)
        if (strcmp(list.items[i], text) == 0) return i;
    return -1;
}

static inline bool level_string_list_contains(level_string_list list, const char *text) {
    return level_string_list_find(list, text) >= 0;
}

typedef struct level_name level_name;
struct level_name {
    const char *text;
    const level_name *parent; /* The enclosing layer, group or world; nullptr at the top level. */
};

typedef VEC(const level_name *) level_name_list;

/* Returns true if `qualified_name` is `name`, optionally prefixed by its ancestors, as in "Cellar/Walls". */
bool level_name_matches(const level_name *name, const char *qualified_name);

/* Returns the qualified names in quotes, or the first few of a long list. */
string_buffer level_name_format_list(const level_name *const *names, int count);

typedef struct {
    const char *name; /* nullptr selects the only candidate. */
    const char *kind; /* For errors, as in "tile layer". */
    const char *key;  /* For errors: the scenario key that supplies `name`. */
} level_name_query;

/* Returns the index of the name that `query` selects. Otherwise returns -1, and `error` lists the candidates. */
[[nodiscard]] int level_name_find(const level_name *const *names, int count, level_name_query query, error_info *error);
