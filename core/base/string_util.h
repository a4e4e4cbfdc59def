/* Prefix tests and comparison of C strings and paths. */
#pragma once

#include <string.h>
#include <strings.h>

/* Returns false if `text` is null. */
static inline bool string_starts_with(const char *text, const char *prefix) {
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

/* A qsort and bsearch comparator for string pointers, or for structs whose first member is one. */
static inline int string_compare_indirect(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

/* Returns the index of the first of `count` `strings` that equals `text` in any letter case, or -1. */
static inline int string_find_ignoring_case(const char *const *strings, int count, const char *text) {
    for (int i = 0; i < count; i++)
        if (strcasecmp(strings[i], text) == 0) return i;
    return -1;
}

/* Compares in any letter case. `extension` is a dot and a name without dots or slashes. */
static inline bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

/* Returns the length of the prefix of `path` against which `name` is resolved: its directory with the final slash, or 0
 * if `name` is absolute. */
static inline int path_get_base_directory_length(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    return slash && name[0] != '/' ? (int)(slash - path) + 1 : 0;
}
