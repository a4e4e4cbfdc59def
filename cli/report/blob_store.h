/* An append-only blob store in an unnamed file, for images and JSON that wait to be reported or approved. Workers that
 * are forked after it opens can append to it, and no file remains after the process exits. */
#pragma once

#include "core/base/file.h"

#include <cjson/cJSON.h>
#include <sys/types.h>

typedef struct {
    int descriptor;
} blob_store;

typedef struct {
    off_t offset;
    size_t size; /* In bytes; 0 if there is no blob. */
} blob_ref;

bool blob_store_open(blob_store *store, error_info *error);
void blob_store_close(blob_store store);

blob_ref blob_store_put_bytes(blob_store store, const void *bytes, size_t size, error_info *error);
/* The caller frees the bytes, which are followed by a null byte. */
[[nodiscard]]
file_contents blob_store_get_bytes(blob_store store, blob_ref blob, error_info *error);
blob_ref blob_store_put_json(blob_store store, const cJSON *json, error_info *error);
/* The caller deletes the result. */
[[nodiscard]] cJSON *blob_store_get_json(blob_store store, blob_ref blob, error_info *error);
bool blob_store_write_file(blob_store store, blob_ref blob, const char *path, error_info *error);
