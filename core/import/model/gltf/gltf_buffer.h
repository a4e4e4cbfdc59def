/* The URIs, buffers and buffer views of a glTF file. Each is loaded on first use, and freed with the file. */
#pragma once

#include "core/import/model/gltf/gltf_file.h"

typedef struct {
    byte_range data;
    int stride; /* 0 if the elements are packed. */
} gltf_buffer_view;

bool gltf_uri_is_embedded(const char *uri);
/* Returns the contents of the data URI `uri`, a JSON string. */
byte_range gltf_uri_decode_data(gltf_file *file, const cJSON *uri);
/* Returns the path of the file that `uri` names, relative to the working directory. */
const char *gltf_uri_resolve_path(gltf_file *file, const char *uri);

/* Returns the view that the required member `bufferView` of `parent` refers to, or nullptr on error. */
const gltf_buffer_view *gltf_buffer_load_view(gltf_file *file, const cJSON *parent);
/* Adds `size` to the bytes that the file has cost. Returns false, with an error at `json`, past their limit. */
bool gltf_buffer_count_bytes(gltf_file *file, const cJSON *json, int64_t size);
