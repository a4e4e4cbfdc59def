/* The headers in setup/ are parts of this translation unit, so that they are inlined into each clone of
 * surface_table_create_record. */
#include "render/shading/surface_table.h"

#include "render/image/simd.h"
#include "render/shading/setup/fragment_setup.h"
#include "render/shading/setup/part_setup.h"
#include "render/shading/setup/terrain_setup.h"
#include "render/shading/setup/triangle_prefetch.h"

#include <string.h>

static void free_setups(surface_table *table) {
    for (int i = 0; i < table->sources.count; i++) mem_free(table->sources.items[i]);
    for (int i = 0; i < table->debris.count; i++) {
        if (table->debris.items[i]) fragment_mesher_free(&table->debris.items[i]->mesher);
        mem_free(table->debris.items[i]);
    }
}

void surface_table_reset(surface_table *table, surface_inputs inputs) {
    free_setups(table);
    table->inputs = inputs;
    table->materials.count = 0;
    table->records.count = 0;
    table->extras.count = 0;
    table->former_poses.count = 0;
    table->record_numbers.count = 0;
    table->sources.count = 0;
    table->debris.count = 0;
    memset(table->material_cache, 0, sizeof table->material_cache);
    memset(table->terrain_material_numbers, 0, sizeof table->terrain_material_numbers);
}

void surface_table_free(surface_table *table) {
    free_setups(table);
    mem_free(table->materials.items);
    mem_free(table->records.items);
    mem_free(table->extras.items);
    mem_free(table->former_poses.items);
    mem_free(table->record_numbers.items);
    mem_free(table->requested_ids.items);
    mem_free(table->sources.items);
    mem_free(table->debris.items);
}

void surface_table_extend(surface_table *table) {
    const int known_count = table->record_numbers.count, id_count = table->inputs.draws->primitives.count;
    if (known_count >= id_count) return;
    VEC_RESERVE(table->record_numbers, id_count);
    memset(&table->record_numbers.items[known_count], 0, (size_t)(id_count - known_count) * sizeof(int));
    table->record_numbers.count = id_count;
}

SIMD_TARGET_CLONES const surface_record *surface_table_create_record(surface_table *table, uint32_t id) {
    const draw_list *draws = table->inputs.draws;
    surface_table_extend(table);
    const int index = VEC_PUSH(table->records, (surface_record){});
    table->record_numbers.items[id] = 1 + index;
    surface_record *record = &table->records.items[index];
    const draw_primitive primitive = draws->primitives.items[id];
    if (primitive.source < 0) {
        terrain_setup_fill_record(table, record, primitive);
    } else if (draws->sources.items[primitive.source].fragment) {
        fragment_setup_fill_record(table, record, &draws->sources.items[primitive.source], primitive.index);
    } else {
        part_setup_fill_record(table, record, primitive);
    }
    return record;
}

void surface_table_create_requested_records(surface_table *table) {
    surface_table_extend(table);
    uint32_t *ids = table->requested_ids.items;
    int *numbers = table->record_numbers.items, count = 0;
    for (int i = 0; i < table->requested_ids.count; i++) {
        const uint32_t id = ids[i];
        const bool is_new = numbers[id] == 0;
        numbers[id] -= is_new; /* -1 marks a duplicate request, until the record exists. */
        ids[count] = id;
        count += is_new;
    }
    for (int first = 0; first < count; first += TRIANGLE_PREFETCH_BATCH_SIZE) {
        const int batch_size = MIN(TRIANGLE_PREFETCH_BATCH_SIZE, count - first);
        triangle_prefetch_load_batch(table, &ids[first], batch_size);
        for (int i = first; i < first + batch_size; i++) surface_table_create_record(table, ids[i]);
    }
    table->requested_ids.count = 0;
}
