/* Turns a scenario into queries for region_sight.h. Grid fog needs one. Room fog shows every room that the hero can
 * enter, and otherwise lies between two queries: one for what it certainly shows, and one for all that it can. */
#include "core/scenario/route_sight.h"

#include "core/fog/region/region_sight.h"
#include "core/map/cell_mask.h"
#include "core/map/room_index.h"

/* Cells beyond the cone's length in which room fog starts to fade in a line of sight. */
static constexpr double LINE_OF_SIGHT_MARGIN = 1.5;

typedef struct {
    const loaded_scenario *scenario;
    cell_rect bounds, region;
    const uint8_t *region_mask;
    uint8_t *walk_walls;  /* The map's walls and obstacles, and the closed doors. */
    uint8_t *sight_walls; /* The map's walls, the closed doors, and the objects that block sight. */
    uint8_t *viewers;     /* The cells in which the hero may stand. */
    room_index rooms;     /* For room fog. */
    sighting_listener listener;
    void *context;
} route_search;

static bool has_room_fog(const route_search *search) {
    return search->scenario->spec.fog.mode == FOG_MODE_ROOMS;
}

/* Returns a flag for each door, which the caller frees: it is open after the events at 0 s. */
static bool *mark_open_doors(const loaded_scenario *scenario) {
    bool *is_open = MEM_NEW(bool, scenario->doors.count);
    for (int door = 0; door < scenario->doors.count; door++) is_open[door] = scenario->doors.items[door].spec->open;
    for (int i = 0; i < scenario->events.count; i++) {
        const scenario_event *event = &scenario->events.items[i];
        const bool opens = event_has_action(event->spec, ACTION_OPEN);
        if (event->spec->at > 0 || (!opens && !event_has_action(event->spec, ACTION_CLOSE))) continue;
        if (event->target >= 0) is_open[event->target] = opens;
        for (int door = 0; event->target < 0 && door < scenario->doors.count; door++) is_open[door] = opens;
    }
    return is_open;
}

/* Returns a copy of `grid`'s walls, which the caller frees, in which each closed door is a wall too. */
static uint8_t *copy_walls_with_doors(const loaded_scenario *scenario, const map_grid *grid) {
    uint8_t *walls = MEM_COPY(grid->walls, rect_get_area(grid->bounds));
    bool *is_open = mark_open_doors(scenario);
    for (int i = 0; i < scenario->doors.count; i++)
        if (!is_open[i]) cell_mask_fill_rect(walls, grid->bounds, scenario->doors.items[i].cells);
    mem_free(is_open);
    return walls;
}

/* Marks in `mask` the cells that are connected to the hero's start. It first clears that cell in `walls`, because the
 * hero may start in a closed door, and a track on an obstacle. */
static void fill_from_start(const loaded_scenario *scenario, uint8_t *walls, uint8_t *mask) {
    const cell_rect bounds = scenario->terrain.map.bounds;
    const grid_cell start = point_to_cell(scenario->route.items[0].position);
    walls[rect_get_cell_index(bounds, start)] = 0;
    map_flood_fill(&(map_grid){bounds, walls}, start, mask);
}

static route_search create_search(const loaded_scenario *scenario, cell_rect cells, const uint8_t *mask) {
    const cell_rect bounds = scenario->terrain.map.bounds;
    const int area = rect_get_area(bounds);
    route_search search = {scenario,
                           bounds,
                           cells,
                           mask,
                           copy_walls_with_doors(scenario, &scenario->walk_grid),
                           copy_walls_with_doors(scenario, &scenario->terrain.map),
                           .viewers = MEM_NEW(uint8_t, area)};
    for (int i = 0; i < scenario->objects.count; i++) {
        const rect_list blocked_cells = scenario->objects.items[i].blocked_cells;
        for (int rect = 0; rect < blocked_cells.count; rect++)
            cell_mask_fill_rect(search.sight_walls, bounds, blocked_cells.items[rect]);
    }
    if (has_room_fog(&search))
        search.rooms = room_index_build(bounds, scenario->spec.map.rooms.items, scenario->spec.map.rooms.count);
    if (!scenario_has_hero(scenario)) {
        for (int i = 0; i < area; i++) search.viewers[i] = !search.walk_walls[i];
        return search;
    }
    fill_from_start(scenario, search.walk_walls, search.viewers);
    return search;
}

static void free_search(const route_search *search) {
    mem_free(search->walk_walls);
    mem_free(search->sight_walls);
    mem_free(search->viewers);
    mem_free(search->rooms.room_numbers);
}

bool *route_sight_mark_boundary_doors(const loaded_scenario *scenario) {
    const cell_rect bounds = scenario->terrain.map.bounds;
    bool *is_open = mark_open_doors(scenario), *is_boundary = MEM_NEW(bool, scenario->doors.count);
    uint8_t *walls = copy_walls_with_doors(scenario, &scenario->terrain.map);
    uint8_t *is_connected = MEM_NEW(uint8_t, rect_get_area(bounds));
    fill_from_start(scenario, walls, is_connected);
    for (int i = 0; i < scenario->doors.count; i++) {
        const cell_rect neighborhood = rect_intersect(rect_expand(scenario->doors.items[i].cells, 1), bounds);
        for (int k = 0; k < rect_get_area(neighborhood) && !is_open[i] && !is_boundary[i]; k++)
            is_boundary[i] = is_connected[rect_get_cell_index(bounds, rect_get_cell(neighborhood, k))];
    }
    mem_free(is_open);
    mem_free(walls);
    mem_free(is_connected);
    return is_boundary;
}

fog_spec route_sight_compute_most_revealing_fog(const loaded_scenario *scenario) {
    scenario_spec changed = scenario->spec;
    fog_spec fog = changed.fog;
    for (int i = 0; i < scenario->events.count; i++) {
        field_apply_patches(scenario->events.items[i].patches, scenario->events.items[i].patch_count, &changed);
        fog.radius = MAX(fog.radius, changed.fog.radius);
        fog.near_radius = MAX(fog.near_radius, changed.fog.near_radius);
        fog.forward_distance = MAX(fog.forward_distance, changed.fog.forward_distance);
        fog.range_scale = MAX(fog.range_scale, changed.fog.range_scale);
        fog.occlusion &= changed.fog.occlusion;
    }
    return fog;
}

static bool have_same_sight(const fog_spec *first, const fog_spec *second) {
    return fog_spec_get_sight_radius(first) == fog_spec_get_sight_radius(second) &&
           (first->mode == FOG_MODE_GRID || first->occlusion == second->occlusion);
}

static void search_grid_fog(const route_search *search, const fog_spec *fog) {
    const region_sight_query query = {&(map_grid){search->bounds, search->sight_walls}, search->viewers, search->region,
                                      search->region_mask, fog->radius > 0 ? fog->radius + 0.5 : 0};
    region_sight_search(&query, search->listener, search->context);
}

/* Sets `out` to a cell of the region that `room` shows: one of its own, or one around it that is in no room. */
static bool find_cell_shown_by_room(const route_search *search, int room, grid_cell *out) {
    const cell_rect cells =
        rect_intersect(rect_expand(search->scenario->spec.map.rooms.items[room], 1), search->region);
    for (int i = 0; i < rect_get_area(cells); i++) {
        *out = rect_get_cell(cells, i);
        const int owner = room_index_find_room(&search->rooms, *out);
        if ((owner < 0 || owner == room) &&
            (!search->region_mask || search->region_mask[rect_get_cell_index(search->region, *out)]))
            return true;
    }
    return false;
}

typedef struct {
    bool is_entered, shows_region;
    grid_cell shown_cell;
} room_result;

/* Reports the viewers in each room that shows the region. Returns false if the listener ends the search. */
static bool search_rooms(const route_search *search, room_result *results) {
    for (int i = 0; i < rect_get_area(search->bounds); i++) {
        const int room = search->rooms.room_numbers[i] - 1;
        if (room < 0 || !search->viewers[i]) continue;
        room_result *result = &results[room];
        if (!result->is_entered) result->shows_region = find_cell_shown_by_room(search, room, &result->shown_cell);
        result->is_entered = true;
        if (!result->shows_region) continue;
        const region_sighting sighting = {convex_set_make_cell(rect_get_cell(search->bounds, i)),
                                          {result->shown_cell, INFINITY}};
        if (!search->listener(search->context, &sighting)) return false;
    }
    return true;
}

/* The cone shows no cell of a dark room. Without `includes_fades`, the hero stands in a corridor and every room is
 * dark. With it, the hero stands anywhere, and every room that it can enter may still be lit. */
static void search_corridors(const route_search *search, const fog_spec *fog, const room_result *rooms,
                             bool includes_fades) {
    const int area = rect_get_area(search->bounds);
    uint8_t *walls = MEM_NEW(uint8_t, area), *viewers = MEM_NEW(uint8_t, area);
    uint8_t *region_mask = MEM_NEW(uint8_t, rect_get_area(search->region));
    for (int i = 0; i < area; i++) {
        const int room = search->rooms.room_numbers[i] - 1;
        const bool is_dark = room >= 0 && !(includes_fades && rooms[room].is_entered);
        walls[i] = fog->occlusion && (search->sight_walls[i] || is_dark);
        viewers[i] = search->viewers[i] && !is_dark;
    }
    for (int i = 0; i < rect_get_area(search->region); i++)
        region_mask[i] = (!search->region_mask || search->region_mask[i]) &&
                         room_index_find_room(&search->rooms, rect_get_cell(search->region, i)) < 0;
    const double radius = fog_spec_get_sight_radius(fog);
    const double range = includes_fades && fog->occlusion && radius > 0 ? radius + LINE_OF_SIGHT_MARGIN : radius;
    const region_sight_query query = {&(map_grid){search->bounds, walls}, viewers, search->region, region_mask, range};
    region_sight_search(&query, search->listener, search->context);
    mem_free(walls);
    mem_free(viewers);
    mem_free(region_mask);
}

static void search_fog(const route_search *search, const fog_spec *fog, bool includes_fades) {
    if (!has_room_fog(search)) {
        search_grid_fog(search, fog);
        return;
    }
    room_result *rooms = MEM_NEW(room_result, search->scenario->spec.map.rooms.count);
    if (search_rooms(search, rooms)) search_corridors(search, fog, rooms, includes_fades);
    mem_free(rooms);
}

static bool store_sighting(void *context, const region_sighting *sighting) {
    route_sighting *result = context;
    *result =
        (route_sighting){SIGHTING_CERTAIN, sighting->range.center, .position = region_sighting_find_position(sighting)};
    return false;
}

/* Appends a short step back and forth within the last cell, which ends toward the cell that is seen. */
static void append_turn(route_sighting *sighting) {
    constexpr double STEP_LENGTH = 0.1;
    constexpr double MAX_OFFSET = 0.499; /* From the cell's center. */
    constexpr double STEPS_PER_CELL = 1e6;
    const ground_point position = sighting->position, center = cell_get_center(point_to_cell(position));
    const double distance = point_compute_distance(position, cell_get_center(sighting->cell));
    if (distance == 0) return;
    const ground_point behind = point_lerp(position, cell_get_center(sighting->cell), -STEP_LENGTH / distance);
    const double dx = CLAMP(behind.x - center.x, -MAX_OFFSET, MAX_OFFSET),
                 dz = CLAMP(behind.z - center.z, -MAX_OFFSET, MAX_OFFSET);
    route_append_point(&sighting->path, (ground_point){center.x + round(dx * STEPS_PER_CELL) / STEPS_PER_CELL,
                                                       center.z + round(dz * STEPS_PER_CELL) / STEPS_PER_CELL});
    route_append_point(&sighting->path, position);
    sighting->needs_facing = true;
}

route_sighting route_sight_find_sighting(const loaded_scenario *scenario, cell_rect cells, const uint8_t *mask) {
    route_sighting sighting = {};
    route_search search = create_search(scenario, cells, mask);
    search.listener = store_sighting;
    search.context = &sighting;
    const fog_spec *initial_fog = &scenario->spec.fog, revealing_fog = route_sight_compute_most_revealing_fog(scenario);
    search_fog(&search, initial_fog, false);
    if (sighting.kind == SIGHTING_NONE && !have_same_sight(initial_fog, &revealing_fog)) {
        search_fog(&search, &revealing_fog, false);
        if (sighting.kind != SIGHTING_NONE) sighting.kind = SIGHTING_AFTER_EVENT;
    }
    if (sighting.kind == SIGHTING_NONE && has_room_fog(&search)) {
        search_fog(&search, &revealing_fog, true);
        if (sighting.kind != SIGHTING_NONE) sighting.kind = SIGHTING_WHILE_FADING;
    }
    if (sighting.kind != SIGHTING_NONE) {
        const ground_point ends[] = {scenario->route.items[0].position, sighting.position};
        route_plan_path(&(map_grid){search.bounds, search.walk_walls}, ROUTE_GRID, ends, COUNT_OF(ends),
                        &sighting.path);
        if (has_room_fog(&search) && room_index_find_room(&search.rooms, point_to_cell(sighting.position)) < 0)
            append_turn(&sighting);
    }
    free_search(&search);
    return sighting;
}

typedef struct {
    cell_rect bounds;
    uint8_t *viewpoints;
    uint8_t value;
} viewpoint_writer;

static bool mark_viewpoint(void *context, const region_sighting *sighting) {
    const viewpoint_writer *writer = context;
    writer->viewpoints[rect_get_cell_index(writer->bounds, sighting->positions.cell)] = writer->value;
    return true;
}

uint8_t *route_sight_mark_viewpoints(const loaded_scenario *scenario, cell_rect cells, const uint8_t *mask) {
    route_search search = create_search(scenario, cells, mask);
    const int area = rect_get_area(search.bounds);
    viewpoint_writer writer = {search.bounds, MEM_NEW(uint8_t, area), VIEWPOINT_REACHABLE};
    search.listener = mark_viewpoint;
    search.context = &writer;
    const fog_spec fog = route_sight_compute_most_revealing_fog(scenario);
    search_fog(&search, &fog, true);
    for (int i = 0; i < area; i++) search.viewers[i] = !search.viewers[i] && !search.walk_walls[i];
    writer.value = VIEWPOINT_UNREACHABLE;
    search_fog(&search, &fog, true);
    free_search(&search);
    return writer.viewpoints;
}
