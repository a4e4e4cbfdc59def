/* Reads and writes journal entries with pread and pwrite, one byte for each frame and layer. */
#include "cli/run/run_journal.h"

#include "cli/output/file_operations.h"
#include "core/scenario/spec.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool run_journal_read(const run_lock *lock, frame_set *entries, error_info *error) {
    const off_t file_size = lseek(lock->descriptor, 0, SEEK_END);
    const int size = (int)MIN(file_size, frame_set_compute_index(MAX_FRAMES + 1, 0));
    if (size <= 0) return true;
    VEC_RESERVE(*entries, size);
    const ssize_t read_size = pread(lock->descriptor, entries->items, (size_t)size, 0);
    if (read_size < 0) return file_set_error("read it", lock->path.text, error);
    entries->count = (int)read_size;
    return true;
}

bool run_journal_reset(const run_lock *lock, const frame_set *entries, error_info *error) {
    errno = ENOSPC; /* A short write sets no error. */
    const bool is_written =
        entries->count == 0 || pwrite(lock->descriptor, entries->items, (size_t)entries->count, 0) == entries->count;
    if (is_written && ftruncate(lock->descriptor, entries->count) == 0) return true;
    return file_set_error("write it", lock->path.text, error);
}

bool run_journal_contains_frame(const char *directory, int frame, render_layer layer) {
    const int descriptor = open(run_lock_get_path(directory).text, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) return false;
    uint8_t entry = 0;
    const ssize_t size = pread(descriptor, &entry, sizeof entry, frame_set_compute_index(frame, layer));
    close(descriptor);
    return size == sizeof entry && entry;
}

bool run_journal_add_frame(const char *directory, int frame, render_layer layer, error_info *error) {
    const file_path path = run_lock_get_path(directory);
    const int descriptor = open(path.text, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, DEFFILEMODE);
    if (descriptor < 0) return file_set_error("write it", path.text, error);
    const uint8_t entry = 1;
    if (pwrite(descriptor, &entry, sizeof entry, frame_set_compute_index(frame, layer)) < 0)
        file_set_error("write it", path.text, error);
    close(descriptor);
    return error_is_none(error);
}
