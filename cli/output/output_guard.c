/* Keeps the inputs in a search tree by device and inode, and the declared outputs in a list. */
#include "cli/output/output_guard.h"

#include "cli/output/file_format.h"
#include "core/base/string_buffer.h"

#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <search.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>

static constexpr int MAX_OPEN_DIRECTORIES = 16;

typedef struct {
    dev_t device;
    ino_t inode;
    const char *path;
} input_file;

typedef struct {
    flag_id flag;
    const char *path;
    bool is_tree;
} declared_output;

static struct {
    mem_arena arena;
    void *input_files; /* A tsearch tree of input_file. */
    path_list input_paths, input_trees;
    VEC(declared_output) outputs;
} registry;

static int compare_inputs(const void *left, const void *right) {
    const input_file *first = left, *second = right;
    return first->device != second->device ? THREE_WAY_COMPARE(first->device, second->device)
                                           : THREE_WAY_COMPARE(first->inode, second->inode);
}

static const input_file *find_input(const struct stat *status) {
    const input_file key = {.device = status->st_dev, .inode = status->st_ino};
    const input_file *const *node = tfind(&key, &registry.input_files, compare_inputs);
    return node ? *node : nullptr;
}

void output_guard_add_input(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || find_input(&status)) return;
    input_file *input = ARENA_NEW(&registry.arena, input_file, 1);
    *input = (input_file){status.st_dev, status.st_ino, arena_copy_string(&registry.arena, path)};
    tsearch(input, &registry.input_files, compare_inputs);
    VEC_PUSH(registry.input_paths, input->path);
}

path_list output_guard_get_inputs(void) {
    return registry.input_paths;
}

static int add_tree_entry(const char *path, const struct stat *, int type, struct FTW *) {
    if (type == FTW_F) output_guard_add_input(path);
    return 0;
}

void output_guard_add_input_tree(const char *path) {
    VEC_PUSH(registry.input_trees, arena_copy_string(&registry.arena, path));
    /* Symbolic links are followed, because their targets are what the command reads. */
    nftw(path, add_tree_entry, MAX_OPEN_DIRECTORIES, 0);
}

bool output_guard_is_input(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && find_input(&status);
}

PRINTF_LIKE(4) static bool reject_output(flag_id flag, const char *path, error_info *error, const char *format, ...) {
    string_buffer cause = {};
    va_list values;
    va_start(values, format);
    string_buffer_append_va_list(&cause, "", format, values);
    va_end(values);
    if (flag == OUTPUT_NO_FLAG) return error_set(error, ERROR_INPUT, "%.400s: %s", path, cause.text);
    return error_set(error, ERROR_INPUT, "--%s %.400s: %s", command_line_get_flag_name(flag), path, cause.text);
}

static bool check_input_trees(flag_id flag, const char *path, error_info *error) {
    for (int i = 0; i < registry.input_trees.count; i++) {
        const char *tree = registry.input_trees.items[i];
        if (path_is_within(path, tree))
            return reject_output(flag, path, error, "this command reads the directory %.200s; choose a path outside it",
                                 tree);
    }
    return true;
}

static bool check_other_outputs(flag_id flag, const char *path, error_info *error) {
    for (int i = 0; flag != OUTPUT_NO_FLAG && i < registry.outputs.count; i++) {
        const declared_output *other = &registry.outputs.items[i];
        if (other->flag == flag) continue;
        if (path_is_same_file(path, other->path) || path_is_within(path, other->path) ||
            path_is_within(other->path, path))
            return reject_output(flag, path, error, "--%s also writes %.200s; give each output its own path",
                                 command_line_get_flag_name(other->flag), other->path);
    }
    return true;
}

/* Returns true if `path` is a golden manifest, or a frame beside one. */
static bool is_golden_file(const char *path) {
    const char *name = path_get_basename(path);
    if (strcmp(name, "manifest.json") != 0 && fnmatch("frame_*.png", name, 0) != 0) return false;
    const file_path manifest_path = path_join(path_get_directory(path).text, "manifest.json");
    return file_format_detect(manifest_path.text) == FILE_FORMAT_FOGSIM_TEXT;
}

static bool is_text_output(flag_id flag) {
    return flag == FLAG_JUNIT || flag == FLAG_JSON || flag == FLAG_PROFILE;
}

static bool check_existing_file(flag_id flag, const char *path, error_info *error) {
    /* "new/../a.json" does not exist yet, but names a.json once its directories have been created. */
    const file_path target = path_canonicalize(path);
    struct stat status;
    if (stat(target.text, &status) != 0)
        return errno != ENOTDIR || reject_output(flag, path, error, "a parent of this path is not a directory");
    if (!S_ISREG(status.st_mode)) return reject_output(flag, path, error, "this path exists and is not a regular file");
    const input_file *input = find_input(&status);
    if (input)
        return reject_output(flag, path, error, "this command reads that file, as %.200s; choose another path",
                             input->path);
    if (flag != OUTPUT_NO_FLAG && is_golden_file(target.text))
        return reject_output(flag, path, error, "this is a golden, which only `approve` replaces; choose another path");
    switch (file_format_detect(target.text)) {
    case FILE_FORMAT_BINARY:
        return !is_text_output(flag) ||
               reject_output(flag, path, error, "this is a binary file, not an earlier report; choose another path");
    case FILE_FORMAT_FOREIGN_TEXT:
        return reject_output(flag, path, error,
                             "this is a text file that fogsim did not write; move it, or choose another path");
    case FILE_FORMAT_UNREADABLE:
        return reject_output(flag, path, error, "cannot read it to check that fogsim wrote it: %s; move it",
                             strerror(errno));
    default: return true;
    }
}

bool output_guard_check_path(flag_id flag, const char *path, error_info *error) {
    if (!*path_get_basename(path)) return reject_output(flag, path, error, "expected a file name, not a directory");
    return check_input_trees(flag, path, error) && check_other_outputs(flag, path, error) &&
           check_existing_file(flag, path, error);
}

static void add_output(flag_id flag, const char *path, bool is_tree) {
    VEC_PUSH(registry.outputs, (declared_output){flag, arena_copy_string(&registry.arena, path), is_tree});
}

bool output_guard_declare_file(flag_id flag, const char *path, error_info *error) {
    if (!path) return true;
    if (!output_guard_check_path(flag, path, error)) return false;
    add_output(flag, path, false);
    return true;
}

bool output_guard_declare_tree(flag_id flag, const char *path, error_info *error) {
    if (!check_input_trees(flag, path, error) || !check_other_outputs(flag, path, error)) return false;
    const file_path target = path_canonicalize(path);
    if (path_exists(target.text) && !path_is_directory(target.text))
        return reject_output(flag, path, error, "this path exists and is not a directory");
    add_output(flag, path, true);
    return true;
}

bool output_guard_check_declared(error_info *error) {
    for (int i = 0; i < registry.outputs.count; i++) {
        const declared_output *output = &registry.outputs.items[i];
        if (!output->is_tree && !output_guard_check_path(output->flag, output->path, error)) return false;
    }
    return true;
}
