/* Scan conversion of moved and damaged objects. */
#include "core/sim/object_footprint.h"

#include "core/sim/breach.h"

#include <string.h>

object_footprint object_footprint_get_initial(const loaded_scenario *scenario, int object) {
    const scenario_object *source = &scenario->objects.items[object];
    return (object_footprint){false, scenario_get_object_cells(scenario, source), source->anchor_cell,
                              source->blocked_cells, source->blocked_cells};
}

bool object_footprints_block_same_cells(const object_footprint *first, const object_footprint *second) {
    const rect_list cells = first->blocked_cells;
    return cells.count == second->blocked_cells.count &&
           (cells.count == 0 ||
            memcmp(cells.items, second->blocked_cells.items, (size_t)cells.count * sizeof *cells.items) == 0);
}

affine_transform object_compute_motion(const loaded_scenario *scenario, const shatter_world *world, int object) {
    const physics_pose initial = scenario->props.list.items[object].pose,
                       pose = shatter_get_prop_status(world, object).pose;
    const quat rotation = quat_concatenate((quat){initial.rotation.xyz, -initial.rotation.w}, pose.rotation);
    return pose_make_transform(
        (physics_pose){vec3d_sub(pose.position, quat_rotate_vector(rotation, initial.position)), rotation}, 1);
}

static void add_moved_model(footprint_builder *builder, const scene_model *model, const scene_solid *solids,
                            const affine_transform *motion) {
    for (int i = 0; model && i < model->part_count; i++) {
        scene_part part = model->parts[i];
        part.transform = transform_compose(motion, &part.transform);
        footprint_add_model(builder, &(scene_model){.parts = &part, .part_count = 1}, solids);
    }
}

static object_footprint compute_moved_footprint(const loaded_scenario *scenario, const shatter_world *world, int object,
                                                footprint_builder *builder) {
    const shatter_prop *prop = &scenario->props.list.items[object];
    const affine_transform motion = object_compute_motion(scenario, world, object);
    const aabb initial_bounds = {vec3d_to_vec3s(prop->bounds.min), vec3d_to_vec3s(prop->bounds.max)};
    const aabb bounds = aabb_transform(&initial_bounds, &motion);
    object_footprint footprint = {.is_moved = true,
                                  .cells = rect_intersect(aabb_get_cell_rect(&bounds), builder->clip),
                                  .anchor_cell = point_to_cell(vec3_to_ground_point(aabb_get_center(&bounds)))};
    if (!scenario->objects.items[object].spec->blocks_sight) return footprint;
    add_moved_model(builder, prop->model, scenario->solids.items, &motion);
    add_moved_model(builder, prop->persistent_model, scenario->solids.items, &motion);
    footprint_finish(builder, footprint.anchor_cell);
    footprint.blocked_cells = object_footprint_make_rect_list(&builder->rects);
    return footprint;
}

object_footprint object_footprint_compute(const loaded_scenario *scenario, const shatter_world *world, int object,
                                          footprint_builder *builder) {
    object_footprint footprint = shatter_get_prop_status(world, object).is_released
                                     ? compute_moved_footprint(scenario, world, object, builder)
                                     : object_footprint_get_initial(scenario, object);
    const int breakable = scenario->objects.items[object].breakable;
    const shatter_state state = breakable < 0 ? SHATTER_INTACT : shatter_get_state(world, breakable);
    if (state == SHATTER_DAMAGED && footprint.blocked_cells.count > 0) {
        breach_find_blocked_cells(world, breakable, shatter_get_prop_status(world, object).pose, &footprint, builder);
        footprint.blocked_cells = object_footprint_make_rect_list(&builder->rects);
    } else if (state != SHATTER_INTACT) {
        footprint.blocked_cells = (rect_list){};
    }
    if (footprint.is_moved) footprint.own_cells = footprint.blocked_cells;
    return footprint;
}
