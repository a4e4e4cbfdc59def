/* Load stages: the cells and the orientation of each door. */
#include "core/map/cell_mask.h"
#include "core/scenario/load/level_objects.h"
#include "core/scenario/load/stages.h"

static constexpr int MAX_DOORS = 10'000;

/* Returns how many of the two ends of `cells` adjoin a wall or a cell of the mask `supports`, which may be null. */
static int count_supported_ends(const map_grid *grid, const uint8_t *supports, cell_rect cells, bool is_along_x) {
    const grid_cell ends[] = {{cells.x - is_along_x, cells.z - !is_along_x},
                              {cells.x + (is_along_x ? cells.width : 0), cells.z + (is_along_x ? 0 : cells.height)}};
    int count = 0;
    for (int i = 0; i < COUNT_OF(ends); i++)
        count += map_is_wall(grid, ends[i]) || (supports && supports[rect_get_cell_index(grid->bounds, ends[i])]);
    return count;
}

/* A door spans its longer axis. A square one spans the axis with more supported ends. */
static bool spans_x_axis(const map_grid *grid, const uint8_t *supports, cell_rect cells) {
    if (cells.width != cells.height) return cells.width > cells.height;
    const int ends_along_z = count_supported_ends(grid, supports, cells, false);
    return count_supported_ends(grid, supports, cells, true) >= MAX(1, ends_along_z);
}

/* Sets the cells and the provisional orientation of `door`, and marks the cells in `is_occupied`. */
static bool position_door(const load_context *context, const map_grid *grid, uint8_t *is_occupied,
                          scenario_door *door) {
    const door_spec *spec = door->spec;
    if (load_has_invalid_field(context, spec->node_id, "cell") ||
        load_has_invalid_field(context, spec->node_id, "size"))
        return false;
    door->cells = (cell_rect){spec->cell.x, spec->cell.z, spec->size.width, spec->size.height};
    door->is_along_x = spans_x_axis(grid, nullptr, door->cells);
    if (load_is_number(context, spec->node_ids.size)) { /* A scalar size is only the span. */
        if (door->is_along_x) {
            door->cells.height = 1;
        } else {
            door->cells.width = 1;
        }
    }
    for (int i = 0; i < rect_get_area(door->cells); i++) {
        const grid_cell cell = rect_get_cell(door->cells, i);
        if (map_is_wall(grid, cell))
            return LOAD_FAIL(context, spec->node_ids.cell,
                             "the cell [%d, %d] of \"%.60s\" is a wall; a door needs a floor cell", cell.x, cell.z,
                             door->id);
        const int index = rect_get_cell_index(grid->bounds, cell);
        if (is_occupied[index])
            return LOAD_FAIL(context, spec->node_ids.cell, "the cell [%d, %d] of \"%.60s\" has a door already", cell.x,
                             cell.z, door->id);
        is_occupied[index] = true;
    }
    return true;
}

/* Imports the doors if `map.doors` names layers or classes. Returns true if the list is valid. */
static bool resolve_door_list(const load_context *context, const loaded_map *map, map_spec *spec) {
    const json_node_id doors_node = spec->node_ids.doors;
    if (level_objects_is_name_list(context, doors_node) &&
        !level_objects_import_doors(context, map, doors_node, &spec->doors))
        return false;
    if (load_has_invalid_field(context, spec->node_id, "doors")) return false;
    if (spec->doors.count <= MAX_DOORS) return true;
    return LOAD_FAIL(context, doors_node, "%d doors are over the limit of 10,000", spec->doors.count);
}

bool load_doors(const load_context *context, const loaded_map *map, scenario_spec *spec, entity_index *entities,
                scenario_door_list *doors) {
    entities->lacks_door_ids = !resolve_door_list(context, map, &spec->map);
    if (entities->lacks_door_ids) return false;
    uint8_t *is_occupied = map->grid ? MEM_NEW(uint8_t, rect_get_area(map->grid->bounds)) : nullptr;
    for (int i = 0; i < spec->map.doors.count && load_should_continue(context); i++) {
        const door_spec *source = &spec->map.doors.items[i];
        entities->lacks_door_ids |= load_has_invalid_field(context, source->node_id, "id");
        scenario_door door = {.spec = source,
                              .id = source->id ? source->id : entity_make_numbered_id(context->arena, "door", i)};
        if (!is_occupied || !position_door(context, map->grid, is_occupied, &door)) {
            const json_node_id id_node = source->has.id ? source->node_ids.id : source->node_id;
            entity_index_add_omitted(entities, ENTITY_DOOR, source->id, load_get_node(context, id_node));
            continue;
        }
        /* An imported door has no such node, because a level must also load without a hero. */
        if (source->node_ids.opens_within && !spec->hero.is_present)
            LOAD_FAIL(context, source->node_ids.opens_within, "this needs a \"hero\" section");
        VEC_PUSH(*doors, door);
    }
    mem_free(is_occupied);
    return doors->count == spec->map.doors.count;
}

/* Returns a mask of the cells that support a door's end as a wall does: doors, and objects that block sight. */
static uint8_t *create_support_mask(cell_rect bounds, const scenario_object_list *objects,
                                    const scenario_door_list *doors) {
    uint8_t *supports = MEM_NEW(uint8_t, rect_get_area(bounds));
    for (int i = 0; i < doors->count; i++) cell_mask_fill_rect(supports, bounds, doors->items[i].cells);
    for (int i = 0; i < objects->count; i++) {
        const rect_list footprint = objects->items[i].blocked_cells;
        for (int rect = 0; rect < footprint.count; rect++) cell_mask_fill_rect(supports, bounds, footprint.items[rect]);
    }
    return supports;
}

void load_orient_doors(const load_context *context, const map_grid *grid, const scenario_object_list *objects,
                       scenario_door_list *doors) {
    if (doors->count == 0) return;
    uint8_t *supports = create_support_mask(grid->bounds, objects, doors);
    for (int i = 0; i < doors->count; i++) {
        scenario_door *door = &doors->items[i];
        door->is_along_x = spans_x_axis(grid, supports, door->cells);
        if (count_supported_ends(grid, supports, door->cells, door->is_along_x) == 0)
            LOAD_FAIL(
                context, door->spec->node_ids.cell,
                "\"%.60s\" at [%d, %d] has a wall at neither end, so it would not block sight; put it in a doorway",
                door->id, door->cells.x, door->cells.z);
    }
    mem_free(supports);
}
