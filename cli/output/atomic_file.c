/* Writes to a locked temporary file in the destination directory, then renames it over the destination. */
#include "cli/output/atomic_file.h"

#include "cli/output/file_format.h"
#include "cli/output/file_operations.h"
#include "cli/output/output_guard.h"
#include "cli/platform/interrupt.h"
#include "cli/platform/out_of_memory.h"
#include "render/image/png_encode.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMP_PREFIX ".fogsim-"
static constexpr size_t TEMP_ID_LENGTH = 16; /* Hexadecimal digits. */

/* Returns false for a user's file whose name only starts with TEMP_PREFIX. */
static bool is_temp_file(const char *path) {
    const char *suffix = path_get_basename(path) + strlen(TEMP_PREFIX);
    const bool has_temp_id = strlen(suffix) == TEMP_ID_LENGTH && strspn(suffix, "0123456789abcdef") == TEMP_ID_LENGTH;
    return !output_guard_is_input(path) && (has_temp_id || file_format_detect(path) == FILE_FORMAT_EMPTY);
}

/* A writer keeps its temporary file locked. Unlike a process id, a lock is valid across machines that share a disk. */
static void remove_if_stale(const char *path, error_info *error) {
    const int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return;
    if (flock(descriptor, LOCK_SH | LOCK_NB) == 0 && is_temp_file(path)) file_remove_unguarded(path, error);
    close(descriptor);
}

void atomic_file_remove_stale_temps(const char *directory, error_info *error) {
    DIR *listing = opendir(*directory ? directory : ".");
    if (!listing) return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        if (strncmp(entry->d_name, TEMP_PREFIX, strlen(TEMP_PREFIX)) == 0)
            remove_if_stale(path_join(directory, entry->d_name).text, error);
    closedir(listing);
}

/* Scans `directory` once for consecutive writes to it. Errors are ignored: another user's files are harmless. */
static void remove_stale_temps_once(const file_path *directory) {
    static file_path last_directory = {"."}; /* path_get_directory never returns this. */
    if (strcmp(last_directory.text, directory->text) != 0)
        atomic_file_remove_stale_temps(directory->text, &(error_info){});
    last_directory = *directory;
}

/* Creates and locks `file->temp_path` in `directory`. Returns its descriptor, or -1. */
static int create_temp_file(atomic_file *file, const char *directory) {
    for (;;) {
        uint64_t random_id;
        if (getrandom(&random_id, sizeof random_id, 0) < 0) return -1;
        file->temp_path = path_format("%s" TEMP_PREFIX "%016" PRIx64, directory, random_id);
        out_of_memory_track_file(file->temp_path.text);
        const int descriptor = open(file->temp_path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
        /* Until it is locked, another process may remove the file as stale. */
        if (descriptor < 0 || flock(descriptor, LOCK_EX) != 0 || path_exists(file->temp_path.text)) return descriptor;
        close(descriptor);
    }
}

bool atomic_file_open(atomic_file *file, const char *path, error_info *error) {
    const file_path directory = path_get_directory(path);
    if (!output_guard_check_path(OUTPUT_NO_FLAG, path, error)) return false;
    interrupt_defer_signals();
    if (!file_create_directory(directory.text, error)) return false;
    remove_stale_temps_once(&directory);
    *file = (atomic_file){.path = path_format("%s", path)};
    const int descriptor = create_temp_file(file, directory.text);
    if (descriptor >= 0) file->stream = fdopen(descriptor, "wb");
    if (!file->stream) file_set_error("write it", path, error);
    return file->stream != nullptr;
}

bool atomic_file_check_stream(const atomic_file *file, error_info *error) {
    return !ferror(file->stream) || file_set_error("write it", file->path.text, error);
}

bool atomic_file_close(atomic_file *file, error_info *error) {
    /* The destination may have been created, or read, since atomic_file_open. */
    if (atomic_file_check_stream(file, error) && error_is_none(error))
        output_guard_check_path(OUTPUT_NO_FLAG, file->path.text, error);
    const int lock_descriptor = dup(fileno(file->stream)); /* Keeps the lock until after the rename or unlink. */
    if (fclose(file->stream) != 0 || (error_is_none(error) && rename(file->temp_path.text, file->path.text) != 0))
        file_set_error("write it", file->path.text, error);
    if (!error_is_none(error)) unlink(file->temp_path.text);
    out_of_memory_untrack_file(file->temp_path.text);
    close(lock_descriptor);
    return error_is_none(error);
}

bool atomic_file_write_bytes(const char *path, const void *bytes, size_t size, error_info *error) {
    atomic_file file = {};
    if (!atomic_file_open(&file, path, error)) return false;
    fwrite(bytes, 1, size, file.stream);
    return atomic_file_close(&file, error);
}

bool atomic_file_write_png(const char *path, const image_buffer *image, error_info *error) {
    const png_buffer png = png_encode(image);
    const bool is_written = atomic_file_write_bytes(path, png.bytes, png.size, error);
    mem_free(png.bytes);
    return is_written;
}

bool atomic_file_write_json(const char *path, const cJSON *json, error_info *error) {
    atomic_file file = {};
    if (!atomic_file_open(&file, path, error)) return false;
    char *text = cJSON_Print(json);
    fprintf(file.stream, "%s\n", text);
    cJSON_free(text);
    return atomic_file_close(&file, error);
}
