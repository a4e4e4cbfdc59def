/* Room fog with dirty rectangles: a cell's value depends only on the cone and the room blends, so a step recomputes
 * only the regions where those changed. */
#include "core/fog/room_fog.h"

#include "core/base/hash.h"
#include "core/map/room_index.h"

/* A blend this close to its target snaps to it, so that rounding error adds no step. */
static constexpr double BLEND_EPSILON = 1e-9;

static constexpr int ROOM_BORDER = 1;  /* Cells around a room that are shown with it. */
static constexpr int TEXEL_MARGIN = 1; /* Cells that bilinear filtering reads around a visible cell. */

typedef struct {
    cell_rect rect;
    double blend, eased_blend;
    bool has_changed; /* The blend changed in this step. */
} room_state;

struct room_fog {
    fog_grid *cells;
    fog_grid *line_of_sight; /* Its `visible` is the smoothed line of sight. Null until `occlusion` is first used. */
    room_texel *texels;
    change_tracker texel_tracker;
    room_index index;
    room_state *rooms;
    int room_count;
    VEC(int) lit_rooms; /* The rooms with a positive blend and, during a step, those that have just reached 0. */
    int current_room;   /* The room that contains the viewer, or -1. */

    room_rules rules; /* As of the last step. */
    double explore_threshold;
    bool is_stale; /* Rooms with an unchanged blend must be recomputed too. */

    view_cone cone;
    double corridor_weight; /* 1 - the highest eased blend. */
    cell_rect cone_bounds;  /* The cells that the view cone affects. */
    cell_rect visible_bounds;
};

static view_cone make_view_cone(const room_rules *rules, room_viewer viewer) {
    if (!viewer.is_present) return (view_cone){};
    const double near_radius = MIN(rules->near_radius * rules->range_scale, VISIBILITY_MAX_RADIUS);
    const double far_radius = MIN(rules->forward_distance * rules->range_scale, VISIBILITY_MAX_RADIUS);
    const double outer_angle = MIN(180, rules->half_angle + rules->cone_edge);
    return (view_cone){.position = viewer.position,
                       .direction = point_from_facing(viewer.facing),
                       .near_fade = {rules->near_core * near_radius, near_radius},
                       .far_fade = {far_radius - rules->forward_fade, far_radius},
                       .side_fade = {scalar_cos(outer_angle / DEGREES_PER_RADIAN),
                                     scalar_cos(rules->half_angle / DEGREES_PER_RADIAN)}};
}

/* An unlit room blocks lines of sight. Otherwise its far walls, and the objects before them, would be visible. */
static void update_occluder(room_fog *fog, grid_cell cell) {
    const int owner = room_index_find_room(&fog->index, cell);
    const bool is_in_dark_room = owner >= 0 && owner != fog->current_room && fog->rooms[owner].blend == 0;
    fog_set_wall(fog->line_of_sight, cell, is_in_dark_room || map_is_wall(fog_get_walls(fog->cells), cell));
}

static void update_room_occluders(room_fog *fog, int room) {
    const cell_rect cells = rect_intersect(fog->rooms[room].rect, fog->index.bounds);
    for (int i = 0; fog->line_of_sight && i < rect_get_area(cells); i++) update_occluder(fog, rect_get_cell(cells, i));
}

static void locate_viewer(room_fog *fog, room_viewer viewer) {
    fog->current_room = viewer.is_present ? room_index_find_room(&fog->index, point_to_cell(viewer.position)) : -1;
    if (fog->current_room < 0 || fog->rooms[fog->current_room].blend > 0) return;
    VEC_PUSH(fog->lit_rooms, fog->current_room);
    update_room_occluders(fog, fog->current_room);
}

static double advance_blend(double blend, double target, double seconds, double dt) {
    const double max_change = seconds > dt ? dt / seconds : 1;
    if (fabs(target - blend) <= max_change + BLEND_EPSILON) return target;
    return target > blend ? blend + max_change : blend - max_change;
}

static void step_blends(room_fog *fog, double dt) {
    fog->corridor_weight = 1;
    for (int i = 0; i < fog->lit_rooms.count; i++) {
        room_state *room = &fog->rooms[fog->lit_rooms.items[i]];
        const double blend = fog->lit_rooms.items[i] == fog->current_room
                                 ? advance_blend(room->blend, 1, fog->rules.enter_seconds, dt)
                                 : advance_blend(room->blend, 0, fog->rules.exit_seconds, dt);
        room->has_changed = blend != room->blend;
        room->blend = blend;
        room->eased_blend = scalar_smoothstep(0, 1, blend);
        fog->corridor_weight = MIN(fog->corridor_weight, 1 - room->eased_blend);
    }
}

/* Lines of sight are computed in all directions, so that cells need not fade in as the cone rotates. */
static void step_line_of_sight(room_fog *fog, const fog_rules *fade_params, room_viewer viewer, double dt) {
    if (!fog->line_of_sight) {
        fog->line_of_sight = fog_create(fog_get_walls(fog->cells), nullptr);
        for (int room = 0; room < fog->room_count; room++) update_room_occluders(fog, room);
    }
    const fog_rules hard_edge_rules = {
        .edge_width = 0.01, .fade_rate = fade_params->fade_rate, .fade_cutoff = fade_params->fade_cutoff};
    const fog_viewer omnidirectional_viewer = {
        .position = viewer.position, .radius = MAX(fog->cone.near_fade.end, fog->cone.far_fade.end) + TEXEL_MARGIN};
    fog_step(fog->line_of_sight, &hard_edge_rules, &omnidirectional_viewer, viewer.is_present, dt);
}

static void update_cell(room_fog *fog, grid_cell cell) {
    const int owner = room_index_find_room(&fog->index, cell);
    double room_visibility = owner >= 0 ? fog->rooms[owner].eased_blend : 0;
    bool needs_cone_weight = rect_contains_cell(fog->cone_bounds, cell);
    for (int i = 0; i < fog->lit_rooms.count; i++) {
        const room_state *room = &fog->rooms[fog->lit_rooms.items[i]];
        if (owner < 0 && rect_contains_cell(rect_expand(room->rect, ROOM_BORDER), cell))
            room_visibility += room->eased_blend;
        needs_cone_weight =
            needs_cone_weight ||
            (room->blend > 0 && rect_contains_cell(rect_expand(room->rect, ROOM_BORDER + TEXEL_MARGIN), cell));
    }
    double cone_weight = needs_cone_weight ? fog->corridor_weight : 0;
    if (owner >= 0) cone_weight *= MIN(1.0, fog->rules.floor_gain * fog->rooms[owner].blend);
    if (fog->rules.occlusion) cone_weight *= fog_get_cell(fog->line_of_sight, cell).visible;
    const double visibility =
        cone_weight > 0
            ? view_cone_compute_visibility(&fog->cone, cell_get_center(cell)) * cone_weight + room_visibility
            : room_visibility;
    const room_texel texel = {fog_quantize_unorm8((float)MIN(1.0, room_visibility)),
                              fog_quantize_unorm8((float)cone_weight)};
    const int index = rect_get_cell_index(fog->index.bounds, cell);
    fog->texels[index] = texel;
    change_tracker_record_write(&fog->texel_tracker, index);
    fog_set_visibility(fog->cells, cell, (float)MIN(1.0, visibility));
    if (visibility > 0 && !rect_contains_cell(fog->visible_bounds, cell))
        fog->visible_bounds = rect_include_cell(fog->visible_bounds, cell);
}

static void update_region(room_fog *fog, cell_rect region, cell_rect excluded) {
    const cell_rect rect = rect_intersect(region, fog->index.bounds);
    for (int z = rect.z; z < rect.z + rect.height; z++) {
        for (int x = rect.x; x < rect.x + rect.width; x++) {
            if (!rect_contains_cell(excluded, (grid_cell){x, z})) update_cell(fog, (grid_cell){x, z});
        }
    }
}

static void update_lit_rooms(room_fog *fog) {
    for (int i = 0; i < fog->lit_rooms.count; i++) {
        const room_state *room = &fog->rooms[fog->lit_rooms.items[i]];
        if (room->has_changed || room->blend < 1 || fog->is_stale) {
            update_region(fog, rect_expand(room->rect, ROOM_BORDER + TEXEL_MARGIN), fog->cone_bounds);
            continue;
        }
        const cell_rect rect = rect_intersect(rect_expand(room->rect, ROOM_BORDER), fog->index.bounds);
        fog->visible_bounds = rect_union(fog->visible_bounds, rect);
    }
    fog->is_stale = false;
}

static void remove_unlit_rooms(room_fog *fog) {
    int retained_count = 0;
    for (int i = 0; i < fog->lit_rooms.count; i++) {
        const int room = fog->lit_rooms.items[i];
        if (fog->rooms[room].blend > 0) {
            fog->lit_rooms.items[retained_count++] = room;
        } else {
            update_room_occluders(fog, room);
        }
    }
    fog->lit_rooms.count = retained_count;
}

static void apply_rules(room_fog *fog, const room_rules *rules, const fog_rules *fade_params) {
    if (fog->rules.memory && !rules->memory) room_fog_clear(fog);
    if (fog->rules.occlusion && !rules->occlusion) fog_clear(fog->line_of_sight);
    if (fog->rules.memory != rules->memory || fog->explore_threshold != fade_params->explore_threshold)
        fog->is_stale = true;
    fog->rules = *rules;
    fog->explore_threshold = fade_params->explore_threshold;
}

void room_fog_step(room_fog *fog, const room_rules *rules, const fog_rules *fade_params, room_viewer viewer,
                   double dt) {
    apply_rules(fog, rules, fade_params);
    locate_viewer(fog, viewer);
    step_blends(fog, dt);
    fog->cone = make_view_cone(rules, viewer);
    if (rules->occlusion) step_line_of_sight(fog, fade_params, viewer, dt);

    const cell_rect previous_cone_bounds = fog->cone_bounds;
    fog->cone_bounds = viewer.is_present && fog->corridor_weight > 0
                           ? rect_expand(view_cone_compute_bounds(&fog->cone), TEXEL_MARGIN)
                           : (cell_rect){};
    fog->visible_bounds = (cell_rect){};
    update_region(fog, fog->cone_bounds, (cell_rect){});
    update_region(fog, previous_cone_bounds, fog->cone_bounds);
    update_lit_rooms(fog);
    remove_unlit_rooms(fog);
    fog_step_external(fog->cells, rules->memory ? fade_params : nullptr, fog->visible_bounds, dt);
}

room_fog *room_fog_create(const map_grid *map, const cell_rect *rooms, int room_count, const uint8_t *target_mask,
                          const room_rules *rules, room_viewer initial_viewer) {
    room_fog *fog = MEM_NEW(room_fog, 1);
    *fog = (room_fog){.cells = fog_create(map, target_mask),
                      .texels = MEM_NEW(room_texel, rect_get_area(map->bounds)),
                      .texel_tracker = change_tracker_create(rect_get_area(map->bounds)),
                      .index = room_index_build(map->bounds, rooms, room_count),
                      .rooms = MEM_NEW(room_state, room_count),
                      .room_count = room_count,
                      .is_stale = true};
    for (int i = 0; i < room_count; i++) fog->rooms[i].rect = rooms[i];
    locate_viewer(fog, initial_viewer);
    if (fog->current_room >= 0) fog->rooms[fog->current_room].blend = 1;
    room_fog_step(fog, rules, &FOG_DEFAULT_RULES, initial_viewer, 0);
    return fog;
}

room_fog *room_fog_clone(const room_fog *fog) {
    const int area = rect_get_area(fog->index.bounds);
    room_fog *clone = MEM_COPY(fog, 1);
    clone->cells = fog_clone(fog->cells);
    clone->line_of_sight = fog->line_of_sight ? fog_clone(fog->line_of_sight) : nullptr;
    clone->texels = MEM_COPY_SPARSE(fog->texels, area);
    clone->texel_tracker = change_tracker_clone(&fog->texel_tracker);
    clone->index.room_numbers = MEM_COPY_SPARSE(fog->index.room_numbers, area);
    clone->rooms = MEM_COPY(fog->rooms, fog->room_count);
    clone->lit_rooms = VEC_CLONE(fog->lit_rooms);
    return clone;
}

void room_fog_destroy(room_fog *fog) {
    if (!fog) return;
    fog_destroy(fog->cells);
    fog_destroy(fog->line_of_sight);
    mem_free(fog->texels);
    change_tracker_free(&fog->texel_tracker);
    mem_free(fog->index.room_numbers);
    mem_free(fog->rooms);
    mem_free(fog->lit_rooms.items);
    mem_free(fog);
}

void room_fog_set_wall(room_fog *fog, grid_cell cell, bool is_wall) {
    fog_set_wall(fog->cells, cell, is_wall);
    if (fog->line_of_sight) update_occluder(fog, cell);
}

void room_fog_set_explored(room_fog *fog, grid_cell cell, float explored) {
    if (!fog->rules.memory) return;
    fog_set_explored(fog->cells, cell, explored);
    fog->is_stale = true;
}

void room_fog_clear(room_fog *fog) {
    fog_clear(fog->cells);
    fog->is_stale = true;
}

room_status room_fog_get_status(const room_fog *fog) {
    room_status status = {fog->lit_rooms.count > 0 ? ROOM_PHASE_LEAVING : ROOM_PHASE_CORRIDOR, fog->current_room, 0};
    if (fog->current_room >= 0)
        status.phase = fog->rooms[fog->current_room].blend == 1 ? ROOM_PHASE_INSIDE : ROOM_PHASE_ENTERING;
    for (int i = 0; i < fog->lit_rooms.count; i++)
        status.blend = MAX(status.blend, fog->rooms[fog->lit_rooms.items[i]].blend);
    return status;
}

const fog_grid *room_fog_get_cells(const room_fog *fog) {
    return fog->cells;
}

const room_texel *room_fog_get_texels(const room_fog *fog) {
    return fog->texels;
}

const change_tracker *room_fog_get_texel_tracker(const room_fog *fog) {
    return &fog->texel_tracker;
}

bool room_fog_is_in_sight(const room_fog *fog, grid_cell cell) {
    if (!fog_is_in_sight(fog->cells, cell)) return false;
    const bool is_shown_by_room = fog->texels[rect_get_cell_index(fog->index.bounds, cell)].room_visibility > 0;
    return is_shown_by_room || !fog->rules.occlusion || fog_is_in_sight(fog->line_of_sight, cell);
}

cell_rect room_fog_get_visible_bounds(const room_fog *fog) {
    return fog->visible_bounds;
}

view_cone room_fog_get_cone(const room_fog *fog) {
    return fog->cone;
}

uint64_t room_fog_compute_hash(const room_fog *fog) {
    uint64_t blend_hash = 0; /* A sum, so that the order in which rooms were entered does not count. */
    for (int i = 0; i < fog->lit_rooms.count; i++)
        blend_hash += hash_add_number((uint64_t)fog->lit_rooms.items[i], fog->rooms[fog->lit_rooms.items[i]].blend);
    const uint64_t hash = hash_add(hash_add(fog_compute_hash(fog->cells), blend_hash), (uint64_t)fog->current_room);
    return hash_add(hash, fog->line_of_sight ? fog_compute_hash(fog->line_of_sight) : 0);
}
