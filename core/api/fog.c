/* Implements fogsim/fog.h, except for serialization: a handle that owns a fog_of_war and its parameters. */
#include "core/api/conversion.h"
#include "core/api/fog_handle.h"
#include "core/api/handle.h"
#include "core/api/validation.h"

#include <limits.h>

API_ASSERT_SAME_MEMBER(fogsim_fog_texel, fog_texel, explored);
static_assert(sizeof(fogsim_fog_params) == sizeof(fog_rules) && sizeof(fogsim_room_fog_params) == sizeof(room_rules));
static_assert(API_IS_SAME_VALUE(FOGSIM_ROOM_INSIDE, ROOM_PHASE_INSIDE) &&
              API_IS_SAME_VALUE(FOGSIM_ROOM_ENTERING, ROOM_PHASE_ENTERING) &&
              API_IS_SAME_VALUE(FOGSIM_ROOM_LEAVING, ROOM_PHASE_LEAVING) &&
              API_IS_SAME_VALUE(FOGSIM_ROOM_CORRIDOR, ROOM_PHASE_CORRIDOR));

fogsim_fog_params fogsim_fog_get_default_params(void) {
    return (fogsim_fog_params){FOG_RULES(RULE_DEFAULT, )};
}

fogsim_room_fog_params fogsim_room_fog_get_default_params(void) {
    const room_rules rules = ROOM_DEFAULT_RULES;
    return (fogsim_room_fog_params){
        .occlusion = rules.occlusion, .memory = rules.memory, ROOM_FOG_RULES(RULE_COPY_MEMBER, rules)};
}

static bool check_params(const fogsim_fog_params *params, fogsim_error *error) {
    return API_CHECK_POINTER(params, error) && FOG_RULES(API_CHECK_RULE, params) true;
}

static bool check_room_params(const fogsim_room_fog_params *room_params, fogsim_error *error) {
    return API_CHECK_POINTER(room_params, error) && ROOM_FOG_RULES(API_CHECK_RULE, room_params) true;
}

static bool check_layout(const fogsim_room_layout *layout, fogsim_error *error) {
    if (!API_CHECK_POINTER(layout, error) ||
        !api_check_array("layout.rooms", layout->rooms, layout->room_count, UINT16_MAX, error))
        return false;
    for (int i = 0; i < layout->room_count; i++)
        if (!api_check_rect("", layout->rooms[i], error)) return api_prefix_array_index(error, "layout.rooms", i);
    const fogsim_viewer *viewer = layout->initial_viewer;
    return !viewer || (api_check_point("layout.initial_viewer.position", viewer->position, error) &&
                       api_check_angle("layout.initial_viewer.facing", viewer->facing, error));
}

static bool check_viewer(const fogsim_fog *fog, const fogsim_viewer *viewer, fogsim_error *error) {
    if (!api_check_point(".position", viewer->position, error)) return false;
    if (api_is_room_fog(fog)) return api_check_angle(".facing", viewer->facing, error);
    if (!api_check_range(".half_angle", viewer->half_angle, 0, VIEWER_MAX_HALF_ANGLE, error)) return false;
    if (viewer->half_angle > 0 && !api_check_angle(".facing", viewer->facing, error)) return false;
    return viewer->radius == FOGSIM_DEFAULT_RADIUS ||
           api_check_range(".radius", viewer->radius, 0, VISIBILITY_MAX_RADIUS, error);
}

static bool check_viewers(const fogsim_fog *fog, const fogsim_viewer *viewers, int count, fogsim_error *error) {
    if (!api_check_array("viewers", viewers, count, api_is_room_fog(fog) ? 1 : INT_MAX, error)) return false;
    for (int i = 0; i < count; i++)
        if (!check_viewer(fog, &viewers[i], error)) return api_prefix_array_index(error, "viewers", i);
    return true;
}

static fogsim_result reject_grid_fog(fogsim_error *error) {
    return api_set_error(error, FOGSIM_ERROR_INVALID_STATE, "fog is a grid fog; expected a room fog");
}

static fog_rules convert_params(const fogsim_fog_params *params) {
    return (fog_rules){FOG_RULES(RULE_COPY_MEMBER, *params)};
}

static room_rules convert_room_params(const fogsim_room_fog_params *params) {
    return (room_rules){
        .occlusion = params->occlusion, .memory = params->memory, ROOM_FOG_RULES(RULE_COPY_MEMBER, *params)};
}

static room_viewer convert_room_viewer(const fogsim_viewer *viewer) {
    if (!viewer) return (room_viewer){};
    return (room_viewer){.is_present = true, .position = point_from_api(viewer->position), .facing = viewer->facing};
}

static fogsim_fog *allocate_fog(const map_grid *map, const uint8_t *target_mask, const fogsim_fog_params *params) {
    fogsim_fog *fog = api_allocate_handle(sizeof *fog);
    fog->target_mask = MEM_COPY(target_mask, rect_get_area(map->bounds));
    fog->rules = convert_params(params);
    return fog;
}

fogsim_fog *fogsim_fog_create(const fogsim_map *map, const uint8_t *target_mask, const fogsim_fog_params *params,
                              fogsim_error *error) {
    if (!api_check_map(map, error) || !check_params(params, error)) return nullptr;
    const map_grid grid = map_from_api(map);
    fogsim_fog *fog = allocate_fog(&grid, target_mask, params);
    fog->state = fog_of_war_create_from_grid(fog_create(&grid, fog->target_mask));
    return fog;
}

fogsim_fog *fogsim_room_fog_create(const fogsim_map *map, const uint8_t *target_mask, const fogsim_room_layout *layout,
                                   const fogsim_fog_params *params, const fogsim_room_fog_params *room_params,
                                   fogsim_error *error) {
    if (!api_check_map(map, error) || !check_layout(layout, error) || !check_params(params, error) ||
        !check_room_params(room_params, error))
        return nullptr;
    const map_grid grid = map_from_api(map);
    cell_rect *rooms = MEM_NEW(cell_rect, layout->room_count);
    for (int i = 0; i < layout->room_count; i++) rooms[i] = rect_from_api(layout->rooms[i]);
    fogsim_fog *fog = allocate_fog(&grid, target_mask, params);
    fog->room_rules = convert_room_params(room_params);
    fog->had_memory = room_params->memory;
    fog->state =
        fog_of_war_create_from_rooms(room_fog_create(&grid, rooms, layout->room_count, fog->target_mask,
                                                     &fog->room_rules, convert_room_viewer(layout->initial_viewer)));
    mem_free(rooms);
    return fog;
}

void fogsim_fog_destroy(fogsim_fog *fog) {
    if (!fog) return;
    fog_of_war_destroy(fog->state);
    mem_free(fog->target_mask);
    mem_free(fog->viewers.items);
    api_free_handle(fog);
}

fogsim_result fogsim_fog_set_params(fogsim_fog *fog, const fogsim_fog_params *params, fogsim_error *error) {
    if (!API_CHECK_POINTER(fog, error) || !check_params(params, error)) return FOGSIM_ERROR_INVALID_ARGUMENT;
    fog->rules = convert_params(params);
    return FOGSIM_OK;
}

fogsim_result fogsim_room_fog_set_params(fogsim_fog *fog, const fogsim_room_fog_params *room_params,
                                         fogsim_error *error) {
    if (!API_CHECK_POINTER(fog, error) || !check_room_params(room_params, error)) return FOGSIM_ERROR_INVALID_ARGUMENT;
    if (!api_is_room_fog(fog)) return reject_grid_fog(error);
    fog->room_rules = convert_room_params(room_params);
    return FOGSIM_OK;
}

fogsim_result fogsim_fog_set_wall(fogsim_fog *fog, fogsim_cell cell, bool is_wall, fogsim_error *error) {
    if (!API_CHECK_POINTER(fog, error) || !api_check_cell_in_map(cell, fogsim_fog_get_walls(fog).bounds, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    fog_of_war_set_wall(fog->state, cell_from_api(cell), is_wall);
    return FOGSIM_OK;
}

static fog_of_war_input make_step_input(fogsim_fog *fog, const fogsim_viewer *viewers, int viewer_count) {
    VEC_RESERVE(fog->viewers, viewer_count);
    for (int i = 0; i < viewer_count; i++) {
        const double radius = viewers[i].radius == FOGSIM_DEFAULT_RADIUS ? fog->rules.radius : viewers[i].radius;
        const double half_angle = viewers[i].half_angle;
        fog->viewers.items[i] =
            (fog_viewer){point_from_api(viewers[i].position), radius,
                         half_angle > 0 && half_angle < VIEWER_MAX_HALF_ANGLE, viewers[i].facing, half_angle};
    }
    return (fog_of_war_input){.rules = fog->rules,
                              .viewers = fog->viewers.items,
                              .viewer_count = viewer_count,
                              .room_rules = fog->room_rules,
                              .room_viewer = convert_room_viewer(viewer_count > 0 ? viewers : nullptr)};
}

fogsim_result fogsim_fog_step(fogsim_fog *fog, const fogsim_viewer *viewers, int viewer_count, double dt,
                              fogsim_error *error) {
    if (!API_CHECK_POINTER(fog, error) || !check_viewers(fog, viewers, viewer_count, error) ||
        !API_CHECK_RANGE(dt, 0, FOGSIM_MAX_DT, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    const fog_of_war_input input = make_step_input(fog, viewers, viewer_count);
    fog_of_war_step(fog->state, &input, dt);
    fog->had_memory = fog->room_rules.memory;
    return FOGSIM_OK;
}

void fogsim_fog_clear(fogsim_fog *fog) {
    if (fog) fog_of_war_clear(fog->state);
}

fogsim_fog_cell fogsim_fog_get_cell(const fogsim_fog *fog, fogsim_cell cell) {
    if (!fog || !api_check_cell_in_map(cell, fogsim_fog_get_walls(fog).bounds, nullptr)) return (fogsim_fog_cell){};
    const fog_cell state = fog_get_cell(fog_of_war_get_cells(fog->state), cell_from_api(cell));
    const bool is_in_sight = fog_of_war_is_in_sight(fog->state, cell_from_api(cell));
    return (fogsim_fog_cell){state.visible, state.explored, is_in_sight, state.was_seen};
}

fogsim_fog_counts fogsim_fog_get_counts(const fogsim_fog *fog) {
    if (!fog) return (fogsim_fog_counts){};
    const fog_counts counts = fog_get_counts(fog_of_war_get_cells(fog->state));
    return (fogsim_fog_counts){counts.visible, counts.explored, counts.explored_targets};
}

fogsim_fog_texture fogsim_fog_get_texture(const fogsim_fog *fog) {
    if (!fog) return (fogsim_fog_texture){};
    const fog_texture texture = fog_get_texture(fog_of_war_get_cells(fog->state));
    return (fogsim_fog_texture){rect_to_api(texture.bounds), rect_to_api(texture.known_bounds),
                                (const fogsim_fog_texel *)texture.texels};
}

fogsim_map fogsim_fog_get_walls(const fogsim_fog *fog) {
    if (!fog) return (fogsim_map){};
    const map_grid *map = fog_get_walls(fog_of_war_get_cells(fog->state));
    return (fogsim_map){rect_to_api(map->bounds), map->walls};
}

fogsim_result fogsim_room_fog_get_status(const fogsim_fog *fog, fogsim_room_status *status, fogsim_error *error) {
    if (!API_CHECK_POINTER(fog, error) || !API_CHECK_POINTER(status, error)) return FOGSIM_ERROR_INVALID_ARGUMENT;
    if (!api_is_room_fog(fog)) return reject_grid_fog(error);
    const room_status current = room_fog_get_status(fog_of_war_get_rooms(fog->state));
    *status = (fogsim_room_status){(fogsim_room_phase)current.phase, current.room, current.blend};
    return FOGSIM_OK;
}

uint64_t fogsim_fog_compute_hash(const fogsim_fog *fog) {
    return fog ? fog_of_war_compute_hash(fog->state) : 0;
}
