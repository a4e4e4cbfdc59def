/* Load stage: the props that debris collides with, and the objects that can fall. */
#include "core/scenario/load/stages.h"
#include "core/shatter/support_graph.h"

static constexpr int FLOOR_TILE_SIZE = 32; /* Cells. */
static constexpr quat NO_ROTATION = {.w = 1};

static prop_mobility get_requested_mobility(const shatter_prop *prop, const object_spec *spec) {
    if (prop_count_parts(prop) == 0) return PROP_FIXED;
    if (!spec->has.dynamic) return PROP_SUPPORTED;
    return spec->dynamic ? PROP_FREE : PROP_FIXED;
}

static shatter_prop make_object_prop(const loaded_scenario *scenario, const scenario_object *object) {
    shatter_prop prop = {
        .model = &object->model, .pose = pose_from_transform(&object->base_transform), .breakable = object->breakable};
    if (object->breakable >= 0) {
        const scenario_breakable *breakable = &scenario->breakables.items[object->breakable];
        prop.persistent_model = &breakable->static_model;
        prop.trim = breakable->trim;
        prop.strength = breakable->strength;
    }
    prop.bounds = prop_compute_bounds(&prop, scenario->solids.items);
    prop.mobility = get_requested_mobility(&prop, object->spec);
    return prop;
}

static shatter_prop make_door_prop(mem_arena *arena, const scene_solid *solids, const scenario_door *door,
                                   bool is_open) {
    const scene_model *leaf = &door->leaf_model;
    scene_part *parts = ARENA_NEW(arena, scene_part, DOOR_LEAF_COUNT * leaf->part_count);
    scene_model *model = ARENA_NEW(arena, scene_model, 1);
    *model = (scene_model){.parts = parts, .part_count = DOOR_LEAF_COUNT * leaf->part_count};
    for (int i = 0; i < model->part_count; i++) {
        const affine_transform hinge = scenario_compute_leaf_transform(door, i / leaf->part_count, is_open);
        parts[i] = leaf->parts[i % leaf->part_count];
        parts[i].transform = transform_compose(&hinge, &parts[i].transform);
    }
    shatter_prop prop = {.model = model,
                         .pose = {{door->cells.x, 0, door->cells.z}, NO_ROTATION},
                         .breakable = -1,
                         .is_disabled = is_open != door->spec->open};
    prop.bounds = prop_compute_bounds(&prop, solids);
    return prop;
}

typedef struct {
    bool has_ground, has_pit;
} floor_coverage;

static floor_coverage find_floor_coverage(const scene_terrain *terrain) {
    if (!terrain->has_map) return (floor_coverage){terrain->ground != GROUND_NONE, terrain->ground == GROUND_NONE};
    floor_coverage coverage = {};
    const cell_rect bounds = terrain->map.bounds;
    for (int z = bounds.z; z < bounds.z + bounds.height; z++) {
        for (int x = bounds.x; x < bounds.x + bounds.width; x++) {
            if (map_is_wall(&terrain->map, (grid_cell){x, z})) continue;
            const bool has_floor = terrain_has_floor(terrain, (grid_cell){x, z});
            coverage.has_ground |= has_floor;
            coverage.has_pit |= !has_floor;
        }
    }
    return coverage;
}

static void add_floor_props(cell_rect map_bounds, shatter_prop_list *props) {
    for (int z = map_bounds.z; z < map_bounds.z + map_bounds.height; z += FLOOR_TILE_SIZE) {
        for (int x = map_bounds.x; x < map_bounds.x + map_bounds.width; x += FLOOR_TILE_SIZE) {
            const cell_rect cells = rect_intersect((cell_rect){x, z, FLOOR_TILE_SIZE, FLOOR_TILE_SIZE}, map_bounds);
            VEC_PUSH(*props, (shatter_prop){.floor_cells = cells,
                                            .pose = {{x, 0, z}, NO_ROTATION},
                                            .bounds = aabb3d_from_aabb(aabb_make_from_cell_rect(cells, 0)),
                                            .breakable = -1});
        }
    }
}

static bool needs_props(const loaded_scenario *scenario) {
    for (int i = 0; i < scenario->objects.count; i++)
        if (scenario->objects.items[i].spec->dynamic) return true;
    return scenario->breakables.count > 0;
}

void load_props(const load_context *context, const loaded_scenario *scenario, scenario_props *out) {
    if (!needs_props(scenario)) return;
    shatter_prop_list *props = &out->list;
    VEC_RESERVE(*props, scenario->objects.count);
    for (int i = 0; i < scenario->objects.count; i++)
        VEC_PUSH(*props, make_object_prop(scenario, &scenario->objects.items[i]));
    const bool has_terrain = !scenario->terrain.has_map || scenario->terrain.cell_grounds;
    const bool is_complete = support_graph_build(props->items, props->count, scenario->solids.items,
                                                 has_terrain ? &scenario->terrain : &(scene_terrain){}, context->arena);
    if (!is_complete && scenario->spec.shatter.physics == SHATTER_PHYSICS_RIGID)
        LOAD_FAIL(context, scenario->spec.has.objects ? scenario->spec.node_ids.objects : scenario->spec.node_id,
                  "too many triangles of breakable or falling objects touch other objects to find their supports; "
                  "separate the objects, or set \"shatter.physics\" to \"simple\"");
    for (int i = 0; i < props->count; i++)
        if (props->items[i].breakable >= 0 || props->items[i].mobility != PROP_FIXED)
            VEC_PUSH(out->changeable_objects, i);
    if (!has_terrain || load_has_errors(context)) return;
    for (int i = 0; i < scenario->doors.count; i++)
        for (int is_open = 0; is_open < 2; is_open++)
            VEC_PUSH(*props,
                     make_door_prop(context->arena, scenario->solids.items, &scenario->doors.items[i], is_open));
    const floor_coverage coverage = find_floor_coverage(&scenario->terrain);
    out->has_ground_plane = !coverage.has_pit;
    if (coverage.has_ground && coverage.has_pit) add_floor_props(scenario->terrain.map.bounds, props);
}

void load_check_restore_targets(const load_context *context, const loaded_scenario *scenario) {
    for (int i = 0; i < scenario->events.count && load_should_continue(context); i++) {
        const scenario_event *event = &scenario->events.items[i];
        if (!event_has_action(event->spec, ACTION_RESTORE) || event->target < 0) continue;
        if (!scenario_can_object_change(scenario, event->target))
            LOAD_FAIL(context, event->spec->node_ids.target, "\"%.60s\" cannot break; give it \"breakable\": true",
                      scenario->objects.items[event->target].id);
    }
}

void load_assign_prop_keys(const scenario_object_list *objects, const scenario_door_list *doors,
                           shatter_prop_list *props) {
    for (int i = 0; i < props->count; i++) {
        const int door_prop = i - objects->count, floor_prop = door_prop - 2 * doors->count;
        int key = 2 * OBJECT_ID_NUMBER_COUNT + floor_prop;
        if (door_prop < 0) {
            key = 2 * objects->items[i].id_number;
        } else if (floor_prop < 0) {
            key = 2 * doors->items[door_prop / 2].id_number + door_prop % 2;
        }
        props->items[i].key = (uint32_t)key;
    }
}
