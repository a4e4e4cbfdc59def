/* An entry for each prop, which stays zero while its footprint is the initial one. */
#include "core/sim/footprint_table.h"

struct footprint_entry {
    bool is_set, is_moved;
    cell_rect cells;
    grid_cell anchor_cell;
    footprint_rect_list blocked_cells;
};

footprint_table footprint_table_create(const loaded_scenario *scenario) {
    return (footprint_table){scenario, MEM_NEW(footprint_entry, scenario->props.list.count)};
}

footprint_table footprint_table_clone(const footprint_table *table) {
    const int count = table->scenario->props.list.count;
    const footprint_table clone = {table->scenario, MEM_COPY_SPARSE(table->entries, count)};
    for (int i = 0; i < count; i++)
        if (table->entries[i].is_set) clone.entries[i].blocked_cells = VEC_CLONE(table->entries[i].blocked_cells);
    return clone;
}

void footprint_table_free(footprint_table *table) {
    for (int i = 0; table->entries && i < table->scenario->props.list.count; i++)
        mem_free(table->entries[i].blocked_cells.items);
    mem_free(table->entries);
}

object_footprint footprint_table_get(const footprint_table *table, int object) {
    if (table->scenario->props.list.count == 0 || !table->entries[object].is_set)
        return object_footprint_get_initial(table->scenario, object);
    const footprint_entry *entry = &table->entries[object];
    const rect_list blocked_cells = object_footprint_make_rect_list(&entry->blocked_cells);
    const rect_list own_cells = entry->is_moved ? blocked_cells : table->scenario->objects.items[object].blocked_cells;
    return (object_footprint){entry->is_moved, entry->cells, entry->anchor_cell, own_cells, blocked_cells};
}

void footprint_table_set(footprint_table *table, int object, const object_footprint *footprint) {
    if (table->scenario->props.list.count == 0) return;
    footprint_entry *entry = &table->entries[object];
    const rect_list blocked_cells = footprint->blocked_cells,
                    initial = table->scenario->objects.items[object].blocked_cells;
    const bool is_initial = !footprint->is_moved && blocked_cells.count == initial.count &&
                            (initial.count == 0 || blocked_cells.items == initial.items);
    if (is_initial && !entry->is_set) return;
    *entry =
        (footprint_entry){true, footprint->is_moved, footprint->cells, footprint->anchor_cell, entry->blocked_cells};
    entry->blocked_cells.count = 0;
    for (int i = 0; i < blocked_cells.count; i++) VEC_PUSH(entry->blocked_cells, blocked_cells.items[i]);
}
