/* Operations on a loaded scenario. load/loader.c creates one. */
#include "core/scenario/scenario.h"

#include "core/scenario/preset_inheritance.h"

static constexpr double DOOR_OPEN_ANGLE = 84;    /* Degrees. */
static constexpr double DOOR_HINGE_INSET = 0.04; /* Meters, while open. */

void scenario_inherit_presets(const loaded_scenario *scenario, weather_spec *weather) {
    preset_inherit_all(weather->resolved_presets, scenario->preset_bases, scenario->preset_count);
}

/* The leaves are hinged at the ends of the door. When open, they lie along the sides of the doorway. */
affine_transform scenario_compute_leaf_transform(const scenario_door *door, int leaf, bool is_open) {
    const aabb box = aabb_make_from_cell_rect(door->cells, 0);
    const affine_transform center = transform_make_from_euler(aabb_get_center(&box), door->is_along_x ? 0 : 90, 0, 0);
    const double half_width = (door->is_along_x ? door->cells.width : door->cells.height) / 2.0;
    const double angle = is_open ? DOOR_OPEN_ANGLE : 0, offset = half_width - (is_open ? DOOR_HINGE_INSET : 0);
    const affine_transform hinge =
        transform_make_from_euler(vec3_make(leaf == 0 ? -offset : offset, 0, 0), leaf == 0 ? angle : 180 - angle, 0, 0);
    return transform_compose(&center, &hinge);
}

void scenario_free(loaded_scenario *scenario) {
    if (!scenario) return;
    arena_free(&scenario->arena);
    mem_free(scenario->route.items);
    mem_free(scenario->track.samples.items);
    mem_free(scenario->solids.items);
    mem_free(scenario->objects.items);
    mem_free(scenario->events.items);
    mem_free(scenario->weather_schedule.items);
    mem_free(scenario->slow_motion.items);
    mem_free(scenario->breakables.items);
    mem_free(scenario->props.list.items);
    mem_free(scenario->props.changeable_objects.items);
    mem_free(scenario->hits.items);
    mem_free(scenario->doors.items);
    for (int i = 0; i < scenario->observers.count; i++) {
        mem_free(scenario->observers.items[i].route.items);
        mem_free(scenario->observers.items[i].track.samples.items);
    }
    mem_free(scenario->observers.items);
    mem_free(scenario);
}
