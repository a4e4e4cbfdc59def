/* Clips the view cones of other teams to the ground that the drawn team knows, and lists the other guides. */
#include "core/sim/frame_guides.h"

#include "core/sim/actor_sight.h"
#include "core/sim/frame_instances.h"

static constexpr float GROUND_HEIGHT = 0.02F; /* Of a tint above the surface, in meters. */
static constexpr float CONE_OPACITY = 0.42F;
static constexpr float CELL_OPACITY = 0.55F;
static constexpr int MIN_KNOWN_LEVEL = 96; /* The fog level, out of 255, below which a cell stops a cone. */

static const vec3s friendly_cone_color = {{0.35F, 0.75F, 1}}, enemy_cone_color = {{1, 0.78F, 0.2F}},
                   alert_cone_color = {{1, 0.16F, 0.12F}};
static const vec3s region_color = {{0.15F, 0.5F, 1}}, reachable_color = {{1, 0.85F, 0.1F}},
                   unreachable_color = {{0.75F, 0.25F, 0.8F}};

static void add_tint(frame_builder *builder, frame_tint tint, const ground_point *vertices, int count) {
    tint.first = builder->tint_vertices.count;
    tint.count = count;
    VEC_PUSH(builder->tints, tint);
    for (int i = 0; i < count; i++) VEC_PUSH(builder->tint_vertices, vertices[i]);
}

/* An unknown cell counts as a wall, so that the outline reveals no terrain. */
static void compute_known_polygon(const frame_fog *fog, fog_viewer viewer, visibility_polygon *polygon) {
    const cell_rect bounds =
        rect_intersect(rect_make_around_point(viewer.position, viewer.radius + 1), fog->walls->bounds);
    uint8_t *walls = MEM_NEW(uint8_t, rect_get_area(bounds));
    for (int i = 0; i < rect_get_area(bounds); i++) {
        const grid_cell cell = rect_get_cell(bounds, i);
        walls[i] = fog_texture_get_opacity(&fog->texture, cell) < MIN_KNOWN_LEVEL || map_is_wall(fog->walls, cell);
    }
    visibility_polygon_compute(&(map_grid){bounds, walls}, viewer, polygon);
    mem_free(walls);
}

static void add_cone(const sim_state *sim, const frame_data *frame, int observer, float opacity,
                     frame_builder *builder) {
    const fog_viewer viewer = actor_sight_make_viewer(sim, observer);
    if (!viewer.has_cone || viewer.radius == 0) return;
    visibility_polygon polygon = {};
    const int team = scenario_get_actor_team(sim->scenario, observer);
    if (frame->fog.enabled && team != sim->scenario->teams.drawn_team) {
        compute_known_polygon(&frame->fog, viewer, &polygon);
    } else {
        visibility_polygon_compute(frame->fog.enabled ? frame->fog.walls : &sim->sight_walls.map, viewer, &polygon);
    }
    vec3s color = friendly_cone_color;
    if (team != sim->scenario->teams.hero_team)
        color = frame->hero.is_present && actor_sight_sees_actor(sim, observer, ACTOR_HERO) ? alert_cone_color
                                                                                            : enemy_cone_color;
    const frame_tint tint = {.height = GROUND_HEIGHT,
                             .color = color,
                             .opacity = CONE_OPACITY * opacity,
                             .cone_radius = (float)viewer.radius};
    add_tint(builder, tint, polygon.items, polygon.count);
    mem_free(polygon.items);
}

static void add_observers(const sim_state *sim, const frame_data *frame, frame_builder *builder) {
    const scenario_teams *teams = &sim->scenario->teams;
    for (int i = 0; i < sim->scenario->observers.count; i++) {
        const scenario_observer *observer = &sim->scenario->observers.items[i];
        const bool has_cone = observer->spec->half_angle < VIEWER_MAX_HALF_ANGLE;
        if (!has_cone && teams->count == 1) continue;
        const float opacity = frame_instances_compute_actor_opacity(sim, &frame->fog, i);
        if (opacity == 0) continue;
        const actor_state *actor = &sim->observers[i].actor;
        VEC_PUSH(builder->actor_marks,
                 (frame_actor_mark){actor->position, actor->facing, has_cone, observer->team != teams->drawn_team});
        if (sim->settings.fog.cones) add_cone(sim, frame, i, opacity, builder);
    }
}

static void add_cells(frame_builder *builder, rect_list rects, vec3s color, float height) {
    for (int i = 0; i < rects.count; i++) {
        const cell_rect cells = rects.items[i];
        const double left = cells.x - 0.5, top = cells.z - 0.5, right = left + cells.width, bottom = top + cells.height;
        const ground_point vertices[] = {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
        add_tint(builder, (frame_tint){.height = height + GROUND_HEIGHT, .color = color, .opacity = CELL_OPACITY},
                 vertices, COUNT_OF(vertices));
    }
}

void frame_guides_add_all(const sim_state *sim, frame_data *frame, frame_builder *builder) {
    const loaded_scenario *scenario = sim->scenario;
    if (!scenario_has_fog(scenario)) return;
    builder->tints.count = builder->tint_vertices.count = builder->actor_marks.count = 0;
    const scenario_seen_from *seen_from = &scenario->seen_from;
    add_cells(builder, seen_from->unreachable_floor, unreachable_color, 0);
    add_cells(builder, seen_from->reachable_floor, reachable_color, 0);
    add_cells(builder, seen_from->region_floor, region_color, 0);
    add_cells(builder, seen_from->region_walls, region_color, scenario->terrain.wall_height);
    if (scenario->spec.fog.has.seen_from && !frame->hud.title)
        frame->hud.title = "Blue is seen from yellow, and from purple, which is unreachable";
    add_observers(sim, frame, builder);
    const scenario_teams *teams = &scenario->teams;
    const bool is_team_named = teams->count > 1 && teams->drawn_team != teams->hero_team;
    frame->guides = (frame_guides){builder->tints.items,
                                   builder->tints.count,
                                   builder->tint_vertices.items,
                                   builder->tint_vertices.count,
                                   builder->actor_marks.items,
                                   builder->actor_marks.count,
                                   is_team_named ? teams->items[teams->drawn_team].name : nullptr};
}
