/* Selects the reader by the file's extension. */
#include "core/import/model/model_import.h"

#include "core/base/string_util.h"
#include "core/import/model/gltf/gltf_import.h"
#include "core/import/model/obj/obj_reader.h"

bool model_has_known_extension(const char *path) {
    return path_has_extension(path, ".glb") || path_has_extension(path, ".gltf") || path_has_extension(path, ".obj");
}

static const void *import_model(asset_cache *cache, const char *path, error_info *error) {
    if (!model_has_known_extension(path)) {
        error_set(error, ERROR_INPUT,
                  "%s: expected a .glb, .gltf or .obj file; export the model in one of these formats", path);
        return nullptr;
    }
    mesh_builder builder = {.cache = cache, .path = path, .error = error};
    const scene_mesh *mesh = path_has_extension(path, ".obj") ? obj_read_model(&builder) : gltf_import_model(&builder);
    mesh_builder_free(&builder);
    return mesh;
}

const scene_mesh *model_load(asset_cache *cache, const char *path, error_info *error) {
    return asset_cache_fetch(cache, &cache->models, path, import_model, error);
}
