/* Load stage: the cells in which each object with `blocks_sight` is a wall. */
#include "core/scenario/load/stages.h"
#include "core/scene/footprint.h"

static constexpr int64_t MAX_FOOTPRINT_CELLS = 50'000'000;

static rect_list compute_footprint(mem_arena *arena, const loaded_scenario *scenario, footprint_builder *builder,
                                   const scenario_object *object) {
    const cell_rect bounds = scenario_get_object_cells(scenario, object);
    if (rect_get_area(bounds) > 1) {
        footprint_add_model(builder, &object->model, scenario->solids.items);
        if (object->breakable >= 0)
            footprint_add_model(builder, &scenario->breakables.items[object->breakable].static_model,
                                scenario->solids.items);
    }
    footprint_finish(builder, object->anchor_cell);
    return (rect_list){.items = ARENA_COPY_VEC(arena, builder->rects), .count = builder->rects.count};
}

static bool check_total_area(const load_context *context, const loaded_scenario *scenario) {
    int64_t cell_count = 0;
    for (int i = 0; i < scenario->objects.count; i++) {
        const scenario_object *object = &scenario->objects.items[i];
        if (object->spec->blocks_sight) cell_count += rect_get_area(scenario_get_object_cells(scenario, object));
        if (cell_count > MAX_FOOTPRINT_CELLS)
            return LOAD_FAIL(context, object->spec->node_ids.blocks_sight,
                             "\"%.60s\" takes the area of the objects that block sight over the limit of 50,000,000 "
                             "cells in all",
                             object->id);
    }
    return true;
}

bool load_footprints(const load_context *context, const loaded_scenario *scenario, scenario_object *objects) {
    if (!check_total_area(context, scenario)) return false;
    footprint_builder builder = {.clip = scenario->terrain.map.bounds};
    for (int i = 0; i < scenario->objects.count; i++)
        if (objects[i].spec->blocks_sight)
            objects[i].blocked_cells = compute_footprint(context->arena, scenario, &builder, &objects[i]);
    footprint_builder_free(&builder);
    return true;
}
