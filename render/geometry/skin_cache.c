#include "render/geometry/skin_cache.h"

#include "core/animation/skinning.h"

void skin_cache_begin_frame(skin_cache *cache) {
    for (int i = 0; i < cache->count; i++) {
        skin_entry *entry = &cache->items[i];
        if (2 * entry->vertices.count < entry->vertices.capacity) {
            mem_free(entry->vertices.items);
            *entry = (skin_entry){};
        }
        entry->vertices.count = 0;
    }
}

void skin_cache_free(skin_cache *cache) {
    for (int i = 0; i < cache->count; i++) mem_free(cache->items[i].vertices.items);
    mem_free(cache->items);
}

const scene_vertex *skin_cache_get_vertices(skin_cache *cache, const skinned_mesh *mesh, const part_pose *pose) {
    while (cache->count <= pose->index) VEC_PUSH(*cache, (skin_entry){});
    skin_entry *entry = &cache->items[pose->index];
    if (entry->vertices.count == 0) {
        VEC_RESERVE(entry->vertices, mesh->source->vertex_count);
        entry->vertices.count = mesh->source->vertex_count;
        skinning_deform_vertices(mesh, &pose->pose, 1, entry->vertices.items);
    }
    return entry->vertices.items;
}
