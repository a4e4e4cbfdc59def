/* Load stages: the hero and the observers, whose waypoints are joined into routes or read from recorded tracks. */
#include "core/import/track/track_csv.h"
#include "core/map/room_tour.h"
#include "core/scenario/load/input_files.h"
#include "core/scenario/load/level_objects.h"
#include "core/scenario/load/stages.h"

#include <string.h>

/* The fields that the hero and an observer have in common. */
typedef struct {
    FIELD_MEMBERS(actor_spec, ACTOR_FIELDS)
    bool has_view_cone; /* Its sight depends on its facing. */
} actor_spec;

#define MAKE_ACTOR_SPEC(source, has_cone) \
    ((actor_spec){.node_id = (source)->node_id, .has_view_cone = (has_cone), ACTOR_FIELDS(FIELD_COPY, source)})

static bool check_waypoint(const load_context *context, const loaded_map *map, ground_point point, const cJSON *node) {
    const grid_cell cell = point_to_cell(point);
    if (!rect_contains_cell(map->grid->bounds, cell))
        return LOAD_FAIL_AT_NODE(context, node, "the waypoint [%g, %g] is outside %s; a point is [column, row]",
                                 point.x, point.z, loaded_map_describe_bounds(map).text);
    if (!map_is_wall(&map->walk_grid, cell)) return true;
    const char *blocker = map_is_wall(map->grid, cell) ? "a wall" : "an obstacle";
    for (int i = 0; i < COUNT_OF(map_neighbor_offsets); i++) {
        const grid_cell neighbor = cell_add(cell, map_neighbor_offsets[i]);
        if (!map_is_wall(&map->walk_grid, neighbor))
            return LOAD_FAIL_AT_NODE(context, node, "the waypoint [%g, %g] is in %s; the nearest floor is [%d, %d]",
                                     point.x, point.z, blocker, neighbor.x, neighbor.z);
    }
    return LOAD_FAIL_AT_NODE(context, node, "the waypoint [%g, %g] is in %s", point.x, point.z, blocker);
}

/* Sets the path to one waypoint: the first floor cell, or the origin on open ground. */
static bool set_default_path(const load_context *context, const map_grid *grid, actor_spec *actor) {
    ground_point *waypoint = ARENA_NEW(context->arena, ground_point, 1);
    actor->path = (waypoint_list){waypoint, 1};
    if (!grid) return true;
    const uint8_t *first_floor = memchr(grid->walls, 0, (size_t)rect_get_area(grid->bounds));
    if (!first_floor) return LOAD_FAIL(context, actor->node_id, "the map has no floor cell for the default position");
    *waypoint = cell_get_center(rect_get_cell(grid->bounds, (int)(first_floor - grid->walls)));
    return true;
}

static bool contains_floor(const map_grid *grid, cell_rect cells) {
    for (int i = 0; i < rect_get_area(cells); i++)
        if (!map_is_wall(grid, rect_get_cell(cells, i))) return true;
    return false;
}

static bool plan_tour(const load_context *context, const loaded_map *map, actor_spec *actor) {
    const rect_list rooms = map->spec->rooms;
    if (!map->are_rooms_valid) return false;
    if (rooms.count == 0)
        return LOAD_FAIL(context, actor->node_ids.path, "a tour needs \"map.rooms\" or \"map.generate\"");
    for (int i = 0; i < rooms.count; i++)
        if (!contains_floor(&map->walk_grid, rooms.items[i]))
            return LOAD_FAIL(context, actor->node_ids.path, "room %d has no floor cell", i);
    ground_point *waypoints = ARENA_NEW(context->arena, ground_point, rooms.count);
    room_tour_plan_waypoints(&map->walk_grid, rooms.items, rooms.count, waypoints);
    actor->path = (waypoint_list){waypoints, rooms.count};
    return true;
}

static bool check_path(const load_context *context, const loaded_map *map, const actor_spec *actor) {
    if (actor->path.count == 0) return LOAD_FAIL(context, actor->node_ids.path, "expected at least one waypoint");
    if (!map->grid) return true;
    const cJSON *path_node = load_get_node(context, actor->node_ids.path);
    const cJSON *item = path_node->child; /* Null for an imported path. */
    bool is_valid = true;
    for (int i = 0; i < actor->path.count && load_should_continue(context); i++) {
        is_valid &= check_waypoint(context, map, actor->path.items[i], item ? item : path_node);
        if (item) item = item->next;
    }
    return is_valid;
}

/* Replaces an absent or named path with its waypoints, and validates them. */
static bool resolve_waypoints(const load_context *context, const loaded_map *map, actor_spec *actor) {
    if (!actor->has.path) return set_default_path(context, loaded_map_get_walk_grid(map), actor);
    const cJSON *path = load_get_node(context, actor->node_ids.path);
    if (field_matches_keyword(&waypoint_list_type, path) && !level_objects_contains_name(map, path->valuestring))
        return plan_tour(context, map, actor);
    if (cJSON_IsString(path) && !level_objects_import_path(context, map, actor->node_ids.path, &actor->path))
        return false;
    return check_path(context, map, actor);
}

/* Returns the node that gives waypoint `index`. The one after the last is the return to the start. */
static const cJSON *get_waypoint_node(const load_context *context, const actor_spec *actor, int index) {
    const cJSON *path = load_get_node(context, actor->node_ids.path);
    if (cJSON_IsString(path)) return path;
    return index < actor->path.count ? cJSON_GetArrayItem(path, index) : load_get_node(context, actor->node_ids.loop);
}

static bool load_route(const load_context *context, const loaded_map *map, actor_spec actor, route_path *out) {
    if (!resolve_waypoints(context, map, &actor)) return false;
    const int count = actor.path.count + actor.loop;
    ground_point *waypoints = ARENA_NEW(context->arena, ground_point, count);
    for (int i = 0; i < count; i++) waypoints[i] = actor.path.items[i < actor.path.count ? i : 0];
    const route_kind kind = map->grid && count > 1 ? actor.route : ROUTE_STRAIGHT;
    const int joined_count = route_plan_path(loaded_map_get_walk_grid(map), kind, waypoints, count, out);
    if (joined_count == count) return true;
    const ground_point start = waypoints[joined_count - 1], end = waypoints[joined_count];
    const char *reason = actor.route == ROUTE_STRAIGHT
                             ? "a wall blocks the straight line; add a waypoint, or use the route \"grid\""
                             : "no floor path connects them";
    return LOAD_FAIL_AT_NODE(context, get_waypoint_node(context, &actor, joined_count),
                             "the waypoint [%g, %g] is unreachable from [%g, %g]: %s", end.x, end.z, start.x, start.z,
                             reason);
}

/* Reports each of the null-terminated `keys` that `actor` has, as a conflict with its track. */
static bool check_keys_absent(const load_context *context, const actor_spec *actor, const char *const *keys,
                              const char *reason) {
    bool are_absent = true;
    for (; *keys; keys++) {
        const cJSON *member = cJSON_GetObjectItemCaseSensitive(load_get_node(context, actor->node_id), *keys);
        if (!member) continue;
        LOAD_FAIL_AT_NODE(context, member, "remove this or \"track\", which %s", reason);
        are_absent = false;
    }
    return are_absent;
}

static track_format make_track_format(const load_context *context, const track_spec *spec) {
    if (!spec->is_present) return TRACK_DEFAULT_FORMAT;
    const track_column_spec *names = &spec->columns;
    return (track_format){
        .columns = {[TRACK_COLUMN_T] = {names->t, spec->time_origin, spec->time_scale, 0},
                    [TRACK_COLUMN_X] = {names->x, 0, spec->scale.x, spec->offset.x},
                    [TRACK_COLUMN_Z] = {names->z, 0, spec->scale.z, spec->offset.z},
                    [TRACK_COLUMN_FACING] = {names->facing, 0, spec->facing_scale, spec->facing_offset}},
        .starts_at_first_row = load_get_string(context, spec->node_ids.time_origin) != nullptr,
        .ignores_other_columns = spec->has.columns,
        .is_time_unit_assumed = !spec->has.time_scale};
}

static bool check_track_options(const load_context *context, const track_spec *spec) {
    if (!spec->is_present) return true;
    if (!spec->has.file || load_has_invalid_field(context, spec->node_id, nullptr) ||
        (spec->has.columns && load_has_invalid_field(context, spec->columns.node_id, nullptr)))
        return false;
    return (spec->scale.x != 0 && spec->scale.z != 0) ||
           LOAD_FAIL(context, spec->node_ids.scale, "expected factors other than 0");
}

static bool load_track(const load_context *context, const map_grid *grid, const actor_spec *actor,
                       actor_motion_source out) {
    static const char *const position_keys[] = {"path", "route", "speed", "loop", nullptr};
    static const char *const facing_keys[] = {"facing", "turn_rate", nullptr};
    if (!check_keys_absent(context, actor, position_keys, "defines the position at every time")) return false;
    const track_spec *options = &actor->track.options;
    if (!check_track_options(context, options)) return false;
    const json_node_id file_node = options->is_present ? options->node_ids.file : actor->node_ids.track;
    file_contents file;
    if (!input_files_read(context, file_node, &file)) return false;
    error_info cause = {};
    const char *path = input_files_resolve_path(context, load_get_node(context, file_node));
    track_format format = make_track_format(context, options);
    /* A scale of -1 gives the direction of rotation, and no unit. */
    format.is_facing_unit_assumed = !options->has.facing_scale || options->facing_scale == -1;
    format.has_view_cone = actor->has_view_cone;
    track_warnings warnings;
    track_csv_read(path, file, &format, grid, out.track, &warnings, &cause);
    mem_free(file.bytes);
    if (!error_is_none(&cause)) return load_propagate_error(context, actor->node_ids.track, &cause);
    for (int i = 0; i < out.track->samples.count; i++)
        route_append_point(out.route, out.track->samples.items[i].position);
    if (*warnings.facing.text) load_report_warning(context, actor->node_ids.track, warnings.facing.text);
    if (*warnings.unsampled_rows.text)
        load_report_warning(context, actor->node_ids.track, warnings.unsampled_rows.text);
    const json_node_id conversion_node =
        options->has.facing_scale ? options->node_ids.facing_scale : options->node_ids.facing_offset;
    if (!out.track->has_facing && conversion_node)
        return LOAD_FAIL(context, conversion_node,
                         "the file has no column \"facing\" to convert; name that column in \"columns\", as in "
                         "{\"facing\": NAME}, or remove this key");
    return !out.track->has_facing || check_keys_absent(context, actor, facing_keys, "defines the facing");
}

static bool load_motion(const load_context *context, const loaded_map *map, actor_spec actor, actor_motion_source out) {
    return actor.has.track ? load_track(context, map->grid, &actor, out) : load_route(context, map, actor, out.route);
}

void load_validate_observer_list(const load_context *context, const scenario_spec *spec) {
    if (spec->observers.count > MAX_OBSERVERS)
        LOAD_FAIL(context, spec->node_ids.observers, "%d observers are over the limit of %d", spec->observers.count,
                  MAX_OBSERVERS);
}

bool load_hero(const load_context *context, const scenario_spec *spec, const loaded_map *map, actor_motion_source out) {
    const hero_spec *hero = &spec->hero;
    return load_motion(context, map, MAKE_ACTOR_SPEC(hero, spec->fog.mode == FOG_MODE_ROOMS), out) &&
           map->are_cells_valid && !load_has_invalid_field(context, hero->node_id, nullptr);
}

void load_observers(const load_context *context, observer_list specs, const loaded_map *map,
                    scenario_observer_list *observers) {
    for (int i = 0; i < MIN(specs.count, MAX_OBSERVERS) && load_should_continue(context); i++) {
        const observer_spec *spec = &specs.items[i];
        if (!spec->has.path && !spec->has.track)
            LOAD_FAIL(context, spec->node_id,
                      "\"path\" or \"track\" is missing; a stationary observer has the path [[x, z]]");
        if (spec->has.until && spec->until <= spec->from)
            LOAD_FAIL(context, spec->node_ids.until, "%g s is not after \"from\", which is %g s", spec->until,
                      spec->from);
        scenario_observer observer = {.spec = spec,
                                      .id =
                                          spec->id ? spec->id : entity_make_numbered_id(context->arena, "observer", i),
                                      .end_time = spec->has.until ? spec->until : (double)INFINITY};
        load_motion(context, map, MAKE_ACTOR_SPEC(spec, spec->half_angle < VIEWER_MAX_HALF_ANGLE),
                    (actor_motion_source){&observer.route, &observer.track});
        VEC_PUSH(*observers, observer);
    }
}
