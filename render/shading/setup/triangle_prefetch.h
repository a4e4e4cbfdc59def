/* Prefetches the vertices of a batch of primitives before they are set up. */
#pragma once

#include "render/shading/surface_table.h"

constexpr int TRIANGLE_PREFETCH_BATCH_SIZE = 48;

/* Where the vertices of a part's triangle are. */
typedef struct {
    const int *indices; /* Null for any other primitive. */
    const char *vertices;
    size_t stride;
    const uint8_t *smoothing_groups; /* May be null. */
} triangle_location;

static inline triangle_location locate_triangle(const surface_table *table, uint32_t id) {
    const draw_list *draws = table->inputs.draws;
    const draw_primitive primitive = draws->primitives.items[id];
    const draw_source *source = primitive.source >= 0 ? &draws->sources.items[primitive.source] : nullptr;
    if (!source || source->fragment) return (triangle_location){};
    if (source->mesh)
        return (triangle_location){&source->mesh->indices.items[3 * primitive.index],
                                   (const char *)source->mesh->vertices.items, sizeof(mesh_vertex), nullptr};
    const scene_mesh *mesh = table->inputs.frame->solids[source->part->solid].mesh;
    return (triangle_location){&mesh->indices[3 * primitive.index], (const char *)source->vertices,
                               sizeof(scene_vertex), mesh->smoothing_groups};
}

/* Each loop follows one pointer for all of `ids`, so that their cache misses overlap. */
static inline void triangle_prefetch_load_batch(const surface_table *table, const uint32_t *ids, int count) {
    triangle_location locations[TRIANGLE_PREFETCH_BATCH_SIZE];
    for (int i = 0; i < count; i++) __builtin_prefetch(&table->inputs.draws->primitives.items[ids[i]]);
    for (int i = 0; i < count; i++) {
        locations[i] = locate_triangle(table, ids[i]);
        __builtin_prefetch(locations[i].indices);
    }
    for (int i = 0; i < count; i++) {
        const triangle_location *location = &locations[i];
        for (int k = 0; location->indices && k < 3; k++) {
            const char *vertex = location->vertices + (size_t)location->indices[k] * location->stride;
            __builtin_prefetch(vertex);
            __builtin_prefetch(vertex + location->stride - 1);
        }
        if (location->smoothing_groups) __builtin_prefetch(&location->smoothing_groups[location->indices[0]]);
    }
}
