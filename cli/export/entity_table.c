#include "cli/export/entity_table.h"

/* The entry of an address that the scenario does not own. */
static constexpr int UNKNOWN_ENTRY = 0;

static uint64_t hash_address(const void *address) {
    return hash_add(0, (uintptr_t)address);
}

static void add_entry(entity_table *table, const void *address, entity_entry entry) {
    index_map_insert(&table->entry_indices, hash_address(address), VEC_PUSH(table->entries, entry));
}

entity_table entity_table_create(const loaded_scenario *scenario) {
    static const char *const limb_names[LIMB_COUNT] = {[LIMB_BODY] = "body",     [LIMB_LEG] = "leg",
                                                       [LIMB_ARM] = "arm",       [LIMB_SWORD_ARM] = "sword_arm",
                                                       [LIMB_SHIELD] = "shield", [LIMB_TORCH] = "torch"};
    entity_table table = {};
    VEC_PUSH(table.entries, (entity_entry){.id = "instance"});
    for (int i = 0; i < LIMB_COUNT; i++)
        add_entry(&table, &scenario->limbs[i], (entity_entry){"hero", limb_names[i], .is_paired = i == LIMB_LEG});
    for (int i = 0; i < scenario->objects.count; i++) {
        const scenario_object *object = &scenario->objects.items[i];
        add_entry(&table, &object->model, (entity_entry){object->id, .object = object});
        if (object->breakable < 0) continue;
        const scenario_breakable *breakable = &scenario->breakables.items[object->breakable];
        add_entry(&table, &breakable->static_model, (entity_entry){object->id, "static", .object = object});
        for (int part = 0; part < breakable->trim.count; part++)
            add_entry(&table, &breakable->trim.models[part], (entity_entry){object->id, "trim", .object = object});
        add_entry(&table, &breakable->source_part, (entity_entry){object->id, "pieces", .object = object});
    }
    for (int i = 0; i < scenario->doors.count; i++) {
        const scenario_door *door = &scenario->doors.items[i];
        add_entry(&table, &door->leaf_model, (entity_entry){door->id, "leaf", .is_paired = true});
    }
    for (int i = 0; i < scenario->observers.count; i++)
        add_entry(&table, &scenario->observers.items[i].model, (entity_entry){.id = scenario->observers.items[i].id});
    for (int i = 0; i < scenario->terrain.kit.tile_count; i++) {
        const kit_tile *tile = &scenario->terrain.kit.tiles[i];
        add_entry(&table, &tile->center, (entity_entry){tile->center.is_floor ? "floor" : "wall", .is_repeated = true});
        add_entry(&table, &tile->face, (entity_entry){"wall", "face", .is_repeated = true});
        add_entry(&table, &tile->corner, (entity_entry){"wall", "corner", .is_repeated = true});
    }
    return table;
}

void entity_table_free(entity_table *table) {
    mem_free(table->entries.items);
    index_map_free(&table->entry_indices);
}

static int find_entry(const entity_table *table, const void *address) {
    const int index = index_map_find(&table->entry_indices, hash_address(address));
    return index < 0 ? UNKNOWN_ENTRY : index;
}

int entity_table_find_instance(const entity_table *table, const model_instance *instance) {
    return find_entry(table, instance->model);
}

int entity_table_find_debris(const entity_table *table, const frame_debris *debris) {
    return find_entry(table, debris->source_part);
}

string_buffer entity_table_format_name(const entity_entry *entry, int ordinal) {
    string_buffer name = string_buffer_format("%.200s", entry->id);
    if (entry->is_paired) string_buffer_append(&name, "_", "%s", ordinal == 0 ? "left" : "right");
    if (entry->part_name) string_buffer_append(&name, "_", "%s", entry->part_name);
    if (entry->is_repeated) string_buffer_append(&name, "_", "%d", ordinal);
    return name;
}
