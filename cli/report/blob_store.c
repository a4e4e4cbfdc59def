/* The blob store is an O_TMPFILE or memfd file, which processes append to under an fcntl lock. */
#include "cli/report/blob_store.h"

#include "cli/output/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool report_io_error(error_info *error) {
    return error_set(error, ERROR_SYSTEM,
                     "cannot store a result in a temporary file: %s; free some space in $TMPDIR, or raise `ulimit -f`",
                     strerror(errno));
}

bool blob_store_open(blob_store *store, error_info *error) {
    /* The file is on disk where possible, so that memory use does not grow with the number of goldens. */
    const char *directory = getenv("TMPDIR");
    store->descriptor = open(directory ? directory : P_tmpdir, O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (store->descriptor < 0) store->descriptor = memfd_create("fogsim-blob-store", MFD_CLOEXEC);
    return store->descriptor >= 0 || report_io_error(error);
}

void blob_store_close(blob_store store) {
    if (store.descriptor >= 0) close(store.descriptor);
}

static bool set_lock(blob_store store, short type) {
    return fcntl(store.descriptor, F_SETLKW, &(struct flock){.l_type = type, .l_whence = SEEK_SET}) == 0;
}

blob_ref blob_store_put_bytes(blob_store store, const void *bytes, size_t size, error_info *error) {
    const bool is_locked = set_lock(store, F_WRLCK);
    const blob_ref blob = {lseek(store.descriptor, 0, SEEK_END), size};
    if (is_locked) errno = ENOSPC; /* A short write does not set errno. */
    if (!is_locked || pwrite(store.descriptor, bytes, size, blob.offset) != (ssize_t)size) report_io_error(error);
    set_lock(store, F_UNLCK);
    return blob;
}

file_contents blob_store_get_bytes(blob_store store, blob_ref blob, error_info *error) {
    const file_contents contents = {MEM_NEW(char, blob.size + 1), blob.size};
    if (pread(store.descriptor, contents.bytes, blob.size, blob.offset) != (ssize_t)blob.size) report_io_error(error);
    return contents;
}

blob_ref blob_store_put_json(blob_store store, const cJSON *json, error_info *error) {
    char *text = cJSON_Print(json);
    const blob_ref blob = blob_store_put_bytes(store, text, strlen(text), error);
    free(text);
    return blob;
}

cJSON *blob_store_get_json(blob_store store, blob_ref blob, error_info *error) {
    const file_contents contents = blob_store_get_bytes(store, blob, error);
    cJSON *json = cJSON_Parse(contents.bytes);
    free(contents.bytes);
    return json;
}

bool blob_store_write_file(blob_store store, blob_ref blob, const char *path, error_info *error) {
    const file_contents contents = blob_store_get_bytes(store, blob, error);
    if (error_is_none(error)) atomic_file_write_bytes(path, contents.bytes, contents.size, error);
    free(contents.bytes);
    return error_is_none(error);
}
