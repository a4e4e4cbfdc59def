/* Fuzz target for the OBJ reader. The input is both the model and every material library, which is valid because each
 * parser ignores the other's statements. */
#include "core/import/model/model_import.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_mock_file("input.obj", data, size);
    mem_arena arena = {};
    asset_cache cache = {.arena = &arena};
    error_info error = {};
    const scene_mesh *mesh = model_load(&cache, "input.obj", &error);
    fuzz_assert((mesh != nullptr) == error_is_none(&error), "either a mesh or an error", error.message);
    for (int i = 0; mesh && i < 3 * mesh->triangle_count; i++) {
        fuzz_assert(mesh->indices[i] >= 0 && mesh->indices[i] < mesh->vertex_count, "an index in range", "input.obj");
        const float length = glms_vec3_norm(mesh->vertices[mesh->indices[i]].normal);
        fuzz_assert(fabsf(length - 1) < 1e-3F, "a normal of unit length", "input.obj");
    }
    asset_cache_load_deferred_images(&cache);
    asset_cache_free(&cache);
    arena_free(&arena);
    return 0;
}
