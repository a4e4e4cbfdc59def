/* Wraps the file system calls that need no temporary file, with one format for their errors. */
#include "cli/output/file_operations.h"

#include "cli/output/output_guard.h"
#include "cli/platform/path.h"
#include "core/base/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *get_remedy(int error_number) {
    switch (error_number) {
    case ENOSPC:
    case EDQUOT: return "free some space, or write to another disk";
    case EFBIG: return "raise `ulimit -f`, or write to a file system that supports larger files";
    case EACCES:
    case EPERM:
    case EROFS: return "choose a writable directory";
    default: return "check the path and its disk";
    }
}

bool file_set_error(const char *action, const char *path, error_info *error) {
    return error_set(error, ERROR_SYSTEM, "%s: cannot %s: %s; %s", path, action, strerror(errno), get_remedy(errno));
}

bool file_remove_unguarded(const char *path, error_info *error) {
    return unlink(path) == 0 || errno == ENOENT || file_set_error("remove it", path, error);
}

bool file_create_directory(const char *path, error_info *error) {
    if (!*path || path_is_directory(path)) return true;
    const char *base = path_get_basename(path);
    if (base > path && !file_create_directory(path_format("%.*s", (int)(base - path - 1), path).text, error))
        return false;
    if (mkdir(path, ACCESSPERMS) == 0 || (errno == EEXIST && path_is_directory(path))) return true;
    if (errno == EEXIST) return error_set(error, ERROR_INPUT, "%s: expected a directory, found a file", path);
    return file_set_error("create this directory", path, error);
}

bool file_has_contents(const char *path, const void *bytes, size_t size) {
    file_contents contents = {};
    const bool is_equal = file_read(path, &contents, &(error_info){}) && contents.size == size &&
                          memcmp(contents.bytes, bytes, size) == 0;
    mem_free(contents.bytes);
    return is_equal;
}

bool file_remove(const char *path, error_info *error) {
    return output_guard_check_path(OUTPUT_NO_FLAG, path, error) && file_remove_unguarded(path, error);
}

bool file_flush_stdout(error_info *error) {
    errno = 0;
    if (fflush(stdout) == 0 && !ferror(stdout)) return true;
    return error_set(error, ERROR_SYSTEM,
                     "cannot print the results: %s; send them to a program that reads them all, or to "
                     "a file on a disk with free space",
                     errno ? strerror(errno) : "a write failed");
}
