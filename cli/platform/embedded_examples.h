/* The files of scenarios/, embedded in the program. */
#pragma once

#include "core/base/memory.h"

typedef struct {
    const char *path;  /* Relative to scenarios/. */
    const char *bytes; /* Zero-terminated; `size` excludes the terminator. */
    size_t size;
} example_file;

/* Free `items` when done. */
typedef VEC(example_file) example_file_list;

/* Returns the scenarios, sorted by path. */
example_file_list embedded_examples_list_scenarios(void);
/* Returns `example`, followed by the files that it refers to directly or indirectly. */
example_file_list embedded_examples_collect_dependencies(example_file example);
