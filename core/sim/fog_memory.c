/* Last-seen records, found by querying a Morton-ordered BVH with the regions in sight. */
#include "core/sim/fog_memory.h"

#include "core/map/blocker_grid.h"
#include "core/sim/object_visibility.h"

/* Entities are numbered: the objects, and then the doors. */
typedef struct {
    entity_appearance appearance;
    int64_t last_update; /* The update in which it was last in sight. */
} entity_record;

/* A leaf item of the BVH over the entities that can change. */
typedef struct {
    int entity;
    cell_rect cells;
    uint32_t morton_code;
} tracked_entity;

struct fog_memory {
    int object_count, door_count;
    entity_record *records;
    VEC(tracked_entity) tracked;
    bvh_tree bvh;
    int64_t update_count;
    blocker_grid collision_grid, sight_walls;
    footprint_table footprints;
    index_set moved_objects; /* Those whose actual or remembered pose is not the one in `bvh`. */
    debris_memory debris;
};

static uint32_t compute_morton_code(cell_rect cells, cell_rect map_bounds) {
    const uint32_t x = (uint32_t)(cells.x - map_bounds.x), z = (uint32_t)(cells.z - map_bounds.z);
    uint32_t code = 0;
    for (int bit = 0; 1 << bit < MAP_MAX_DIMENSION; bit++) code |= ((x >> bit & 1) | (z >> bit & 1) << 1) << 2 * bit;
    return code;
}

static void track_entity(fog_memory *memory, int entity, cell_rect cells, cell_rect map_bounds) {
    if (cells.width == 0) return;
    VEC_PUSH(memory->tracked, (tracked_entity){entity, cells, compute_morton_code(cells, map_bounds)});
}

static int compare_morton_codes(const void *first_item, const void *second_item) {
    const tracked_entity *first = first_item, *second = second_item;
    return first->morton_code != second->morton_code ? THREE_WAY_COMPARE(first->morton_code, second->morton_code)
                                                     : THREE_WAY_COMPARE(first->entity, second->entity);
}

static void include_entity(const void *entities, int index, aabb3d *bounds) {
    const cell_rect cells = ((const tracked_entity *)entities)[index].cells;
    aabb3d_include_point(bounds, (vec3d){cells.x, 0, cells.z});
    aabb3d_include_point(bounds, (vec3d){cells.x + cells.width, 0, cells.z + cells.height});
}

static bool is_door_blocking(entity_appearance appearance) {
    return appearance.is_known && !appearance.is_open;
}

static void record_door(fog_memory *memory, const sim_state *sim, int door) {
    entity_record *record = &memory->records[memory->object_count + door];
    const entity_appearance live = appearance_get_live_door(sim, door);
    const int delta = is_door_blocking(live) - is_door_blocking(record->appearance);
    *record = (entity_record){live, memory->update_count};
    if (delta == 0) return;
    blocker_grid_adjust_count(&memory->collision_grid, sim->scenario->doors.items[door].cells, delta);
    blocker_grid_adjust_count(&memory->sight_walls, sim->scenario->doors.items[door].cells, delta);
}

static void adjust_sight_walls(fog_memory *memory, rect_list cells, int delta) {
    for (int i = 0; i < cells.count; i++) blocker_grid_adjust_count(&memory->sight_walls, cells.items[i], delta);
}

static void record_object(fog_memory *memory, const sim_state *sim, const shatter_rules *rules, int object) {
    entity_record *record = &memory->records[object];
    const object_footprint live = footprint_table_get(&sim->footprints, object);
    const object_footprint previous =
        record->appearance.is_known ? footprint_table_get(&memory->footprints, object) : (object_footprint){};
    if (!object_footprints_block_same_cells(&previous, &live)) {
        adjust_sight_walls(memory, live.blocked_cells, 1);
        adjust_sight_walls(memory, previous.blocked_cells, -1);
    }
    footprint_table_set(&memory->footprints, object, &live);
    *record = (entity_record){appearance_get_live_object(sim, rules, object), memory->update_count};
}

fog_memory *fog_memory_create(const sim_state *sim) {
    const loaded_scenario *scenario = sim->scenario;
    const map_grid *map = &scenario->terrain.map;
    fog_memory *memory = MEM_NEW(fog_memory, 1);
    *memory = (fog_memory){.object_count = scenario->objects.count,
                           .door_count = scenario->doors.count,
                           .records = MEM_NEW(entity_record, scenario->objects.count + scenario->doors.count),
                           .collision_grid = blocker_grid_create(map),
                           .sight_walls = blocker_grid_create(map),
                           .footprints = footprint_table_create(scenario),
                           .moved_objects = index_set_create(scenario->objects.count),
                           .debris = debris_memory_create(scenario)};
    for (int i = 0; i < scenario->objects.count; i++) {
        const scenario_object *object = &scenario->objects.items[i];
        if (scenario_can_object_change(scenario, i) || object->model.light_count > 0 ||
            scene_model_is_animated(&object->model) || object->spec->blocks_sight) {
            track_entity(memory, i, scenario_get_object_cells(scenario, object), map->bounds);
        } else {
            memory->records[i].appearance.is_known = true;
        }
    }
    for (int i = 0; i < scenario->doors.count; i++) {
        track_entity(memory, scenario->objects.count + i, scenario->doors.items[i].cells, map->bounds);
        /* The minimap of room fog shows the entire level in its initial state. */
        if (fog_of_war_get_rooms(sim->fog_of_war)) record_door(memory, sim, i);
    }
    VEC_SORT(memory->tracked, compare_morton_codes);
    memory->bvh = bvh_build(memory->tracked.count, include_entity, memory->tracked.items);
    return memory;
}

fog_memory *fog_memory_clone(const fog_memory *memory) {
    fog_memory *clone = MEM_COPY(memory, 1);
    clone->records = MEM_COPY(memory->records, memory->object_count + memory->door_count);
    clone->tracked = VEC_CLONE(memory->tracked);
    clone->bvh.nodes = MEM_COPY(memory->bvh.nodes, memory->bvh.node_count);
    clone->collision_grid = blocker_grid_clone(&memory->collision_grid);
    clone->sight_walls = blocker_grid_clone(&memory->sight_walls);
    clone->footprints = footprint_table_clone(&memory->footprints);
    clone->moved_objects = index_set_clone(&memory->moved_objects);
    clone->debris = debris_memory_clone(&memory->debris);
    return clone;
}

void fog_memory_destroy(fog_memory *memory) {
    if (!memory) return;
    mem_free(memory->records);
    mem_free(memory->tracked.items);
    mem_free(memory->bvh.nodes);
    blocker_grid_free(&memory->collision_grid);
    blocker_grid_free(&memory->sight_walls);
    footprint_table_free(&memory->footprints);
    index_set_free(&memory->moved_objects);
    debris_memory_free(&memory->debris);
    mem_free(memory);
}

/* Returns true if one of `cells` is in sight, and shows the object with `footprint` unless that is null. */
static bool is_in_sight(const fog_memory *memory, const sim_state *sim, const object_footprint *footprint,
                        cell_rect cells) {
    for (int i = 0; i < rect_get_area(cells); i++) {
        const grid_cell position = rect_get_cell(cells, i);
        if (!sim_is_in_sight(sim, position)) continue;
        if (!footprint || !sim_is_fog_enabled(sim)) return true;
        if (object_is_seen_with_cell(sim->scenario, &memory->sight_walls.map, footprint, position)) return true;
    }
    return false;
}

static void update_leaf(fog_memory *memory, const sim_state *sim, const shatter_rules *rules, const bvh_node *leaf,
                        cell_rect region) {
    for (int i = leaf->first; i < leaf->first + leaf->count; i++) {
        const int entity = memory->tracked.items[i].entity;
        const cell_rect cells = rect_intersect(memory->tracked.items[i].cells, region);
        if (cells.width == 0 || memory->records[entity].last_update == memory->update_count) continue;
        if (entity >= memory->object_count) {
            if (is_in_sight(memory, sim, nullptr, cells)) record_door(memory, sim, entity - memory->object_count);
        } else if (!index_set_contains(&memory->moved_objects, entity)) {
            const object_footprint footprint = object_footprint_get_initial(sim->scenario, entity);
            if (is_in_sight(memory, sim, &footprint, cells)) record_object(memory, sim, rules, entity);
        }
    }
}

static void update_region(fog_memory *memory, const sim_state *sim, const shatter_rules *rules, cell_rect region) {
    int index = 0;
    do {
        const bvh_node *node = &memory->bvh.nodes[index];
        const bool overlaps = node->bounds.min.x < region.x + region.width && node->bounds.max.x > region.x &&
                              node->bounds.min.z < region.z + region.height && node->bounds.max.z > region.z;
        if (overlaps && bvh_is_leaf(&memory->bvh, index)) update_leaf(memory, sim, rules, node, region);
        index = bvh_get_next_node(&memory->bvh, index, overlaps);
    } while (index > 0);
}

/* The record of an object is invalidated when the cells in which it is remembered are in sight without it. */
static void update_moved_objects(fog_memory *memory, const sim_state *sim, const shatter_rules *rules,
                                 cell_rect sight_bounds) {
    for (int i = memory->moved_objects.count - 1; i >= 0; i--) {
        const int object = memory->moved_objects.members[i];
        const entity_appearance *appearance = &memory->records[object].appearance;
        const object_footprint live = footprint_table_get(&sim->footprints, object);
        const object_footprint remembered = footprint_table_get(&memory->footprints, object);
        if (is_in_sight(memory, sim, &live, rect_intersect(live.cells, sight_bounds))) {
            record_object(memory, sim, rules, object);
        } else if (appearance->is_known &&
                   is_in_sight(memory, sim, &remembered, rect_intersect(remembered.cells, sight_bounds))) {
            adjust_sight_walls(memory, remembered.blocked_cells, -1);
            memory->records[object] = (entity_record){.last_update = memory->update_count};
        }
        if (!live.is_moved && !appearance->is_moved) index_set_remove(&memory->moved_objects, object);
    }
}

void fog_memory_track_moved_object(fog_memory *memory, int object) {
    index_set_insert(&memory->moved_objects, object);
}

void fog_memory_update(fog_memory *memory, const sim_state *sim, const cell_rect *regions, int region_count) {
    if (memory->tracked.count == 0 && !sim->shatter) return;
    memory->update_count++;
    const shatter_rules rules = sim_make_shatter_settings(sim).rules;
    cell_rect sight_bounds = {};
    for (int i = 0; i < region_count; i++) {
        if (regions[i].width == 0) continue;
        update_region(memory, sim, &rules, regions[i]);
        sight_bounds = rect_union(sight_bounds, regions[i]);
    }
    update_moved_objects(memory, sim, &rules, sight_bounds);
    if (sim->shatter) debris_memory_update(&memory->debris, sim, sight_bounds);
}

bool fog_memory_is_object_in_sight(const fog_memory *memory, int object) {
    return memory->records[object].last_update == memory->update_count;
}

entity_appearance fog_memory_get_object(const fog_memory *memory, int object) {
    return memory->records[object].appearance;
}

object_footprint fog_memory_get_footprint(const fog_memory *memory, int object) {
    return footprint_table_get(&memory->footprints, object);
}

entity_appearance fog_memory_get_door(const fog_memory *memory, int door) {
    return memory->records[memory->object_count + door].appearance;
}

const remembered_debris *fog_memory_get_debris(const fog_memory *memory, int breakable) {
    return &memory->debris.objects[breakable];
}

const blocker_grid *fog_memory_get_collision_grid(const fog_memory *memory) {
    return &memory->collision_grid;
}

const blocker_grid *fog_memory_get_sight_walls(const fog_memory *memory) {
    return &memory->sight_walls;
}
