/* Lookup by name in the object layers of `map.file`. Each `name` is the node at which errors are reported. */
#pragma once

#include "core/scenario/load/loaded_map.h"

/* Returns true if the node `id`, which may be 0, is a string or a list of strings. */
static inline bool level_objects_is_name_list(const load_context *context, json_node_id id) {
    const cJSON *node = load_get_node(context, id);
    return cJSON_IsString(node) || (cJSON_IsArray(node) && cJSON_IsString(node->child));
}

/* Sets `out` to the node's string, or to the strings among its items. Each returns false if there are too many. */
[[nodiscard]] bool level_objects_get_names(const load_context *context, json_node_id node_id, level_string_list *out);
/* Sets `out` to the keys of `spec->entities`. */
[[nodiscard]] bool level_objects_get_entity_classes(const load_context *context, const map_spec *spec,
                                                    level_string_list *out);

bool level_objects_contains_name(const loaded_map *map, const char *name);

/* Imports one object. */
[[nodiscard]] bool level_objects_import_path(const load_context *context, const loaded_map *map, json_node_id name,
                                             waypoint_list *out);
/* Sets `out->cells` and `out->mask` to the union of the objects that `name` refers to. */
bool level_objects_import_region(const load_context *context, const loaded_map *map, json_node_id name,
                                 scenario_expectation *out);

/* Each imports the objects of one or more layers or classes. */
[[nodiscard]] bool level_objects_import_rooms(const load_context *context, const loaded_map *map, json_node_id name,
                                              rect_list *out);
[[nodiscard]] bool level_objects_import_doors(const load_context *context, const loaded_map *map, json_node_id name,
                                              door_list *out);
/* Sets `out->markers` and `out->marker_count`. */
bool level_objects_import_markers(const load_context *context, const loaded_map *map, json_node_id name,
                                  scene_terrain *out);
/* Adds an entry to `map->placements` for each object that `map.entities` selects. */
void level_objects_import_entities(const load_context *context, loaded_map *map);
