/* Load stage: the box that a camera frames by default. */
#include "core/scenario/load/stages.h"

/* With a map or fog, objects do not affect the result, because the framing would reveal the hidden ones. */
aabb load_compute_focus_bounds(const loaded_scenario *scenario) {
    constexpr double HERO_HEIGHT = 1.65;
    constexpr float OPEN_GRID_HEIGHT = 2;
    constexpr float EMPTY_SCENE_HEIGHT = 1;
    constexpr float MARGIN = 1;
    constexpr cell_rect EMPTY_SCENE_CELLS = {-3, -3, 7, 7};
    const scene_terrain *terrain = &scenario->terrain;
    if (terrain->has_map) return aabb_make_from_cell_rect(terrain->map.bounds, terrain->wall_height);
    if (scenario_has_fog(scenario)) return aabb_make_from_cell_rect(terrain->map.bounds, OPEN_GRID_HEIGHT);
    aabb box = AABB_EMPTY;
    for (int i = 0; i < scenario->objects.count; i++) aabb_include_box(&box, &scenario->objects.items[i].model.bounds);
    for (int i = 0; i < scenario->route.count; i++) {
        const ground_point position = scenario->route.items[i].position;
        aabb_include_point(&box, vec3_make(position.x, HERO_HEIGHT * scenario->spec.hero.scale, position.z));
    }
    if (aabb_is_empty(&box)) return aabb_make_from_cell_rect(EMPTY_SCENE_CELLS, EMPTY_SCENE_HEIGHT);
    return (aabb){{{box.min.x - MARGIN, MIN(box.min.y, 0), box.min.z - MARGIN}},
                  {{box.max.x + MARGIN, box.max.y, box.max.z + MARGIN}}};
}
