/* Fuzz target for the glTF reader. It checks the invariants on which the users of a mesh and its rig rely. */
#include "core/import/model/model_import.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/mutator.h"

static const char PATH[] = "scenarios/assets/input.gltf";

static void check_primitive(const scene_rig *rig, const rig_primitive *primitive) {
    fuzz_assert(primitive->node >= 0 && primitive->node < rig->node_count, "a valid node", "of a primitive");
    for (int i = 0; i < primitive->vertex_count * primitive->influence_count; i++) {
        const rig_influence influence = primitive->influences[i];
        fuzz_assert(influence.joint >= 0 && influence.joint < rig->skins[primitive->skin].joint_count &&
                        influence.weight >= 0 && influence.weight <= 1,
                    "a valid joint and weight", "of a vertex");
    }
}

static void check_rig(const scene_rig *rig) {
    for (int i = 0; i < rig->node_count; i++) fuzz_assert(rig->nodes[i].parent < i, "an earlier parent", "of a node");
    for (int i = 0; i < rig->joint_count; i++)
        fuzz_assert(rig->joints[i].node >= 0 && rig->joints[i].node < rig->node_count, "a valid node", "of a joint");
    for (int i = 0; i < rig->primitive_count; i++) check_primitive(rig, &rig->primitives[i]);
    for (const rig_clip *clip = rig->clips; clip < rig->clips + rig->clip_count; clip++)
        for (const rig_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++)
            fuzz_assert(track->node >= 0 && track->node < rig->node_count && track->times[0] >= 0 &&
                            track->times[track->key_count - 1] <= clip->duration,
                        "a valid node and times", "of a track");
}

static void check_mesh(const scene_mesh *mesh) {
    for (int i = 0; i < 3 * mesh->triangle_count; i++)
        fuzz_assert(mesh->indices[i] >= 0 && mesh->indices[i] < mesh->vertex_count, "a valid index", "of a vertex");
    for (const scene_vertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++)
        fuzz_assert(isfinite(glms_vec3_dot(vertex->position, vertex->normal) + vertex->uv.x + vertex->uv.y),
                    "finite attributes", "of a vertex");
    check_rig(mesh->rig);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    constexpr int TRIANGLE_BUDGET = 20000; /* A larger model would only reduce the throughput. */
    fuzz_mock_file(PATH, data, size);
    mem_arena arena = {};
    asset_cache cache = {.arena = &arena, .triangle_count = ASSET_MAX_TRIANGLES - TRIANGLE_BUDGET};
    error_info error = {};
    const scene_mesh *mesh = model_load(&cache, PATH, &error);
    fuzz_assert((mesh != nullptr) == error_is_none(&error), "either a mesh or an error", error.message);
    if (mesh) check_mesh(mesh);
    asset_cache_load_deferred_images(&cache);
    asset_cache_free(&cache);
    arena_free(&arena);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    return mutator_mutate_json(data, size, max_size, &(rng_state){.seed = seed});
}
