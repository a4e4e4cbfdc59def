/* Load stage: the floor from which the region of `fog.seen_from` is seen. */
#include "core/scenario/load/stages.h"
#include "core/scenario/route_sight.h"

/* Returns the runs of the cells of `bounds` that have `value` in `mask`. */
static rect_list list_runs(mem_arena *arena, cell_rect bounds, const uint8_t *mask, uint8_t value) {
    VEC(cell_rect) runs = {};
    for (int z = 0; z < bounds.height; z++, mask += bounds.width) {
        for (int x = 0; x < bounds.width; x++) {
            if (mask[x] != value) continue;
            if (x == 0 || mask[x - 1] != value) VEC_PUSH(runs, (cell_rect){bounds.x + x, bounds.z + z, 0, 1});
            runs.items[runs.count - 1].width++;
        }
    }
    const rect_list list = {ARENA_COPY_VEC(arena, runs), runs.count};
    mem_free(runs.items);
    return list;
}

scenario_seen_from load_seen_from(const load_context *context, const loaded_scenario *scenario, const loaded_map *map) {
    enum : uint8_t { REGION_FLOOR = 1, REGION_WALL };
    const fog_spec *fog = &scenario->spec.fog;
    scenario_expectation region = {};
    if (!fog->has.seen_from || !map->are_cells_valid) return (scenario_seen_from){};
    if (!map->grid) {
        LOAD_FAIL(context, fog->node_ids.seen_from, "this needs a \"map\"");
        return (scenario_seen_from){};
    }
    if (!load_region(context, map, fog->node_ids.seen_from, fog->seen_from, &region) || load_has_errors(context))
        return (scenario_seen_from){};
    uint8_t *kinds = MEM_NEW(uint8_t, rect_get_area(region.cells));
    for (int i = 0; i < rect_get_area(region.cells); i++)
        if (!region.mask || region.mask[i])
            kinds[i] = map_is_wall(map->grid, rect_get_cell(region.cells, i)) ? REGION_WALL : REGION_FLOOR;
    uint8_t *viewpoints = route_sight_mark_viewpoints(scenario, region.cells, region.mask);
    const scenario_seen_from result = {list_runs(context->arena, region.cells, kinds, REGION_FLOOR),
                                       list_runs(context->arena, region.cells, kinds, REGION_WALL),
                                       list_runs(context->arena, map->grid->bounds, viewpoints, VIEWPOINT_REACHABLE),
                                       list_runs(context->arena, map->grid->bounds, viewpoints, VIEWPOINT_UNREACHABLE)};
    mem_free(kinds);
    mem_free(viewpoints);
    return result;
}
