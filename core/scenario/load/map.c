/* Load stage: selects the source of the map's cells, and loads its rooms, markers and entities. */
#include "core/scenario/load/level_objects.h"
#include "core/scenario/load/map_cells.h"
#include "core/scenario/load/map_import.h"
#include "core/scenario/load/stages.h"

static bool has_cell_source(const map_spec *spec) {
    return spec->has.rows || spec->has.generate || spec->has.file;
}

static bool check_key_combination(const load_context *context, const map_spec *spec) {
    const typeof(spec->node_ids) *keys = &spec->node_ids;
    const json_node_id exclusive_pairs[][2] = {{keys->rows, keys->generate},
                                               {keys->rooms, keys->generate},
                                               {keys->file, keys->generate},
                                               {keys->rows, keys->file}};
    for (int i = 0; i < COUNT_OF(exclusive_pairs); i++) {
        const json_node_id first = exclusive_pairs[i][0], second = exclusive_pairs[i][1];
        if (!first || !second) continue;
        const cJSON *other = load_get_node(context, second);
        const bool is_inherited = json_get_precedence(context->document, load_get_node(context, first)) !=
                                  json_get_precedence(context->document, other);
        return LOAD_FAIL(context, first, "a map has either this or \"%s\"%s", other->string,
                         is_inherited ? "; set the inherited key to null" : "");
    }
    const json_node_id file_options[] = {
        keys->walls,           keys->wall_values,       keys->wall_property, keys->obstacles,
        keys->obstacle_values, keys->obstacle_property, keys->entities,      keys->level};
    for (int i = 0; i < COUNT_OF(file_options); i++)
        if (file_options[i] && !spec->file) return LOAD_FAIL(context, file_options[i], "this needs \"map.file\"");
    const bool needs_cells =
        spec->has.legend || spec->has.rooms || spec->has.wall_height || spec->has.doors || spec->has.markers;
    if (has_cell_source(spec) || !needs_cells) return true;
    return LOAD_FAIL(context, spec->node_id,
                     "\"rows\" is missing: strings in which # is wall and . is floor; or use \"file\" or \"generate\"");
}

/* Returns true if a field on which the cells depend failed validation. */
static bool has_invalid_cell_input(const load_context *context, const scenario_spec *spec) {
    static const char *const keys[] = {"rows",      "legend",          "file",
                                       "walls",     "wall_values",     "wall_property",
                                       "obstacles", "obstacle_values", "obstacle_property",
                                       "level",     "generate"};
    const map_spec *map = &spec->map;
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (load_has_invalid_field(context, map->node_id, keys[i])) return true;
    if (!map->has.generate) return !has_cell_source(map) && load_has_invalid_field(context, map->node_id, nullptr);
    return load_has_invalid_field(context, map->node_ids.generate, nullptr) ||
           load_has_invalid_field(context, spec->node_id, "seed");
}

static bool load_cells(const load_context *context, map_import_options options, scenario_spec *spec, loaded_map *map,
                       scene_terrain *terrain) {
    if (has_invalid_cell_input(context, spec) || !check_key_combination(context, &spec->map)) return false;
    if (spec->map.has.rows) return map_cells_parse_rows(context, map, terrain);
    if (!has_cell_source(&spec->map)) return true;
    const uint64_t seed = scenario_spec_derive_seed(spec, STREAM_MAP);
    const bool has_walls = spec->map.has.file ? map_import_file(context, options, map, terrain)
                                              : map_cells_generate(context, seed, &spec->map, terrain);
    return has_walls && map_cells_apply_legend(context, map, terrain);
}

static bool load_rooms(const load_context *context, const loaded_map *map, map_spec *spec) {
    const json_node_id rooms_node = spec->node_ids.rooms;
    if (level_objects_is_name_list(context, rooms_node) &&
        !level_objects_import_rooms(context, map, rooms_node, &spec->rooms))
        return false;
    if (spec->rooms.count > MAX_ROOMS)
        return LOAD_FAIL(context, rooms_node, "%d rooms are over the limit of 10,000", spec->rooms.count);
    bool is_valid = !load_has_invalid_field(context, spec->node_id, "rooms");
    for (int i = 0; i < spec->rooms.count && load_should_continue(context); i++) {
        if (loaded_map_contains_rect(map, spec->rooms.items[i])) continue;
        LOAD_FAIL_AT_NODE(context, load_get_item(context, rooms_node, i),
                          "expected [x, z, width, height] of at least one cell, inside %s",
                          loaded_map_describe_bounds(map).text);
        is_valid = false;
    }
    return is_valid;
}

static void load_markers(const load_context *context, const loaded_map *map, scene_terrain *terrain) {
    const cJSON *markers_node = load_get_node(context, map->spec->node_ids.markers), *member;
    if (level_objects_is_name_list(context, map->spec->node_ids.markers)) {
        level_objects_import_markers(context, map, map->spec->node_ids.markers, terrain);
        return;
    }
    scene_marker *markers = ARENA_NEW(context->arena, scene_marker, map->spec->markers.count);
    terrain->markers = markers;
    cJSON_ArrayForEach(member, markers_node) {
        if (cJSON_IsString(member)) continue; /* The only valid string is a description. */
        const ground_point position = map->spec->markers.items[terrain->marker_count];
        if (!rect_contains_cell(map->grid->bounds, point_to_cell(position)))
            LOAD_FAIL_AT_NODE(context, member, "this is outside %s", loaded_map_describe_bounds(map).text);
        markers[terrain->marker_count] = (scene_marker){arena_copy_string(context->arena, member->string), position};
        terrain->marker_count++;
    }
}

loaded_map load_map(const load_context *context, map_import_options options, scenario_spec *spec,
                    scene_terrain *terrain) {
    loaded_map map = {.spec = &spec->map};
    *terrain = (scene_terrain){.has_map = has_cell_source(&spec->map),
                               .ground = spec->map.ground,
                               .has_plan_style = spec->map.plan,
                               .wall_height = (float)spec->map.wall_height};
    map.are_cells_valid = load_cells(context, options, spec, &map, terrain);
    map.are_rooms_valid = map.are_cells_valid;
    if (!map.are_cells_valid) {
        *terrain = (scene_terrain){.wall_height = terrain->wall_height};
        map.level = (imported_level){};
    }
    if (!terrain->has_map) return map;
    map.grid = &terrain->map;
    if (!map.walk_grid.walls) map.walk_grid = spec->map.has.file ? map.level.walk_grid : terrain->map;
    const int area = rect_get_area(map.grid->bounds);
    int wall_count = 0;
    for (int i = 0; i < area; i++) wall_count += map.grid->walls[i];
    map.wall_cell_count = wall_count;
    map.are_rooms_valid = load_rooms(context, &map, &spec->map);
    load_markers(context, &map, terrain);
    if (spec->map.entities.count > 0) level_objects_import_entities(context, &map);
    return map;
}
