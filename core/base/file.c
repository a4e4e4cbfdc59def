/* Reads a file in chunks into a dynamic array. */
#include "core/base/file.h"

#include "core/base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool file_read(const char *path, file_contents *out, error_info *error) {
    constexpr int CHUNK_SIZE = 1 << 16;
    constexpr int MAX_SIZE = FILE_MAX_MIB << 20;
    FILE *file = fopen(path, "rb");
    if (!file) return error_set(error, ERROR_INPUT, "%s: cannot read it: %s", path, strerror(errno));
    VEC(char) bytes = {};
    do {
        VEC_RESERVE(bytes, bytes.count + CHUNK_SIZE + 1);
        bytes.count += (int)fread(bytes.items + bytes.count, 1, CHUNK_SIZE, file);
    } while (!feof(file) && !ferror(file) && bytes.count <= MAX_SIZE);
    if (ferror(file)) error_set(error, ERROR_INPUT, "%s: cannot read it: %s", path, strerror(errno));
    if (bytes.count > MAX_SIZE)
        error_set(error, ERROR_INPUT, "%s: the file size is over the limit of %d MiB", path, FILE_MAX_MIB);
    fclose(file);
    if (!error_is_none(error)) {
        mem_free(bytes.items);
        return false;
    }
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the loop reserves one more byte than it reads. */
    bytes.items[bytes.count] = '\0';
    *out = (file_contents){bytes.items, (size_t)bytes.count};
    return true;
}
