/* Recursive search for scenario files, and the rule that derives a scenario's name from its path. */
#include "cli/run/scenario_search.h"

#include "cli/output/output_guard.h"
#include "core/base/string_util.h"
#include "core/json/accessors.h"
#include "core/scenario/scenario_document.h"
#include "core/scenario/variants.h"

#include <string.h>

/* Returns the components of `directory` after the last one named "scenarios": an empty path, or one that ends with a
 * slash. So `scenarios`, `scenarios/caves` and `scenarios/caves/flooded.json` all give that scenario the same name. */
static file_path get_name_prefix(const char *directory) {
    file_path components = path_format("%s", directory);
    file_path prefix = {};
    bool is_below_root = false;
    char *remainder = components.text;
    while (remainder) {
        const char *component = strsep(&remainder, "/");
        const bool is_root = strcmp(component, DEFAULT_SCENARIO_DIRECTORY) == 0;
        if (is_root || strcmp(component, "..") == 0) {
            is_below_root = is_root;
            prefix = (file_path){};
        } else if (is_below_root && *component && strcmp(component, ".") != 0) {
            prefix = path_format("%s%s/", prefix.text, component);
        }
    }
    return prefix;
}

static file_path get_scenario_name(const char *file) {
    return path_format("%s%s", get_name_prefix(path_get_directory(file).text).text, path_get_stem(file).text);
}

/* `document` is that of `file`. If it is missing or invalid, the file is one case, whose load reports the error. */
static void add_cases(scenario_search *search, scenario_search_match file, const json_document *document) {
    file.name = arena_copy_string(&search->arena, file.name);
    file.path = arena_copy_string(&search->arena, file.path);
    if (strcmp(get_scenario_name(file.path).text, file.name) == 0) file.operand = file.path;
    output_guard_add_input(file.path);
    variant_table variants = {};
    const bool is_abstract = cJSON_IsTrue(json_get_member(document->root, "abstract"));
    if (is_abstract || (document->root && variant_table_read(&variants, document, &(error_info){})))
        VEC_PUSH(search->complete_files, file);
    if (!is_abstract && variants.count == 0) VEC_PUSH(search->matches, file);
    for (int i = 0; i < variants.count; i++) {
        scenario_search_match match = file;
        match.name =
            arena_copy_string(&search->arena, path_join(file.name, variant_table_format_name(&variants, i).text).text);
        match.variant = path_get_basename(match.name);
        VEC_PUSH(search->matches, match);
    }
    variant_table_free(&variants);
}

/* The document has no root if `path` has an error, or is a pipe, which can be read only once. Free it with json_free.
 */
static json_document read_document(const char *path) {
    json_document document = {};
    if (!path_is_special_file(path) && !json_load(&document, path, &(error_info){})) json_free(&document);
    return document;
}

/* Detects Tiled and LDtk files, and those such as run.json, which record the version of fogsim that wrote them. */
static bool has_other_format(const cJSON *root) {
    const bool is_written_by_fogsim =
        *json_get_string(root, "fogsim") && cJSON_IsNumber(json_get_member(root, "version"));
    return is_written_by_fogsim || (root && scenario_detect_level_format(root));
}

/* A directory of scenarios may also contain their schema and their goldens. */
static bool is_scenario_path(const scenario_search *search, const char *file, const char *searched_directory) {
    const file_path stem = path_get_stem(file);
    if (!path_has_extension(file, ".json")) return false;
    if (strcmp(stem.text, "schema") == 0 || path_has_extension(stem.text, ".schema")) return false;
    return !path_is_within(file, search->golden_directory) ||
           path_is_within(searched_directory, search->golden_directory);
}

static void add_directory(scenario_search *search, const char *directory, error_info *error) {
    const file_path prefix = get_name_prefix(directory);
    VEC_PUSH(search->name_prefixes, arena_copy_string(&search->arena, prefix.text));
    VEC_PUSH(search->directories, directory);
    path_list files = {};
    path_list_files_recursive(directory, &search->arena, &files, error);
    bool has_scenario = false;
    for (int i = 0; i < files.count; i++) {
        const char *relative_path = files.items[i];
        const file_path file = path_join(directory, relative_path);
        if (!is_scenario_path(search, file.text, directory)) continue;
        const file_path name = path_format("%s%s%s", prefix.text, path_get_directory(relative_path).text,
                                           path_get_stem(relative_path).text);
        json_document document = read_document(file.text);
        if (!has_other_format(document.root)) {
            add_cases(search, (scenario_search_match){.name = name.text, .path = file.text, .operand = directory},
                      &document);
            has_scenario = true;
        }
        json_free(&document);
    }
    mem_free(files.items);
    if (!has_scenario)
        error_set(error, ERROR_INPUT, "%s: found no scenario: no .json file in this directory is a scenario",
                  directory);
}

static void add_operand(scenario_search *search, const char *operand, error_info *error) {
    if (path_is_directory(operand)) {
        add_directory(search, operand, error);
    } else if (!path_exists(operand)) {
        error_set(error, ERROR_INPUT, "%s: found no scenario: there is no such file or directory", operand);
    } else if (path_get_stem(operand).text[0] == '.') {
        error_set(error, ERROR_INPUT,
                  "%s: a scenario's name cannot start with a dot, because it is used as a directory name", operand);
    } else {
        const file_path name = get_scenario_name(operand);
        json_document document = read_document(operand);
        add_cases(search, (scenario_search_match){.name = name.text, .path = operand, .operand = operand}, &document);
        json_free(&document);
    }
}

/* A file may be matched twice, but two files may not have the same name. */
static void remove_duplicates(scenario_search *search, error_info *error) {
    VEC_SORT(search->matches, string_compare_indirect);
    int unique_count = 0;
    for (int i = 0; i < search->matches.count; i++) {
        const scenario_search_match *match = &search->matches.items[i];
        const scenario_search_match *previous = &search->matches.items[MAX(0, unique_count - 1)];
        if (unique_count == 0 || strcmp(match->name, previous->name) != 0) {
            search->matches.items[unique_count] = *match;
            unique_count++;
        } else if (!path_is_within(match->path, previous->path)) {
            error_set(error, ERROR_INPUT, "%s and %s would share the goldens in %s; rename one", previous->path,
                      match->path, path_join(search->golden_directory, match->name).text);
        }
    }
    search->matches.count = unique_count;
}

/* A selector may start with the name of a scenario, as the name of a case does. */
static bool is_selected(const scenario_search_match *match, const char *selector) {
    const file_path scenario = path_get_directory(selector);
    if (*scenario.text && strcmp(scenario.text, path_get_directory(match->name).text) != 0) return false;
    return match->variant && variant_matches_selector(match->variant, selector);
}

/* A file whose variants are unknown stays selected, so that its error is reported. */
static void select_variants(scenario_search *search, const char *selector, error_info *error) {
    const char *first_variant = nullptr;
    int selected_count = 0;
    for (int i = 0; i < search->matches.count; i++) {
        const scenario_search_match match = search->matches.items[i];
        if (!first_variant) first_variant = match.variant;
        const bool is_unknown = !match.variant && !scenario_search_find_complete_file(search, match.name);
        if (!is_unknown && !is_selected(&match, selector)) continue;
        search->matches.items[selected_count] = match;
        selected_count++;
    }
    search->matches.count = selected_count;
    scenario_search_clear_coverage(search);
    if (selected_count > 0) return;
    if (first_variant) {
        error_set(error, ERROR_INPUT, "--variant %.255s matches no variant; expected a name such as %s", selector,
                  first_variant);
    } else {
        error_set(error, ERROR_INPUT, "--variant %.255s: no scenario has \"variants\"", selector);
    }
}

bool scenario_search_run(scenario_search *search, const parsed_arguments *args, error_info *error) {
    const char *golden_directory = args->values[FLAG_GOLDEN];
    *search = (scenario_search){.golden_directory = golden_directory ? golden_directory : DEFAULT_GOLDEN_DIRECTORY};
    if (args->operands.count == 0) add_operand(search, DEFAULT_SCENARIO_DIRECTORY, error);
    for (int i = 0; i < args->operands.count; i++) add_operand(search, args->operands.items[i], error);
    remove_duplicates(search, error);
    VEC_SORT(search->complete_files, string_compare_indirect);
    if (search->matches.count == 0) error_set(error, ERROR_INPUT, "found no scenario: every file is \"abstract\"");
    if (args->values[FLAG_VARIANT]) select_variants(search, args->values[FLAG_VARIANT], error);
    return error_is_none(error);
}

const scenario_search_match *scenario_search_find_complete_file(const scenario_search *search, const char *name) {
    const scenario_match_list *files = &search->complete_files;
    if (files->count == 0) return nullptr;
    return bsearch(&name, files->items, (size_t)files->count, sizeof *files->items, string_compare_indirect);
}

void scenario_search_mark_file_incomplete(scenario_search *search, const char *name, bool is_variant) {
    const file_path file_name = is_variant ? scenario_search_get_variant_parent(name) : path_format("%s", name);
    scenario_match_list *files = &search->complete_files;
    /* A file that several operands match is listed several times. */
    for (const scenario_search_match *file; (file = scenario_search_find_complete_file(search, file_name.text));) {
        const ptrdiff_t index = file - files->items;
        files->count--;
        memmove(&files->items[index], file + 1, (size_t)(files->count - index) * sizeof *file);
    }
}

void scenario_search_clear_coverage(scenario_search *search) {
    search->complete_files.count = 0;
    search->directories.count = 0;
    search->name_prefixes.count = 0;
}

file_path scenario_search_get_variant_parent(const char *name) {
    const char *variant = path_get_basename(name);
    if (variant == name || !strchr(variant, '=')) return (file_path){};
    return path_format("%.*s", (int)(variant - name) - 1, name);
}

void scenario_search_free(scenario_search *search) {
    mem_free(search->matches.items);
    mem_free(search->complete_files.items);
    mem_free(search->directories.items);
    mem_free(search->name_prefixes.items);
    arena_free(&search->arena);
}
