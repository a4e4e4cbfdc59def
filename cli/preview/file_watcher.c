/* A stamp is a hash of the file's identity, size and timestamps. */
#include "cli/preview/file_watcher.h"

#include "core/base/hash.h"

#include <string.h>
#include <sys/stat.h>

file_stamp file_watcher_read_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return 0;
    const int64_t values[] = {(int64_t)status.st_dev, (int64_t)status.st_ino, status.st_size,
                              status.st_mtim.tv_sec,  status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                              status.st_ctim.tv_nsec};
    return hash_add_bytes(0, values, sizeof values);
}

void file_watcher_add_file(file_watcher *watcher, const char *path, file_stamp stamp) {
    for (int i = 0; i < watcher->files.count; i++)
        if (strcmp(watcher->files.items[i].path, path) == 0) return;
    VEC_PUSH(watcher->files, (watched_file){mem_copy_string(path), stamp});
}

bool file_watcher_poll_changes(file_watcher *watcher) {
    bool has_changed = false;
    for (int i = 0; i < watcher->files.count; i++) {
        watched_file *file = &watcher->files.items[i];
        const file_stamp stamp = file_watcher_read_stamp(file->path);
        has_changed |= stamp != file->stamp;
        file->stamp = stamp;
    }
    const bool has_settled = watcher->has_unreported_change && !has_changed;
    watcher->has_unreported_change = has_changed;
    if (has_settled) file_watcher_clear(watcher);
    return has_settled;
}

void file_watcher_clear(file_watcher *watcher) {
    for (int i = 0; i < watcher->files.count; i++) mem_free(watcher->files.items[i].path);
    mem_free(watcher->files.items);
    *watcher = (file_watcher){};
}
