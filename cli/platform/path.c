/* Path manipulation, canonicalization and recursive directory listing. */
#include "cli/platform/path.h"
#include "core/base/string_util.h"

#include <dirent.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

file_path path_format(const char *format, ...) {
    file_path path;
    va_list values;
    va_start(values, format);
    vsnprintf(path.text, sizeof path.text, format, values);
    va_end(values);
    return path;
}

const char *path_get_basename(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

file_path path_get_directory(const char *path) {
    return path_format("%.*s", (int)(path_get_basename(path) - path), path);
}

file_path path_join(const char *directory, const char *name) {
    return path_format("%s%s%s", directory, *path_get_basename(directory) ? "/" : "", name);
}

file_path path_get_stem(const char *path) {
    const char *base = path_get_basename(path), *dot = strrchr(base, '.');
    return path_format("%.*s", dot && dot > base ? (int)(dot - base) : PATH_MAX, base);
}

bool path_exists(const char *path) {
    return lstat(path, &(struct stat){}) == 0;
}

bool path_is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Resolves one more component against `path`, which is canonical. */
static void append_component(file_path *path, const char *component) {
    if (strcmp(component, "..") == 0) {
        char *slash = strrchr(path->text, '/');
        slash[slash == path->text ? 1 : 0] = '\0';
    } else if (*component && strcmp(component, ".") != 0) {
        const file_path joined = path_join(path->text, component);
        if (!realpath(joined.text, path->text)) *path = joined;
    }
}

file_path path_canonicalize(const char *path) {
    file_path canonical;
    if (realpath(path, canonical.text)) return canonical;
    if (*path == '/' || !realpath(".", canonical.text)) canonical = path_format("/");
    file_path components = path_format("%s", path);
    char *remainder = components.text;
    while (remainder) append_component(&canonical, strsep(&remainder, "/"));
    return canonical;
}

bool path_is_within(const char *path, const char *ancestor) {
    const file_path inner = path_join(path_canonicalize(path).text, "");
    const file_path outer = path_join(path_canonicalize(ancestor).text, "");
    return string_starts_with(inner.text, outer.text);
}

/* Appends the files below `root`/`prefix`. `prefix` is empty or ends with a slash. */
static void list_subdirectory(const char *root, const char *prefix, mem_arena *arena, path_list *files,
                              error_info *error) {
    const file_path directory = path_join(root, prefix);
    DIR *listing = opendir(directory.text);
    if (!listing) {
        error_set(error, ERROR_SYSTEM, "%s: cannot read this directory: %s", directory.text, strerror(errno));
        return;
    }
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        const file_path path = path_format("%s%s", directory.text, entry->d_name);
        struct stat status;
        if (entry->d_name[0] == '.' || lstat(path.text, &status) != 0) continue;
        if (S_ISDIR(status.st_mode)) {
            list_subdirectory(root, path_format("%s%s/", prefix, entry->d_name).text, arena, files, error);
        } else if (!path_is_directory(path.text)) {
            VEC_PUSH(*files, arena_copy_string(arena, path_format("%s%s", prefix, entry->d_name).text));
        }
    }
    closedir(listing);
}

bool path_list_files_recursive(const char *directory, mem_arena *arena, path_list *files, error_info *error) {
    list_subdirectory(directory, "", arena, files, error);
    VEC_SORT(*files, string_compare_indirect);
    return error_is_none(error);
}
