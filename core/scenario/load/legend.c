/* Resolves each legend entry to the wall, ground, kit tiles and object of its cells. */
#include "core/scenario/load/legend.h"

#include "core/base/utf8.h"
#include "core/scenario/load/kit.h"

static int compare_cells(const void *first, const void *second) {
    return THREE_WAY_COMPARE(((const legend_cell *)first)->character, ((const legend_cell *)second)->character);
}

/* Leaves the ground as GROUND_DEFAULT if the cell is to have the floor of the map. */
static legend_cell resolve_entry(const object_spec *entry, wchar_t character, uint8_t tile) {
    const terrain_kind kind = kit_get_terrain_kind(entry);
    const bool has_center = entry->shape || entry->model;
    legend_cell cell = {character, .is_wall = kind == TERRAIN_WALL, .is_obstacle = entry->obstacle,
                        .ground = (uint8_t)entry->ground};
    if (kind == TERRAIN_NONE && (has_center || entry->has.light)) cell.object = entry;
    if (tile == 0) return cell;
    if (cell.is_wall) {
        cell.wall_tile = tile;
    } else {
        cell.floor_tile = tile;
    }
    /* A floor tile replaces the ground, and nothing is behind a wall that has only faces. */
    if (!entry->has.ground && !(cell.is_wall && has_center)) cell.ground = GROUND_NONE;
    return cell;
}

static bool add_entry(const load_context *context, const map_spec *spec, const object_spec *entry,
                      legend_index *legend) {
    const size_t key_size = strlen(entry->map_key);
    wchar_t characters[MAX_CHARACTER_BYTES];
    if (key_size > MAX_CHARACTER_BYTES || utf8_decode(entry->map_key, key_size, characters) != 1)
        return LOAD_FAIL(context, entry->node_id, "expected a single character as the key");
    const bool is_tile = kit_is_tile(entry);
    if (is_tile && legend->tile_count == KIT_MAX_TILES)
        return LOAD_FAIL(context, entry->node_id, "the legend has more walls and floors than the limit of %d",
                         KIT_MAX_TILES);
    legend->tile_count += is_tile;
    const legend_cell cell = resolve_entry(entry, characters[0], is_tile ? (uint8_t)legend->tile_count : 0);
    if (!spec->has.rows && (cell.object || (cell.character != '#' && cell.character != '.')))
        return LOAD_FAIL(context, entry->node_id,
                         "without \"rows\", a legend can only give # and . their walls and floor");
    if (cell.is_obstacle && !spec->has.rows)
        return LOAD_FAIL(context, entry->node_ids.obstacle, "this key needs \"rows\"; a file has \"map.obstacles\"");
    if (cell.character == '#') {
        legend->wall = cell;
    } else if (cell.character == '.') {
        legend->floor = cell;
    } else {
        VEC_PUSH(legend->cells, cell);
    }
    return true;
}

bool legend_build_index(const load_context *context, const map_spec *spec, legend_index *legend) {
    *legend = (legend_index){.wall = {'#', .is_wall = true, .ground = GROUND_DEFAULT},
                             .floor = {'.', .ground = GROUND_DEFAULT}};
    bool is_valid = true;
    for (int i = 0; i < spec->legend.count && load_should_continue(context); i++)
        is_valid &= add_entry(context, spec, &spec->legend.items[i], legend);
    VEC_PUSH(legend->cells, legend->wall);
    VEC_PUSH(legend->cells, legend->floor);
    for (int i = 0; i < legend->cells.count; i++) {
        legend_cell *cell = &legend->cells.items[i];
        if (cell->ground != GROUND_DEFAULT) continue;
        const bool hides_floor = cell->is_wall && cell->wall_tile == 0;
        if (cell->floor_tile == 0 && !hides_floor) cell->floor_tile = legend->floor.floor_tile;
        const bool has_floor_of_map = cell->floor_tile != 0 && cell->floor_tile == legend->floor.floor_tile;
        const bool inherits_ground = has_floor_of_map && legend->floor.ground != GROUND_DEFAULT;
        cell->ground = inherits_ground ? legend->floor.ground : (uint8_t)spec->ground;
    }
    VEC_SORT(legend->cells, compare_cells);
    legend->wall = *legend_find_cell(legend, '#');
    legend->floor = *legend_find_cell(legend, '.');
    return is_valid && load_should_continue(context);
}

const legend_cell *legend_find_cell(const legend_index *legend, wchar_t character) {
    const legend_cell key = {.character = character};
    return bsearch(&key, legend->cells.items, (size_t)legend->cells.count, sizeof key, compare_cells);
}
