/* Finds the entity of the scenario that an instance or the debris of a frame belongs to. */
#pragma once

#include "core/base/index_map.h"
#include "core/base/string_buffer.h"
#include "core/frame/frame.h"
#include "core/scenario/scenario.h"

typedef struct {
    const char *id;
    const char *part_name;         /* Null if the model is the complete entity. */
    bool is_paired;                /* A frame has two instances of the model: the left one, and then the right one. */
    const scenario_object *object; /* Null for the hero, a door or an observer. */
    bool is_repeated;              /* The model is a piece of a kit, whose instances are numbered. */
} entity_entry;

typedef struct {
    VEC(entity_entry) entries;
    index_map entry_indices; /* By the address of a model or of a part that breaks. */
} entity_table;

entity_table entity_table_create(const loaded_scenario *scenario);
void entity_table_free(entity_table *table);

/* These return an index into `table->entries`. */
int entity_table_find_instance(const entity_table *table, const model_instance *instance);
int entity_table_find_debris(const entity_table *table, const frame_debris *debris);

/* Returns the name of the node for the instance `ordinal` of `entry` in a frame, counted from 0. */
string_buffer entity_table_format_name(const entity_entry *entry, int ordinal);
