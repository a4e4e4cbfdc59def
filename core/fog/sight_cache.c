/* A mask is stored once its viewer has the same position in two steps, and invalidated by per-sector versions. */
#include "core/fog/sight_cache.h"

static constexpr int SECTOR_SIDE = 8; /* In cells. */

static int count_sectors(int cell_count) {
    return (cell_count + SECTOR_SIDE - 1) / SECTOR_SIDE;
}

static int get_sector_index(const sight_cache *cache, grid_cell cell) {
    const cell_rect bounds = cache->map_bounds;
    return (cell.z - bounds.z) / SECTOR_SIDE * count_sectors(bounds.width) + (cell.x - bounds.x) / SECTOR_SIDE;
}

sight_cache sight_cache_create(cell_rect map_bounds) {
    const int sector_count = count_sectors(map_bounds.width) * count_sectors(map_bounds.height);
    return (sight_cache){.map_bounds = map_bounds,
                         .sector_versions = MEM_NEW(uint64_t, sector_count),
                         .scratch = visibility_create_scratch()};
}

static void discard_mask(sight_cache_entry *entry) {
    mem_free((void *)entry->mask.blocks);
    entry->mask.blocks = nullptr;
}

void sight_cache_free(sight_cache *cache) {
    for (int i = 0; i < cache->entries.count; i++) discard_mask(&cache->entries.items[i]);
    mem_free(cache->entries.items);
    mem_free(cache->sector_versions);
    visibility_destroy_scratch(cache->scratch);
}

void sight_cache_record_wall_change(sight_cache *cache, grid_cell cell) {
    cache->wall_version++;
    cache->sector_versions[get_sector_index(cache, cell)] = cache->wall_version;
}

static bool have_walls_changed(const sight_cache *cache, const sight_cache_entry *entry) {
    if (entry->wall_version == cache->wall_version) return false;
    const cell_rect cells = rect_intersect(rect_expand(entry->mask.bounds, 1), cache->map_bounds);
    if (rect_get_area(cells) == 0) return true;
    const int column_count = count_sectors(cache->map_bounds.width);
    const int first = get_sector_index(cache, (grid_cell){cells.x, cells.z});
    const int last = get_sector_index(cache, (grid_cell){cells.x + cells.width - 1, cells.z + cells.height - 1});
    for (int row = first / column_count; row <= last / column_count; row++)
        for (int column = first % column_count; column <= last % column_count; column++)
            if (cache->sector_versions[row * column_count + column] > entry->wall_version) return true;
    return false;
}

static visibility_mask compute_mask(sight_cache *cache, const map_grid *map, const fog_viewer *viewer) {
    return visibility_compute_mask(cache->scratch, map, viewer->position, viewer->radius + 0.5);
}

static bool have_same_cone(const fog_viewer *first, const fog_viewer *second) {
    if (!first->has_cone || !second->has_cone) return first->has_cone == second->has_cone;
    return first->facing == second->facing && first->half_angle == second->half_angle;
}

static void update_entry(sight_cache *cache, const map_grid *map, sight_cache_entry *entry, const fog_viewer *viewer) {
    const fog_viewer *previous = &entry->viewer;
    const bool is_stationary = viewer->radius > 0 && viewer->radius == previous->radius &&
                               viewer->position.x == previous->position.x && viewer->position.z == previous->position.z;
    if (entry->mask.blocks && (!is_stationary || have_walls_changed(cache, entry))) discard_mask(entry);
    entry->was_steady = entry->is_steady;
    entry->is_steady = entry->mask.blocks && have_same_cone(viewer, previous);
    entry->viewer = *viewer;
    entry->wall_version = cache->wall_version;
    if (!is_stationary || entry->mask.blocks) return;
    entry->mask = compute_mask(cache, map, viewer);
    entry->mask.blocks = MEM_COPY(entry->mask.blocks, visibility_mask_get_block_count(&entry->mask));
}

bool sight_cache_update_viewers(sight_cache *cache, const map_grid *map, const fog_viewer *viewers, int viewer_count) {
    bool has_lost_steady_entry = false;
    for (; cache->entries.count > viewer_count; cache->entries.count--) {
        sight_cache_entry *removed = &cache->entries.items[cache->entries.count - 1];
        has_lost_steady_entry |= removed->is_steady;
        discard_mask(removed);
    }
    while (cache->entries.count < viewer_count) VEC_PUSH(cache->entries, (sight_cache_entry){});
    for (int i = 0; i < viewer_count; i++) {
        sight_cache_entry *entry = &cache->entries.items[i];
        update_entry(cache, map, entry, &viewers[i]);
        has_lost_steady_entry |= entry->was_steady && !entry->is_steady;
    }
    return has_lost_steady_entry;
}

visibility_mask sight_cache_get_mask(sight_cache *cache, const map_grid *map, int index) {
    const sight_cache_entry *entry = &cache->entries.items[index];
    return entry->mask.blocks ? entry->mask : compute_mask(cache, map, &entry->viewer);
}
