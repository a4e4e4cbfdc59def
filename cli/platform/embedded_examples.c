/* The table of embedded example files, and a breadth-first search for the files that one refers to. */
#include "cli/platform/embedded_examples.h"
#include "cli/platform/path.h"

#include <ctype.h>
#include <string.h>

/* The last entry is a placeholder. The Makefile generates the entries, one #embed for each file in scenarios/. Tools
 * that parse the sources without a build see an empty table. */
static const example_file embedded_files[] = {
#ifdef FOGSIM_EXAMPLE_TABLE
#include FOGSIM_EXAMPLE_TABLE
#endif
    {}};

/* Returns the scenarios if `selects_scenarios` is true, and all other files otherwise. */
static example_file_list list_files(bool selects_scenarios) {
    example_file_list files = {};
    for (int i = 0; i < COUNT_OF(embedded_files) - 1; i++) {
        const example_file *file = &embedded_files[i];
        const bool is_scenario = !strchr(file->path, '/') && path_has_extension(file->path, ".json");
        if (is_scenario == selects_scenarios) VEC_PUSH(files, *file);
    }
    return files;
}

example_file_list embedded_examples_list_scenarios(void) {
    return list_files(true);
}

/* Returns true if `file` contains `name` after a quote, slash or blank. This works for JSON, glTF and OBJ alike. */
static bool refers_to_file(example_file file, const char *name) {
    const char *end = file.bytes + file.size;
    const char *match = memmem(file.bytes, file.size, name, strlen(name));
    while (match) {
        if (match > file.bytes && (match[-1] == '"' || match[-1] == '/' || isblank(match[-1]))) return true;
        match = memmem(match + 1, (size_t)(end - match - 1), name, strlen(name));
    }
    return false;
}

example_file_list embedded_examples_collect_dependencies(example_file example) {
    example_file_list dependencies = {}, candidates = list_files(false);
    VEC_PUSH(dependencies, example);
    for (int i = 0; i < dependencies.count; i++) {
        for (int j = candidates.count - 1; j >= 0; j--) {
            if (!refers_to_file(dependencies.items[i], path_get_basename(candidates.items[j].path))) continue;
            VEC_PUSH(dependencies, candidates.items[j]);
            candidates.count--;
            candidates.items[j] = candidates.items[candidates.count];
        }
    }
    mem_free(candidates.items);
    return dependencies;
}
