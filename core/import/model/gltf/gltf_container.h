/* Reads the bytes of a .gltf or .glb file. The content, not the file name, selects the container. */
#pragma once

#include "core/import/model/gltf/gltf_file.h"

/* Sets the source of `file->document`, and any `file->binary_chunk`. */
[[nodiscard]] bool gltf_container_read(gltf_file *file);
