/* Imports glTF, GLB and OBJ files as indexed triangle meshes. */
#pragma once

#include "core/import/asset_cache.h"

/* Returns true if `path` ends in .glb, .gltf or .obj, in any letter case. */
bool model_has_known_extension(const char *path);

/* Returns the model at `path` as one mesh, with the center of its base at the origin. A file that `cache` already
 * stores is not read again. Maps other than the base color need asset_cache_load_deferred_images.
 * Returns nullptr on error. */
const scene_mesh *model_load(asset_cache *cache, const char *path, error_info *error);
