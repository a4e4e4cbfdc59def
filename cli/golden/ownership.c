/* Matches the scenario path that a manifest records with the scenarios of a suite. */
#include "cli/golden/ownership.h"

#include "core/base/utf8.h"

/* Returns the path of `target` relative to `directory`. Both are canonical and end with a slash, as the result does. */
static file_path make_relative_directory(const char *target, const char *directory) {
    size_t common_size = 0;
    for (size_t i = 0; directory[i] && directory[i] == target[i]; i++)
        if (directory[i] == '/') common_size = i + 1;
    file_path relative = {};
    for (size_t i = common_size; directory[i]; i++)
        if (directory[i] == '/') relative = path_format("%s../", relative.text);
    return path_format("%s%s", relative.text, target + common_size);
}

static file_path canonicalize_directory(const char *directory) {
    return path_join(path_canonicalize(directory).text, "");
}

file_path ownership_make_scenario_path(const scenario_suite *suite, const suite_entry *entry) {
    if (entry->is_pipe) return (file_path){};
    /* Only the directory is resolved: a symbolic link to a scenario belongs to the suite that contains it. */
    const file_path target = canonicalize_directory(path_get_directory(entry->path).text);
    const file_path origin = canonicalize_directory(suite_get_golden_directory(suite, entry->name).text);
    file_path path = path_join(make_relative_directory(target.text, origin.text).text, path_get_basename(entry->path));
    utf8_sanitize(path.text);
    return path;
}

file_path ownership_get_owner_path(const scenario_suite *suite, const char *name, const golden_manifest *manifest) {
    if (*manifest->scenario_path.text) {
        const file_path path = path_join(path_get_directory(manifest->path.text).text, manifest->scenario_path.text);
        return path_join(path_canonicalize(path_get_directory(path.text).text).text, path_get_basename(path.text));
    }
    const file_path golden = path_canonicalize(suite->golden_directory);
    if (manifest->version == 0 || strcmp(path_get_basename(golden.text), DEFAULT_GOLDEN_DIRECTORY) != 0)
        return (file_path){};
    return path_format("%s" DEFAULT_SCENARIO_DIRECTORY "/%s.json", path_get_directory(golden.text).text, name);
}

golden_owner ownership_find_owner(const scenario_suite *suite, const suite_entry *entry,
                                  const golden_manifest *manifest) {
    const file_path owner = ownership_get_owner_path(suite, entry->name, manifest);
    if (!*owner.text) return OWNER_UNKNOWN;
    /* The text is compared too, because a name that is not UTF-8 is recorded in a form that does not open. */
    const file_path own_path = ownership_make_scenario_path(suite, entry);
    const bool is_recorded = *own_path.text && strcmp(own_path.text, manifest->scenario_path.text) == 0;
    if (is_recorded || path_is_same_file(owner.text, entry->path)) return OWNER_THIS_SCENARIO;
    return path_exists(owner.text) ? OWNER_OTHER_SCENARIO : OWNER_UNKNOWN;
}

/* Returns true if `owner` is the file of the scenario called `name`, and the search has listed all of its cases. */
static bool is_complete_file(const scenario_suite *suite, const char *name, const char *owner) {
    const scenario_search_match *file = scenario_search_find_complete_file(&suite->search, name);
    return file && path_is_same_file(file->path, owner);
}

bool ownership_is_orphaned(const scenario_suite *suite, const char *name, const golden_manifest *manifest) {
    if (!*manifest->scenario_path.text) return false;
    const file_path owner = ownership_get_owner_path(suite, name, manifest);
    const file_path parent_name = scenario_search_get_variant_parent(name), stem = path_get_stem(owner.text);
    if (is_complete_file(suite, name, owner.text) || is_complete_file(suite, parent_name.text, owner.text)) return true;
    const bool has_owner_name =
        strcmp(stem.text, path_get_basename(name)) == 0 || strcmp(stem.text, path_get_basename(parent_name.text)) == 0;
    if (has_owner_name && path_exists(owner.text)) return false;
    for (int i = 0; i < suite->search.directories.count; i++)
        if (path_is_within(path_get_directory(owner.text).text, suite->search.directories.items[i])) return true;
    return false;
}
