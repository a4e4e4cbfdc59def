/* Stores the footprints of the objects that have moved or broken. */
#pragma once

#include "core/sim/object_footprint.h"

typedef struct footprint_entry footprint_entry;

/* A footprint for each object, which is the initial one until it is set. */
typedef struct {
    const loaded_scenario *scenario;
    footprint_entry *entries;
} footprint_table;

[[nodiscard]] footprint_table footprint_table_create(const loaded_scenario *scenario);
[[nodiscard]] footprint_table footprint_table_clone(const footprint_table *table);
void footprint_table_free(footprint_table *table);
/* The result is valid until that object's footprint is set. */
object_footprint footprint_table_get(const footprint_table *table, int object);
/* Copies `footprint`, which must not belong to `table`. */
void footprint_table_set(footprint_table *table, int object, const object_footprint *footprint);
