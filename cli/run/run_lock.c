/* Open file description locks on two bytes of the lock file. See fcntl(2). */
#include "cli/run/run_lock.h"

#include "cli/output/file_operations.h"
#include "cli/output/output_guard.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static constexpr off_t MUTEX_OFFSET = 0;
static constexpr off_t USAGE_OFFSET = 1;

file_path run_lock_get_path(const char *directory) {
    return path_join(directory, ".fogsim.lock");
}

/* Returns false only for a conflict: a file system without locks must not prevent a run. Open file description locks
 * are used because, unlike POSIX locks, they survive the closing of the journal's other descriptors. */
static bool set_lock(const run_lock *lock, int operation, short type, off_t offset) {
    const struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
    return fcntl(lock->descriptor, operation, &range) == 0 || (errno != EAGAIN && errno != EACCES);
}

void run_lock_acquire_mutex(const run_lock *lock) {
    set_lock(lock, F_OFD_SETLKW, F_WRLCK, MUTEX_OFFSET);
}

void run_lock_release_mutex(const run_lock *lock) {
    set_lock(lock, F_OFD_SETLK, F_UNLCK, MUTEX_OFFSET);
}

bool run_lock_try_exclusive(const run_lock *lock) {
    return set_lock(lock, F_OFD_SETLK, F_WRLCK, USAGE_OFFSET);
}

bool run_lock_try_shared(const run_lock *lock) {
    return set_lock(lock, F_OFD_SETLK, F_RDLCK, USAGE_OFFSET);
}

static bool is_still_linked(const run_lock *lock) {
    struct stat opened, named;
    return fstat(lock->descriptor, &opened) == 0 && stat(lock->path.text, &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

bool run_lock_open(run_lock *lock, const char *directory, error_info *error) {
    lock->path = run_lock_get_path(directory);
    for (;;) {
        lock->descriptor = open(lock->path.text, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, DEFFILEMODE);
        if (lock->descriptor < 0) return file_set_error("write it", lock->path.text, error);
        run_lock_acquire_mutex(lock);
        /* The previous holder of the mutex may have removed the file. */
        if (is_still_linked(lock)) break;
        close(lock->descriptor);
    }
    if (output_guard_check_path(FLAG_OUT, lock->path.text, error)) return true;
    close(lock->descriptor);
    return false;
}

void run_lock_close(const run_lock *lock) {
    const bool is_empty = lseek(lock->descriptor, 0, SEEK_END) == 0;
    if (is_empty && run_lock_try_exclusive(lock) && is_still_linked(lock))
        file_remove(lock->path.text, &(error_info){});
    close(lock->descriptor);
}
